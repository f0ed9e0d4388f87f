// Freezes a list of writes: as a draft, or as rows that wait for approval.
import { hash } from 'node:crypto';
import type { Caller } from '../core/caller.js';
import { Refusal } from '../core/result.js';
import { totalsOf } from '../effects/format.js';
import { LEASE_MS } from '../journal/housekeeper.js';
import { newId } from '../journal/ids.js';
import { pointRequestId, putApproval } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { ApprovalRow } from '../journal/tables.js';
import { tooMuchWaiting } from '../writes/approve.js';
import { asksFor } from '../writes/claim.js';
import { findDuplicate, findIdentical } from '../writes/guard.js';
import { idempotencyKeyOf, ownerOf, requestIdKeys } from '../writes/identity.js';
import { APPROVAL_MS, apply, RETENTION_MS } from '../writes/machine.js';
import { newRow, seal, storable, type Write } from '../writes/stored.js';
import type { CallContext, Deps } from '../writes/types.js';
import { atPosition, checkWrites, type Findings, type Item, inspectWrites, type Proposed, warnsOf } from './items.js';
import { draftOf, findPlan, type Plan, type PlanSummary, savePlan, sealOfPlan, unsealOfPlan } from './stored.js';
import type { PlanPreview } from './types.js';
import { inChunks } from './work.js';

const DRAFT_MS = 60 * 60_000;
const SAMPLE = 5;

/** A list of writes that have passed every check of a call. */
export class Draft {
  readonly fingerprint: string;
  #items: Item[] = [];

  private constructor(
    private readonly deps: Deps,
    private readonly caller: Caller,
    private readonly writes: Write[],
  ) {
    const list = hash('sha256', writes.map(({ keys }) => keys.identity).join());
    this.fingerprint = deps.journal.cipher.digest('plan', list);
  }

  static async of(deps: Deps, proposed: Proposed[], caller: Caller): Promise<Draft> {
    return new Draft(deps, caller, await checkWrites(deps, proposed, caller));
  }

