// Where a credential comes from: the environment's variables, a file, a person's sign-in, or an extension.
import { readFile } from 'node:fs/promises';
import { type Caller, type Credential, SHARED_ACCOUNT } from '../core/caller.js';
import type { ApiSettings, AuthScheme } from '../core/declaration/api.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import type { ApiClientOptions } from './client.js';
import { runHook } from './hooks.js';

export type Env = Record<string, string | undefined>;

/** A credential as it is at this moment. */
export interface CurrentCredential extends Credential {
  /** From a person's sign-in. It goes as a bearer token, whatever the contract declares. */
  accessToken?: string;
  /** What the provider said of that token. */
  granted?: { scopes?: string[]; expiresAt?: Date };
  /** Names its origin to the user, where that is not the usual variables. */
  source?: string;
}

export interface CredentialVariable {
  name: string;
  field: PlainField | 'tokens';
  /** The key in `tokens`, when that is the field. */
  scheme?: string;
  secret: boolean;
}

export const SUFFIXES = {
  clientId: 'CLIENT_ID',
  clientSecret: 'CLIENT_SECRET',
  token: 'TOKEN',
  username: 'USERNAME',
  password: 'PASSWORD',
};

type PlainField = keyof typeof SUFFIXES;
type Named = Pick<ApiSettings, 'name'>;

const FIELDS: Record<AuthScheme['type'], PlainField[]> = {
  bearer: ['token'],
  apiKey: ['token'],
  basic: ['username', 'password'],
  password: ['username', 'password'],
  clientCredentials: ['clientId', 'clientSecret'],
};

export const variableName = (api: Named, suffix: string): string => `${api.name.toUpperCase()}_${suffix}`;

/**
 * A blank variable counts as unset, as does the placeholder that a desktop client passes for an empty setting. A line
 * ending left by a file or a shell is no part of the value.
 */
export const readVariable = (api: Named, env: Env, suffix: string): string | undefined =>
  env[variableName(api, suffix)]?.trim().replace(/^\$\{user_config\..*/, '') || undefined;

export const takesToken = (scheme: AuthScheme | undefined): boolean =>
  scheme?.type === 'bearer' || scheme?.type === 'apiKey';

const tokenSchemes = (api: ApiSettings): string[] =>
  Object.keys(api.authSchemes).filter((name) => takesToken(api.authSchemes[name]));

export function schemeSuffix(scheme: string): string {
  const words = scheme.replace(/([a-z\d])([A-Z])/g, '$1_$2').match(/[a-z\d]+/gi) ?? [];
  return ['TOKEN', ...words].join('_').toUpperCase();
}

/** The variables that one alternative needs. Two keys that go together each have a variable of their own. */
export function variablesFor(api: ApiSettings, alternative: string[]): string[] {
  const several = alternative.filter((name) => takesToken(api.authSchemes[name])).length > 1;
  const suffixes = alternative.flatMap((name) => {
    const scheme = api.authSchemes[name];
    if (several && takesToken(scheme)) return [schemeSuffix(name)];
    return FIELDS[scheme?.type ?? 'bearer'].map((field) => SUFFIXES[field]);
  });
  return [...new Set(suffixes)].map((suffix) => variableName(api, suffix));
}

/** The variables to tell a user about. A user name is a secret too, since many APIs put their key there. */
export function credentialVariables(api: ApiSettings): CredentialVariable[] {
  // The password flow gives an access token, which a user may already have.
  const declared = Object.values(api.authSchemes).flatMap(({ type }) =>
    type === 'password' ? [...FIELDS.password, ...FIELDS.bearer] : FIELDS[type],
  );
  const fields = declared.length > 0 ? [...new Set(declared)] : FIELDS.bearer;
  const schemes = tokenSchemes(api);
  return [
    ...fields.map((field) => ({ name: variableName(api, SUFFIXES[field]), field, secret: field !== 'clientId' })),
    ...(schemes.length > 1 ? schemes : []).map((scheme) => ({
      name: variableName(api, schemeSuffix(scheme)),
      field: 'tokens' as const,
      scheme,
      secret: true,
    })),
  ];
}

export function readCredential(api: ApiSettings, env: Env): Credential {
  const read = (suffixes: [key: string, suffix: string][]): string[][] =>
    suffixes.map(([key, suffix]) => [key, readVariable(api, env, suffix) ?? '']).filter(([, value]) => value);
  const tokens = read(tokenSchemes(api).map((scheme) => [scheme, schemeSuffix(scheme)]));
  return {
    ...Object.fromEntries(read([...Object.entries(SUFFIXES), ['tokenFile', 'TOKEN_FILE']])),
    ...(tokens.length > 0 && { tokens: Object.fromEntries(tokens) }),
  };
}

/** The file is read for each call, which costs less than the call, so a rotated token is used at once. */
async function withFileToken(api: ApiSettings, credential: Credential, path: string): Promise<CurrentCredential> {
  const source = variableName(api, 'TOKEN_FILE');
  const token = (await readFile(path, 'utf8').catch(() => '')).trim();
  if (token) return { ...credential, token, source };
  const say = MESSAGES[api.language].validation;
  throw new Refusal('auth', say.noTokenFile(source), `${say.nothingSent} ${say.mendTokenFile}`, { fatal: false });
}

/** `refused` holds the secrets to which the API has just answered 401. Throws a `Refusal`. */
export async function currentCredential(
  options: ApiClientOptions,
  caller: Caller,
  refused?: string[],
): Promise<CurrentCredential> {
  const { api, credential: hook, logins } = options;
  // A caller who brings a key gets nothing of the operator's.
  if (caller.account !== SHARED_ACCOUNT)
    return { ...(await caller.credential()), source: MESSAGES[api.language].validation.callersKey };
  if (hook) {
    const { id, label } = caller;
    const given = await runHook('credential', () => hook({ id, label }, { refused: Boolean(refused) }), options);
    return { ...(typeof given === 'string' ? { token: given } : given), source: 'extend.ts' };
  }
  const given = await caller.credential();
  const own = given.tokenFile ? await withFileToken(api, given, given.tokenFile) : given;
  return logins ? logins.credentialOf(caller, own, refused) : own;
}
