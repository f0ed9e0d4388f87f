// What keeps one caller from using up the server.
import { LRUCache } from 'lru-cache';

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