  /** A stored draft, under today's checks. Gives `undefined` if it has been confirmed meanwhile. */
  static async load(deps: Deps, id: string, caller: Caller): Promise<Draft | undefined> {
    const [row] = await deps.journal.transact((tx) => draftOf(tx, { id }));
    if (!row?.draft) return undefined;
    const stored = unsealOfPlan<(Proposed & Findings)[]>(deps.journal.cipher, id, 'draft', row.draft);
    const draft = await Draft.of(deps, stored, caller);
    draft.#items = stored.map(({ tool, args, ...findings }, index) => ({
      ...findings,
      write: draft.writes[index] as Write,
    }));
    return draft;
  }

  async inspect(context: Pick<CallContext, 'signal' | 'progress'>): Promise<this> {
    this.#items = await inspectWrites(this.deps, this.writes, { ...context, caller: this.caller });
    return this;
  }

  /** Keeps the list for an hour, so that its id can be confirmed. */
  async save(): Promise<PlanPreview> {
    const { cipher } = this.deps.journal;
    const id = newId(Date.now());
    const byPerson = await this.#needsPerson();
    let duplicates = 0;
    await this.#eachWithDuplicate(id, byPerson, (_tx, _item, _position, earlier) => void (earlier && duplicates++));
    const draft = sealOfPlan(
      cipher,
      id,
      'draft',
      this.#items.map(({ write: { call }, ...findings }) => ({ tool: call.tool.name, args: call.args, ...findings })),
    );
    const summary = { ...this.#summary(), duplicates };
    const refusal = await this.deps.journal.transact((tx) => this.#put(tx, id, summary, draft));
    if (refusal) throw refusal;

    const rows = this.#items.flatMap(({ skip }, position) => (skip ? { position, message: skip.message } : []));
    const skipped = rows.length > 0 && { skipped: { count: rows.length, rows: rows.slice(0, SAMPLE) } };
    return {
      planId: id,
      count: summary.count,
      totals: summary.totals,
      sample: summary.sample,
      ...(duplicates > 0 && { duplicates }),
      ...skipped,
    };
  }

  /**
   * Puts the writes in the journal to wait, a few in each transaction so that other writes go on meanwhile. `isKnown`
   * finds a plan that has been confirmed in its place, and that one is then given.
   */
  async confirm(
    id: string,
    requestId: string,
    isKnown: (tx: Transaction) => Promise<Plan | Refusal | undefined>,
  ): Promise<{ plan: Plan; isNew: boolean }> {
    const { deps } = this;
    const { cipher } = deps.journal;
    const byPerson = await this.#needsPerson();
    const summary = { ...this.#summary(), requestId, byClient: !byPerson };
    const known = await deps.journal.transact(async (tx) => {
      const other = (await isKnown(tx)) ?? (await this.#put(tx, id, summary, null));
      if (!other) await pointRequestId(tx, { key: requestIdKeys(deps, this.caller, requestId)[0], write_id: id });
      return other;
    });
    if (known instanceof Refusal) throw known;
    if (known) return { plan: known, isNew: false };

    const listed = new Set<string>();
    let duplicates = 0;
    const renew = async (tx: Transaction): Promise<Plan> => {
      const plan = (await findPlan(tx, cipher, id)) as Plan;
      return plan.state === 'loading' ? savePlan(tx, cipher, plan, { lease_until: tx.now + 5 * LEASE_MS }) : plan;
    };
    await this.#eachWithDuplicate(
      id,
      byPerson,
      async (tx, { write, skip, reason, ...facts }, position, earlier) => {
        const row = { ...newRow(deps, write, facts, { requestId, reason }), approval_id: id, position };
        row.listed = Number(listed.size < listed.add(row.tool).size);
        write.stored.idempotencyKey = idempotencyKeyOf(undefined, this.caller, [id, position]);
        const change = skip
          ? { result: seal(cipher, row.id, 'result', { result: skip }) }
          : { request: seal(cipher, row.id, 'request', write.stored) };
        await apply(tx, row, skip ? 'skip' : 'ask', { cause: 'plan', duplicate_of: earlier ?? null, ...change });
        if (earlier) duplicates++;
        return row.id;
      },
      renew,
    );
    const plan = await deps.journal.transact(async (tx) => {
      const loaded = await renew(tx);
      return loaded.state === 'loading'
        ? savePlan(tx, cipher, loaded, { state: 'waiting', lease_until: null }, { duplicates })
        : loaded;
    });
    return { plan, isNew: true };
  }

  get #sendable(): Item[] {
    return this.#items.filter(({ skip }) => !skip);
  }

  #summary(): PlanSummary {
    const { catalog, client } = this.deps;
    const effects = this.#sendable.map(({ effect }) => effect);
    return {
      api: catalog.api.name,
      callerId: this.caller.id,
      callerLabel: storable(this.caller.label),
      environment: client.target.environment,
      production: client.target.production,
      count: this.#items.length,
      totals: totalsOf(effects.map(({ amount }) => amount)),
      sample: effects.slice(0, SAMPLE).map(({ sentence }) => sentence),
      duplicates: 0,
      declines: 0,
    };
  }

  /** Throws the refusal of a list that has nothing to send, or that the owner's rules forbid as a whole. */
  async #needsPerson(): Promise<boolean> {
    const { deps } = this;
    const items = this.#sendable;
    const [first] = this.#items;
    if (items.length === 0 && first?.skip)
      throw atPosition(deps, 0, new Refusal(first.skip.kind, first.skip.message, '', { code: first.skip.code }));
    const spends = items.map(({ write, effect }) => ({ tool: write.call.tool.name, amount: effect.amount }));
    const { account } = ownerOf(deps, this.caller);
    const { refusal, gate } = (await deps.journal.transact(async (tx) => deps.rules?.judge(tx, account, spends))) ?? {};
    if (refusal) throw refusal;
    const asks = ({ write, reason }: Item): boolean => reason !== undefined || asksFor(deps, write.call) !== 'no';
    return deps.approvals !== 'client' || gate === 'approval' || items.some(asks);
  }

  async #put(tx: Transaction, id: string, summary: PlanSummary, draft: string | null): Promise<Refusal | undefined> {
    const { deps } = this;
    const { partition } = ownerOf(deps, this.caller);
    const bytes =
      draft?.length ??
      this.writes.reduce((sum, { call: { request } }) => sum + request.url.length + (request.body?.length ?? 0), 0);
    const refusal = await tooMuchWaiting(tx, deps, partition, draft ? 'draft' : 'waiting', bytes);
    if (refusal) return refusal;
    const life: Pick<ApprovalRow, 'state' | 'expires_at' | 'due_at' | 'lease_until'> = draft
      ? { state: 'draft', expires_at: tx.now + DRAFT_MS, due_at: tx.now + DRAFT_MS, lease_until: null }
      : {
          state: 'loading',
          expires_at: tx.now + APPROVAL_MS,
          due_at: tx.now + RETENTION_MS,
          lease_until: tx.now + 5 * LEASE_MS,
        };
    const sealed = { summary: sealOfPlan(deps.journal.cipher, id, 'summary', summary), draft };
    await putApproval(tx, {
      id,
      partition,
      kind: 'plan',
      bytes,
      created_at: tx.now,
      decided_by: null,
      fingerprint: this.fingerprint,
      ...life,
      ...sealed,
    });
    return undefined;
  }

  /** Visits each write with the id of the one that it may duplicate, in the journal or earlier in the list. */
  async #eachWithDuplicate(
    id: string,
    byPerson: boolean,
    visit: (tx: Transaction, item: Item, position: number, earlier?: string) => Promise<string> | undefined,
    afterChunk?: (tx: Transaction) => Promise<unknown>,
  ): Promise<void> {
    const { deps } = this;
    const firstAlike = new Map<string, string>();
    let position = 0;
    await inChunks(this.#items, (chunk) =>
      deps.journal.transact(async (tx) => {
        for (const item of chunk) {
          const { write, skip } = item;
          const warns = warnsOf(write, byPerson);
          const self = { id, approval_id: id, partition: write.keys.partition, request_key: null };
          const duplicate = skip
            ? undefined
            : await findDuplicate(tx, deps, write, self, { identical: await findIdentical(tx, write), warns });
          const alike = warns && !skip ? write.keys.similar : null;
          const rowId = await visit(
            tx,
            item,
            position++,
            duplicate?.row.id ?? (alike ? firstAlike.get(alike) : undefined),
          );
          if (alike && !firstAlike.has(alike)) firstAlike.set(alike, rowId ?? id);
        }
        await afterChunk?.(tx);
      }),
    );
  }
}
