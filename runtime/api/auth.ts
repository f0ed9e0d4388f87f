// Which of an operation's security schemes a credential satisfies, and where each puts it in a request.
import type { ApiSettings, AuthScheme } from '../core/declaration/api.js';
import type { Security } from '../core/declaration/request.js';
import { Refusal } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import type { ApiClientOptions, PreparedRequest } from './client.js';
import { holdsSecret } from './connection.js';
import { type CurrentCredential, schemeSuffix, takesToken, variableName, variablesFor } from './credential.js';
import { isHeaderValue, percentEncode } from './request/styles.js';

/** One scheme, with the parts of the credential that satisfy it. */
export interface SchemeSecret {
  scheme: AuthScheme;
  /** The endings of the variables that gave it. */
  suffixes: string[];
  /** A user name or a client id. */
  id?: string;
  secret: string;
  /** The OAuth client on whose behalf a user's password is sent. */
  client?: { id: string; secret?: string };
  /** Scopes to ask for, and to do without where the client lacks one of them. */
  wantedScopes?: string[];
}

type Settings = Pick<ApiClientOptions, 'api' | 'connection' | 'signRequest'>;

const BEARER: AuthScheme = { type: 'bearer' };

/** How freely the one general token is used: not at all, for a scheme that takes a key, or as an OAuth access token. */
const TOKEN_USES = ['never', 'key', 'access-token'] as const;

export const issuesToken = (scheme: AuthScheme): scheme is Extract<AuthScheme, { tokenUrl: string }> =>
  'tokenUrl' in scheme;

const schemeOf = (api: ApiSettings, name: string): AuthScheme => api.authSchemes[name] ?? BEARER;

const headerOf = (scheme: AuthScheme): string | undefined =>
  scheme.type !== 'apiKey' ? 'authorization' : scheme.in === 'header' ? scheme.name.toLowerCase() : undefined;

/** Servers log addresses, and proxies keep cookies. Some contracts list as a key what is only a switch beside one. */
function exposure(scheme: AuthScheme): number {
  if (scheme.type !== 'apiKey') return 0;
  return /sudo|otp\b|impersonat|csrf|xsrf/i.test(scheme.name) ? 3 : ['header', 'cookie', 'query'].indexOf(scheme.in);
}

/** The alternatives that need a credential, safest first. */
function ranked(api: ApiSettings, security: Security): Security {
  const worst = (names: string[]): number => Math.max(...names.map((name) => exposure(schemeOf(api, name))));
  return security.filter((names) => names.length > 0).sort((a, b) => worst(a) - worst(b));
}

function ownSecret(api: ApiSettings, name: string, credential: CurrentCredential): SchemeSecret | undefined {
  const { username = '', password = '', clientId, clientSecret, tokens } = credential;
  const scheme = schemeOf(api, name);
  const user = { scheme, suffixes: ['USERNAME', 'PASSWORD'], id: username, secret: password };
  const wantedScopes = api.contractScopes?.[name];
  switch (scheme.type) {
    case 'basic':
      return username || password ? user : undefined;
    case 'password': {
      const client = clientId ? { id: clientId, secret: clientSecret } : undefined;
      return username && password ? { ...user, client, wantedScopes } : undefined;
    }
    case 'clientCredentials':
      if (!clientId || !clientSecret) return undefined;
      return { scheme, suffixes: ['CLIENT_ID', 'CLIENT_SECRET'], id: clientId, secret: clientSecret, wantedScopes };
    default: {
      const secret = tokens && Object.hasOwn(tokens, name) ? tokens[name] : undefined;
      return secret ? { scheme, suffixes: [schemeSuffix(name)], secret } : undefined;
    }
  }
}

/** The part for each scheme of an alternative, or `undefined` in the place of one that has none. */
function partsFor(
  { api, connection }: Settings,
  alternative: string[],
  credential: CurrentCredential,
  use: (typeof TOKEN_USES)[number],
): (SchemeSecret | undefined)[] {
  let spare = use === 'never' ? undefined : credential.token;
  return alternative.flatMap((name) => {
    const scheme = schemeOf(api, name);
    const own = ownSecret(api, name, credential);
    if (own) return [own];
    const header = headerOf(scheme) ?? '';
    if (connection?.secretHeaders[header] ?? connection?.headers[header]) return [];
    const asAccessToken = use === 'access-token' && issuesToken(scheme);
    if (!spare || !(takesToken(scheme) || asAccessToken)) return [undefined];
    const part = { scheme: asAccessToken ? BEARER : scheme, suffixes: ['TOKEN'], secret: spare };
    spare = undefined;
    return [part];
  });
}

const isWhole = (parts: (SchemeSecret | undefined)[]): parts is SchemeSecret[] => !parts.includes(undefined);

export function findSchemes(
  settings: Settings,
  security: Security,
  credential: CurrentCredential,
): SchemeSecret[] | undefined {
  const { api, signRequest } = settings;
  const alternatives = ranked(api, security);
  if (credential.accessToken) {
    // An API may want a key of the application's beside the person's token.
    const isOAuth = (name: string): boolean => headerOf(schemeOf(api, name)) === 'authorization';
    const beside = alternatives.find((names) => names.some(isOAuth))?.filter((name) => !isOAuth(name)) ?? [];
    const keys = partsFor(settings, beside, credential, 'key').filter((part) => part !== undefined);
    return [{ scheme: BEARER, suffixes: [], secret: credential.accessToken }, ...keys];
  }
  if (Object.keys(api.authSchemes).length === 0) {
    // The contract says nothing, so what is given goes in the usual way.
    const { token, username: id, password: secret = '' } = credential;
    if (token) return [{ scheme: BEARER, suffixes: ['TOKEN'], secret: token }];
    return id ? [{ scheme: { type: 'basic' }, suffixes: ['USERNAME', 'PASSWORD'], id, secret }] : [];
  }
  let byFixedHeader = false;
  for (const use of TOKEN_USES) {
    for (const alternative of alternatives) {
      const parts = partsFor(settings, alternative, credential, use);
      if (parts.length > 0 && isWhole(parts)) return parts;
      byFixedHeader ||= parts.length === 0;
    }
  }
  // A signature is declared as one more key, which only the hook can give.
  if (signRequest) return partsFor(settings, alternatives[0] ?? [], credential, 'key').filter((part) => !!part);
  return byFixedHeader || alternatives.length < security.length || security.length === 0 ? [] : undefined;
}

