import type { Credential } from '../core/caller.js';
import type { ApiSettings, AuthScheme } from '../core/declaration/api.js';

export type Env = Record<string, string | undefined>;

export interface CredentialVariable {
  name: string;
  field: keyof Credential;
  /** The key in `tokens`, when that is the field. */
  scheme?: string;
  secret: boolean;
}

type PlainField = Exclude<keyof Credential, 'tokens' | 'tokenFile'>;

const SUFFIXES: Record<PlainField, string> = {
  clientId: 'CLIENT_ID',
  clientSecret: 'CLIENT_SECRET',
  token: 'TOKEN',
  username: 'USERNAME',
  password: 'PASSWORD',
};

const FIELDS: Record<AuthScheme['type'], PlainField[]> = {
  bearer: ['token'],
  apiKey: ['token'],
  basic: ['username', 'password'],
  clientCredentials: ['clientId', 'clientSecret'],
};

export const variableName = (api: ApiSettings, suffix: string): string => `${api.name.toUpperCase()}_${suffix}`;

/** A blank variable counts as unset, and a line ending left by a file or a shell is no part of the value. */
export const readVariable = (api: ApiSettings, env: Env, suffix: string): string | undefined =>
  env[variableName(api, suffix)]?.trim() || undefined;

export const takesToken = (scheme: AuthScheme | undefined): boolean =>
  scheme?.type === 'bearer' || scheme?.type === 'apiKey';

const tokenSchemes = (api: ApiSettings): string[] =>
  Object.keys(api.authSchemes).filter((name) => takesToken(api.authSchemes[name]));

function schemeSuffix(scheme: string): string {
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

/** The variables to tell a user about. */
export function credentialVariables(api: ApiSettings): CredentialVariable[] {
  const declared = Object.values(api.authSchemes).flatMap(({ type }) => FIELDS[type]);
  const fields = declared.length > 0 ? [...new Set(declared)] : FIELDS.bearer;
  const schemes = tokenSchemes(api);
  return [
    ...fields.map((field) => ({
      name: variableName(api, SUFFIXES[field]),
      field,
      secret: field !== 'clientId' && field !== 'username',
    })),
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
    ...Object.fromEntries(read(Object.entries(SUFFIXES))),
    ...(tokens.length > 0 && { tokens: Object.fromEntries(tokens) }),
  };
}
