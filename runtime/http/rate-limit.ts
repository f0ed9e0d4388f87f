import { LRUCache } from 'lru-cache';

export const DEFAULT_REQUESTS_PER_MINUTE = 60_000;

const MAX_CALLERS = 50_000;
const MINUTE = 60_000;

/** A token bucket for each key. The function gives 0 for a request that may pass, or else the seconds to wait. */
export function createRateLimit(perMinute: number, now = (): number => performance.now()): (key: string) => number {
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: MAX_CALLERS });
  return (key) => {
    const at = now();
    const last = buckets.get(key) ?? { tokens: perMinute, at };
    const tokens = Math.min(perMinute, last.tokens + ((at - last.at) * perMinute) / MINUTE);
    buckets.set(key, { tokens: tokens >= 1 ? tokens - 1 : tokens, at });
    return tokens >= 1 ? 0 : Math.ceil(((1 - tokens) * 60) / perMinute);
  };
}
