// The life of a write. `TRANSITIONS` has every legal change of state, and only this file makes one.
import { LEASE_MS } from '../journal/housekeeper.js';
import { isId } from '../journal/ids.js';
import * as queries from '../journal/queries.js';
import { countSpending } from '../journal/spending.js';
import type { Transaction } from '../journal/store.js';
import type { Cause, Payload, WholeWrite, WriteRow, WriteState } from '../journal/tables.js';

export const TRANSITIONS = {
  new: { ask: 'awaiting_approval', claim: 'running', skip: 'skipped' },
  awaiting_approval: {
    amend: 'awaiting_approval',
    claim: 'running',
    queue: 'queued',
    reject: 'rejected',
    refuse: 'failed',
    skip: 'skipped',
    lapse: 'expired',
  },
  queued: { claim: 'running', skip: 'skipped', lapse: 'expired' },
  running: { succeed: 'succeeded', fail: 'failed', queue: 'queued', doubt: 'unknown', lapse: 'unknown' },
  unknown: { claim: 'running', succeed: 'succeeded', fail: 'failed', doubt: 'unknown' },
  succeeded: { amend: 'succeeded' },
  // The API's late word that it acted beats a person's verdict that it did not.
  failed: { succeed: 'succeeded' },
  rejected: {},
  expired: {},
  skipped: {},
} as const satisfies Record<WriteState | 'new', Record<string, WriteState>>;

type KeysOf<T> = T extends unknown ? keyof T : never;
export type WriteEvent = KeysOf<(typeof TRANSITIONS)[WriteState | 'new']>;

/** The table as a Mermaid diagram, for the manual. */
export function stateDiagram(): string {
  const edges = Object.entries(TRANSITIONS).flatMap(([from, events]) =>
    Object.entries(events).map(([event, to]) => `  ${from === 'new' ? '[*]' : from} --> ${to}: ${event}`),
  );
  return ['stateDiagram-v2', ...edges].join('\n');
}

export const APPROVAL_MS = 15 * 60_000;
export const DAY_MS = 24 * 60 * 60_000;
export const RETENTION_MS = 90 * DAY_MS;

export const isWaiting = ({ state }: WriteRow): boolean => state === 'awaiting_approval' || state === 'queued';
export const isInDoubt = ({ state }: WriteRow): boolean => state === 'running' || state === 'unknown';
export const hadNoEffect = (row: WriteRow): boolean => !(isWaiting(row) || isInDoubt(row) || row.state === 'succeeded');

const NO_PAYLOAD: Payload = { shown: null, request: null, result: null, before: null, secrets: null };

// biome-ignore format: a list of blanks.
const UNWRITTEN = {
  former_partition: '', approval_id: null, position: null, listed: 1, revision: 0, attempt: 0, effect_at: 0,
  due_at: null, duplicate_of: null, approved_by: null, sent_at: null, claimed_at: null, outcome: null,
  secrets_until: null, ...NO_PAYLOAD,
};

/** A write that the journal does not have yet. */
export type NewWrite = Omit<WholeWrite, keyof typeof UNWRITTEN | 'state' | 'created_at' | 'updated_at'> &
  Partial<Omit<WholeWrite, 'state'>> & { state: 'new' };

/** Why, by whom, and what else changes. An empty text erases a column of the payload. */
export interface Change
  extends Partial<Payload>,
    Partial<
      Pick<WriteRow, 'duplicate_of' | 'approved_by' | 'outcome' | 'summary' | 'amount' | 'currency' | 'secrets_until'>
    > {
  cause: Cause;
  actor?: string;
}

function onEntering(state: WriteState, row: Pick<WriteRow, 'attempt' | 'sent_at'>, now: number): Partial<WholeWrite> {
  switch (state) {
    case 'awaiting_approval':
      return { effect_at: queries.WAITING, due_at: now + APPROVAL_MS };
    case 'queued':
      return { effect_at: queries.WAITING, due_at: now + DAY_MS, attempt: 0, sent_at: null };
    case 'running': {
      const claim = { attempt: row.attempt + 1, sent_at: row.sent_at ?? now, claimed_at: now };
      return { effect_at: queries.IN_DOUBT, due_at: now + LEASE_MS, ...claim };
    }
    case 'unknown':
      return { due_at: null };
    default:
      return { effect_at: state === 'succeeded' ? now : 0, due_at: now + RETENTION_MS, request: '' };
  }
}

