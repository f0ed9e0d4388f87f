// The life of a row. Every change of state goes through `record` or `transition`, which write its audit event too.
import type { WriteState } from '../writes/port.js';
import type { Transaction } from './driver.js';
import { isId } from './ids.js';
import { hasDied, THIS_PROCESS } from './owner.js';
import * as queries from './queries.js';
import type { Cause, WriteRow } from './tables.js';

const MINUTE = 60_000;
const APPROVAL_MS = 15 * MINUTE;
const GUARD_MS = 10 * MINUTE;
const RETENTION_MS = 90 * 24 * 60 * MINUTE;
export const LEASE_MS = 6000;
const FOREVER = Number.MAX_SAFE_INTEGER;

export type NewWrite = Omit<WriteRow, keyof typeof UNWRITTEN | 'created_at' | 'updated_at' | 'state'>;

export interface Change
  extends Partial<Pick<WriteRow, 'duplicate_of' | 'approved_by' | 'outcome' | 'request' | 'result'>> {
  state: WriteState;
}

export interface Reason {
  cause: Cause;
  actor?: string;
}

const UNWRITTEN = {
  revision: 0,
  attempt: 0,
  owner: null,
  guard_until: 0,
  due_at: null,
  duplicate_of: null,
  approved_by: null,
  sent_at: null,
  outcome: null,
  result: null,
};

export const hadNoEffect = ({ state }: WriteRow): boolean =>
  state === 'failed' || state === 'rejected' || state === 'expired';

export const isInDoubt = ({ state }: WriteRow): boolean => state === 'running' || state === 'unknown';

export const isSettled = (row: WriteRow): boolean => row.state === 'succeeded' || hadNoEffect(row);

/** What entering a state sets. */
function onEntering(state: WriteState, row: WriteRow, now: number): Partial<WriteRow> {
  switch (state) {
    case 'awaiting_approval':
      return { guard_until: FOREVER, due_at: row.created_at + APPROVAL_MS };
    case 'running':
      return {
        guard_until: FOREVER - 1,
        due_at: now + LEASE_MS,
        owner: THIS_PROCESS,
        attempt: row.attempt + 1,
        sent_at: row.sent_at ?? now,
      };
    case 'unknown':
      return { due_at: null };
    case 'succeeded':
      // News of its outcome does not start the ten minutes again.
      return row.state === state ? {} : { guard_until: now + GUARD_MS, due_at: now + RETENTION_MS, request: null };
    default:
      return { guard_until: 0, due_at: now + RETENTION_MS, request: null };
  }
}

const changed = (row: WriteRow, change: Change, now: number): WriteRow =>
  Object.assign({ ...row }, change, onEntering(change.state, row, now), {
    revision: row.revision + 1,
    updated_at: now,
  });

const audit = (tx: Transaction, { id, revision, state }: WriteRow, { cause, actor }: Reason): Promise<number> =>
  queries.insertEvent(tx, { write_id: id, revision, at: tx.now, state, cause, actor: actor ?? null });

export async function record(tx: Transaction, write: NewWrite, change: Change): Promise<WriteRow> {
  const blank = { state: change.state, created_at: tx.now, updated_at: tx.now, ...UNWRITTEN, ...write };
  const row = changed(blank, change, tx.now);
  await queries.insertWrite(tx, row);
  await audit(tx, row, { cause: 'call' });
  return row;
}

/** Gives `undefined`, and changes nothing, when the write has moved on since `row` was read. */
export async function transition(
  tx: Transaction,
  row: WriteRow,
  change: Change,
  reason: Reason,
): Promise<WriteRow | undefined> {
  const next = changed(row, change, tx.now);
  if ((await queries.updateWrite(tx, next)) === 0) return undefined;
  await audit(tx, next, reason);
  return next;
}

function lapsedState(row: WriteRow, now: number): WriteState | undefined {
  const due = row.due_at !== null && row.due_at <= now;
  if (row.state === 'awaiting_approval' && due) return 'expired';
  return row.state === 'running' && (due || hasDied(row.owner)) ? 'unknown' : undefined;
}

/** The rows as they stand now. An approval or a lease lapses when it is looked at, so nothing waits for a timer. */
export async function current(tx: Transaction, rows: WriteRow[]): Promise<WriteRow[]> {
  const result: WriteRow[] = [];
  for (const row of rows) {
    const state = lapsedState(row, tx.now);
    result.push((state && (await transition(tx, row, { state }, { cause: 'lapse' }))) ?? row);
  }
  return result;
}

export async function findWrite(tx: Transaction, partition: string, id: string): Promise<WriteRow | undefined> {
  const rows = isId(id) ? await queries.writeById(tx, { id }) : [];
  return rows[0]?.partition === partition ? (await current(tx, rows))[0] : undefined;
}

export async function findByRequestId(tx: Transaction, key: string): Promise<WriteRow | undefined> {
  return (await current(tx, await queries.writeByRequestId(tx, { key })))[0];
}

/** The identical writes that are unsettled, or succeeded in the last ten minutes. */
export async function findTwins(tx: Transaction, fingerprint: string): Promise<WriteRow[]> {
  const rows = await current(tx, await queries.twins(tx, { fingerprint, now: tx.now }));
  return rows.filter((row) => !hadNoEffect(row));
}

/** The writes that wait for a person, newest first. */
export async function findUndecided(tx: Transaction, partition: string): Promise<WriteRow[]> {
  const rows: WriteRow[] = [];
  for (const inState of queries.openWrites) rows.push(...(await inState(tx, { partition })));
  return (await current(tx, rows))
    .filter(({ state }) => state === 'awaiting_approval' || state === 'unknown')
    .sort((a, b) => b.created_at - a.created_at);
}
