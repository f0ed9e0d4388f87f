// What a person can decide without anything being sent.
import type { Journal } from '../journal/journal.js';
import { type Change, findWrite, type Reason, transition } from '../journal/ledger.js';
import type { WriteRow } from '../journal/tables.js';
import type { WriteState } from './port.js';

export interface Decided {
  /** The write as it stands afterwards. */
  row: WriteRow;
  /** False when it was no longer in the state that the decision is for. */
  changed: boolean;
}

export function decide(
  journal: Journal,
  seen: WriteRow,
  from: WriteState,
  change: Change,
  reason: Reason,
): Promise<Decided> {
  return journal.transact(seen.partition, async (tx) => {
    const row = (await findWrite(tx, seen.partition, seen.id)) ?? seen;
    const next = row.state === from ? await transition(tx, row, change, reason) : undefined;
    return { row: next ?? row, changed: next !== undefined };
  });
}

export const reject = (journal: Journal, row: WriteRow, reason: Reason): Promise<Decided> =>
  decide(journal, row, 'awaiting_approval', { state: 'rejected' }, reason);

export const settleByHand = (
  journal: Journal,
  row: WriteRow,
  state: 'succeeded' | 'failed',
  reason: Reason,
): Promise<Decided> => decide(journal, row, 'unknown', { state, result: null }, reason);
