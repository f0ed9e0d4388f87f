import type { Transaction } from './driver.js';
import type { Journal } from './journal.js';
import { findWrite, isSettled } from './ledger.js';
import { deleteWrite, dueWrites, PAGE } from './queries.js';

async function lapse(tx: Transaction, partition: string, id: string): Promise<void> {
  const row = await findWrite(tx, partition, id);
  if (!row || !isSettled(row) || (row.due_at ?? Number.POSITIVE_INFINITY) > tx.now) return;
  for (const remove of deleteWrite) await remove(tx, { id });
}

/** Lapses the approvals and leases that nobody has looked at, and deletes settled writes past their retention. */
export async function sweep(journal: Journal, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const due = await journal.transact('sweep', (tx) => dueWrites(tx, { now: tx.now }));
    // One partition at a time, so that a sweep never takes all of a pool's connections.
    for (const partition of new Set(due.map((row) => row.partition))) {
      await journal.transact(partition, async (tx) => {
        for (const row of due) if (row.partition === partition) await lapse(tx, partition, row.id);
      });
    }
    if (due.length < PAGE) return;
  }
}
