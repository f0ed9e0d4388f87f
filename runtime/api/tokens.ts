// Access tokens: asked for once, shared between calls, and renewed before they expire.
import { LRUCache } from 'lru-cache';
import type { AuthScheme } from '../core/declaration/api.js';
import { isObject, type JsonObject, tryParseJson } from '../core/json.js';
import { basicToken, type SchemeSecret } from './auth.js';
import type { PreparedRequest } from './client.js';
import type { Exchange } from './http.js';
import { MAX_CACHED_TOKENS } from './limits.js';
import { FORM_TYPE } from './request/body.js';
import { isHeaderValue, percentEncode } from './request/styles.js';

type TokenScheme = Extract<AuthScheme, { type: 'clientCredentials' }>;

export interface Token {
  value: string;
  scopes?: string[];
  expiresAt?: Date;
}

/** The token endpoint gave no token. `secrets` are what its reply may echo. */
export class TokenFailure extends Error {
  constructor(
    readonly exchange: Exchange,
    readonly retries: number,
    readonly secrets: string[],
  ) {
    super('no access token');
  }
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
  { id = '', secret, wantedScopes }: SchemeSecret,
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

export class TokenCache {
  readonly #entries = new LRUCache<string, Entry>({ max: MAX_CACHED_TOKENS });

  constructor(
    private readonly post: (request: PreparedRequest) => Promise<{ exchange: Exchange; retries: number }>,
    private readonly locate: (url: string) => string,
  ) {}

  /** Rejects with a `TokenFailure`. `refused` is a token that the API has just turned down. */
  get(client: SchemeSecret, refused?: string): Promise<Token> {
    const scheme = client.scheme as TokenScheme;
    // The secret is part of the key: a known id with a wrong secret never gets another caller's token.
    const key = JSON.stringify([scheme.tokenUrl, scheme.scopes ?? client.wantedScopes, client.id, client.secret]);
    const known = this.#entries.get(key);
    if (known && Date.now() < known.renewAt && (refused === undefined || known.value !== refused)) return known.token;

    const entry: Entry = { token: this.#fetch(scheme, client), renewAt: Infinity };
    this.#entries.set(key, entry);
    entry.token.then(
      ({ value, expiresAt }) => {
        const end = expiresAt?.getTime() ?? Infinity;
        entry.value = value;
        entry.renewAt = end - Math.min(MAX_RENEWAL_MARGIN_MS, (end - Date.now()) / 10);
      },
      () => this.#entries.peek(key) === entry && this.#entries.delete(key),
    );
    return entry.token;
  }

  async #fetch(scheme: TokenScheme, client: SchemeSecret): Promise<Token> {
    const [request, secrets] = tokenRequest(scheme, this.locate(scheme.tokenUrl), client);
    const { exchange, retries } = await this.post(request);
    const token = tokenIn(exchange);
    if (token) return token;
    if (client.wantedScopes && refusesScopes(exchange))
      return this.#fetch(scheme, { ...client, wantedScopes: undefined });
    throw new TokenFailure(exchange, retries, secrets);
  }
}
