// What a process owes the journal between calls: live leases, results that it could not record, and the sweep.
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { command } from './compiled-query.js';
import type { Journal } from './journal.js';
import { type Lapse, sweep } from './sweep.js';
import type { WriteRow } from './tables.js';

export const LEASE_MS = 6000;
const TICK_MS = LEASE_MS / 6;
const SWEEP_MS = 60_000;

type Lease = Pick<WriteRow, 'id' | 'revision'>;

const extendLease = command<Lease & { due_at: number }>((db, { id, revision, due_at }) =>
  db.updateTable('opuntia_writes').set({ due_at }).where('id', '=', id).where('revision', '=', revision),
);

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

export class Housekeeper {
  readonly #log: Log;
  readonly #leases = new Set<Lease>();
  readonly #retries = new Set<() => Promise<unknown>>();
  readonly #closing = new AbortController();
  readonly #stops: (() => Promise<unknown>)[];

  constructor(journal: Journal, log: Log, lapse: Lapse) {
    this.#log = log;
    const renew = ({ id, revision }: Lease): Promise<number> =>
      journal.transact((tx) => extendLease(tx, { id, revision, due_at: tx.now + LEASE_MS }));
    let sweptAt = 0;
    const sweepAgain = async (): Promise<void> => {
      try {
        sweptAt = await sweep(journal, lapse, sweptAt, this.#closing.signal);
      } catch (error) {
        log.warn({ error: messageOf(error) }, 'journal sweep failed');
      }
    };
    this.#stops = [
      // A lease that cannot be renewed runs out, and the write is unknown until its result is recorded.
      every(TICK_MS, () => Promise.allSettled([...this.#leases].map(renew))),
      every(TICK_MS, () => this.#retryAll()),
      every(SWEEP_MS, sweepAgain, 0),
    ];
  }

  /** Keeps the lease of a claimed write for as long as `work` lasts. */
  whileLeased<T>(row: Lease, work: Promise<T>): Promise<T> {
    this.#leases.add(row);
    return work.finally(() => this.#leases.delete(row));
  }

  /** Tries `task` each second until it succeeds. */
  retry(task: () => Promise<unknown>): void {
    this.#retries.add(task);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#stops.map((stop) => stop()));
    await this.#retryAll();
    const writes = this.#retries.size;
    if (writes > 0) this.#log.error({ writes }, 'results were never recorded; these writes will be unknown');
  }

  #retryAll(): Promise<unknown> {
    return Promise.allSettled([...this.#retries].map((task) => task().then(() => this.#retries.delete(task))));
  }
}
