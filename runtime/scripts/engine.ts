// Runs scripts in worker threads. Only ending a thread stops every kind of runaway, so that is how time is limited.
import { AsyncResource } from 'node:async_hooks';
import { Worker } from 'node:worker_threads';
import { engineFile } from '../core/package-files.js';
import {
  type Ending,
  type FromWorker,
  type Job,
  LIMITS,
  type Limit,
  type Request,
  type Response,
  type ToWorker,
} from './protocol.js';

const CHECK_MS = 100;
/** A thread starts ten times as slowly as an engine in it, so the last one is kept for a while. */
const IDLE_MS = 60_000;
const WORKER_HEAP_MIB = 512;

export interface Requests {
  answer(request: Request): Promise<Response>;
  leave(listing: number): void;
}

const pastLimit = (limit: Limit): Ending => ({ fault: 'limit', limit });

export class Engine {
  #idle?: { worker: Worker; timer: NodeJS.Timeout };

  /** Rejects with the signal's reason, or where the thread cannot start. */
  async run(job: Job, requests: Requests, signal: AbortSignal): Promise<Ending> {
    signal.throwIfAborted();
    const worker = this.#take();
    const post = (message: ToWorker): void => worker.postMessage(message);
    const busyMs = (): number => worker.performance.eventLoopUtilization().active;
    const [busyBefore, deadline] = [busyMs(), performance.now() + LIMITS.minutes * 60_000];
    // A thread outlives a call, and its messages must be answered within the trace of this one.
    const answer = AsyncResource.bind(requests.answer);
    const listeners = new AbortController();
    let watch: NodeJS.Timeout | undefined;
    let isReusable = false;

    try {
      return await new Promise<Ending>((end, fail) => {
        watch = setInterval(() => {
          if (busyMs() - busyBefore > LIMITS.cpuSeconds * 1000) end(pastLimit('cpuSeconds'));
          else if (performance.now() > deadline) end(pastLimit('minutes'));
        }, CHECK_MS);
        signal.addEventListener('abort', () => fail(signal.reason), { signal: listeners.signal });
        worker.on('error', (error: NodeJS.ErrnoException) =>
          error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? end(pastLimit('memoryBytes')) : fail(error),
        );
        worker.on('message', (message: FromWorker) => {
          if ('left' in message) return requests.leave(message.left);
          if ('ending' in message) {
            isReusable = !message.spent;
            return end(message.ending);
          }
          // A late answer must not reach the next script in this thread.
          const reply = (response: Response): unknown => listeners.signal.aborted || post({ id: message.id, response });
          answer(message.request).then(reply, fail);
        });
        post({ job });
      });
    } finally {
      clearInterval(watch);
      listeners.abort();
      worker.removeAllListeners('message').removeAllListeners('error');
      worker.on('error', () => {});
      if (isReusable && !this.#idle) this.#keep(worker);
      else void worker.terminate();
    }
  }

  async close(): Promise<void> {
    if (this.#idle) await this.#take().terminate();
  }

  #take(): Worker {
    const idle = this.#idle;
    this.#idle = undefined;
    clearTimeout(idle?.timer);
    if (idle) return idle.worker;
    const resourceLimits = { maxOldGenerationSizeMb: WORKER_HEAP_MIB };
    return new Worker(engineFile('script-worker.cjs'), { env: {}, execArgv: [], resourceLimits });
  }

  #keep(worker: Worker): void {
    worker.unref();
    this.#idle = { worker, timer: setTimeout(() => this.close(), IDLE_MS).unref() };
  }
}