/** The first alternative that the credential satisfies. Throws a `Refusal` that names the variables to set. */
export function chooseSchemes(settings: Settings, security: Security, credential: CurrentCredential): SchemeSecret[] {
  const chosen = findSchemes(settings, security, credential);
  if (chosen?.every(({ scheme, secret }) => !takesToken(scheme) || isHeaderValue(secret))) return chosen;
  const { api } = settings;
  const say = MESSAGES[api.language].validation;
  const choices = [...new Set(ranked(api, security).map((names) => variablesFor(api, names).join(' + ')))];
  const message = chosen ? say.unsendableCredential : say.missingCredential(choices);
  const advice = credential.source ? say.checkSource(credential.source) : say.setVariables(choices);
  throw new Refusal('auth', message, [say.nothingSent, advice, api.login ? say.orLogIn : []].flat().join(' '));
}

const spaced = (prefix = ''): string => (/[a-z]$/i.test(prefix) ? `${prefix} ` : prefix);

/** Where a scheme puts its secret, in words. */
export function placeOf(scheme: AuthScheme, say: Messages['validation']): string {
  if (issuesToken(scheme)) return say.place.exchanged(say.place.header('Authorization: Bearer …'));
  if (scheme.type !== 'apiKey')
    return say.place.header(`Authorization: ${scheme.type === 'basic' ? 'Basic' : 'Bearer'} …`);
  return say.place[scheme.in](scheme.prefix ? `${scheme.name}: ${spaced(scheme.prefix)}…` : scheme.name);
}

/** What was sent and where, for a 401. It is `false` when no credential was. */
export function describeSent(
  { api, connection, signRequest }: Settings,
  chosen: SchemeSecret[],
  { source }: CurrentCredential,
): string | false {
  const say = MESSAGES[api.language].validation;
  const sent = chosen.map(({ scheme, suffixes }) => {
    const variables = suffixes.map((suffix) => variableName(api, suffix)).join(' + ');
    return `${source ?? variables} ${placeOf(scheme, say)}`;
  });
  sent.push(
    ...Object.keys(connection?.secretHeaders ?? {}).map(say.fixedHeader),
    ...(signRequest ? [say.signature] : []),
  );
  return sent.length > 0 && say.sent(sent).replace(/…\.$/, '…');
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

/** A reply may repeat a key without the word before it, as in `Token abc`, or one cookie of several. */
const spellingsOf = (value: string): string[] => [
  value,
  ...value.split('; ').map((item) => item.replace(/^\S+ |^[\w.-]+=(?=[^=])/, '')),
];

export const secretsIn = (headers: Record<string, string>): string[] =>
  Object.entries(headers).flatMap(([name, value]) => (holdsSecret(name) ? spellingsOf(value) : []));

/** Many APIs take their key as the user name, beside no password or a token one such as `X`. */
const isKey = (username: string, password: string): boolean =>
  !username.includes('@') && (username.length >= 16 || /^(.{0,3}|x-oauth-basic|api_?(token|key))$/i.test(password));

/** The user may have pasted the key with its prefix, or with one that they know better than the contract. */
function prefixed(key: string, scheme: AuthScheme): string {
  const prefix = spaced(scheme.type === 'apiKey' ? scheme.prefix : 'Bearer');
  if (key.toLowerCase().startsWith(prefix.toLowerCase())) return prefix + key.slice(prefix.length);
  return scheme.type === 'apiKey' && /^(bearer|token|basic|jwt) /i.test(key) ? key : prefix + key;
}

/** `accessTokens` has the token of each scheme that issues one. */
export function authOf(
  chosen: SchemeSecret[],
  accessTokens?: Map<SchemeSecret, string>,
  secretHeaders: Record<string, string> = {},
): Auth {
  const auth: Auth = { headers: { ...secretHeaders }, query: [], cookies: [], secrets: secretsIn(secretHeaders) };
  for (const part of chosen) {
    const { scheme, id = '', secret } = part;
    auth.secrets.push(secret);
    if (scheme.type === 'basic') {
      auth.secrets.push(basicToken(id, secret), ...(!secret || isKey(id, secret) ? [id] : []));
      auth.headers.authorization = `Basic ${basicToken(id, secret)}`;
      continue;
    }
    const key = accessTokens?.get(part) ?? secret;
    const value = prefixed(key, scheme);
    auth.secrets.push(key, key.slice(key.lastIndexOf(' ') + 1));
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
  if (headers.cookie || auth.cookies.length > 0)
    headers.cookie = [...auth.cookies, auth.headers.cookie, request.headers.cookie].filter(Boolean).join('; ');
  const url = auth.query.reduce((start, pair) => `${start}${start.includes('?') ? '&' : '?'}${pair}`, request.url);
  return { method: request.method, url, headers, body: request.body };
}
