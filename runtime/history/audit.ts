// The export of a whole journal, for its operator.
import { sql } from 'kysely';
import type { JsonObject } from '../core/json.js';
import type { Cipher } from '../journal/cipher.js';
import { query } from '../journal/compiled-query.js';
import { idPrefixAt } from '../journal/ids.js';
import { Journal } from '../journal/journal.js';
import type { Transaction } from '../journal/store.js';
import type { EventRow, WholeWrite } from '../journal/tables.js';
import { findWrite, withPayload } from '../writes/machine.js';
import { amountOf, shownOf, unseal } from '../writes/stored.js';

export interface AuditFilter {
  api?: string;
  since?: Date;
}

const PAGE_ROWS = 100;
const PAGE_BYTES = 4_000_000;

const idsAfter = query<{ after: string }, { id: string; api: string }>((db, { after }) =>
  db.selectFrom('opuntia_writes').select(['id', 'api']).where('id', '>', after).orderBy('id').limit(sql.lit(PAGE_ROWS)),
);

const eventsOf = query<{ id: string }, EventRow>((db, { id }) =>
  db.selectFrom('opuntia_events').selectAll().where('write_id', '=', id).orderBy('revision'),
);

const iso = (time: number): string => new Date(time).toISOString();

function auditRecord(cipher: Cipher, row: WholeWrite, events: EventRow[]): JsonObject {
  const { requestId, effect } = unseal(cipher, row, 'summary');
  return {
    operationId: row.id,
    requestId,
    planId: row.position === null ? undefined : row.approval_id,
    createdAt: iso(row.created_at),
    api: row.api,
    environment: row.environment,
    caller: row.caller,
    tool: row.tool,
    effect,
    amount: amountOf(row),
    request: shownOf(cipher, row).request,
    approvedBy: row.approved_by,
    duplicateOf: row.duplicate_of,
    state: row.state,
    outcome: row.outcome,
    httpStatus: unseal(cipher, row, 'result')?.result.http_status ?? null,
    events: events.map(({ at, state, cause, actor }) => ({ at: iso(at), state, cause, ...(actor && { by: actor }) })),
  };
}

interface Page {
  writes: [WholeWrite, EventRow[]][];
  /** The last id that was looked at. */
  last?: string;
}

/** A page ends early where its writes are large. */
async function pageAfter(tx: Transaction, after: string, api: string | undefined): Promise<Page> {
  const page: Page = { writes: [] };
  let bytes = 0;
  for (const listed of await idsAfter(tx, { after })) {
    page.last = listed.id;
    const found = listed.api === (api ?? listed.api) && (await findWrite(tx, listed.id));
    if (!found) continue;
    const row = await withPayload(tx, found);
    page.writes.push([row, await eventsOf(tx, row)]);
    for (const value of Object.values(row)) bytes += typeof value === 'string' ? value.length : 0;
    if (bytes > PAGE_BYTES) break;
  }
  return page;
}

/** Every write of a journal, oldest first, with its secrets masked. It reads a page at a time, so writes go on. */
export async function* auditRecords(store: string, { api, since }: AuditFilter): AsyncGenerator<JsonObject> {
  const journal = await Journal.openExisting(store);
  try {
    let after = idPrefixAt(Math.max(since?.getTime() ?? 0, 0));
    for (;;) {
      const { writes, last } = await journal.transact((tx) => pageAfter(tx, after, api));
      for (const [row, events] of writes) yield auditRecord(journal.cipher, row, events);
      if (last === undefined) return;
      after = last;
    }
  } finally {
    await journal.close();
  }
}
