// The statements of the write machine and its guard, for both stores. Each one is answered from an index.
import { type Expression, type Kysely, type SelectQueryBuilder, sql } from 'kysely';
import { command, pick, query } from './compiled-query.js';
import type { ApprovalRow, EventRow, MetaRow, Payload, Tables, WholeWrite, WriteRow, WriteState } from './tables.js';

// biome-ignore format: one line for each group of columns.
const FIXED = [
  'id', 'partition', 'account', 'former_partition', 'api', 'environment', 'caller', 'tool', 'created_at',
  'fingerprint', 'similar_key', 'removal_key', 'request_key', 'approval_id', 'position', 'listed',
] as const;

// biome-ignore format: as above.
const CHANGING = [
  'state', 'revision', 'attempt', 'effect_at', 'due_at', 'sent_at', 'claimed_at', 'updated_at',
  'duplicate_of', 'approved_by', 'outcome', 'amount', 'currency', 'secrets_until', 'summary',
] as const;

const PAYLOAD = ['shown', 'request', 'result', 'before', 'secrets'] as const;

/** The `effect_at` of a write that waits, and of one in doubt. */
export const WAITING = Number.MAX_SAFE_INTEGER;
export const IN_DOUBT = WAITING - 1;

const PAGE = sql.lit(200);
const LATEST = sql.lit(32);

// A partial index serves only a query that has its condition as a literal.
const isOpen = sql<boolean>`(state = 'awaiting_approval' or state = 'running' or state = 'unknown')`;
const isFormer = sql<boolean>`former_partition <> ''`;

export const selectWrites = (db: Kysely<Tables>): SelectQueryBuilder<Tables, 'opuntia_writes', WriteRow> =>
  db.selectFrom('opuntia_writes').select([...FIXED, ...CHANGING]);

export const readMeta = query<object, MetaRow>((db) => db.selectFrom('opuntia_meta').selectAll());

export const insertWrite = command<WholeWrite>((db, row) =>
  db.insertInto('opuntia_writes').values(pick(row, [...FIXED, ...CHANGING, ...PAYLOAD])),
);

/** A column of the payload stays as it is for a null, and is erased for an empty text. */
const replaced = (name: keyof Payload, value: Expression<string | null>): Expression<string | null> =>
  sql`nullif(coalesce(${value}, ${sql.ref(name)}), '')`;