/** A lone write's approval opens and closes with its wait. A plan looks after its own. */
async function followApproval(
  tx: Transaction,
  from: WriteState | 'new',
  row: WholeWrite,
  actor?: string,
): Promise<void> {
  const { id, partition, state, position } = row;
  if (position !== null || from === state) return;
  if (from === 'awaiting_approval') {
    await queries.decideApproval(tx, {
      id,
      state: state === 'running' ? 'approved' : 'closed',
      decided_by: actor ?? null,
    });
  } else if (state === 'awaiting_approval') {
    const times = { created_at: tx.now, expires_at: tx.now + APPROVAL_MS, due_at: tx.now + RETENTION_MS };
    const blanks = { decided_by: null, fingerprint: null, lease_until: null, summary: null, draft: null };
    const bytes = row.request?.length ?? 0;
    await queries.putApproval(tx, { id, partition, kind: 'write', state: 'waiting', bytes, ...times, ...blanks });
  }
}

/**
 * Makes one transition, with its audit event. Gives `undefined`, and changes nothing, where the table has no such
 * event for the write's state, or the write has moved on since `row` was read.
 */
export async function apply(
  tx: Transaction,
  row: WriteRow | NewWrite,
  event: WriteEvent,
  { cause, actor, ...change }: Change,
): Promise<WriteRow | undefined> {
  const events: Partial<Record<WriteEvent, WriteState>> = TRANSITIONS[row.state];
  const state = events[event];
  if (!state) return undefined;
  const isNew = row.state === 'new';
  const base = isNew ? { ...UNWRITTEN, created_at: tx.now, ...row } : { ...row, ...NO_PAYLOAD };
  const next: WholeWrite = { ...base, ...change, state, revision: base.revision + 1, updated_at: tx.now };
  if (state === 'awaiting_approval') next.approval_id ??= next.id;
  if (state !== row.state) Object.assign(next, onEntering(state, next, tx.now));
  if ((await (isNew ? queries.insertWrite : queries.updateWrite)(tx, next)) === 0) return undefined;
  const { id, revision } = next;
  await queries.insertEvent(tx, { write_id: id, revision, at: tx.now, state, cause, actor: actor ?? null });
  await countSpending(tx, row.state === 'new' ? undefined : row, next);
  await followApproval(tx, row.state, next, actor);
  return next;
}

/** As `apply`, for all the writes of a plan that wait in one state. */
export async function applyToPlan<From extends 'awaiting_approval' | 'queued'>(
  tx: Transaction,
  plan: string,
  [from, event]: [From, Exclude<keyof (typeof TRANSITIONS)[From], 'claim' | 'amend'>],
  { cause, actor, approved_by }: Change,
): Promise<void> {
  const state = TRANSITIONS[from][event] as WriteState;
  const { effect_at = 0, due_at = null, request = null } = onEntering(state, UNWRITTEN, tx.now);
  const move = { plan, from, state, at: tx.now, cause, actor: actor ?? null, approved_by: approved_by ?? null };
  for (const statement of queries.updatePlanWrites) await statement(tx, { ...move, effect_at, due_at, request });
}

/** The rows as they stand now. An approval or a lease lapses when it is looked at, so nothing waits for a timer. */
export async function current(tx: Transaction, rows: WriteRow[]): Promise<WriteRow[]> {
  const result: WriteRow[] = [];
  for (const row of rows) {
    const isDue = row.due_at !== null && row.due_at <= tx.now;
    result.push((isDue && (await apply(tx, row, 'lapse', { cause: 'lapse' }))) || row);
  }
  return result;
}

export const findWrite = async (tx: Transaction, id: string): Promise<WriteRow | undefined> =>
  isId(id) ? (await current(tx, await queries.writeById(tx, { id })))[0] : undefined;

export const loadWhole = async (tx: Transaction, seen: WriteRow): Promise<WholeWrite> =>
  withPayload(tx, (await findWrite(tx, seen.id)) ?? seen);

export const withPayload = async (tx: Transaction, row: WriteRow): Promise<WholeWrite> => ({
  ...row,
  ...((await queries.payloadById(tx, row))[0] ?? NO_PAYLOAD),
});
