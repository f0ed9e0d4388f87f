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

/** A request costs its caller at least this, so that the limit on bytes also bounds their number. */
const SMALL_BYTES = 64 * 1024;
/** What an open request costs the server beside its body. */
const OVERHEAD_BYTES = 16 * 1024;
/** A body takes several times its size while it is parsed, checked and journaled. Small ones keep room of their own. */
const SERVER_BYTES = { large: 64 * MIB, small: 128 * MIB };
const STALL_MS = 10_000;
const SOON = { 'retry-after': '1' };

/** What one sender may have in flight. */
export interface Allowance {
  key: string;
  bodyBytes: number;
  totalBytes: number;
  /** The least that a request counts for. */
  leastBytes: number;
}

export const allowanceOf = (key: string): Allowance => ({
  key,
  bodyBytes: MAX_MESSAGE_BYTES,
  totalBytes: 2 * MAX_MESSAGE_BYTES + MIB,
  leastBytes: SMALL_BYTES,
});

/** The operator has nobody to share with. */
export const OPERATOR: Allowance = { ...allowanceOf('operator'), totalBytes: SERVER_BYTES.large, leastBytes: 0 };

/** Discovery and the approval page's forms need little, and all who have not authenticated share this. */
export const ANONYMOUS: Allowance = { key: 'anonymous', bodyBytes: MIB, totalBytes: 8 * MIB, leastBytes: 0 };

/** The bodies of the requests that are being read or answered. */
export class Bodies {
  readonly #ofSender = new Map<string, number>();
  #total = 0;

  /** Gives the body, or the response that refuses it. Its bytes count until the request is answered. */
  read(incoming: HttpRequest, allowance: Allowance): Promise<string | Response> {
    const { body, headers } = incoming;
    const { key, bodyBytes, totalBytes, leastBytes } = allowance;
    const held = { ofSender: 0, ofServer: 0 };
    const hold = (ofSender: number, ofServer: number): void => {
      const total = (this.#ofSender.get(key) ?? 0) + ofSender - held.ofSender;
      if (total > 0) this.#ofSender.set(key, total);
      else this.#ofSender.delete(key);
      this.#total += ofServer - held.ofServer;
      Object.assign(held, { ofSender, ofServer });
    };
    const reserve = (size: number): Response | undefined => {
      if (size > bodyBytes)
        return refusal(413, size > MAX_MESSAGE_BYTES ? TOO_LARGE : 'A request with no key may have up to 1 MiB.');
      hold(Math.max(size, leastBytes), size + OVERHEAD_BYTES);
      // A sender who is many people, or the operator, always has room for a small request.
      if ((leastBytes > 0 || size > SMALL_BYTES) && (this.#ofSender.get(key) ?? 0) > totalBytes)
        return refusal(429, 'You have too many requests, or too many bytes, in flight. Wait for their answers.', SOON);
      if (this.#total > SERVER_BYTES[size > SMALL_BYTES ? 'large' : 'small'])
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
