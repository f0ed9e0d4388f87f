import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Journal } from '../journal/journal.js';
import { LEASE_MS } from '../journal/ledger.js';
import { extendLease } from '../journal/queries.js';
import { sweep } from '../journal/sweep.js';
import type { WriteRow } from '../journal/tables.js';

/** What this process owes the journal: live leases, results that it could not record, and the periodic sweep. */
export interface Upkeep {
  /** Keeps the lease of a claimed write for as long as `work` lasts. */
  whileLeased<T>(row: WriteRow, work: Promise<T>): Promise<T>;
  /** Tries `task` again and again until it succeeds. */
  persist(task: () => Promise<unknown>): void;
  close(): Promise<void>;
}

const TICK_MS = LEASE_MS / 6;
const SWEEP_MS = 60_000;

/** Runs `task` now and then, never twice at once, and gives the function that stops it. */
function every(periodMs: number, task: () => Promise<unknown>, firstMs = periodMs): () => Promise<unknown> {
  let running: Promise<unknown> | undefined;
  let stopped = false;
  let timer = setTimeout(function run(): void {
    running = task().finally(() => {
      if (!stopped) timer = setTimeout(run, periodMs).unref();
    });
  }, firstMs).unref();
  return async () => {
    stopped = true;
    clearTimeout(timer);
    await running;
  };
}

export function startUpkeep(journal: Journal, log: Log): Upkeep {
  const leased = new Set<WriteRow>();
  const owed = new Set<() => Promise<unknown>>();
  const closing = new AbortController();

  const renew = ({ partition, id, revision }: WriteRow): Promise<number> =>
    journal.transact(partition, (tx) => extendLease(tx, { id, revision, due_at: tx.now + LEASE_MS }));
  const pay = (): Promise<unknown> => Promise.allSettled([...owed].map((task) => task().then(() => owed.delete(task))));
  const sweepNow = (): Promise<void> =>
    sweep(journal, closing.signal).catch((error) => log.warn({ error: messageOf(error) }, 'journal sweep failed'));

  const stops = [
    // A lease that cannot be renewed runs out, and the write is unknown until its result is recorded.
    every(TICK_MS, () => Promise.allSettled([...leased].map(renew))),
    every(TICK_MS, pay),
    every(SWEEP_MS, sweepNow, 0),
  ];

  return {
    whileLeased<T>(row: WriteRow, work: Promise<T>): Promise<T> {
      leased.add(row);
      return work.finally(() => leased.delete(row));
    },
    persist: (task) => void owed.add(task),
    async close(): Promise<void> {
      closing.abort();
      await Promise.all(stops.map((stop) => stop()));
      await pay();
      if (owed.size > 0) log.error({ writes: owed.size }, 'results were never recorded; these writes will be unknown');
    },
  };
}
