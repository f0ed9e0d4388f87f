// The API's OAuth provider: the authorization code flow with PKCE, refresh and revocation.
import * as oidc from 'openid-client';
import { basicToken } from '../api/auth.js';
import { readVariable } from '../api/credential.js';
import { fetchOver } from '../api/network.js';
import { percentEncode } from '../api/request/styles.js';
import { canonicalUrl, relocate } from '../api/target.js';
import { describeToken, renewalTime } from '../api/tokens.js';
import { lazy } from '../core/async.js';
import type { Login } from '../core/declaration/api.js';
import { messageOf } from '../core/errors.js';
import { isObject, tryParseJson } from '../core/json.js';
import { scrub } from '../masking/scrub.js';
import { loginOf, type ProviderOptions } from './index.js';

export interface OAuthClient {
  id: string;
  secret?: string;
}

export interface Tokens {
  accessToken: string;
  refreshToken?: string;
  scopes?: string[];
  /** In milliseconds, as is `renewAt`. */
  expiresAt?: number;
  renewAt?: number;
}

/** Its message holds no secret. `code` is OAuth's, where the provider gave one. */
export class ProviderError extends Error {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

export const PROVIDER_TIMEOUT_SECONDS = 15;

export const randomSecret = oidc.randomPKCECodeVerifier;

/** Real token endpoints leave out `token_type`, or answer an error with 200. Nothing here needs an ID token. */
async function mended(response: Response): Promise<Response> {
  const text = await response.text();
  const body = tryParseJson(text);
  if (!isObject(body) || !(body.access_token ?? body.error)) return new Response(text || null, response);
  const { id_token: _, ...rest } = body;
  if (!body.access_token) return Response.json(rest, { status: response.ok ? 400 : response.status });
  const given = Object.entries({ ...rest, token_type: 'bearer' }).filter(([, value]) => value !== null);
  return Response.json(
    Object.fromEntries(given.map(([name, value]) => [name, name === 'scope' ? [value].flat().join(' ') : value])),
  );
}

function tokensOf(reply: oidc.TokenEndpointResponse, earlier: Partial<Tokens>): Tokens {
  const { value: accessToken, scopes = earlier.scopes, expiresAt } = describeToken(reply.access_token, reply);
  const refreshToken = reply.refresh_token ?? earlier.refreshToken;
  return { accessToken, refreshToken, scopes, expiresAt: expiresAt?.getTime(), renewAt: renewalTime(expiresAt) };
}

export class Provider {
  readonly #login: Login;
  readonly #fetch: oidc.CustomFetch;

  constructor(
    private readonly options: ProviderOptions,
    readonly client: OAuthClient,
  ) {
    const { api, env, target, connection } = options;
    this.#login = loginOf(api, env) ?? {};
    const send = fetchOver(connection ?? {});
    const ours = [target.baseUrl, this.#locate(this.#login.tokenUrl ?? this.#login.issuer) ?? target.baseUrl];
    this.#fetch = async (url, init) => {
      const isOurs = ours.some((address) => new URL(address).origin === new URL(url).origin);
      const fixed = isOurs ? { ...connection?.headers, ...connection?.secretHeaders } : {};
      return mended(await send(url, { ...init, headers: { ...fixed, ...init.headers } } as RequestInit));
    };
  }

  /** Where to send the person. */
  authorizationUrl(redirectUri: string, state: string, verifier: string, wanted = this.#login.scopes): Promise<string> {
    return this.#ask([], async (configuration) => {
      // An OpenID provider gives a refresh token only for this scope, and only with a prompt.
      const isOffline = configuration.serverMetadata().scopes_supported?.includes('offline_access');
      const scopes = new Set([
        ...(wanted ?? (this.#login.issuer ? ['openid'] : [])),
        ...(isOffline ? ['offline_access'] : []),
      ]);
      return oidc.buildAuthorizationUrl(configuration, {
        ...(scopes.size > 0 && { scope: [...scopes].join(' ') }),
        ...(scopes.has('offline_access') && { prompt: 'consent' }),
        ...this.#login.parameters,
        redirect_uri: redirectUri,
        state,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
      }).href;
    });
  }

  /** `callback` is the redirect URI, with the query that the person came back with. */
  redeem(callback: URL, expectedState: string, pkceCodeVerifier: string): Promise<Tokens> {
    // A provider that is known only by its endpoints has no name to compare.
    if (!this.#login.issuer) callback.searchParams.delete('iss');
    return this.#ask([callback.searchParams.get('code')], async (configuration) =>
      tokensOf(await oidc.authorizationCodeGrant(configuration, callback, { expectedState, pkceCodeVerifier }), {}),
    );
  }

