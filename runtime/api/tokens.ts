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

type TokenScheme = Extract<AuthScheme, { tokenUrl: string }>;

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

/** A token is renewed a little early, so that it does not expire on its way. */
export function renewalTime(expiresAt: Date | undefined): number | undefined {
  const end = expiresAt?.getTime();
  return end && end - Math.min(MAX_RENEWAL_MARGIN_MS, (end - Date.now()) / 10);
}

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

/** Gives the secrets in it too. */
function tokenRequest(scheme: TokenScheme, url: string, part: SchemeSecret): [PreparedRequest, string[]] {
  const { id = '', secret, wantedScopes } = part;
  const form = new URLSearchParams();
  if (scheme.type === 'password')
    for (const field of Object.entries({ grant_type: 'password', username: id, password: secret })) form.set(...field);
  else if (scheme.sendGrantType) form.set('grant_type', 'client_credentials');

  const headers: Record<string, string> = { accept: 'application/json', 'content-type': FORM_TYPE };
  const client = scheme.type === 'password' ? part.client : { id, secret };
  const basic = basicToken(percentEncode(client?.id ?? ''), percentEncode(client?.secret ?? ''));
  if (client?.secret && scheme.clientAuth === 'basic') headers.authorization = `Basic ${basic}`;
  else if (client) {
    form.set('client_id', client.id);
    if (client.secret) form.set('client_secret', client.secret);
  }
  const scopes = scheme.scopes ?? wantedScopes;
  if (scopes?.length) form.set('scope', scopes.join(' '));
  for (const field of Object.entries(scheme.parameters ?? {})) form.set(...field);
  const request = { method: 'POST', url, headers, body: Buffer.from(form.toString()) };
  return [request, client?.secret ? [secret, client.secret, basic] : [secret]];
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
    private readonly post: (
      request: PreparedRequest,
    ) => Promise<{ exchange: Exchange; retries: number; secrets: string[] }>,
    private readonly locate: (url: string) => string,
  ) {}

  /** Rejects with a `TokenFailure`. `refused` holds the secrets that the API has just turned down. */
  get(part: SchemeSecret, refused: string[] = []): Promise<Token> {
    const scheme = part.scheme as TokenScheme;
    // The secret is part of the key: a known id with a wrong secret never gets another caller's token.
    const key = JSON.stringify(part);
    const known = this.#entries.get(key);
    if (known && Date.now() < known.renewAt && !(known.value && refused.includes(known.value))) return known.token;

    const entry: Entry = { token: this.#fetch(scheme, part), renewAt: Infinity };
    this.#entries.set(key, entry);
    entry.token.then(
      ({ value, expiresAt }) => {
        entry.value = value;
        entry.renewAt = renewalTime(expiresAt) ?? Infinity;
      },
      () => this.#entries.peek(key) === entry && this.#entries.delete(key),
    );
    return entry.token;
  }

  async #fetch(scheme: TokenScheme, part: SchemeSecret): Promise<Token> {
    const [request, secrets] = tokenRequest(scheme, this.locate(scheme.tokenUrl), part);
    const { exchange, retries, secrets: fixed } = await this.post(request);
    const token = tokenIn(exchange);
    if (token) return token;
    if (part.wantedScopes && refusesScopes(exchange)) return this.#fetch(scheme, { ...part, wantedScopes: undefined });
    throw new TokenFailure(exchange, retries, [...secrets, ...fixed]);
  }
}
