// A caller's own writes, for a chat that does not remember them, and the calls that would undo them.
import { sql } from 'kysely';
import { z } from 'zod';
import type { Caller } from '../core/caller.js';
import type { Catalog } from '../core/declaration/catalog.js';
import { valuesAt } from '../core/field-path.js';
import type { JsonObject } from '../core/json.js';
import { Refusal, type Success } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import type { Cipher } from '../journal/cipher.js';
import { query } from '../journal/compiled-query.js';
import { idPrefixAt } from '../journal/ids.js';
import { inPlan, selectWrites } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { WriteRow } from '../journal/tables.js';
import { findPlan } from '../plans/stored.js';
import type { PlanListing } from '../plans/types.js';
import { planListing } from '../plans/view.js';
import { current } from '../writes/machine.js';
import type { WriteService } from '../writes/service.js';
import { amountOf, unseal } from '../writes/stored.js';

export interface HistoryQuery {
  since?: string;
  tool?: string;
  limit?: number;
}

export interface Call {
  tool: string;
  arguments: JsonObject;
}

type Row = WriteRow & { before: string | null };

interface Page {
  partition: string;
  from: string;
  until: string;
  tool: string;
  limit: number;
}

const DEFAULT_LIMIT = 20;
/** Unless a limit is given, a plan shows only this many of its writes, so that it does not crowd out the rest. */
const PLAN_SAMPLE = 3;
const UNDO_PAGE = 200;
const LAST_ID = 'ffffffff';

const INSTANT = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

/** A lone write, or the first write of each tool in a plan. */
const listed = (byTool: boolean): ReturnType<typeof query<Page, Row>> =>
  query((db, { partition, from, until, tool, limit }) =>
    selectWrites(db)
      .select('before')
      .where(sql<boolean>`listed = 1`)
      .where('partition', '=', partition)
      .$if(byTool, (rows) => rows.where('tool', '=', tool))
      .where('id', '>=', from)
      .where('id', '<', until)
      .orderBy('id', 'desc')
      .limit(limit),
  );

const [listedWrites, listedOfTool] = [listed(false), listed(true)];

/** An empty `tool` stands for all. */
const planWrites = query<{ id: string; below: number; tool: string; limit: number }, Row>(
  (db, { id, below, tool, limit }) =>
    selectWrites(db)
      .select('before')
      .where(inPlan(id))
      .where('position', '<', below)
      .where(sql<boolean>`${tool} in ('', tool)`)
      .orderBy('position', 'desc')
      .limit(limit),
);

const anyUpdate = query<{ id: string }, { id: string }>((db, { id }) =>
  db
    .selectFrom('opuntia_writes')
    .select('id')
    .where(inPlan(id))
    .where(sql<boolean>`state || '' = 'succeeded' and before is not null`)
    .limit(sql.lit(1)),
);

async function planEntry(tx: Transaction, cipher: Cipher, id: string): Promise<JsonObject> {
  const plan = await findPlan(tx, cipher, id);
  const { state, count, counts, totals } = plan ? await planListing(tx, plan) : ({} as Partial<PlanListing>);
  const canUndo = plan?.state === 'closed' && (await anyUpdate(tx, { id })).length > 0;
  return {
    planId: id,
    state,
    count,
    counts,
    totals,
    ...(canUndo && { undo: { tool: 'mcp_plan', arguments: { undoOf: id } } }),
  };
}

export class History {
  readonly #writes: WriteService;
  readonly #catalog: Catalog;
  readonly #hide: string[];
  readonly #say: Messages['history'];

  constructor(writes: WriteService, catalog: Catalog, hide: string[] = []) {
    this.#writes = writes;
    this.#catalog = catalog;
    this.#hide = hide;
    this.#say = MESSAGES[catalog.api.language].history;
  }