export const updateWrite = command<WholeWrite>((db, row) =>
  db
    .updateTable('opuntia_writes')
    .set(pick(row, CHANGING))
    .set(Object.fromEntries(PAYLOAD.map((name) => [name, replaced(name, row[name])])))
    .where('id', '=', row.id)
    .where(sql<number>`revision + 1`, '=', row.revision),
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

export const idByRequestId = query<{ key: string }, { write_id: string }>((db, { key }) =>
  db.selectFrom('opuntia_request_ids').select('write_id').where('key', '=', key),
);

export const writeById = query<{ id: string }, WriteRow>((db, { id }) => selectWrites(db).where('id', '=', id));

export const payloadById = query<{ id: string }, Payload>((db, { id }) =>
  db.selectFrom('opuntia_writes').select(PAYLOAD).where('id', '=', id),
);

/** The open ones first, then the latest successes. Another account's count only while they are in doubt. */
export const identicalWrites = query<{ fingerprint: string; account: string; since: number }, WriteRow>((db, given) =>
  selectWrites(db)
    .where('fingerprint', '=', given.fingerprint)
    .where('effect_at', '>', sql.lit(0))
    .where(
      sql<boolean>`(account in (${given.account}, '') or (effect_at + 0 = ${sql.lit(IN_DOUBT)} and sent_at > ${given.since}))`,
    )
    .orderBy('effect_at', 'desc')
    .limit(LATEST),
);

type Since = { key: string; since: number; plan: string };

const sentWrites = (column: 'similar_key' | 'removal_key'): ReturnType<typeof query<Since, WriteRow>> =>
  query((db, { key, since, plan }) =>
    selectWrites(db)
      .where(column, '=', key)
      .where('effect_at', '>=', since)
      .where('effect_at', '<', sql.lit(WAITING))
      .where(sql<boolean>`(state <> 'running' or coalesce(approval_id, '-') <> ${plan})`)
      .orderBy('effect_at', 'desc')
      .limit(LATEST),
  );

/** Those in doubt first, then those that succeeded since a time. What `plan` is sending is left out. */
export const similarWrites = sentWrites('similar_key');
export const removals = sentWrites('removal_key');

type Move = Pick<EventRow, 'at' | 'state' | 'cause' | 'actor'> &
  Pick<WholeWrite, 'effect_at' | 'due_at' | 'approved_by' | 'request'> & { plan: string; from: WriteState };

export const inPlan = (id: Expression<string>): Expression<boolean> =>
  sql`approval_id = ${id} and position is not null`;

/** Moves all of a plan's writes that are in one state, each with its event. */
export const updatePlanWrites = [
  command<Move>((db, move) =>
    db
      .insertInto('opuntia_events')
      .columns(['write_id', 'revision', 'at', 'state', 'cause', 'actor'])
      .expression(
        sql`select id, revision + 1, cast(${move.at} as bigint), ${move.state}, ${move.cause}, ${move.actor}
          from opuntia_writes where ${inPlan(move.plan)} and state = ${move.from}`,
      ),
  ),
  command<Move>((db, move) =>
    db
      .updateTable('opuntia_writes')
      .set({ ...pick(move, ['state', 'effect_at', 'due_at']), updated_at: move.at, revision: sql`revision + 1` })
      .set({ approved_by: sql`coalesce(${move.approved_by}, approved_by)`, request: replaced('request', move.request) })
      .where(inPlan(move.plan))
      .where('state', '=', move.from),
  ),
];

export const openWrites = query<Pick<WriteRow, 'partition' | 'state'>, WriteRow>((db, { partition, state }) =>
  selectWrites(db)
    .where(isOpen)
    .where('partition', '=', partition)
    .where('state', '=', state)
    .where(sql<boolean>`(position is null or state <> 'awaiting_approval')`)
    .orderBy('id', 'desc')
    .limit(PAGE),
);

export const openPartitions = query<object, { partition: string }>((db) =>
  db.selectFrom('opuntia_writes').select('partition').distinct().where(isOpen),
);

export const anyFormerWrite = query<object, { id: string }>((db) =>
  db.selectFrom('opuntia_writes').select('id').where(isFormer).orderBy('former_partition').limit(sql.lit(1)),
);

/** The partitions of format 1 that have a write in doubt, or one that is kept past `keptUntil`. */
export const formerPartitionsThatHold = query<{ keptUntil: number }, Pick<WriteRow, 'former_partition'>>(
  (db, { keptUntil }) => {
    // Not `isFormer`, whose index would be read whole.
    const former = db
      .selectFrom('opuntia_writes')
      .select('former_partition')
      .where(sql<boolean>`length(former_partition) > 0`);
    return db
      .selectFrom(
        former
          .distinct()
          .where(isOpen)
          .unionAll(former.distinct().where('due_at', '>', keptUntil))
          .as('holding'),
      )
      .select('former_partition')
      .distinct()
      .limit(LATEST);
  },
);

export const adoptWrites = command<Pick<WriteRow, 'former_partition' | 'partition' | 'account'>>((db, keys) =>
  db
    .updateTable('opuntia_writes')
    .set(pick(keys, ['partition', 'account']))
    .where(isFormer)
    .where('former_partition', '=', keys.former_partition)
    .where('partition', '=', sql.lit('')),
);

// biome-ignore format: as above.
const APPROVAL = [
  'id', 'partition', 'kind', 'state', 'bytes', 'created_at', 'expires_at', 'due_at', 'decided_by',
  'fingerprint', 'lease_until', 'summary', 'draft',
] as const;

/** Inserts it, or replaces the draft that it was. */
export const putApproval = command<ApprovalRow>((db, row) => {
  const values = pick(row, APPROVAL);
  return db
    .insertInto('opuntia_approvals')
    .values(values)
    .onConflict((conflict) => conflict.column('id').doUpdateSet(values));
});

export const decideApproval = command<Pick<ApprovalRow, 'id' | 'state' | 'decided_by'>>(
  (db, { id, state, decided_by }) =>
    db.updateTable('opuntia_approvals').set({ state, decided_by }).where('id', '=', id),
);

export const waitingLoad = query<
  Pick<ApprovalRow, 'partition' | 'state' | 'expires_at'>,
  { count: number; bytes: number }
>((db, { partition, state, expires_at }) =>
  db
    .selectFrom('opuntia_approvals')
    .select([sql<number>`count(*)`.as('count'), sql<number>`cast(coalesce(sum(bytes), 0) as bigint)`.as('bytes')])
    .where('partition', '=', partition)
    .where('state', '=', state)
    .where('expires_at', '>', expires_at),
);
