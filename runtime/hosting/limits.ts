// What keeps one caller from using up the server.
import { LRUCache } from 'lru-cache';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../transport/json-rpc.js';
import { type HttpRequest, refusal } from './http.js';

const MAX_CALLERS = 50_000;
const MINUTE = 60_000;

/** A token bucket for each key. */
export class RateLimit {
  readonly #buckets = new LRUCache<string, { tokens: number; at: number }>({ max: MAX_CALLERS });

  constructor(
    readonly perMinute = 60_000,
    private readonly now = (): number => performance.now(),
  ) {}

  /** Gives 0 for a request that may pass, or else the seconds to wait. */
  take(key: string): number {
    const bucket = this.#refilled(key);
    if (bucket.tokens < 1) return Math.ceil(((1 - bucket.tokens) * 60) / this.perMinute);
    bucket.tokens--;
    return 0;
  }

  /** Charges for work that was let in as one request. The caller waits off any debt. */
  charge(key: string, requests: number): void {
    this.#refilled(key).tokens -= requests;
  }

  #refilled(key: string): { tokens: number } {
    const { perMinute } = this;
    const at = this.now();
    const last = this.#buckets.get(key) ?? { tokens: perMinute, at };
    const bucket = { tokens: Math.min(perMinute, last.tokens + ((at - last.at) * perMinute) / MINUTE), at };
    this.#buckets.set(key, bucket);
    return bucket;
  }
}

export const MIB = 1024 * 1024;

/** A body takes several times its size while it is parsed, checked and journaled. Small ones keep room of their own. */
const SMALL_BYTES = 64 * 1024;
const SERVER = { large: 64 * MIB, small: 128 * MIB };
/** What an open request costs the server beside its body. */
const OVERHEAD_BYTES = 16 * 1024;
const STALL_MS = 10_000;
const SOON = { 'retry-after': '1' };

/** What one sender may have in flight, in bytes. */
export interface Allowance {
  key: string;
  body: number;
  /** The total up to which a large body is taken, and a small one. */
  large: number;
  small: number;
  /** The least that a request counts for, so that their number is bounded too. */
  least: number;
}

export const allowanceOf = (key: string): Allowance => ({
  key,
  body: MAX_MESSAGE_BYTES,
  large: 33 * MIB,
  small: 33 * MIB,
  least: SMALL_BYTES,
});

/** The operator has nobody to share with. */
export const OPERATOR: Allowance = { key: 'operator', body: MAX_MESSAGE_BYTES, ...SERVER, least: 0 };

/** Discovery and the approval page's forms need little, and all who have not authenticated share this. */
export const ANONYMOUS: Allowance = {
  key: 'anonymous',
  body: MIB,
  large: 8 * MIB,
  small: 32 * MIB,
  least: OVERHEAD_BYTES,
};

/** Starts one call of each sender in a turn of the event loop, so that one sender's burst does not go before all others. */
export class Turns {
  readonly #waiting = new Map<string, (() => void)[]>();

  take(key: string): Promise<void> | undefined {
    const queue = this.#waiting.get(key);
    if (queue) return new Promise((start) => queue.push(start));
    if (this.#waiting.size === 0) setImmediate(this.#next);
    this.#waiting.set(key, []);
    return undefined;
  }

  readonly #next = (): void => {
    for (const [key, queue] of this.#waiting) {
      const start = queue.shift();
      if (start) start();
      else this.#waiting.delete(key);
    }
    if (this.#waiting.size > 0) setImmediate(this.#next);
  };
}

/** The bodies of the requests that are being read or answered. */
export class Bodies {
  readonly #ofSender = new Map<string, number>();
  #total = 0;

  /** Gives the body, or the response that refuses it. Its bytes count until the request is answered. */
  read(incoming: HttpRequest, allowance: Allowance): Promise<string | Response> {
    const { body, headers } = incoming;
    const { key } = allowance;
    const held = { ofSender: 0, ofServer: 0 };
    const hold = (ofSender: number, ofServer: number): void => {
      const total = (this.#ofSender.get(key) ?? 0) + ofSender - held.ofSender;
      if (total > 0) this.#ofSender.set(key, total);
      else this.#ofSender.delete(key);
      this.#total += ofServer - held.ofServer;
      Object.assign(held, { ofSender, ofServer });
    };
    const reserve = (size: number): Response | undefined => {
      if (size > MAX_MESSAGE_BYTES) return refusal(413, TOO_LARGE);
      if (size > allowance.body)
        return refusal(413, `A request with no key may have up to ${allowance.body / MIB} MiB.`);
      hold(Math.max(size, allowance.least), size + OVERHEAD_BYTES);
      const kind = size > SMALL_BYTES ? 'large' : 'small';
      if ((this.#ofSender.get(key) ?? 0) > allowance[kind])
        return refusal(429, 'You have too many requests, or too many bytes, in flight. Wait for their answers.', SOON);
      if (this.#total > SERVER[kind])
        return refusal(503, 'The server has too many bytes of requests in flight. Nothing was run.', SOON);
      return undefined;
    };

    return new Promise((resolve) => {
      let chunks: Buffer[] = [];
      let size = 0;
      let reserved = Number(headers['content-length'] ?? 0);
      const end = (answer: string | Response): void => {
        clearTimeout(stall);
        // The rest of a refused body is read and dropped, so that its sender gets to read the answer.
        body.off('data', take).resume();
        chunks = [];
        if (typeof answer !== 'string') hold(0, 0);
        resolve(answer);
      };
      const take = (chunk: Buffer): void => {
        stall.refresh();
        chunks.push(chunk);
        size += chunk.length;
        const refused = size > reserved ? reserve(size) : undefined;
        reserved = Math.max(size, reserved);
        if (refused) end(refused);
      };
      const stall = setTimeout(
        () => end(refusal(408, `The body stalled for ${STALL_MS / 1000} seconds.`, { connection: 'close' })),
        STALL_MS,
      );
      const refused = reserve(reserved);
      incoming.onFinished(() => hold(0, 0));
      if (refused || body.readableEnded || body.destroyed) return end(refused ?? '');
      body
        .on('data', take)
        .on('end', () => end(Buffer.concat(chunks).toString()))
        .on('error', () => end(''));
    });
  }
}