  async list({ since, tool = '', limit }: HistoryQuery, caller: Caller): Promise<Success> {
    if (since !== undefined && !INSTANT.safeParse(since).success) throw new Refusal('validation', ...this.#say.badTime);
    const from = idPrefixAt(since ? Math.max(Date.parse(since), 0) : 0);
    const wanted = limit ?? DEFAULT_LIMIT;

    return this.#writes.withJournal(caller, ({ journal }, { partition }) =>
      journal.transact(async (tx) => {
        const rows: Row[] = [];
        const plans = new Map<string, JsonObject>();
        // One more than is shown tells whether there are more.
        for (let until: string | undefined = LAST_ID; until && rows.length <= wanted; ) {
          const page: Row[] = await (tool ? listedOfTool : listedWrites)(tx, {
            partition,
            from,
            until,
            tool,
            limit: wanted + 1,
          });
          until = page[wanted]?.id;
          for (const row of page) {
            const id = row.position === null ? null : row.approval_id;
            if (id === null) rows.push(row);
            else if (!plans.has(id) && rows.length <= wanted) {
              plans.set(id, await planEntry(tx, journal.cipher, id));
              const most = limit === undefined ? PLAN_SAMPLE : wanted + 1 - rows.length;
              rows.push(...(await planWrites(tx, { id, below: Number.MAX_SAFE_INTEGER, tool, limit: most })));
            }
          }
        }
        const shown = rows.slice(0, wanted);
        const writes = (await current(tx, shown)).map((row, index) =>
          this.#entry(journal.cipher, { ...row, before: shown[index]?.before ?? null }),
        );
        const ofShown = [...plans].flatMap(([id, plan]) => (shown.some((row) => row.approval_id === id) ? [plan] : []));
        return { ok: true, ...(ofShown.length > 0 && { plans: ofShown }), writes, more: rows.length > wanted };
      }),
    );
  }

  /** The calls that put back what a plan's updates replaced, the last first. */
  undoWrites(id: string, caller: Caller): Promise<Call[]> {
    return this.#writes.withJournal(caller, async ({ journal }, { partition }) => {
      const plan = await journal.transact((tx) => findPlan(tx, journal.cipher, id));
      if (plan?.partition !== partition) throw new Refusal('not_found', ...this.#say.noSuchPlan);
      if (plan.state === 'approved') throw new Refusal('conflict', ...this.#say.stillRunning);
      const calls: Call[] = [];
      for (let below: number | undefined = Number.MAX_SAFE_INTEGER; below !== undefined; ) {
        const page = { id, below, tool: '', limit: UNDO_PAGE };
        const rows: Row[] = await journal.transact((tx) => planWrites(tx, page));
        calls.push(...rows.flatMap((row) => this.#undoOf(journal.cipher, row).undo ?? []));
        below = rows[UNDO_PAGE - 1]?.position ?? undefined;
      }
      if (calls.length === 0) throw new Refusal('validation', ...this.#say.nothingToUndo);
      return calls;
    });
  }

  #entry(cipher: Cipher, row: Row): JsonObject {
    const { requestId, effect } = unseal(cipher, row, 'summary');
    return {
      operationId: row.id,
      ...(row.position === null ? { requestId } : { planId: row.approval_id }),
      at: new Date(row.sent_at ?? row.created_at).toISOString(),
      tool: row.tool,
      effect,
      amount: amountOf(row),
      state: row.state,
      outcome: row.outcome ?? undefined,
      ...this.#undoOf(cipher, row),
    };
  }

  #undoOf(cipher: Cipher, row: Row): { before?: JsonObject; undo?: Call; notUndone?: string[] } {
    const stored = row.state === 'succeeded' ? unseal(cipher, row, 'before') : undefined;
    if (!stored) return {};
    const { before, args, notUndone } = stored;
    // The owner may have hidden a field since.
    if (!args || this.#hide.some((path) => valuesAt(args, path).length > 0))
      return { notUndone: [...Object.keys(before), ...notUndone] };

    const { path = {}, ...parts } = args;
    const renamed = Object.entries(this.#catalog.tools.find(({ name }) => name === row.tool)?.renamed ?? {});
    const named = Object.entries(path).map(([name, value]) => [
      renamed.find(([, wire]) => wire === name)?.[0] ?? name,
      value,
    ]);
    const undo = { tool: row.tool, arguments: { ...Object.fromEntries(named), ...parts } };
    return { before, undo, ...(notUndone.length > 0 && { notUndone }) };
  }
}
