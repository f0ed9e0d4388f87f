// Every statement that the journal runs, for both stores. Each one is answered from an index.
import { sql } from 'kysely';
import { command, pick, query } from './compiled-query.js';
import type { EventRow, MetaRow, WriteRow } from './tables.js';

const FIXED = [
  'id',
  'partition',
  'api',
  'environment',
  'caller',
  'tool',
  'fingerprint',
  'guards',
  'created_at',
  'summary',
] as const;

const CHANGING = [
  'state',
  'revision',
  'attempt',
  'owner',
  'guard_until',
  'due_at',
  'duplicate_of',
  'approved_by',
  'sent_at',
  'updated_at',
  'outcome',
  'request',
  'result',
] as const;

export const PAGE = 200;

// A partial index serves only a query that has its condition as a literal.
const guarding = sql<boolean>`guards = 1`;
const page = sql.lit(PAGE);

export const readMeta = query<object, MetaRow>((db) => db.selectFrom('opuntia_meta').selectAll());

export const insertWrite = command<WriteRow>((db, row) =>
  db.insertInto('opuntia_writes').values(pick(row, [...FIXED, ...CHANGING])),
);

export const updateWrite = command<WriteRow>((db, row) =>
  db
    .updateTable('opuntia_writes')
    .set(pick(row, CHANGING))
    .where('id', '=', row.id)
    .where(sql<number>`revision + 1`, '=', row.revision),
);

export const extendLease = command<Pick<WriteRow, 'id' | 'revision' | 'due_at'>>((db, { id, revision, due_at }) =>
  db.updateTable('opuntia_writes').set({ due_at }).where('id', '=', id).where('revision', '=', revision),
);

export const insertEvent = command<EventRow>((db, event) =>
  db.insertInto('opuntia_events').values(pick(event, ['write_id', 'revision', 'at', 'state', 'cause', 'actor'])),
);

export const pointRequestId = command<{ key: string; write_id: string }>((db, { key, write_id }) =>
  db
    .insertInto('opuntia_request_ids')
    .values({ key, write_id })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ write_id })),
);

export const writeById = query<{ id: string }, WriteRow>((db, { id }) =>
  db.selectFrom('opuntia_writes').selectAll().where('id', '=', id),
);

export const writeByRequestId = query<{ key: string }, WriteRow>((db, { key }) =>
  db
    .selectFrom('opuntia_request_ids')
    .innerJoin('opuntia_writes', 'id', 'write_id')
    .selectAll('opuntia_writes')
    .where('key', '=', key),
);

/** The unsettled ones first, then the latest successes. */
export const twins = query<{ fingerprint: string; now: number }, WriteRow>((db, { fingerprint, now }) =>
  db
    .selectFrom('opuntia_writes')
    .selectAll()
    .where(guarding)
    .where('fingerprint', '=', fingerprint)
    .where('guard_until', '>', now)
    .orderBy('guard_until', 'desc')
    .limit(sql.lit(8)),
);

export const spentApproval = query<{ fingerprint: string }, { id: string }>((db, { fingerprint }) =>
  db
    .selectFrom('opuntia_writes')
    .select('id')
    .where(guarding)
    .where('fingerprint', '=', fingerprint)
    .where('approved_by', 'is not', null)
    .orderBy('guard_until', 'desc')
    .limit(sql.lit(1)),
);

export const repeatsOf = query<{ id: string }, WriteRow>((db, { id }) =>
  db.selectFrom('opuntia_writes').selectAll().where('duplicate_of', '=', id),
);

const inOpenState = (state: WriteRow['state']): ReturnType<typeof query<{ partition: string }, WriteRow>> =>
  query((db, { partition }) =>
    db
      .selectFrom('opuntia_writes')
      .selectAll()
      .where('partition', '=', partition)
      .where('state', '=', sql.lit(state))
      .orderBy('id', 'desc')
      .limit(page),
  );

export const openWrites = [inOpenState('awaiting_approval'), inOpenState('running'), inOpenState('unknown')];

export const openPartitions = query<object, { partition: string }>((db) =>
  db
    .selectFrom('opuntia_writes')
    .select('partition')
    .distinct()
    .where(sql<boolean>`(state = 'awaiting_approval' or state = 'running' or state = 'unknown')`),
);

export const countAwaiting = query<{ partition: string; now: number }, { count: number }>((db, { partition, now }) =>
  db
    .selectFrom('opuntia_writes')
    .select(sql<number>`count(*)`.as('count'))
    .where('partition', '=', partition)
    .where('state', '=', sql.lit('awaiting_approval'))
    // The plus keeps the planner off the index of due times, which has every caller's rows.
    .where(sql<number>`due_at + 0`, '>', now),
);

export const dueWrites = query<{ now: number }, Pick<WriteRow, 'id' | 'partition'>>((db, { now }) =>
  db.selectFrom('opuntia_writes').select(['id', 'partition']).where('due_at', '<=', now).orderBy('due_at').limit(page),
);

export const deleteWrite = [
  command<{ id: string }>((db, { id }) => db.deleteFrom('opuntia_request_ids').where('write_id', '=', id)),
  command<{ id: string }>((db, { id }) => db.deleteFrom('opuntia_events').where('write_id', '=', id)),
  command<{ id: string }>((db, { id }) => db.deleteFrom('opuntia_writes').where('id', '=', id)),
];

export const writesAfter = query<{ id: string }, WriteRow>((db, { id }) =>
  db.selectFrom('opuntia_writes').selectAll().where('id', '>', id).orderBy('id').limit(page),
);

export const eventsBetween = query<{ after: string; last: string }, EventRow>((db, { after, last }) =>
  db
    .selectFrom('opuntia_events')
    .selectAll()
    .where('write_id', '>', after)
    .where('write_id', '<=', last)
    .orderBy('write_id')
    .orderBy('revision'),
);
