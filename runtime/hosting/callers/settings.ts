import type { Credential } from '../../core/caller.js';
import type { ApiSettings } from '../../core/declaration/api.js';
import { UsageError } from '../../core/errors.js';
import { isEmpty } from './account.js';

export const CALLER_MODES = ['operator', 'keys', 'oauth'] as const;
export type CallerMode = (typeof CALLER_MODES)[number];

export const CLIENT_SECRET_VARIABLE = 'OPUNTIA_OIDC_CLIENT_SECRET';

export interface AccessSettings {
  /** By default `oauth` with an issuer, `operator` with a credential in the environment, and otherwise `keys`. */
  callers?: CallerMode;
  /** The OpenID Connect provider that issues callers' tokens. */
  oidcIssuer?: string;
  /** What a token's `aud` must hold. By default, the public address of `/mcp`. */
  oidcAudience?: string;
  /** The client as which the approval page signs people in. */
  oidcClientId?: string;
}

export interface HttpSetting {
  /** Someone on another machine is meant to reach the server. */
  exposed: boolean;
  /** The server's origin. It is known only once the server listens. */
  publicUrl(): string;
}

export interface OidcSettings {
  issuer: string;
  audience?: string;
  clientId: string;
  clientSecret?: string;
}

interface Operator {
  api: ApiSettings;
  credential: Credential;
}

export const requiresCredential = ({ security }: ApiSettings): boolean =>
  security.length > 0 && security.every((schemes) => schemes.length > 0);

/** An API that works with no credential is the operator's to call, as long as the server is theirs alone. */
function defaultMode({ api, credential }: Operator, http?: HttpSetting): CallerMode {
  if (!http || !isEmpty(credential)) return 'operator';
  return http.exposed || requiresCredential(api) ? 'keys' : 'operator';
}

/** Throws a `UsageError` for settings that cannot work, or that would lend the operator's credential to anyone. */
export function resolveMode(settings: AccessSettings, operator: Operator, http?: HttpSetting): CallerMode {
  const hasOidc = [settings.oidcIssuer, settings.oidcAudience, settings.oidcClientId].some((it) => it !== undefined);
  const mode = settings.callers ?? (hasOidc ? 'oauth' : defaultMode(operator, http));
  if (!CALLER_MODES.includes(mode)) throw new UsageError(`--callers must be one of ${CALLER_MODES.join(', ')}.`);
  if (hasOidc && mode !== 'oauth') throw new UsageError(`The --oidc options cannot go with --callers ${mode}.`);
  if (!http && mode !== 'operator') throw new UsageError('Callers can authenticate only over HTTP. Add --http <port>.');
  if (http?.exposed && mode === 'operator') {
    throw new UsageError(
      "Refusing to serve beyond loopback with the operator's credential and no caller authentication: anyone who " +
        'reached the server could use it. Add --callers keys, so that each caller brings an API key, or --oidc-issuer.',
    );
  }
  return mode;
}

export function resolveOidc(settings: AccessSettings, env: NodeJS.ProcessEnv): OidcSettings {
  const { oidcIssuer: issuer = '', oidcAudience: audience, oidcClientId: clientId } = settings;
  const url = URL.parse(issuer);
  const isLocal = url?.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (url?.protocol !== 'https:' && !isLocal) {
    throw new UsageError('--oidc-issuer must be the https address of an OpenID Connect provider (http on loopback).');
  }
  if (url?.pathname.includes('/.well-known/')) {
    throw new UsageError('--oidc-issuer takes the issuer itself, without /.well-known/openid-configuration.');
  }
  if (!clientId) {
    throw new UsageError(
      '--oidc-client-id is missing. Register a client for the approval page with your provider, ' +
        'with the redirect URI <public URL>/approvals/sign-in/callback.',
    );
  }
  return { issuer, audience: audience || undefined, clientId, clientSecret: env[CLIENT_SECRET_VARIABLE]?.trim() };
}
