// Sends a prepared call: gets its credential, makes every attempt that is safe, and reads the last one.
import { setTimeout as sleep } from 'node:timers/promises';
import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../core/caller.js';
import { logFault } from '../core/log.js';
import { Refusal } from '../core/result.js';
import { inSpan, traceHeaders } from '../core/trace.js';
import { scrub } from '../masking/scrub.js';
import { type Auth, authOf, describeSent, issuesToken, type SchemeSecret, secretsIn, withAuth } from './auth.js';
import type { ApiClient, ApiClientOptions, Identity, PreparedCall, PreparedRequest, SendOptions } from './client.js';
import { checkedHeader } from './connection.js';
import { runHook } from './hooks.js';
import { type Exchange, HttpClient, originOf } from './http.js';
import { DEFAULT_TIMEOUT_MS, MAX_CACHED_TOKENS, MAX_REDIRECTS, RETRY_WINDOW_MS } from './limits.js';
import { isRateLimited, Pacer } from './pacing.js';
import { isWrite } from './reply/evidence.js';
import { failedReply, type Reply, type ReplyContext, readReply } from './reply/reply.js';
import { withoutMasks } from './reply/restore.js';
import { isHeaderValue, percentEncode } from './request/styles.js';
import { type History, type Hop, newHistory, nextHop, type RetryPolicy, record, retryDelay } from './retry.js';
import { relocate } from './target.js';
import { claimsOf, describeToken, TokenCache, TokenFailure } from './tokens.js';
import { anySecurity } from './variables.js';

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
  readonly #pacers = new LRUCache<string, Pacer>({ max: MAX_CACHED_TOKENS });

  constructor(
    private readonly client: ApiClient,
    private readonly options: ApiClientOptions,
  ) {
    const { api, target, connection = {}, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    this.#http = new HttpClient(connection, timeoutMs);
    this.#tokens = new TokenCache(
      (request) => this.#askForToken(request),
      (url) => relocate(url, api, target),
    );
  }

  send(call: PreparedCall, options: SendOptions): Promise<Reply> {
    const { method, path } = call.tool.request;
    const attributes = { 'http.request.method': method, 'url.template': path };
    return inSpan(`${method} ${path}`, { kind: SpanKind.CLIENT, attributes }, async (span) => {
      const reply = await this.#replyTo(call, options);
      if (reply.status !== null) span.setAttribute('http.response.status_code', reply.status);
      if (reply.failure) span.setAttribute('error.type', reply.failure.kind).setStatus({ code: SpanStatusCode.ERROR });
      return reply;
    });
  }

  async #replyTo(call: PreparedCall, options: SendOptions): Promise<Reply> {
    const context = this.#context(call);
    try {
      const restored = await withoutMasks(call, options.readRecord, this.options.api);
      context.secrets.push(...(restored?.secrets ?? []));
      const whole = restored ? this.client.prepare(call.tool, restored.args) : call;
      return readReply(await this.#attempt(whole, options, context), context);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof TokenFailure))
        logFault(this.options.log, error, { tool: call.tool.name });
      return failedReply(error, context);
    }
  }

  async identify(caller: Caller): Promise<Identity> {
    const { chosen, credential } = await this.client.authenticate(anySecurity(this.options.api), caller);
    const part = chosen.find(({ scheme }) => issuesToken(scheme)) ?? chosen[0];
    if (!part || part.scheme.type === 'basic') return {};
    try {
      const { value, scopes, expiresAt } = issuesToken(part.scheme)
        ? await this.#tokens.get(part)
        : describeToken(part.secret);
      const clientId = part.scheme.type === 'password' ? undefined : part.id;
      return { clientId, scopes, expiresAt, ...credential.granted, claims: scrub(claimsOf(value), [part.secret]) };
    } catch (error) {
      const failure = error instanceof TokenFailure && failedReply(error, this.#context()).failure;
      if (!failure) throw error;
      throw Refusal.from(failure);
    }
  }

  pacerOf({ id }: Caller): Pacer {
    let pacer = this.#pacers.get(id);
    if (!pacer) {
      pacer = new Pacer();
      this.#pacers.set(id, pacer);
    }
    return pacer;
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  /** Gives the last attempt. The history and the secrets grow with each one, and outlive a failure. */
  async #attempt(call: PreparedCall, options: SendOptions, context: ReplyContext): Promise<Exchange> {
    const { caller, signal, patienceMs, beforeSend } = options;
    const { history } = context;
    const request = withKey(call, options.idempotencyKey);
    const pacer = patienceMs ? this.pacerOf(caller) : undefined;
    const patientUntil = performance.now() + (patienceMs ?? 0);

    let policy: RetryPolicy | undefined;
    let auth: Auth | undefined;
    let last: Exchange | undefined;
    for (;;) {
      // A write in doubt must go again while the API still has its key, so it does not wait.
      const isPaced = pacer && (history.effect === 'none' || !policy?.write);
      if (isPaced) await pacer.wait(patientUntil, signal);
      if (isPaced || !policy) policy = { ...this.#policy(call, request), signal, callerId: caller.id };
      const number = pacer?.start() ?? 0;
      let exchange: Exchange;
      try {
        auth ??= await this.#authFor(call, caller, context);
        const first = await this.#signed({ request, auth }, context);
        if (beforeSend) await beforeSend();
        exchange = await this.#follow({ request, auth }, first, policy, context);
      } catch (error) {
        // What became of the earlier attempt matters more than why this one was not made.
        if (last) return last;
        throw error;
      }
      if ('status' in exchange) pacer?.hear(number, exchange);
      record(history, exchange);
      last = exchange;

      // A request that is refused for its token or its pace has had no effect, so even a write may go again.
      if ('status' in exchange && exchange.status === 401 && !history.renewed) {
        const refused = auth.secrets;
        auth = await this.#authFor(call, caller, context, refused);
        if (auth.secrets.every((secret) => refused.includes(secret))) return exchange;
        history.renewed = true;
      } else if (isPaced && 'status' in exchange && isRateLimited(exchange)) {
        if (pacer.readyAt > patientUntil || signal?.aborted) return exchange;
      } else if (!(await this.#backOff(exchange, history, policy))) return exchange;
    }
  }

  /** `refused` holds the secrets to which the API has just answered 401. */
  async #authFor(
    { tool, request }: PreparedCall,
    caller: Caller,
    context: ReplyContext,
    refused?: string[],
  ): Promise<Auth> {
    const { api, target, connection } = this.options;
    const { chosen, credential } = await this.client.authenticate(
      tool.request.security ?? api.security,
      caller,
      refused,
    );
    // Only a 401 shows it, so it is worded only after one.
    if (refused) context.history.credentialSent = describeSent(this.options, chosen, credential);
    const accessTokens = new Map<SchemeSecret, string>();
    for (const part of chosen)
      if (issuesToken(part.scheme)) accessTokens.set(part, (await this.#tokens.get(part, refused)).value);
    // An operation that takes no credential may be on someone else's server.
    const isOurs = chosen.length > 0 || originOf(request.url) === originOf(`${target.baseUrl}/`);
    const auth = authOf(chosen, accessTokens, isOurs ? connection?.secretHeaders : undefined);
    context.secrets.push(...auth.secrets);
    return auth;
  }

  /** The request as it goes on the wire. One to another origin has no `auth`, and is neither traced nor signed. */
  async #signed({ request, auth }: Hop, context?: ReplyContext): Promise<PreparedRequest> {
    const { signRequest } = this.options;
    const whole = withAuth(request, auth);
    if (!auth || !context) return whole;
    whole.headers = { ...traceHeaders(), ...whole.headers };
    if (!signRequest) return whole;
    const { method, url, headers, body: bytes = Buffer.alloc(0) } = whole;
    const sign = async (): Promise<Record<string, string>> => {
      const given = await signRequest({
        method,
        url,
        headers: { ...headers },
        body: bytes.toString(),
        bytes: Buffer.from(bytes),
      });
      return Object.fromEntries(Object.entries(given ?? {}).map((header) => checkedHeader(...header, 'signRequest')));
    };
    const added = await runHook('signRequest', sign, this.options);
    context.secrets.push(...secretsIn(added));
    return { ...whole, headers: { ...headers, ...added } };
  }

  /** Sends `first`, which is `start` as it goes on the wire, and follows the redirects that are safe. It never rejects. */
  async #follow(start: Hop, first: PreparedRequest, policy: RetryPolicy, context?: ReplyContext): Promise<Exchange> {
    let hop = start;
    let exchange = await this.#http.exchange(first, policy);
    for (let redirects = 0; redirects < MAX_REDIRECTS && 'status' in exchange; redirects++) {
      const next = nextHop(hop, exchange, policy);
      const request = next && (await this.#signed(next, context).catch(() => undefined));
      if (!next || !request) break;
      hop = next;
      exchange = await this.#http.exchange(request, { ...policy, foreign: !hop.auth });
      if ('lost' in exchange) exchange.sent = true;
    }
    return exchange;
  }

  /** Waits before a retry, and gives false where there should be none. */
  async #backOff(exchange: Exchange, history: History, policy: RetryPolicy): Promise<boolean> {
    const delay = retryDelay(exchange, history, policy);
    if (delay === undefined || !(await sleep(delay, true, { signal: policy.signal }).catch(() => false))) return false;
    history.retries++;
    return true;
  }

  /** With no call, it is a token request's, which may always go again. */
  #policy(call?: PreparedCall, request?: PreparedRequest): RetryPolicy {
    const { api, backoffMs = DEFAULT_BACKOFF_MS } = this.options;
    const { idempotency } = call?.tool.safety ?? {};
    const isRead = call !== undefined && !isWrite(call);
    const keyed = idempotency?.honoured === true && idempotency.header.toLowerCase() in (request?.headers ?? {});
    return {
      write: !isRead,
      resendable: !call || isRead || keyed,
      refusals: [call?.tool.reply?.refusalStatuses, api.errors?.refusalStatuses],
      deadline: performance.now() + Math.min(RETRY_WINDOW_MS, (idempotency?.retentionSeconds ?? Infinity) * 1000),
      backoffMs,
    };
  }

  /** Several calls may be waiting for this token, so no one caller's cancellation stops the request. */
  async #askForToken(given: PreparedRequest): Promise<{ exchange: Exchange; retries: number; secrets: string[] }> {
    const { headers, secretHeaders } = this.options.connection ?? {};
    const request = { ...given, headers: { ...headers, ...secretHeaders, ...given.headers } };
    const [policy, history] = [this.#policy(), newHistory()];
    for (;;) {
      const exchange = await this.#follow({ request, auth: authOf([]) }, withAuth(request), policy);
      if (!(await this.#backOff(exchange, history, policy)))
        return { exchange, retries: history.retries, secrets: secretsIn(secretHeaders ?? {}) };
    }
  }

  #context(call?: PreparedCall): ReplyContext {
    const { api, hide, whoami } = this.options;
    return { api, call, hide, whoami, history: newHistory(), secrets: [] };
  }
}
