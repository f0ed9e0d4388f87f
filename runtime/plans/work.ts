// Thousands of small jobs, done without keeping other callers waiting.
import { setImmediate as nextTurn } from 'node:timers/promises';

const CHUNK = 200;
const READS_AT_ONCE = 8;

export async function inChunks<T>(items: T[], work: (chunk: T[]) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < items.length; start += CHUNK) {
    await work(items.slice(start, start + CHUNK));
    await nextTurn();
  }
}

/** Starts no more after the first failure. */
export async function inParallel<T>(items: T[], work: (item: T, index: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  async function take(): Promise<void> {
    while (next < items.length) {
      const index = next++;
      await work(items[index] as T, index).catch((error) => {
        next = items.length;
        throw error;
      });
      if (index % CHUNK === 0) await nextTurn();
    }
  }
  await Promise.all(Array.from({ length: READS_AT_ONCE }, take));
}
