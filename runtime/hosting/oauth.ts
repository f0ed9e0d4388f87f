// Callers who sign in with OAuth. Their token says who they are and what they may do, and goes no further.
import type { IncomingHttpHeaders } from 'node:http';
import type { JWTPayload } from 'jose';
import { LRUCache } from 'lru-cache';
import { readNetwork } from '../api/connection.js';
import { fetchOver } from '../api/network.js';
import { type Caller, digest, neededScopes, SHARED_ACCOUNT } from '../core/caller.js';
import { isObject } from '../core/json.js';
import type { AccessParts, Authenticated } from './access.js';
import { METADATA_PATH } from './http.js';
import { InvalidToken, type OidcSettings, Provider, ProviderDown } from './oidc-provider.js';

const MAX_CACHED_TOKENS = 10_000;
const OUTAGE_LOG_MS = 10_000;

const deny = (status: number, error: string, error_description: string, headers = {}): Response =>
  Response.json({ error, error_description }, { status, headers: { 'cache-control': 'no-store', ...headers } });

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** RFC 9068 has `scope`. Okta and Microsoft Entra use `scp`, as a list or as text. */
const scopesOf = ({ scope, scp }: JWTPayload): Set<string> =>
  new Set([scope ?? scp].flat().filter(isText).join(' ').match(/\S+/g));

export class ResourceServer {
  readonly provider: Provider;
  /** Requests that bring one token at once share its check. A failed one is not kept. */
  readonly #verified = new LRUCache<string, ReturnType<Provider['verify']>>({ max: MAX_CACHED_TOKENS });
  /** A client asks for these at first, and for more when a call needs them. */
  readonly #firstScopes: string[];
  #outageLoggedAt = 0;

  constructor(
    private readonly parts: AccessParts,
    private readonly settings: OidcSettings,
  ) {
    // Through the company's proxy, and without the API's client certificate.
    this.provider = new Provider(settings, fetchOver(readNetwork(parts.page.env)));
    const { api, operations } = parts.services;
    const allowed = operations.allowedFor();
    const reads = allowed.filter(({ risk }) => risk === 'read');
    this.#firstScopes =
      settings.scopes ??
      [...new Set((reads.length > 0 ? reads : allowed).flatMap((tool) => neededScopes(api, tool)))].sort();
  }

  /** The caller that some verified claims name. Their requests go to the API with the operator's credential. */
  readonly accountOf = (claims: JWTPayload): Caller => ({
    id: digest('account', claims.iss, claims.sub),
    label: [claims.email, claims.preferred_username].find(isText) ?? String(claims.sub),
    account: SHARED_ACCOUNT,
    credential: async () => this.parts.credential,
    prove: async () => {},
  });

  async authenticate({ authorization = '' }: IncomingHttpHeaders): Promise<Authenticated | Response> {
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token) return this.#challenge();
    try {
      const claims = await this.#claimsOf(token);
      const caller = { ...this.accountOf(claims), scopes: scopesOf(claims) };
      return { caller, rateKey: caller.id };
    } catch (error) {
      if (error instanceof InvalidToken) return this.#challenge(error.message);
      if (error instanceof ProviderDown) return this.#outage(error);
      throw error;
    }
  }

  /** The answer to a tool call for which the token lacks a scope. It has the client ask the user for that scope. */
  refuseScopes(message: unknown, caller: Caller): Response | undefined {
    if (!isObject(message) || message.method !== 'tools/call' || !isObject(message.params)) return undefined;
    const { registry, services } = this.parts;
    const { name, arguments: given } = message.params;
    if (typeof name !== 'string') return undefined;
    const tool = registry.operationOf(name, isObject(given) ? given : {});
    const missing =
      tool && services.operations.allows(undefined, tool) ? services.operations.missingScopes(caller, tool) : [];
    if (missing.length === 0) return undefined;
    services.report({ tool: name, operation: tool?.operationId, outcome: 'scope', caller, seconds: 0 });
    const [text] = registry.messages.lacksScopes(missing.join(', '));
    const error = { code: -32000, message: text, data: { error: 'insufficient_scope', missing_scopes: missing } };
    // With those that it has, or the new token would lose them.
    const headers = this.#headersOf('error="insufficient_scope", ', [...(caller.scopes ?? []), ...missing]);
    return Response.json({ jsonrpc: '2.0', id: message.id ?? null, error }, { status: 403, headers });
  }

  /** RFC 9728's document. */
  async metadata(): Promise<object> {
    const { services, origin } = this.parts;
    // Clients compare the issuer letter for letter, so the provider's own spelling wins over the option's.
    const known = await this.provider.configuration().catch(() => undefined);
    return {
      resource: `${origin()}/mcp`,
      resource_name: services.api.title,
      authorization_servers: [known?.serverMetadata().issuer ?? this.settings.issuer],
      bearer_methods_supported: ['header'],
      scopes_supported: this.#firstScopes,
    };
  }

  async #claimsOf(token: string): Promise<JWTPayload> {
    const key = digest(token);
    const cached = this.#verified.get(key);
    const known = cached && (await cached);
    if (known && known.goodUntil > Date.now()) return known.claims;
    const verifying = this.provider.verify(token, this.settings.audience ?? `${this.parts.origin()}/mcp`);
    this.#verified.set(key, verifying);
    verifying.catch(() => this.#verified.delete(key));
    return (await verifying).claims;
  }

  /** RFC 6750: the challenge names an error only when the request had a token. */
  #challenge(reason?: string): Response {
    const fault = reason ? `error="invalid_token", error_description="${reason}", ` : '';
    return deny(
      401,
      reason ? 'invalid_token' : 'unauthorized',
      reason ?? 'Send an OAuth access token.',
      this.#headersOf(fault, this.#firstScopes),
    );
  }

  /** A contract may name a scope with any characters, and only those of RFC 6749 fit in the header. */
  #headersOf(fault: string, scopes: string[]): Record<string, string> {
    const scope = scopes.filter((name) => /^[!#-[\]-~]+$/.test(name)).join(' ');
    const metadata = `${this.parts.origin()}${METADATA_PATH}/mcp`;
    return { 'www-authenticate': `Bearer ${fault}${scope && `scope="${scope}", `}resource_metadata="${metadata}"` };
  }

  /** A 401 would make the client throw away a token that may be good. */
  #outage({ message }: ProviderDown): Response {
    if (Date.now() - this.#outageLoggedAt > OUTAGE_LOG_MS) {
      this.#outageLoggedAt = Date.now();
      this.parts.services.log.error(
        { issuer: this.settings.issuer, reason: message },
        'the OIDC provider is unavailable',
      );
    }
    return deny(503, 'temporarily_unavailable', 'The sign-in provider is not answering.', { 'retry-after': '5' });
  }
}
