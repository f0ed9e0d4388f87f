// Callers who sign in with OAuth. Their token says who they are and what they may do, and goes no further.
import type { JWTPayload } from 'jose';
import { LRUCache } from 'lru-cache';
import { type Caller, type Credential, digest, neededScopes, SHARED_ACCOUNT } from '../core/caller.js';
import type { Catalog } from '../core/declaration/catalog.js';
import type { Log } from '../core/log.js';
import type { Access, Authenticated } from './access.js';
import { METADATA_PATH } from './http.js';
import { createProvider, InvalidToken, type OidcSettings, type Provider, ProviderDown } from './oidc-provider.js';

const MAX_CACHED_TOKENS = 10_000;
const OUTAGE_LOG_MS = 10_000;

export interface ResourceServerParts {
  catalog: Catalog;
  settings: OidcSettings;
  /** The operator's, with which every caller's requests go to the API. */
  credential: Credential;
  origin(): string;
  log: Log;
}

export interface ResourceServer {
  provider: Provider;
  authenticate: Access['authenticate'];
  /** The account that some verified claims name. */
  accountOf(claims: JWTPayload): Caller;
  /** RFC 9728's document. */
  metadata(): Promise<object>;
}

const deny = (status: number, error: string, description: string, headers = {}): Response =>
  Response.json(
    { error, error_description: description },
    { status, headers: { 'cache-control': 'no-store', ...headers } },
  );

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** RFC 9068 has `scope`. Okta and Microsoft Entra use `scp`, as a list or as text. */
const scopesOf = ({ scope, scp }: JWTPayload): Set<string> =>
  new Set(
    [scope ?? scp]
      .flat()
      .filter(isText)
      .flatMap((text) => text.split(' ').filter(Boolean)),
  );

export function createResourceServer({
  catalog,
  settings,
  credential,
  origin,
  log,
}: ResourceServerParts): ResourceServer {
  const provider = createProvider(settings);
  const verified = new LRUCache<string, { admitted: Authenticated; goodUntil: number }>({ max: MAX_CACHED_TOKENS });
  const verifying = new Map<string, Promise<Authenticated | Response>>();
  const resource = (): string => `${origin()}/mcp`;
  let outageLoggedAt = 0;

  const accountOf = (claims: JWTPayload): Caller => ({
    id: digest('account', claims.iss, claims.sub),
    label: [claims.email, claims.preferred_username].find(isText) ?? String(claims.sub),
    account: SHARED_ACCOUNT,
    credential: async () => credential,
    prove: async () => {},
  });

  /** RFC 6750: the challenge names an error only when the request had a token. */
  function challenge(reason?: string): Response {
    const fault = reason ? `error="invalid_token", error_description="${reason}", ` : '';
    return deny(401, reason ? 'invalid_token' : 'unauthorized', reason ?? 'Send an OAuth access token.', {
      'www-authenticate': `Bearer ${fault}resource_metadata="${origin()}${METADATA_PATH}/mcp"`,
    });
  }

  /** A 401 would make the client throw away a token that may be good. */
  function outage({ message }: ProviderDown): Response {
    if (Date.now() - outageLoggedAt > OUTAGE_LOG_MS) {
      outageLoggedAt = Date.now();
      log.error({ issuer: settings.issuer, reason: message }, 'the OIDC provider is unavailable');
    }
    return deny(503, 'temporarily_unavailable', 'The sign-in provider is not answering.', { 'retry-after': '5' });
  }

  async function verify(token: string, key: string): Promise<Authenticated | Response> {
    try {
      const { claims, goodUntil } = await provider.verify(token, settings.audience ?? resource());
      const caller = { ...accountOf(claims), scopes: scopesOf(claims) };
      const admitted = { caller, rateKey: caller.id };
      verified.set(key, { admitted, goodUntil });
      return admitted;
    } catch (error) {
      if (error instanceof InvalidToken) return challenge(error.message);
      if (error instanceof ProviderDown) return outage(error);
      throw error;
    } finally {
      verifying.delete(key);
    }
  }

  return {
    provider,
    accountOf,
    authenticate({ authorization = '' }) {
      const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
      if (!token) return challenge();
      const key = digest(token);
      const known = verified.get(key);
      if (known && known.goodUntil > Date.now()) return known.admitted;
      const answer = verifying.get(key) ?? verify(token, key);
      verifying.set(key, answer);
      // A response can be read once, and several requests may wait for this one.
      return answer.then((it) => (it instanceof Response ? it.clone() : it));
    },
    async metadata() {
      // Clients compare the issuer letter for letter, so the provider's own spelling wins over the option's.
      const known = await provider.configuration().catch(() => undefined);
      return {
        resource: resource(),
        resource_name: catalog.api.title,
        authorization_servers: [known?.serverMetadata().issuer ?? settings.issuer],
        bearer_methods_supported: ['header'],
        scopes_supported: [...new Set(catalog.tools.flatMap((tool) => neededScopes(catalog.api, tool)))].sort(),
      };
    },
  };
}
