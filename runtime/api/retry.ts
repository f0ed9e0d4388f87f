// When a request may go again: after a passing failure, or to the address that a redirect names.
import type { Auth } from './auth.js';
import type { PreparedRequest } from './client.js';
import { type Exchange, type ExchangeOptions, type HttpResponse, headerOf, originOf } from './http.js';
import { MAX_RETRIES, MAX_RETRY_WAIT_MS } from './limits.js';
import { retryAfterSeconds } from './pacing.js';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface RetryPolicy extends ExchangeOptions {
  /** Sending the request twice does no harm: it is a read, or the API honours its key. */
  resendable: boolean;
  /** Lists of the statuses that an overlay declares to be refusals. */
  refusals: (number[] | undefined)[];
  backoffMs: number;
  /** On the clock of `performance.now`. No retry starts after it. */
  deadline: number;
}

type Effect = 'applied' | 'none' | 'unknown';

/** What has happened to one call so far. */
export interface History {
  sent: boolean;
  retries: number;
  /** It went again with a new token, after a 401. */
  renewed?: boolean;
  /** Of all the attempts, by their statuses alone. */
  effect: Effect;
  /** An attempt before the last may have had an effect. */
  inDoubt: boolean;
  /** After a 401: what was sent and where, or `false` if no credential was. */
  credentialSent?: string | false;
}

export const newHistory = (): History => ({ sent: false, retries: 0, effect: 'none', inDoubt: false });

/** A 303 points to the result of work done. A 304 answers a conditional read. */
const isSuccess = ({ status }: HttpResponse): boolean => status < 300 || status === 303 || status === 304;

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
  history.inDoubt = history.effect !== 'none';
  history.sent ||= !('lost' in exchange) || exchange.sent;
  if (effect === 'applied' || history.effect === 'none') history.effect = effect;
}

function isTransient(exchange: Exchange, history: History, { refusals }: RetryPolicy): boolean {
  if ('lost' in exchange) return exchange.lost !== 'cancelled' && exchange.lost !== 'certificate';
  const { status } = exchange;
  if (isSuccess(exchange)) return exchange.damage === 'cut' || exchange.damage === 'busy';
  // After a doubtful attempt, a 409 may mean that the API is still working on that one.
  if (status === 409) return history.effect !== 'none';
  if (status >= 500 && refusals.flat().includes(status)) return false;
  return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505);
}

/** How long to wait before another attempt, or `undefined` when there should be none. */
export function retryDelay(exchange: Exchange, history: History, policy: RetryPolicy): number | undefined {
  if (!policy.resendable || history.retries >= MAX_RETRIES || !isTransient(exchange, history, policy)) return undefined;
  const backoff = policy.backoffMs * 2 ** history.retries * (1 + Math.random() / 2);
  const asked = 'lost' in exchange ? 0 : (retryAfterSeconds(exchange) ?? 0) * 1000;
  const delay = Math.max(backoff, asked);
  return delay <= MAX_RETRY_WAIT_MS && performance.now() + delay < policy.deadline ? delay : undefined;
}

/** A request and the credential that goes with it, if any. */
export interface Hop {
  request: PreparedRequest;
  auth?: Auth;
}

/** An API that echoes the query in `Location` would otherwise pass our key on, or get it twice. */
function withoutKeys(url: URL, ours: string[] = []): string {
  const keyIn = (pair: string): string | undefined => [...new URLSearchParams(pair).values()][0];
  const keys = ours.map(keyIn);
  const search = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !keys.includes(keyIn(pair)));
  return url.origin + url.pathname + (search.length > 0 ? `?${search.join('&')}` : '');
}

/** Where a redirect leads, if it is safe to follow. Any other is the reply. */
export function nextHop({ request, auth }: Hop, response: HttpResponse, policy: RetryPolicy): Hop | undefined {
  const location = REDIRECTS.has(response.status) && headerOf(response, 'location');
  if (!location || !URL.canParse(location, request.url)) return undefined;
  const url = new URL(location, request.url);
  const keepsMethod = response.status >= 307 || request.method === 'HEAD';
  // A 307 or 308 says that the request was not carried out here. After any other, a write may have been.
  if (policy.write && response.status < 307) return undefined;
  if (url.protocol !== 'https:' && !request.url.startsWith(url.protocol)) return undefined;
  // Only a 303 asks for a GET. After a 301 or 302, a search that lost its body would give a wrong answer.
  const asGet = response.status === 303 && !keepsMethod;
  const next = {
    method: asGet ? 'GET' : request.method,
    url: withoutKeys(url, auth?.query),
    body: asGet ? undefined : request.body,
  };

  if (url.origin === originOf(request.url)) return { request: { ...next, headers: request.headers }, auth };
  // Another origin gets no credential, no body and none of the caller's headers, and none comes back after it.
  if (policy.write || next.body) return undefined;
  return { request: { ...next, headers: { accept: request.headers.accept ?? '*/*' } } };
}
