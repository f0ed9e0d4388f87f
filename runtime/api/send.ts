// Sends a prepared call: gets its credential, makes every attempt that is safe, and reads the last one.
import { setTimeout as sleep } from 'node:timers/promises';
import { logFault } from '../core/log.js';
import { Refusal } from '../core/result.js';
import { scrub } from '../masking/mask.js';
import { authOf, chooseSchemes, type SchemeSecret, withAuth } from './auth.js';
import type { ApiClientOptions, Identity, PreparedCall, PreparedRequest, SendOptions } from './client.js';
import { type Exchange, HttpClient } from './http.js';
import { DEFAULT_TIMEOUT_MS, MAX_REDIRECTS, RETRY_WINDOW_MS } from './limits.js';
import { failedReply, type Reply, type ReplyContext, readReply } from './reply/reply.js';
import { isHeaderValue, percentEncode } from './request/styles.js';
import { type Hop, newHistory, nextHop, type RetryPolicy, record, retryDelay } from './retry.js';
import { relocate } from './target.js';
import { claimsOf, describeToken, TokenCache, TokenFailure } from './tokens.js';

const DEFAULT_BACKOFF_MS = 250;

/** A key that the caller gave as a header parameter is part of the request, and stays. */
function withKey({ tool, request }: PreparedCall, key: string | undefined): PreparedRequest {
  const header = tool.safety.idempotency?.header.toLowerCase();
  if (!header || !key) return request;
  return { ...request, headers: { [header]: isHeaderValue(key) ? key : percentEncode(key), ...request.headers } };
}

export class Sender {
  readonly #http: HttpClient;
  readonly #tokens: TokenCache;

  constructor(private readonly options: ApiClientOptions) {
    const { api, target, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    this.#http = new HttpClient(timeoutMs);
    this.#tokens = new TokenCache(
      (request) => this.#askForToken(request),
      (url) => relocate(url, api, target),
    );
  }

  async send(call: PreparedCall, options: SendOptions): Promise<Reply> {
    const context = this.#context(call);
    try {
      return readReply(await this.#attempt(call, options, context), context);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof TokenFailure))
        logFault(this.options.log, error, { tool: call.tool.name });
      return failedReply(error, context);
    }
  }

  async identify(caller: SendOptions['caller']): Promise<Identity> {
    const { api } = this.options;
    // An API may name its schemes on each operation and not on the whole.
    const needsOne = api.security.some((alternative) => alternative.length > 0);
    const security = needsOne ? api.security : Object.keys(api.authSchemes).map((name) => [name]);
    const chosen = chooseSchemes(api, security, await caller.credential());
    const part = chosen.find(({ scheme }) => scheme.type === 'clientCredentials') ?? chosen[0];
    if (!part || part.scheme.type === 'basic') return {};
    try {
      const issued = part.scheme.type === 'clientCredentials';
      const { value, scopes, expiresAt } = issued ? await this.#tokens.get(part) : describeToken(part.secret);
      return { clientId: part.id, scopes, expiresAt, claims: scrub(claimsOf(value), [part.secret]) };
    } catch (error) {
      const failure = error instanceof TokenFailure && failedReply(error, this.#context()).failure;
      if (!failure) throw error;
      const { kind, message, next_step, ...details } = failure;
      throw new Refusal(kind, message, next_step, details);
    }
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  /** Gives the last attempt. The history and the secrets grow with each one, and outlive a failure. */
  async #attempt(call: PreparedCall, options: SendOptions, { history, secrets }: ReplyContext): Promise<Exchange> {
    const { api } = this.options;
    const { risk, idempotency } = call.tool.safety;
    const request = withKey(call, options.idempotencyKey);
    const write = risk !== 'read';
    const keyed = idempotency?.honoured === true && idempotency.header.toLowerCase() in request.headers;
    const policy = this.#policy(write, !write || keyed, options.signal, idempotency?.retentionSeconds);

    const chosen = chooseSchemes(api, call.tool.request.security ?? api.security, await options.caller.credential());
    let accessTokens = await this.#accessTokens(chosen);
    for (;;) {
      const auth = authOf(chosen, accessTokens);
      secrets.push(...auth.secrets);
      if (options.beforeSend) await options.beforeSend();
      const exchange = await this.#follow({ request, auth }, policy);
      record(history, exchange);

      // A request that is refused for its token has had no effect, so even a write may go again.
      if (accessTokens.size > 0 && !history.renewed && 'status' in exchange && exchange.status === 401) {
        accessTokens = await this.#accessTokens(chosen, accessTokens);
        history.renewed = true;
        continue;
      }
      const delay = retryDelay(exchange, history, policy);
      if (delay === undefined || !(await sleep(delay, true, { signal: policy.signal }).catch(() => false)))
        return exchange;
      history.retries++;
    }
  }

  /** Sends a request with its credential, and follows the redirects that are safe. */
  async #follow(first: Hop, policy: RetryPolicy): Promise<Exchange> {
    let hop = first;
    for (let redirects = 0; ; redirects++) {
      const exchange = await this.#http.exchange(withAuth(hop.request, hop.auth), policy);
      if ('lost' in exchange) return redirects > 0 ? { ...exchange, sent: true } : exchange;
      const next = redirects < MAX_REDIRECTS && nextHop(hop, exchange, policy);
      if (!next) return exchange;
      hop = next;
    }
  }

  #policy(write: boolean, resendable: boolean, signal?: AbortSignal, keySeconds = Infinity): RetryPolicy {
    const deadline = performance.now() + Math.min(RETRY_WINDOW_MS, keySeconds * 1000);
    return { write, resendable, signal, deadline, backoffMs: this.options.backoffMs ?? DEFAULT_BACKOFF_MS };
  }

  async #accessTokens(chosen: SchemeSecret[], stale?: Map<SchemeSecret, string>): Promise<Map<SchemeSecret, string>> {
    const accessTokens = new Map<SchemeSecret, string>();
    for (const part of chosen.filter(({ scheme }) => scheme.type === 'clientCredentials'))
      accessTokens.set(part, (await this.#tokens.get(part, stale?.get(part))).value);
    return accessTokens;
  }

  /** Several calls may be waiting for this token, so no one caller's cancellation stops the request. */
  async #askForToken(request: PreparedRequest): Promise<{ exchange: Exchange; retries: number }> {
    const policy = this.#policy(true, true);
    for (const history = newHistory(); ; history.retries++) {
      const exchange = await this.#follow({ request }, policy);
      const delay = retryDelay(exchange, history, policy);
      if (delay === undefined) return { exchange, retries: history.retries };
      await sleep(delay);
    }
  }

  #context(call?: PreparedCall): ReplyContext {
    const { api, hide, whoami } = this.options;
    return { api, call, hide, whoami, history: newHistory(), secrets: [] };
  }
}