  refresh(earlier: Tokens & { refreshToken: string }): Promise<Tokens> {
    const { refreshToken } = earlier;
    const refresh = async (configuration: oidc.Configuration): Promise<Tokens> =>
      tokensOf(await oidc.refreshTokenGrant(configuration, refreshToken), earlier);
    return this.#ask([refreshToken], refresh, this.#login.refreshUrl);
  }

  /** Gives false where the provider has no way to revoke. */
  revoke({ accessToken, refreshToken }: Tokens): Promise<boolean> {
    return this.#ask([accessToken, refreshToken], async (configuration) => {
      if (!configuration.serverMetadata().revocation_endpoint) return false;
      await oidc.tokenRevocation(configuration, refreshToken ?? accessToken);
      return true;
    });
  }

  /** An address on the API's own host moves with the API. A provider elsewhere stays where it is. */
  #locate(address: string | undefined): string | undefined {
    const { api, env, target } = this.options;
    if (address === undefined || address === readVariable(api, env, 'ISSUER')) return address;
    const home = URL.parse(api.environments.production?.baseUrl ?? '')?.origin;
    return URL.canParse(address) && new URL(address).origin !== home ? address : relocate(address, api, target);
  }

  /** Plain HTTP is for loopback, and for an API that is itself reached that way. */
  #allowsHttp(address: string): boolean {
    return this.options.target.baseUrl.startsWith('http:') || /^\/\/localhost(:|\/|$)/.test(canonicalUrl(address));
  }

  readonly #metadata = lazy(async (): Promise<oidc.ServerMetadata> => {
    const { issuer, authorizationUrl, tokenUrl, revocationUrl } = this.#login;
    const address = this.#locate(issuer ?? tokenUrl) as string;
    const execute = this.#allowsHttp(address) ? [oidc.allowInsecureRequests] : [];
    const options = { execute, timeout: PROVIDER_TIMEOUT_SECONDS, [oidc.customFetch]: this.#fetch };
    const found = issuer && (await oidc.discovery(new URL(address), this.client.id, {}, oidc.None(), options));
    const published: Partial<oidc.ServerMetadata> = found ? found.serverMetadata() : {};
    return {
      issuer: published.issuer ?? address,
      scopes_supported: published.scopes_supported,
      token_endpoint_auth_methods_supported: published.token_endpoint_auth_methods_supported,
      authorization_endpoint: this.#locate(authorizationUrl) ?? published.authorization_endpoint,
      token_endpoint: this.#locate(tokenUrl) ?? published.token_endpoint,
      revocation_endpoint: this.#locate(revocationUrl) ?? published.revocation_endpoint,
    };
  });

  #clientAuth({ token_endpoint_auth_methods_supported: methods }: oidc.ServerMetadata): oidc.ClientAuth {
    const { id, secret } = this.client;
    const { clientAuth = methods?.includes('client_secret_basic') === false ? 'body' : 'basic' } = this.#login;
    if (!secret) return oidc.None();
    if (clientAuth === 'body') return oidc.ClientSecretPost(secret);
    // The library's own encodes `-` and `_` too, which many providers do not decode.
    return (_server, _client, _body, headers) =>
      headers.set('authorization', `Basic ${basicToken(percentEncode(id), percentEncode(secret))}`);
  }

  /** Rejects with a `ProviderError`. */
  async #ask<T>(
    secrets: (string | null | undefined)[],
    work: (configuration: oidc.Configuration) => Promise<T>,
    tokenUrl?: string,
  ): Promise<T> {
    try {
      const known = await this.#metadata();
      const metadata = { ...known, token_endpoint: this.#locate(tokenUrl) ?? known.token_endpoint };
      const configuration = new oidc.Configuration(metadata, this.client.id, {}, this.#clientAuth(metadata));
      configuration[oidc.customFetch] = this.#fetch;
      configuration.timeout = PROVIDER_TIMEOUT_SECONDS;
      if (this.#allowsHttp(metadata.token_endpoint ?? metadata.issuer)) oidc.allowInsecureRequests(configuration);
      return await work(configuration);
    } catch (error) {
      const { error: code, error_description: description, cause } = error as Record<string, string | undefined>;
      const reason = [
        code ?? messageOf(error),
        description ?? ((cause as unknown) instanceof Error ? messageOf(cause) : ''),
      ];
      const hidden = [...secrets, this.client.secret].filter((secret) => typeof secret === 'string');
      throw new ProviderError(scrub(reason.filter(Boolean).join(': '), hidden, true).slice(0, 300), code);
    }
  }
}
