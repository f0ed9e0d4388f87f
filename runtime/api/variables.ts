// Tells an operator where each of their variables goes, and which of them go nowhere.
import { distance } from 'fastest-levenshtein';
import type { ApiSettings } from '../core/declaration/api.js';
import type { Security } from '../core/declaration/request.js';
import type { Log } from '../core/log.js';
import { nearest } from '../core/nearest.js';
import { MESSAGES } from '../i18n/index.js';
import { findSchemes, issuesToken, placeOf, type SchemeSecret } from './auth.js';
import {
  type CredentialVariable,
  credentialVariables,
  type Env,
  readCredential,
  readVariable,
  SUFFIXES,
  variableName,
} from './credential.js';

const SETTINGS =
  'BASE_URL ENV TIME_ZONE RULES EXPORT_DIR HEADERS CONTRACT_HEADERS ISSUER TOKEN_FILE CLIENT_CERT CLIENT_KEY CLIENT_KEY_PASSPHRASE';

/** An API may name its schemes on each operation and not on the whole. */
export const anySecurity = ({ security, authSchemes }: ApiSettings): Security =>
  security.some((names) => names.length > 0) ? security : Object.keys(authSchemes).map((name) => [name]);

/** The parts that these variables give: for the API's usual alternatives, and for each scheme outside them. */
function partsGiven(api: ApiSettings, env: Env): SchemeSecret[] {
  const credential = readCredential(api, env);
  credential.token ??= credential.tokenFile;
  const usual = anySecurity(api);
  const others = Object.keys(api.authSchemes).filter((name) => !usual.flat().includes(name));
  return [usual, ...others.map((name) => [[name]])].flatMap(
    (security) => findSchemes({ api }, security, credential) ?? [],
  );
}

/** Where a variable is sent when it is the one that is set, such as `in the header X-Api-Key`. */
export function destinationOf(api: ApiSettings, { name, field, scheme }: CredentialVariable): string | undefined {
  const pair = /^client/.test(field) ? ['CLIENT_ID', 'CLIENT_SECRET'] : ['USERNAME', 'PASSWORD'];
  const names = field === 'token' ? [name] : pair.map((suffix) => variableName(api, suffix));
  const env = Object.fromEntries(names.map((each) => [each, 'x']));
  const used = scheme === undefined ? partsGiven(api, env)[0]?.scheme : api.authSchemes[scheme];
  return used && placeOf(used, MESSAGES.en.validation);
}

/** A sentence for each variable of this API that is set and does nothing. */
export function unusedVariables(api: ApiSettings, env: Env): string[] {
  const prefix = variableName(api, '');
  const isSet = (name: string): boolean => Boolean(readVariable(api, { [prefix]: env[name] }, ''));
  const set = Object.keys(env).filter((name) => name.toUpperCase().startsWith(prefix) && isSet(name));
  if (set.length === 0) return [];
  const named = (suffixes: string[]): string[] => suffixes.map((suffix) => prefix + suffix);
  const parts = partsGiven(api, env);
  const sent = [...new Set(named(parts.flatMap(({ suffixes }) => suffixes)))];
  const forClient = api.login || env[`${prefix}ISSUER`] || parts.some(({ scheme }) => issuesToken(scheme));
  const used = [...sent, ...named(forClient ? ['CLIENT_ID', 'CLIENT_SECRET'] : [])];
  const takes = credentialVariables(api).map(({ name }) => name);
  const credentials = [...takes, ...named([...Object.values(SUFFIXES), 'TOKEN_FILE'])];
  const settings = named(SETTINGS.split(' '));

  return set.flatMap((name) => {
    const unused = `${name} is set but not used`;
    const hasFile = set.includes(`${prefix}TOKEN_FILE`);
    if (name === `${prefix}TOKEN` && hasFile) return `${unused}: ${name}_FILE is read in its place.`;
    if (used.includes(name.replace(/(?<=TOKEN)_FILE$/, ''))) return [];
    if (credentials.includes(name)) {
      if (sent.length > 0) return `${unused} where ${sent.join(' + ')} can be sent in its place.`;
      return `${unused}: it does not make a whole credential. This API reads ${takes.join(', ')}.`;
    }
    if (settings.includes(name)) return [];
    // Other programs have variables with the same prefix, so only a slip or a missed credential is pointed out.
    const slip = [...credentials, ...settings].find((known) => distance(known, name.toUpperCase()) <= 1);
    const isMissed = sent.length === 0 && /(KEY|TOKEN|SECRET|PASS|USER)$/i.test(name);
    const meant = slip ?? (isMissed ? (nearest(name, takes, 1)[0] ?? takes[0]) : undefined);
    return meant ? `${unused}. Did you mean ${meant}?` : [];
  });
}

export function warnOfUnusedVariables(api: ApiSettings, env: Env, log: Log): void {
  for (const sentence of unusedVariables(api, env)) log.warn({}, sentence);
}
