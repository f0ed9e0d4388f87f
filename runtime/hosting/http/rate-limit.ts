import { LRUCache } from 'lru-cache';

export const DEFAULT_REQUESTS_PER_MINUTE = 60_000;

const MAX_CALLERS = 50_000;
const MINUTE = 60_000;

export interface RateLimit {
  /** Gives 0 for a request that may pass, or else the seconds to wait. */
  take(key: string): number;
  /** Charges for work that was let in as one request. The caller waits off any debt. */
  charge(key: string, requests: number): void;
}

/** A token bucket for each key. */
export function createRateLimit(perMinute: number, now = (): number => performance.now()): RateLimit {
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: MAX_CALLERS });

  function refilled(key: string): { tokens: number } {
    const at = now();
    const last = buckets.get(key) ?? { tokens: perMinute, at };
    const bucket = { tokens: Math.min(perMinute, last.tokens + ((at - last.at) * perMinute) / MINUTE), at };
    buckets.set(key, bucket);
    return bucket;
  }

  return {
    take(key) {
      const bucket = refilled(key);
      if (bucket.tokens < 1) return Math.ceil(((1 - bucket.tokens) * 60) / perMinute);
      bucket.tokens--;
      return 0;
    },
    charge(key, requests) {
      refilled(key).tokens -= requests;
    },
  };
}
