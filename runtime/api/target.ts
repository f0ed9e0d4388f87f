import { type ApiSettings, isTimeZone } from '../core/declaration/api.js';
import { UsageError } from '../core/errors.js';
import { type Env, readVariable, variableName } from './credential.js';

/** Where requests go, once the options and the environment have been read. */
export interface Target {
  /** `production`, `staging`, `sandbox` or a name from the overlay. */
  environment: string;
  production: boolean;
  baseUrl: string;
  /** The query of the server's address, such as `api-version=2`. Every request has it. */
  query?: string;
  /** The operator gave `baseUrl`, so token requests and per-operation servers move to it too. */
  overridden: boolean;
  /** The account's IANA time zone, where it is known. */
  timeZone?: string;
}

const withoutEndSlash = (text: string): string => text.replace(/\/+$/, '');

/** The messages never quote the address, which may hold a password. */
function cleanBaseUrl(text: string, source: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(`${source} must be an absolute URL that starts with http:// or https://.`);
  // An address is shown in previews and kept in the journal.
  const hasKey = [...url.searchParams.keys()].some((name) => /key|token|secret|pass|sig|auth|^code$/i.test(name));
  if (url.username || url.password || url.hash || hasKey)
    throw new UsageError(`${source} must have no user name, password, key or fragment.`);
  return url.href;
}

/** An address with no slash at its end, and its query apart. */
function split(address: string | undefined): { baseUrl?: string; query?: string } {
  const url = URL.parse(address ?? '');
  return url
    ? { baseUrl: withoutEndSlash(url.href.replace(/[?#].*/s, '')), query: url.search.slice(1) || undefined }
    : {};
}

const declaredUrl = (api: ApiSettings, environment: string): string | undefined =>
  split(api.environments[environment]?.baseUrl).baseUrl;

function namedEnvironment(api: ApiSettings, env: Env): string | undefined {
  const given = readVariable(api, env, 'ENV');
  if (!given) return undefined;
  const known = [...new Set([...Object.keys(api.environments), 'staging'])];
  const name = known.find((candidate) => candidate.toLowerCase() === given.toLowerCase());
  if (!name) throw new UsageError(`${variableName(api, 'ENV')} is "${given}". Use one of: ${known.join(', ')}.`);
  return name;
}

function timeZoneOf(api: ApiSettings, env: Env): string | undefined {
  const given = readVariable(api, env, 'TIME_ZONE');
  if (given === undefined || isTimeZone(given)) return given ?? api.timeZone;
  throw new UsageError(`${variableName(api, 'TIME_ZONE')} is "${given}". Use a name such as America/Sao_Paulo.`);
}

/** Reads `--base-url`, `N_BASE_URL` and `N_ENV`. A target is production unless it is declared not to be. */
export function resolveTarget(api: ApiSettings, options: { baseUrl?: string }, env: Env): Target {
  const urlVariable = variableName(api, 'BASE_URL');
  const given = options.baseUrl ?? readVariable(api, env, 'BASE_URL');
  const source = options.baseUrl ? '--base-url' : urlVariable;
  const { baseUrl: override, query } = split(given === undefined ? given : cleanBaseUrl(given, source));
  const productionUrl = declaredUrl(api, 'production');
  const atOverride = ['production', ...Object.keys(api.environments)].find(
    (name) => override && declaredUrl(api, name) === override,
  );
  const environment = namedEnvironment(api, env) ?? atOverride ?? 'production';
  const baseUrl = override ?? declaredUrl(api, environment);
  if (!baseUrl)
    throw new UsageError(`${api.title} has no address for ${environment}. Set ${urlVariable} or pass --base-url.`);

  const isProduction = (name: string): boolean => api.environments[name]?.production ?? false;
  return {
    environment,
    production: isProduction(environment) || (baseUrl === productionUrl && isProduction('production')),
    baseUrl,
    query: query ?? split((api.environments[environment] ?? api.environments.production)?.baseUrl).query,
    overridden: override !== undefined || baseUrl !== productionUrl,
    timeZone: timeZoneOf(api, env),
  };
}

/** The path of the contract's own base URL, with no slash at its end. */
export function declaredBasePath(api: ApiSettings): string | undefined {
  const url = declaredUrl(api, 'production');
  return url && withoutEndSlash(new URL(url).pathname);
}

/** Where one of the contract's other addresses, a token endpoint or an operation's own server, is on this target. */
export function relocate(address: string, api: ApiSettings, target: Target): string {
  const base = new URL(`${target.baseUrl}/`);
  const url = new URL(address, base);
  const relativeToBase = !URL.canParse(address) && !address.startsWith('/');
  if (!target.overridden || relativeToBase) return url.href;

  const path = url.pathname + url.search;
  const from = declaredBasePath(api);
  if (from === undefined) return base.origin + path;
  if (path === from || path.startsWith(`${from}/`)) return target.baseUrl + path.slice(from.length);
  // Outside the base path, an address keeps its own path, behind whatever prefix a gateway adds.
  const to = withoutEndSlash(base.pathname);
  return base.origin + (to.endsWith(from) ? to.slice(0, to.length - from.length) : '') + path;
}

/** Where an operation's requests go: to its own server, or else to the target. */
export const serverOf = (server: string | undefined, api: ApiSettings, target: Target): ReturnType<typeof split> =>
  server === undefined ? target : split(relocate(server, api, target));

const LOOPBACK = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|\[::ffff:7f00:1\])$/;

/** One spelling for all the ways to write an address. It is for comparing, and cannot be called. */
export function canonicalUrl(address: string): string {
  const { hostname, port, pathname, search } = new URL(address);
  const host = hostname.replace(/\.$/, '').replace(LOOPBACK, 'localhost');
  const rest = (withoutEndSlash(pathname.replace(/\/{2,}/g, '/')) + search).replace(/%[\da-f]{2}/gi, (triple) => {
    const character = String.fromCharCode(Number.parseInt(triple.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : triple.toUpperCase();
  });
  return `//${host}${port && `:${port}`}${rest}`;
}
