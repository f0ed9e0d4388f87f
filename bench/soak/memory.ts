// The server's memory over a run, in measures that a leak lifts and garbage does not.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** In MiB, for one fifth of the run. */
export interface Memory {
  /** After a forced collection. */
  liveHeap: number;
  /** The floor would show only when V8 last handed pages back. */
  residentPeak: number;
}

const MIB = 2 ** 20;
const SAMPLE_MS = 1000;

const REPORTER = 'process.on("message", () => { gc(); process.send(process.memoryUsage().heapUsed); })';

/** For a server that is started with an IPC channel. */
export const MEMORY_FLAGS = [
  '--max-old-space-size=512',
  '--expose-gc',
  '--import',
  `data:text/javascript,${encodeURIComponent(REPORTER)}`,
];

async function residentOf(url: string): Promise<number> {
  const metrics = await (await fetch(new URL('/metrics', url))).text();
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]) / MIB;
}

/** Watches until `work` is done, so that the heap is measured with none of it in flight. */
export async function watchMemory(server: ChildProcess, url: string, work: Promise<unknown>): Promise<Memory> {
  let residentPeak = 0;
  for (let isDone = false; !isDone; ) {
    isDone = await Promise.race([sleep(SAMPLE_MS, false), work.then(() => true)]);
    residentPeak = Math.max(residentPeak, await residentOf(url));
  }
  server.send('collect');
  const [heapUsed] = await once(server, 'message');
  return { liveHeap: heapUsed / MIB, residentPeak };
}
