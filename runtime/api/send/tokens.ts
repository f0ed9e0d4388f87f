import { LRUCache } from 'lru-cache';
import type { AuthScheme } from '../../core/declaration/api.js';
import { isObject, type JsonObject, tryParseJson } from '../../core/json.js';
import type { Grant } from '../grants.js';
import { MAX_CACHED_TOKENS, RETRY_WINDOW_MS } from '../limits.js';
import type { PreparedRequest } from '../port.js';
import { FORM_TYPE } from '../request/body.js';
import { isHeaderValue, percentEncode } from '../request/styles.js';
import { TokenFailure } from '../tokens.js';
import { basicToken, proofOf } from './authorise.js';
import { travel } from './redirects.js';
import { type History, pause, retryDelay } from './retry.js';
import type { Exchange, Transport } from './transport.js';

type TokenScheme = Extract<AuthScheme, { type: 'clientCredentials' }>;

export interface Token {
  value: string;
  scopes?: string[];
  expiresAt?: Date;
}

export { TokenFailure };

export interface Tokens {
  /** Rejects with a `TokenFailure`. `refused` is a token that the API has just turned down. */
  get(grant: Grant, refused?: string): Promise<Token>;
}

interface Entry {
  token: Promise<Token>;
  value?: string;
  renewAt: number;
}

const MAX_RENEWAL_MARGIN_MS = 60_000;

/** The claims of a token that is a JWT. They are only shown, so the signature is not checked. */
export function claimsOf(token: string): JsonObject | undefined {
  const parts = token.split('.');
  const claims = parts.length === 3 ? tryParseJson(Buffer.from(parts[1] as string, 'base64url').toString()) : undefined;
  return isObject(claims) ? claims : undefined;
}

/** What is known of a token, from the reply that issued it or else from its own claims. */
export function describeToken(value: string, reply: JsonObject = {}): Token {
  const claims = claimsOf(value) ?? {};
  const scope = reply.scope ?? claims.scope ?? claims.scp;
  const expiry = new Date(
    Number(reply.expires_in) > 0 ? Date.now() + Number(reply.expires_in) * 1000 : Number(claims.exp) * 1000,
  );
  return {
    value,
    scopes:
      scope === undefined || scope === null
        ? undefined
        : String(scope)
            .split(/[\s,]+/)
            .filter(Boolean),
    expiresAt: Number.isNaN(expiry.getTime()) ? undefined : expiry,
  };
}

function tokenRequest(
  scheme: TokenScheme,
  url: string,
  { id = '', secret, wantedScopes }: Grant,
): [PreparedRequest, string[]] {
  const form = new URLSearchParams(scheme.sendGrantType ? { grant_type: 'client_credentials' } : {});
  const headers: Record<string, string> = { accept: 'application/json', 'content-type': FORM_TYPE };
  const basic = basicToken(percentEncode(id), percentEncode(secret));
  if (scheme.clientAuth === 'basic') headers.authorization = `Basic ${basic}`;
  else for (const [name, value] of Object.entries({ client_id: id, client_secret: secret })) form.set(name, value);
  const scopes = scheme.scopes ?? wantedScopes;
  if (scopes?.length) form.set('scope', scopes.join(' '));
  return [{ method: 'POST', url, headers, body: Buffer.from(form.toString()) }, [secret, basic]];
}

function tokenIn(exchange: Exchange): Token | undefined {
  if ('lost' in exchange || exchange.status >= 300) return undefined;
  const reply = tryParseJson(new TextDecoder().decode(exchange.body));
  if (!isObject(reply) || typeof reply.access_token !== 'string') return undefined;
  return reply.access_token && isHeaderValue(reply.access_token) ? describeToken(reply.access_token, reply) : undefined;
}

/** RFC 6749 calls this `invalid_scope`, but servers have other names for it, and other statuses. */
const refusesScopes = (exchange: Exchange): boolean =>
  !('lost' in exchange) &&
  [400, 401, 403].includes(exchange.status) &&
  /scope/i.test(new TextDecoder().decode(exchange.body));

export function createTokens(transport: Transport, locate: (url: string) => string, backoffMs: number): Tokens {
  const cache = new LRUCache<string, Entry>({ max: MAX_CACHED_TOKENS });

  // Several calls may be waiting for this token, so no one caller's cancellation stops the request.
  async function fetchToken(scheme: TokenScheme, grant: Grant): Promise<Token> {
    const [request, secrets] = tokenRequest(scheme, locate(scheme.tokenUrl), grant);
    const policy = { backoffMs, deadline: performance.now() + RETRY_WINDOW_MS };
    for (const history: History = { sent: false, retries: 0, effect: 'none', inDoubt: false }; ; history.retries++) {
      const exchange = await travel(transport, { request, proof: proofOf([]) }, { write: true, resendable: true });
      const token = tokenIn(exchange);
      if (token) return token;
      if (grant.wantedScopes && refusesScopes(exchange))
        return fetchToken(scheme, { ...grant, wantedScopes: undefined });
      const delay = retryDelay(exchange, history, policy);
      if (delay === undefined) throw new TokenFailure(exchange, history.retries, secrets);
      await pause(delay, policy);
    }
  }

  function renew(key: string, scheme: TokenScheme, grant: Grant): Entry {
    const entry: Entry = { token: fetchToken(scheme, grant), renewAt: Infinity };
    cache.set(key, entry);
    entry.token.then(
      ({ value, expiresAt }) => {
        const end = expiresAt?.getTime() ?? Infinity;
        entry.value = value;
        entry.renewAt = end - Math.min(MAX_RENEWAL_MARGIN_MS, (end - Date.now()) / 10);
      },
      () => cache.peek(key) === entry && cache.delete(key),
    );
    return entry;
  }

  return {
    get(grant, refused) {
      const scheme = grant.scheme as TokenScheme;
      // The secret is part of the key: a known id with a wrong secret never gets another caller's token.
      const key = JSON.stringify([scheme.tokenUrl, scheme.scopes ?? grant.wantedScopes, grant.id, grant.secret]);
      const entry = cache.get(key);
      const usable = entry && Date.now() < entry.renewAt && (refused === undefined || entry.value !== refused);
      return (usable ? entry : renew(key, scheme, grant)).token;
    },
  };
}
