// Keeps bulk work within an API's rate limit, as far as the API's own replies tell it.
import { setTimeout as sleep } from 'node:timers/promises';
import { type HttpResponse, headerOf } from './http.js';

const FIRST_PAUSE_MS = 500;
const LONGEST_GUESSED_PAUSE_MS = 30_000;
/** A reset past this many seconds is a point in time, and past a thousand times that it counts milliseconds. */
const LEAST_EPOCH_SECONDS = 1e9;

/** A time in a header, as seconds from now: a number of seconds, Unix time, or a date. */
function secondsUntil(text: string | undefined, response: HttpResponse): number | undefined {
  const value = text?.trim();
  if (!value) return undefined;
  const number = /^\d+(\.\d+)?s?$/.test(value) ? Number.parseFloat(value) : Date.parse(value);
  if (Number.isNaN(number)) return undefined;
  if (number < LEAST_EPOCH_SECONDS) return Math.max(0, number);
  // The API's clock may not be ours.
  const now = Date.parse(headerOf(response, 'date') ?? '') || Date.now();
  return Math.max(0, Math.ceil(((number < LEAST_EPOCH_SECONDS * 1000 ? number * 1000 : number) - now) / 1000));
}

export const retryAfterSeconds = (response: HttpResponse): number | undefined =>
  secondsUntil(headerOf(response, 'retry-after'), response);

/** Under any of the usual names, or in the IETF drafts' one `RateLimit` header. */
function rateLimit(response: HttpResponse, field: 'remaining' | 'reset'): string | undefined {
  const joined = headerOf(response, 'ratelimit');
  return (
    headerOf(response, `x-ratelimit-${field}`) ??
    headerOf(response, `ratelimit-${field}`) ??
    headerOf(response, `x-rate-limit-${field}`) ??
    (joined && (field === 'reset' ? /\b(?:reset|t)=(\d+)/ : /\b(?:remaining|r)=(\d+)/).exec(joined)?.[1])
  );
}

/** GitHub and others say it with a 403. */
export const isRateLimited = (response: HttpResponse): boolean =>
  response.status === 429 ||
  (response.status === 403 && ('retry-after' in response.headers || rateLimit(response, 'remaining') === '0'));

/** One caller's allowance. Times are on the clock of `performance.now`. */
export class Pacer {
  /** How many more requests may start before `#resetAt`. */
  #remaining = Infinity;
  #resetAt = 0;
  #started = 0;
  /** The latest request whose reply has been read. */
  #heard = 0;
  #pauseMs = FIRST_PAUSE_MS;

  /** When the next request may start. */
  get readyAt(): number {
    return this.#remaining > 0 ? 0 : this.#resetAt;
  }

  /** Waits for the allowance, unless that would outlast the deadline or the call is cancelled. */
  async wait(deadline: number, signal?: AbortSignal): Promise<void> {
    while (this.readyAt > performance.now() && this.readyAt <= deadline && !signal?.aborted)
      await sleep(Math.min(this.readyAt - performance.now(), LONGEST_GUESSED_PAUSE_MS), null, { signal }).catch(
        () => {},
      );
  }

  /** Counts a request that is leaving, and gives its number. */
  start(): number {
    this.#remaining--;
    return ++this.#started;
  }

  hear(number: number, response: HttpResponse): void {
    const now = performance.now();
    const isOver = this.#resetAt <= now;
    const reset = secondsUntil(rateLimit(response, 'reset'), response);
    if (isRateLimited(response)) {
      const pauseMs = Math.max((retryAfterSeconds(response) ?? reset ?? 0) * 1000, this.#pauseMs);
      // Requests that were refused together count as one refusal.
      if (this.readyAt <= now) this.#pauseMs = Math.min(2 * this.#pauseMs, LONGEST_GUESSED_PAUSE_MS);
      this.#resetAt = Math.max(this.readyAt, now + pauseMs);
      this.#remaining = 0;
      return;
    }
    if (isOver) this.#pauseMs = FIRST_PAUSE_MS;
    const remaining = Number(rateLimit(response, 'remaining')) - (this.#started - number);
    // A slower reply to an earlier request is out of date, and must not lift a pause.
    if (reset === undefined || Number.isNaN(remaining) || number < this.#heard || this.readyAt > now) return;
    this.#heard = number;
    this.#remaining = remaining;
    this.#resetAt = now + reset * 1000;
  }
}
