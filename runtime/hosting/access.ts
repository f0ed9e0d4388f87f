// Who may call an HTTP server, and who may approve its writes.
import type { IncomingHttpHeaders } from 'node:http';
import { Approvals, type ApprovalsOptions } from '../approvals/index.js';
import { lazy } from '../core/async.js';
import { type Caller, type Credential, CredentialHolder, isEmpty } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import { UsageError } from '../core/errors.js';
import type { Registry } from '../tools/registry.js';
import type { Services } from '../tools/services.js';
import { Keys } from './keys.js';
import type { ResourceServer } from './oauth.js';
import type { OidcSettings } from './oidc-provider.js';

type CallerMode = 'operator' | 'keys' | 'oauth';

export interface AccessSettings {
  /** With `per-caller`, each OAuth caller connects their own account at the API. */
  credentials?: 'shared' | 'per-caller';
  /** By default `oauth` with an issuer, `operator` with a credential in the environment, and otherwise `keys`. */
  callers?: CallerMode;
  /** The OpenID Connect provider that issues callers' tokens. */
  oidcIssuer?: string;
  /** What a token's `aud` must hold. By default, the public address of `/mcp`. */
  oidcAudience?: string;
  /** The client as which the approval page signs people in. */
  oidcClientId?: string;
  /** What a client asks for when it first connects. By default, the scopes of the reads. */
  oidcScopes?: string[];
}

export interface AccessParts {
  services: Services;
  registry: Registry;
  /** The operator's. It may be empty. */
  credential: Credential;
  /** The page, less its origin and its ways to sign in. */
  page: ApprovalsOptions;
  origin(): string;
}

export interface Authenticated {
  caller: Caller;
  /** What the rate limit counts. Nobody can present another caller's. Absent where nobody authenticated. */
  rateKey?: string;
}

export interface Access {
  mode: CallerMode;
  approvals: Approvals;
  /** Gives a response to refuse with. It runs on every request, so it answers without a promise whenever it can. */
  authenticate(headers: IncomingHttpHeaders): Authenticated | Promise<Authenticated | Response> | Response;
  oauth?(): Promise<ResourceServer>;
}

const requiresCredential = ({ security }: ApiSettings): boolean =>
  security.length > 0 && security.every((schemes) => schemes.length > 0);

/** Throws a `UsageError` for settings that cannot work, or that would lend the operator's credential to anyone. */
export function resolveMode(
  settings: AccessSettings,
  api: ApiSettings,
  hasCredential: boolean,
  exposed: boolean,
): CallerMode {
  const hasOidc = [settings.oidcIssuer, settings.oidcAudience, settings.oidcClientId].some((it) => it !== undefined);
  // An API that works with no credential is the operator's to call, as long as the server is theirs alone.
  const needsKeys = !hasCredential && (exposed || requiresCredential(api));
  const mode = settings.callers ?? (hasOidc ? 'oauth' : needsKeys ? 'keys' : 'operator');
  if (!['operator', 'keys', 'oauth'].includes(mode))
    throw new UsageError('--callers must be one of operator, keys, oauth.');
  if (hasOidc && mode !== 'oauth') throw new UsageError(`The --oidc options cannot go with --callers ${mode}.`);
  if (exposed && mode === 'operator') {
    throw new UsageError(
      "Refusing to serve beyond loopback with the operator's credential and no caller authentication: anyone who " +
        'reached the server could use it. Add --callers keys, so that each caller brings an API key, or --oidc-issuer.',
    );
  }
  return mode;
}

export function resolveOidc(settings: AccessSettings, env: NodeJS.ProcessEnv): OidcSettings {
  const { oidcIssuer: issuer = '', oidcAudience: audience, oidcClientId: clientId, oidcScopes: scopes } = settings;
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
  return {
    issuer,
    audience: audience || undefined,
    scopes,
    clientId,
    clientSecret: env.OPUNTIA_OIDC_CLIENT_SECRET?.trim(),
  };
}

/** Throws a `UsageError` for settings that cannot work or are not safe. */
export function createAccess(parts: AccessParts, settings: AccessSettings, exposed: boolean): Access {
  const { services, credential, origin } = parts;
  const { api, client, log, extension } = services;
  const hasCredential =
    !isEmpty(credential) || extension?.credential !== undefined || settings.credentials === 'per-caller';
  const mode = resolveMode(settings, api, hasCredential, exposed);
  const page = { ...parts.page, origin };
  if (mode !== 'oauth') {
    const keys = new Keys(api, client);
    const operator = mode === 'operator' ? new CredentialHolder(api, credential) : undefined;
    const keyless = { caller: operator ?? keys.nobody };
    // On loopback, a request that brings a key is still that key's, and never the operator's.
    const authenticate = (headers: IncomingHttpHeaders): Authenticated => keys.admit(headers) ?? keyless;
    return { mode, authenticate, approvals: new Approvals({ ...page, operator, keys }) };
  }
  const provider = resolveOidc(settings, page.env);
  if (!hasCredential && requiresCredential(api)) {
    log.warn({}, "OAuth callers use the operator's credential, and the environment has none");
  }
  const oauth = lazy(async () => new (await import('./oauth.js')).ResourceServer(parts, provider));
  const authenticate: Access['authenticate'] = async (headers) => (await oauth()).authenticate(headers);
  return { mode, authenticate, oauth, approvals: new Approvals({ ...page, oidc: oauth }) };
}
