import { sql } from 'kysely';
import type { JsonObject } from '../core/json.js';
import type { Cipher } from '../journal/cipher.js';
import { query } from '../journal/compiled-query.js';
import { idPrefixAt } from '../journal/ids.js';
import { Journal } from '../journal/journal.js';
import { current } from '../journal/ledger.js';
import type { EventRow, WriteRow } from '../journal/tables.js';
import { unseal } from '../writes/entry.js';

export interface AuditFilter {
  api?: string;
  since?: Date;
}

const PAGE = 200;

const writesAfter = query<{ id: string }, WriteRow>((db, { id }) =>
  db.selectFrom('opuntia_writes').selectAll().where('id', '>', id).orderBy('id').limit(sql.lit(PAGE)),
);

const eventsBetween = query<{ after: string; last: string }, EventRow>((db, { after, last }) =>
  db
    .selectFrom('opuntia_events')
    .selectAll()
    .where('write_id', '>', after)
    .where('write_id', '<=', last)
    .orderBy('write_id')
    .orderBy('revision'),
);

const iso = (time: number): string => new Date(time).toISOString();

function auditRecord(cipher: Cipher, row: WriteRow, events: EventRow[]): JsonObject {
  const { requestId, effect, request } = unseal(cipher, row, 'summary');
  return {
    operationId: row.id,
    requestId,
    createdAt: iso(row.created_at),
    api: row.api,
    environment: row.environment,
    caller: row.caller,
    tool: row.tool,
    effect,
    request,
    approvedBy: row.approved_by,
    duplicateOf: row.duplicate_of,
    state: row.state,
    outcome: row.outcome,
    httpStatus: unseal(cipher, row, 'result')?.result.http_status ?? null,
    events: events.map(({ at, state, cause, actor }) => ({ at: iso(at), state, cause, ...(actor && { by: actor }) })),
  };
}

/** Every write of a journal, oldest first, with its secrets masked. It reads a page at a time, so writes go on. */
export async function* auditRecords(store: string, { api, since }: AuditFilter): AsyncGenerator<JsonObject> {
  const journal = await Journal.openExisting(store);
  try {
    for (let after = idPrefixAt(Math.max(since?.getTime() ?? 0, 0)); ; ) {
      const { rows, events } = await journal.transact('audit', async (tx) => {
        const page = await current(tx, await writesAfter(tx, { id: after }));
        return { rows: page, events: await eventsBetween(tx, { after, last: page.at(-1)?.id ?? after }) };
      });
      if (rows.length === 0) return;
      for (const row of rows) {
        after = row.id;
        if (api !== undefined && row.api !== api) continue;
        const own = events.filter(({ write_id, revision }) => write_id === row.id && revision <= row.revision);
        yield auditRecord(journal.cipher, row, own);
      }
    }
  } finally {
    await journal.close();
  }
}
