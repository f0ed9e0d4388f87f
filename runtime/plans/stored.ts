// A plan in the journal: one approval, and a row for each of its writes.
import { type Expression, type Kysely, type SelectQueryBuilder, sql } from 'kysely';
import type { Money } from '../effects/format.js';
import type { Cipher } from '../journal/cipher.js';
import { command, pick, query } from '../journal/compiled-query.js';
import { isId } from '../journal/ids.js';
import { inPlan, selectWrites } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { ApprovalRow, Payload, Tables, WriteRow } from '../journal/tables.js';
import { applyToPlan } from '../writes/machine.js';
import type { PauseReason, PlanListing, PlanState } from './types.js';

export interface PlanSummary
  extends Pick<
    PlanListing,
    'api' | 'callerId' | 'callerLabel' | 'environment' | 'production' | 'count' | 'duplicates' | 'stoppedBy'
  > {
  requestId?: string;
  totals: Money[];
  sample: string[];
  /** Counts declined forms. Each spends those made before it. */
  declines: number;
  /** The client's own prompt approved it. */
  byClient?: boolean;
  paused?: PauseReason;
  /** Why it is closed. */
  ending?: Extract<PlanState, 'finished' | 'stopped' | 'rejected' | 'expired'>;
}

type Head = Omit<ApprovalRow, 'draft'>;

export interface Plan extends Omit<Head, 'summary'> {
  summary: PlanSummary;
}

const CHANGING = ['state', 'expires_at', 'due_at', 'decided_by', 'lease_until', 'summary'] as const;

const selectPlans = (db: Kysely<Tables>): SelectQueryBuilder<Tables, 'opuntia_approvals', Head> =>
  db
    .selectFrom('opuntia_approvals')
    .select(['id', 'partition', 'kind', 'bytes', 'created_at', 'fingerprint', ...CHANGING])
    .where('kind', '=', sql.lit('plan'));

const planById = query<{ id: string }, Head>((db, { id }) => selectPlans(db).where('id', '=', id));

const isOpen = sql<boolean>`state in ('loading', 'waiting', 'approved')`;

const openPlans = query<{ partition: string; now: number }, Head>((db, { partition, now }) =>
  selectPlans(db).where('partition', '=', partition).where(isOpen).where('expires_at', '>', now),
);

const allOpenPlans = query<{ now: number }, Head>((db, { now }) =>
  selectPlans(db).where(isOpen).where('expires_at', '>', now),
);

const updatePlan = command<Head>((db, plan) =>
  db.updateTable('opuntia_approvals').set(pick(plan, CHANGING)).where('id', '=', plan.id),
);

export const draftOf = query<{ id: string }, Pick<ApprovalRow, 'draft'>>((db, { id }) =>
  db.selectFrom('opuntia_approvals').select('draft').where('id', '=', id),
);

export type Tally = Pick<WriteRow, 'state' | 'outcome'> & { count: number };

export const tallyOf = query<{ id: string }, Tally>((db, { id }) =>
  db
    .selectFrom('opuntia_writes')
    .select(['state', 'outcome', sql<number>`count(*)`.as('count')])
    .where(inPlan(id))
    .groupBy(['state', 'outcome']),
);

export const waitingAmounts = query<{ id: string }, Pick<WriteRow, 'amount' | 'currency'>>((db, { id }) =>
  db
    .selectFrom('opuntia_writes')
    .select(['amount', 'currency'])
    .where(inPlan(id))
    .where(sql<boolean>`state || '' = 'awaiting_approval'`),
);

/** `after` is a position. `offset` counts the rows that match. */
type Range = { id: string; after: number; offset: number; limit: number };

const rowsWhere = <Column extends keyof Payload = never>(
  condition: Expression<boolean>,
  ...columns: Column[]
): ReturnType<typeof query<Range, WriteRow & Pick<Payload, Column>>> =>
  query(
    (db, { id, after, offset, limit }) =>
      selectWrites(db)
        .select(columns)
        .where(inPlan(id))
        .where('position', '>', after)
        .where(condition)
        .orderBy('position')
        .limit(limit)
        .offset(offset) as never,
  );

export const ROWS = {
  all: rowsWhere(sql`1 = 1`),
  duplicates: rowsWhere(sql`duplicate_of is not null`),
  problems: rowsWhere(sql`(state in ('failed', 'unknown', 'skipped') or outcome in ('failed', 'unreadable'))`),
  queued: rowsWhere(sql`state = 'queued'`, 'request', 'shown'),
  inDoubt: rowsWhere(sql`state in ('running', 'unknown')`),
  pending: rowsWhere(sql`outcome = 'pending'`),
  succeeded: rowsWhere(sql`state = 'succeeded'`),
};

/** The first rows of a kind, after a position. */
export const firstRows = (id: string, limit: number, after = -1): Range => ({ id, after, offset: 0, limit });

export const sealOfPlan = (cipher: Cipher, id: string, column: 'summary' | 'draft', value: unknown): string =>
  cipher.seal(value, `the ${column} of plan ${id}`);

export const unsealOfPlan = <T>(cipher: Cipher, id: string, column: 'summary' | 'draft', sealed: string | null): T =>
  cipher.unseal(sealed ?? '', `the ${column} of plan ${id}`);

const opened = (cipher: Cipher, head: Head): Plan => ({
  ...head,
  summary: unsealOfPlan(cipher, head.id, 'summary', head.summary),
});

export async function savePlan(
  tx: Transaction,
  cipher: Cipher,
  plan: Plan,
  change: Partial<Omit<Plan, 'summary'>>,
  summary?: Partial<PlanSummary>,
): Promise<Plan> {
  const next = { ...plan, ...change, summary: { ...plan.summary, ...summary } };
  await updatePlan(tx, { ...next, summary: sealOfPlan(cipher, plan.id, 'summary', next.summary) });
  return next;
}

export const isLeased = ({ lease_until }: Plan, now: number): boolean => lease_until !== null && lease_until > now;

/** The plan as it stands now. Like a write, it lapses when it is looked at. */
export async function findPlan(tx: Transaction, cipher: Cipher, id: string): Promise<Plan | undefined> {
  const [head] = isId(id) ? await planById(tx, { id }) : [];
  const plan = head && opened(cipher, head);
  if (!plan || plan.state === 'closed') return plan;
  const isAbandoned = plan.state === 'loading' && !isLeased(plan, tx.now);
  if (plan.expires_at > tx.now && !isAbandoned) return plan;
  if (plan.state === 'draft') return undefined;
  await applyToPlan(tx, id, ['awaiting_approval', 'lapse'], { cause: 'lapse' });
  await applyToPlan(tx, id, ['queued', 'lapse'], { cause: 'lapse' });
  return savePlan(tx, cipher, plan, { state: 'closed' }, { ending: 'expired' });
}

/** The plans that wait or are being sent: one partition's, or else everyone's. */
export async function findOpenPlans(tx: Transaction, cipher: Cipher, partition?: string): Promise<Plan[]> {
  const heads = await (partition === undefined
    ? allOpenPlans(tx, { now: tx.now })
    : openPlans(tx, { partition, now: tx.now }));
  return heads.map((head) => opened(cipher, head)).filter((plan) => plan.state !== 'loading' || isLeased(plan, tx.now));
}
