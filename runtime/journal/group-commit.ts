import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Driver, Transaction } from './driver.js';

/** Work shares its transaction with others, so it returns its refusals: a throw fails them all. */
export type Work<T> = (tx: Transaction) => Promise<T>;

export interface GroupCommit {
  transact<T>(partition: string, work: Work<T>): Promise<T>;
  idle(): Promise<unknown>;
}

interface Job {
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

const MAX_GROUP = 128;
const GATHERING_TURNS = 3;

/** Runs the work that is waiting for one lock in a single transaction, so that it shares one flush to disk. */
export function groupCommit(driver: Driver, prelude: Work<void>): GroupCommit {
  const queues = new Map<string, { jobs: Job[]; drained: Promise<void> }>();

  async function runAll(tx: Transaction, group: Job[]): Promise<unknown[]> {
    await prelude(tx);
    const results: unknown[] = [];
    for (const job of group) results.push(await job.work(tx));
    return results;
  }

  async function drain(lock: string, jobs: Job[]): Promise<void> {
    do {
      // A commit costs as much as a write, so calls that are being read just now get the time to join it.
      for (let turn = 0; turn < GATHERING_TURNS; turn++) await nextTurn();
      let group: Job[] | undefined;
      try {
        // The group is taken once the lock is held, so that work which came during the wait joins it.
        const results = await driver.transact(lock, (tx) => {
          group = jobs.splice(0, MAX_GROUP);
          return runAll(tx, group);
        });
        for (const [index, job] of (group ?? []).entries()) job.resolve(results[index]);
      } catch (error) {
        for (const job of group ?? jobs.splice(0)) job.reject(error);
      }
    } while (jobs.length > 0);
    queues.delete(lock);
  }

  return {
    transact: <T>(partition: string, work: Work<T>) =>
      new Promise<T>((resolve, reject) => {
        const lock = driver.lockOf(partition);
        const job: Job = { work, resolve, reject };
        const queue = queues.get(lock);
        if (queue) queue.jobs.push(job);
        else {
          const jobs = [job];
          queues.set(lock, { jobs, drained: drain(lock, jobs) });
        }
      }),
    idle: () => Promise.all([...queues.values()].map(({ drained }) => drained)),
  };
}
