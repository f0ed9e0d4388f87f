// Ends the approvals and leases that nobody has looked at, and deletes what is past its retention.
import { sql } from 'kysely';
import { command, query } from './compiled-query.js';
import type { Journal } from './journal.js';
import { readMeta } from './queries.js';
import { forgetSpending } from './spending.js';
import type { Transaction } from './store.js';

/** Ends a write's approval or lease, if that is due. */
export type Lapse = (tx: Transaction, id: string) => Promise<unknown>;

interface Due {
  from: number;
  until: number;
}

const PAGE = 200;
const DAY_MS = 24 * 60 * 60_000;
const DAYS_REMEMBERED = 7;

const dueWrites = (states: 'in' | 'not in'): ReturnType<typeof query<Due, { id: string }>> =>
  query((db, { from, until }) =>
    db
      .selectFrom('opuntia_writes')
      .select('id')
      .where('due_at', '>=', from)
      .where('due_at', '<=', until)
      .where('state', states, ['awaiting_approval', 'queued', 'running'])
      .orderBy('due_at')
      .limit(sql.lit(PAGE)),
  );

const lapsedWrites = dueWrites('in');
const oldWrites = dueWrites('not in');

/** A plan stays for as long as any of its writes does. A draft holds whole requests, so it does not wait. */
const oldApprovals = query<{ now: number; until: number }, { id: string }>((db, { now, until }) =>
  db
    .selectFrom('opuntia_approvals')
    .select('id')
    .where('due_at', '<=', now)
    .where((is) => is.or([is('due_at', '<=', until), is('state', '=', 'draft')]))
    .where(
      sql<boolean>`not exists (select 1 from opuntia_writes where approval_id = opuntia_approvals.id and position is not null)`,
    )
    .limit(sql.lit(PAGE)),
);

const byId = (table: string, column: string): ReturnType<typeof command<{ id: string }>> =>
  command((db, { id }) => ({
    compile: () => sql`delete from ${sql.table(table)} where ${sql.ref(column)} = ${id}`.compile(db),
  }));

const deleteRequestIds = byId('opuntia_request_ids', 'write_id');
const deleteEvents = byId('opuntia_events', 'write_id');
const deleteWrite = byId('opuntia_writes', 'id');
const deleteApproval = byId('opuntia_approvals', 'id');

/** A lone write shares its approval's id, and keeps its `requestId` for as long as it stays itself. */
const deletePlanRequestIds = command<{ id: string }>((db, { id }) =>
  db
    .deleteFrom('opuntia_request_ids')
    .where('write_id', '=', id)
    .where(sql<boolean>`not exists (select 1 from opuntia_writes where id = ${id})`),
);

const eraseSecrets = command<{ now: number }>((db, { now }) =>
  db.updateTable('opuntia_writes').set({ secrets: null, secrets_until: null }).where('secrets_until', '<=', now),
);

const deleteSpentTokens = command<{ until: number }>((db, { until }) =>
  db.deleteFrom('opuntia_spent_tokens').where('expires_at', '<', until),
);

const firstWrite = query<object, { created_at: number }>((db) =>
  db.selectFrom('opuntia_writes').select('created_at').orderBy('id').limit(sql.lit(1)),
);

const saveDays = command<{ days_seen: string }>((db, { days_seen }) =>
  db.updateTable('opuntia_meta').set({ days_seen }),
);

/**
 * A time that has surely come. A clock that is months ahead looks the same as a machine that was off for months, so
 * this is the earliest of the last seven days on which the journal was used.
 */
async function surelyPast(tx: Transaction): Promise<number> {
  const stored = (await readMeta(tx, {}))[0]?.days_seen;
  const seen: number[] = stored ? JSON.parse(stored) : (await firstWrite(tx, {})).map((row) => row.created_at);
  const isNewDay = !seen.some((time) => Math.floor(time / DAY_MS) === Math.floor(tx.now / DAY_MS));
  const days = (isNewDay ? [...seen, tx.now] : seen).slice(-DAYS_REMEMBERED);
  if (isNewDay || !stored) await saveDays(tx, { days_seen: JSON.stringify(days) });
  return Math.min(tx.now, ...days);
}

/** Gives the time up to which it has looked, for the next sweep's `from`. It works a page at a time, so writes go on. */
export async function sweep(journal: Journal, lapse: Lapse, from = 0, signal?: AbortSignal): Promise<number> {
  const { now, until } = await journal.transact(async (tx) => {
    const times = { now: tx.now, until: await surelyPast(tx) };
    await eraseSecrets(tx, times);
    await deleteSpentTokens(tx, times);
    await forgetSpending(tx, times.until);
    return times;
  });

  async function inPages(find: (tx: Transaction) => Promise<{ id: string }[]>, act: Lapse): Promise<void> {
    const doPage = async (tx: Transaction): Promise<boolean> => {
      const rows = await find(tx);
      for (const { id } of rows) await act(tx, id);
      return rows.length === PAGE;
    };
    while (!signal?.aborted && (await journal.transact(doPage)));
  }

  await inPages((tx) => lapsedWrites(tx, { from, until: Math.min(now, tx.now) }), lapse);
  await inPages(
    (tx) => oldWrites(tx, { from: 0, until }),
    async (tx, id) => {
      for (const remove of [deleteRequestIds, deleteEvents, deleteWrite]) await remove(tx, { id });
    },
  );
  await inPages(
    (tx) => oldApprovals(tx, { now, until }),
    async (tx, id) => {
      for (const remove of [deletePlanRequestIds, deleteApproval]) await remove(tx, { id });
    },
  );
  return now;
}
