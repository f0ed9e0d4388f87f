import type { Credential } from '../core/caller.js';
import type { ApiSettings, AuthScheme } from '../core/declaration/api.js';
import type { Security } from '../core/declaration/request.js';
import { Refusal } from '../core/result.js';
import { takesToken, variablesFor } from './credential.js';
import { MESSAGES } from './messages.js';
import { isHeaderValue } from './request/styles.js';

/** One scheme, with the parts of the credential that satisfy it. */
export interface Grant {
  scheme: AuthScheme;
  /** A user name or a client id. */
  id?: string;
  secret: string;
  /** Scopes to ask for, and to do without where the client lacks one of them. */
  wantedScopes?: string[];
}

const BEARER: AuthScheme = { type: 'bearer' };

/** How freely the one general token is used: not at all, for a scheme that takes a key, or as an OAuth access token. */
const TOKEN_USES = ['never', 'key', 'access-token'] as const;
type TokenUse = (typeof TOKEN_USES)[number];

function ownGrant(api: ApiSettings, name: string, scheme: AuthScheme, credential: Credential): Grant | undefined {
  const { username, password, clientId, clientSecret, tokens } = credential;
  if (scheme.type === 'basic')
    return username || password ? { scheme, id: username ?? '', secret: password ?? '' } : undefined;
  if (scheme.type === 'clientCredentials')
    return clientId && clientSecret
      ? { scheme, id: clientId, secret: clientSecret, wantedScopes: api.contractScopes?.[name] }
      : undefined;
  const secret = tokens && Object.hasOwn(tokens, name) ? tokens[name] : undefined;
  return secret ? { scheme, secret } : undefined;
}

function satisfy(api: ApiSettings, alternative: string[], credential: Credential, use: TokenUse): Grant[] | undefined {
  let spare = use === 'never' ? undefined : credential.token;
  const grants: Grant[] = [];
  for (const name of alternative) {
    const scheme = api.authSchemes[name] ?? BEARER;
    const own = ownGrant(api, name, scheme, credential);
    if (own) {
      grants.push(own);
      continue;
    }
    const asAccessToken = use === 'access-token' && scheme.type === 'clientCredentials';
    if (!spare || !(takesToken(scheme) || asAccessToken)) return undefined;
    grants.push({ scheme: asAccessToken ? BEARER : scheme, secret: spare });
    spare = undefined;
  }
  return grants;
}

function findGrants(api: ApiSettings, security: Security, credential: Credential): Grant[] | undefined {
  if (security.length === 0) {
    const undeclared = credential.token && Object.keys(api.authSchemes).length === 0;
    return undeclared ? [{ scheme: BEARER, secret: credential.token as string }] : [];
  }
  for (const use of TOKEN_USES) {
    for (const alternative of security) {
      const grants = satisfy(api, alternative, credential, use);
      if (grants?.length) return grants;
    }
  }
  return security.some((alternative) => alternative.length === 0) ? [] : undefined;
}

/** The first alternative that the credential satisfies. Throws a `Refusal` that names the variables to set. */
export function chooseGrants(api: ApiSettings, security: Security, credential: Credential): Grant[] {
  const grants = findGrants(api, security, credential);
  if (grants?.every(({ scheme, secret }) => !takesToken(scheme) || isHeaderValue(secret))) return grants;
  const say = MESSAGES[api.language];
  const choices = [...new Set(security.map((alternative) => variablesFor(api, alternative).join(' + ')))];
  throw grants
    ? new Refusal('auth', say.unsendableCredential, `${say.nothingSent} ${say.advice.auth(api.name)}`)
    : new Refusal('auth', say.missingCredential(choices), `${say.nothingSent} ${say.setVariables(choices)}`);
}
