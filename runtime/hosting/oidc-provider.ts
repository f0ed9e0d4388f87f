// The OpenID Connect provider, as this server talks to it.
import { createRemoteJWKSet, customFetch, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import * as oidc from 'openid-client';
import { lazy } from '../core/async.js';
import { messageOf } from '../core/errors.js';

export interface OidcSettings {
  issuer: string;
  audience?: string;
  scopes?: string[];
  clientId: string;
  clientSecret?: string;
}

/** The provider did not answer, so nothing is known about the token. */
export class ProviderDown extends Error {}

/** Its message may be shown to the token's holder. */
export class InvalidToken extends Error {}

const TIMEOUT_SECONDS = 5;
/** How soon a token that names an unknown key may make us fetch the keys again. */
const KEY_REFETCH_MS = 5_000;
/** A provider whose clock runs ahead issues tokens that are not valid yet. */
const CLOCK_SKEW_SECONDS = 30;
/** An opaque token can be revoked, so the provider is asked about it again this often. */
const INTROSPECTION_MS = 60_000;

function down(error: unknown): never {
  const cause = error instanceof Error && error.cause instanceof Error ? `: ${error.cause.message}` : '';
  throw new ProviderDown(messageOf(error) + cause);
}

function discover({ issuer, clientId, clientSecret }: OidcSettings, send: typeof fetch): Promise<oidc.Configuration> {
  const url = new URL(issuer);
  const authentication = clientSecret ? oidc.ClientSecretBasic(clientSecret) : oidc.None();
  const execute = url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
  return oidc
    .discovery(url, clientId, undefined, authentication, {
      execute,
      timeout: TIMEOUT_SECONDS,
      [oidc.customFetch]: send as oidc.CustomFetch,
    })
    .catch(down);
}

/** Tells a token that names no usable key from a provider that does not give its keys. */
function signingKeys(address: string | undefined, send: typeof fetch): JWTVerifyGetKey {
  if (!address) throw new ProviderDown('The provider publishes no jwks_uri.');
  const keys = createRemoteJWKSet(new URL(address), { cooldownDuration: KEY_REFETCH_MS, [customFetch]: send });
  const tokenFaults = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
  return (header, token) =>
    keys(header, token).catch((error) =>
      tokenFaults.some((fault) => error instanceof fault) ? Promise.reject(error) : down(error),
    );
}

function check(claims: JWTPayload, issuer: string, audience: string): void {
  const { iss, aud, exp, sub, cnf } = claims;
  if (iss !== issuer) throw new InvalidToken('The token is from another issuer.');
  if (![aud].flat().includes(audience)) throw new InvalidToken('The token was not issued for this server.');
  if (typeof exp !== 'number' || exp * 1000 <= Date.now()) throw new InvalidToken('The token has expired.');
  if (typeof sub !== 'string' || !sub) throw new InvalidToken('The token names no account.');
  if (cnf) throw new InvalidToken('The token is bound to a key, and cannot be used as a bearer token.');
}

export class Provider {
  /** Rejects with `ProviderDown`. */
  readonly configuration = lazy(() => discover(this.settings, this.send));
  readonly #keys = lazy(async () => signingKeys((await this.configuration()).serverMetadata().jwks_uri, this.send));

  constructor(
    private readonly settings: OidcSettings,
    private readonly send: typeof fetch,
  ) {}

  /** Rejects with `InvalidToken` or `ProviderDown`. The answer may be used again until `goodUntil`, in milliseconds. */
  async verify(token: string, audience: string): Promise<{ claims: JWTPayload; goodUntil: number }> {
    const config = await this.configuration();
    const isSigned = token.split('.').length === 3;
    const claims = await (isSigned ? this.#signedClaims(token) : this.#introspectedClaims(token, config));
    check(claims, config.serverMetadata().issuer, audience);
    return {
      claims,
      goodUntil: Math.min(Number(claims.exp) * 1000, isSigned ? Infinity : Date.now() + INTROSPECTION_MS),
    };
  }

  async #signedClaims(token: string): Promise<JWTPayload> {
    try {
      return (await jwtVerify(token, await this.#keys(), { clockTolerance: CLOCK_SKEW_SECONDS })).payload;
    } catch (error) {
      if (error instanceof ProviderDown) throw error;
      throw new InvalidToken(error instanceof errors.JWTExpired ? 'The token has expired.' : 'The token is not valid.');
    }
  }

  async #introspectedClaims(token: string, config: oidc.Configuration): Promise<JWTPayload> {
    const { issuer, introspection_endpoint } = config.serverMetadata();
    if (!this.settings.clientSecret || !introspection_endpoint)
      throw new InvalidToken('The token is not a signed JWT.');
    const claims = await oidc.tokenIntrospection(config, token, { token_type_hint: 'access_token' }).catch(down);
    if (!claims.active) throw new InvalidToken('The token is not active.');
    return { iss: issuer, ...claims };
  }
}
