import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_RETRIES, MAX_RETRY_WAIT_MS } from '../limits.js';
import type { Sent } from '../port.js';
import { type Exchange, headerOf, type Reply } from './transport.js';

type Effect = Sent['effect'];

/** What has happened to one call so far. */
export interface History {
  sent: boolean;
  retries: number;
  /** It went again with a new token, after a 401. */
  renewed?: boolean;
  effect: Effect;
  inDoubt: boolean;
}

export interface RetryPolicy {
  backoffMs: number;
  /** On the clock of `performance.now`. No retry starts after it. */
  deadline: number;
  signal?: AbortSignal;
}

/** A 303 points to the result of work done. A 304 answers a conditional read. */
export const isSuccess = ({ status }: Reply): boolean => status < 300 || status === 303 || status === 304;

/** A gateway gives these when it stops waiting, which says nothing of what the API behind it did. */
const GAVE_UP = new Set([408, 499]);

function effectOf(exchange: Exchange): Effect {
  if ('lost' in exchange) return exchange.sent ? 'unknown' : 'none';
  if (isSuccess(exchange)) return 'applied';
  return exchange.status >= 400 && exchange.status < 500 && !GAVE_UP.has(exchange.status) ? 'none' : 'unknown';
}

/** Doubt is lifted only by a success: a later refusal says nothing of an earlier attempt. */
export function record(history: History, exchange: Exchange): void {
  const effect = effectOf(exchange);
  history.sent ||= !('lost' in exchange) || exchange.sent;
  if (effect === 'applied' || history.effect === 'none') history.effect = effect;
}

export function retryAfterSeconds(reply: Reply): number | undefined {
  const value = headerOf(reply, 'retry-after')?.trim();
  if (!value) return undefined;
  const seconds = /^\d+(\.\d+)?$/.test(value) ? Number(value) : Math.ceil((Date.parse(value) - Date.now()) / 1000);
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

function isTransient(exchange: Exchange, history: History): boolean {
  if ('lost' in exchange) return exchange.lost !== 'cancelled';
  const { status } = exchange;
  if (isSuccess(exchange)) return exchange.damage === 'cut';
  // After a doubtful attempt, a 409 may mean that the API is still working on that one.
  if (status === 409) return history.effect !== 'none';
  return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505);
}

/** How long to wait before another attempt, or `undefined` when there should be none. */
export function retryDelay(exchange: Exchange, history: History, policy: RetryPolicy): number | undefined {
  if (history.retries >= MAX_RETRIES || !isTransient(exchange, history)) return undefined;
  const backoff = policy.backoffMs * 2 ** history.retries * (1 + Math.random() / 2);
  const asked = 'lost' in exchange ? 0 : (retryAfterSeconds(exchange) ?? 0) * 1000;
  const delay = Math.max(backoff, asked);
  return delay <= MAX_RETRY_WAIT_MS && performance.now() + delay < policy.deadline ? delay : undefined;
}

/** Gives false when the call was cancelled during the wait. */
export const pause = (delay: number, { signal }: RetryPolicy): Promise<boolean> =>
  sleep(delay, true, { signal }).catch(() => false);
