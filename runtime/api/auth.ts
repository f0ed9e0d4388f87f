// Which of an operation's security schemes a credential satisfies, and where each puts it in a request.
import type { Credential } from '../core/caller.js';
import type { ApiSettings, AuthScheme } from '../core/declaration/api.js';
import type { Security } from '../core/declaration/request.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from './arguments/messages.js';
import type { PreparedRequest } from './client.js';
import { takesToken, variablesFor } from './credential.js';
import { isHeaderValue, percentEncode } from './request/styles.js';

/** One scheme, with the parts of the credential that satisfy it. */
export interface SchemeSecret {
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

function ownSecret(
  api: ApiSettings,
  name: string,
  scheme: AuthScheme,
  credential: Credential,
): SchemeSecret | undefined {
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

function satisfy(
  api: ApiSettings,
  alternative: string[],
  credential: Credential,
  use: TokenUse,
): SchemeSecret[] | undefined {
  let spare = use === 'never' ? undefined : credential.token;
  const chosen: SchemeSecret[] = [];
  for (const name of alternative) {
    const scheme = api.authSchemes[name] ?? BEARER;
    const own = ownSecret(api, name, scheme, credential);
    if (own) {
      chosen.push(own);
      continue;
    }
    const asAccessToken = use === 'access-token' && scheme.type === 'clientCredentials';
    if (!spare || !(takesToken(scheme) || asAccessToken)) return undefined;
    chosen.push({ scheme: asAccessToken ? BEARER : scheme, secret: spare });
    spare = undefined;
  }
  return chosen;
}

function findSchemes(api: ApiSettings, security: Security, credential: Credential): SchemeSecret[] | undefined {
  if (security.length === 0) {
    const undeclared = credential.token && Object.keys(api.authSchemes).length === 0;
    return undeclared ? [{ scheme: BEARER, secret: credential.token as string }] : [];
  }
  for (const use of TOKEN_USES) {
    for (const alternative of security) {
      const chosen = satisfy(api, alternative, credential, use);
      if (chosen?.length) return chosen;
    }
  }
  return security.some((alternative) => alternative.length === 0) ? [] : undefined;
}

/** The first alternative that the credential satisfies. Throws a `Refusal` that names the variables to set. */
export function chooseSchemes(api: ApiSettings, security: Security, credential: Credential): SchemeSecret[] {
  const chosen = findSchemes(api, security, credential);
  if (chosen?.every(({ scheme, secret }) => !takesToken(scheme) || isHeaderValue(secret))) return chosen;
  const say = MESSAGES[api.language];
  const choices = [...new Set(security.map((alternative) => variablesFor(api, alternative).join(' + ')))];
  const message = chosen ? say.unsendableCredential : say.missingCredential(choices);
  throw new Refusal('auth', message, `${say.nothingSent} ${say.setVariables(choices)}`);
}

/** What a credential adds to a request, and the texts that no result may hold because of it. */
export interface Auth {
  headers: Record<string, string>;
  query: string[];
  cookies: string[];
  secrets: string[];
}

/** Some firewalls refuse a request with no agent, or with a library's default one. */
const COMMON_HEADERS = { 'user-agent': 'opuntia', 'accept-encoding': 'gzip, br' };

export const basicToken = (id: string, secret: string): string => Buffer.from(`${id}:${secret}`).toString('base64');

const spaced = (prefix = ''): string => (/[a-z]$/i.test(prefix) ? `${prefix} ` : prefix);

/** The user may have pasted the key with its prefix. */
const bareKey = (key: string, prefix: string): string =>
  key.toLowerCase().startsWith(prefix.toLowerCase()) ? key.slice(prefix.length) : key;

/** `accessTokens` has the token of each scheme that issues one. */
export function authOf(chosen: SchemeSecret[], accessTokens?: Map<SchemeSecret, string>): Auth {
  const auth: Auth = { headers: {}, query: [], cookies: [], secrets: [] };
  for (const part of chosen) {
    const { scheme, id = '', secret } = part;
    // With no password, the user name is the key.
    auth.secrets.push(secret || id);
    if (scheme.type === 'basic') {
      auth.secrets.push(basicToken(id, secret));
      auth.headers.authorization = `Basic ${basicToken(id, secret)}`;
      continue;
    }
    const prefix = spaced(scheme.type === 'apiKey' ? scheme.prefix : 'Bearer');
    const key = bareKey(accessTokens?.get(part) ?? secret, prefix);
    // A reply may repeat the key without a prefix that only the user knew of, as in `Token abc`.
    auth.secrets.push(key, key.slice(key.lastIndexOf(' ') + 1));
    const value = prefix + key;
    if (scheme.type !== 'apiKey') auth.headers.authorization = value;
    else if (scheme.in === 'header') auth.headers[scheme.name.toLowerCase()] = value;
    else if (scheme.in === 'query') auth.query.push(`${percentEncode(scheme.name)}=${percentEncode(value)}`);
    else auth.cookies.push(`${scheme.name}=${value.replaceAll(';', '%3B')}`);
  }
  return auth;
}

const NO_AUTH = authOf([]);

export function withAuth(request: PreparedRequest, auth: Auth = NO_AUTH): PreparedRequest {
  const headers: Record<string, string> = { ...COMMON_HEADERS, ...request.headers, ...auth.headers };
  if (auth.cookies.length > 0) headers.cookie = [auth.cookies, headers.cookie ?? []].flat().join('; ');
  const url = auth.query.reduce((start, pair) => `${start}${start.includes('?') ? '&' : '?'}${pair}`, request.url);
  return { method: request.method, url, headers, body: request.body };
}
