// Decides, within one transaction, whether a confirmed call is a new write. This is the guard against duplicates.
import type { Transaction } from '../journal/driver.js';
import {
  type Change,
  current,
  findByRequestId,
  findTwins,
  findWrite,
  hadNoEffect,
  isInDoubt,
  record,
} from '../journal/ledger.js';
import { countAwaiting, pointRequestId, repeatsOf } from '../journal/queries.js';
import type { WriteRow } from '../journal/tables.js';
import type { Intent } from './intent.js';

export const MAX_PENDING = 100;

export type Admission =
  /** The `requestId` names this write, with the same request or with another. */
  | { kind: 'replay' | 'taken'; row: WriteRow }
  /** The row is an identical write: one awaiting approval, or one that this would duplicate. */
  | { kind: 'pending' | 'held'; row: WriteRow }
  /** The row is new. */
  | { kind: 'asked' | 'claimed'; row: WriteRow }
  | { kind: 'too_many' }
  /** Nothing stands in its way, and nothing was recorded. */
  | { kind: 'clear' };

export interface Terms {
  needsApproval: boolean;
  /** False to look without recording. */
  commit: boolean;
}

/** The twin that a duplicate should be warned of: one in doubt, or else the last of a line of repeats. */
export function foremost(twins: WriteRow[]): WriteRow | undefined {
  const sent = twins.filter(({ state }) => state !== 'awaiting_approval');
  return sent.find(isInDoubt) ?? sent.find(({ id }) => !sent.some((other) => other.duplicate_of === id));
}

interface Repeat {
  /** The write that this one would duplicate. */
  earlier?: WriteRow;
  /** `repeatOf` names it, and it has not been repeated yet. */
  onPurpose: boolean;
}

async function repeatOf(tx: Transaction, { write, controls }: Intent, twins: WriteRow[]): Promise<Repeat> {
  const twin = foremost(twins);
  const named = controls.repeatOf ? await findWrite(tx, write.partition, controls.repeatOf) : undefined;
  if (named?.fingerprint !== write.fingerprint || hadNoEffect(named)) return { earlier: twin, onPurpose: false };

  // A write is repeated once, however long ago, so that a blind retry of the repeat makes no third.
  const repeat = foremost((await current(tx, await repeatsOf(tx, named))).filter((row) => !hadNoEffect(row)));
  if (repeat) return { earlier: twin ?? repeat, onPurpose: false };
  const isLatest = !twin || (isInDoubt(twin) ? twin.id === named.id : named.guard_until > tx.now);
  return isLatest ? { earlier: named, onPurpose: true } : { earlier: twin, onPurpose: false };
}

async function enter(tx: Transaction, intent: Intent, change: Change): Promise<WriteRow> {
  const guards = !intent.call.tool.safety.repeatable || change.state === 'awaiting_approval';
  const row = await record(tx, { guards: Number(guards), ...intent.write }, change);
  await pointRequestId(tx, { key: intent.requestKey, write_id: row.id });
  return row;
}

export async function admit(tx: Transaction, intent: Intent, terms: Terms): Promise<Admission> {
  const { write, controls, requestKey, call } = intent;
  const known = controls.requestId ? await findByRequestId(tx, requestKey) : undefined;
  if (known && known.fingerprint !== write.fingerprint) return { kind: 'taken', row: known };
  if (known && !hadNoEffect(known)) return { kind: 'replay', row: known };

  const twins = await findTwins(tx, write.fingerprint);
  const pending = twins.find(({ state }) => state === 'awaiting_approval');
  if (pending) {
    // From now on this id names that write too, so a retry with it replays the result.
    if (controls.requestId) await pointRequestId(tx, { key: requestKey, write_id: pending.id });
    return { kind: 'pending', row: pending };
  }

  const { earlier, onPurpose } = await repeatOf(tx, intent, twins);
  const duplicate = call.tool.safety.repeatable ? undefined : earlier;
  if (duplicate && !onPurpose && !terms.needsApproval) return { kind: 'held', row: duplicate };
  if (!terms.commit) return { kind: 'clear' };

  const duplicate_of = earlier?.id ?? null;
  if (terms.needsApproval || (duplicate && isInDoubt(duplicate))) {
    const [awaiting] = await countAwaiting(tx, { partition: write.partition, now: tx.now });
    if ((awaiting?.count ?? 0) >= MAX_PENDING) return { kind: 'too_many' };
    return { kind: 'asked', row: await enter(tx, intent, { state: 'awaiting_approval', duplicate_of }) };
  }
  const approved_by = call.tool.safety.gate === 'approval' ? 'client' : null;
  return { kind: 'claimed', row: await enter(tx, intent, { state: 'running', duplicate_of, approved_by }) };
}
