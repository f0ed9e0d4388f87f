// What the operator says about the way to an API: fixed headers, proxies and a client certificate.
import { readFileSync } from 'node:fs';
import type { SecureContextOptions } from 'node:tls';
import type { ApiSettings } from '../core/declaration/api.js';
import { UsageError } from '../core/errors.js';
import { isObject, tryParseJson } from '../core/json.js';
import { type Env, readVariable, variableName } from './credential.js';
import { isHeaderValue, isHttpToken, isTransportHeader } from './request/styles.js';

export interface Network {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
  certificate?: Pick<SecureContextOptions, 'cert' | 'key' | 'pfx' | 'passphrase'>;
}

export interface Connection extends Network {
  /** Part of each request, and so of what makes two writes the same. Names are in lower case. */
  headers: Record<string, string>;
  /** Added as a credential is: at the last moment, and masked wherever a reply repeats them. */
  secretHeaders: Record<string, string>;
}

const PLAIN_WORDS = new Set(
  `version revision beta id tenant account org organization organisation company customer team project workspace namespace
  realm site shop store domain database schema profile region country currency env environment context channel mode format
  type source name locale language timezone agent accept prefer origin referer date time timestamp nonce`.split(/\s+/),
);

/** A value counts as a secret unless the last word of its name says what else it is. */
export function holdsSecret(name: string): boolean {
  const last = name.toLowerCase().split(/[-_]/).at(-1) ?? '';
  return !(PLAIN_WORDS.has(last) || last.endsWith('version')) || /session|secret|token|key|auth/i.test(name);
}

/** No error quotes a value, nor a name that is none: either may be a secret. */
export function checkedHeader(name: string, value: unknown, source: string): [name: string, value: string] {
  if (!isHttpToken(name)) throw new UsageError(`${source} has a header with no valid name. Write 'Name: value'.`);
  if (isTransportHeader(name)) throw new UsageError(`${source} cannot set ${name}, which the HTTP client writes.`);
  const text = ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
  if (text && isHeaderValue(text)) return [name.toLowerCase(), text];
  throw new UsageError(`${source} gives ${name} no value, or one that a header cannot carry.`);
}

/** Reads the lines of `--header`, which win, and a variable that holds a JSON object. */
export function parseHeaders(lines: readonly string[], json?: string, variable = ''): Record<string, string> {
  const given = json?.trim() ? tryParseJson(json.trim()) : {};
  if (!isObject(given)) throw new UsageError(`${variable} must be a JSON object, such as {"Api-Version":"2"}.`);
  return Object.fromEntries([
    ...Object.entries(given).map(([name, value]) => checkedHeader(name, value, variable)),
    ...lines.map((line) => {
      const [, name = '', value] = /^\s*([^:]*?)\s*:(.*)$/s.exec(line) ?? [];
      return checkedHeader(name, value, '--header');
    }),
  ]);
}

function proxyIn(env: Env, name: string): string | undefined {
  const given = (env[name.toLowerCase()] || env[name])?.trim();
  if (!given) return undefined;
  // As curl does, take a bare `host:port` for an HTTP proxy.
  const url = URL.parse(given.includes('://') ? given : `http://${given}`);
  if (url && /^(https?|socks5?):$/.test(url.protocol)) return url.href;
  throw new UsageError(`${name} must be the address of a proxy, such as http://proxy.example:3128.`);
}

/** The variable holds a path, or the PEM text itself, where line breaks are often written as `\n`. */
function pemOrFile(api: Pick<ApiSettings, 'name'>, env: Env, suffix: string): Buffer | undefined {
  const given = readVariable(api, env, suffix);
  if (given === undefined) return undefined;
  if (given.includes('-----BEGIN')) return Buffer.from(given.replaceAll('\\n', '\n'));
  try {
    return readFileSync(given);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`${variableName(api, suffix)} is neither PEM text nor a file that can be read (${code}).`);
  }
}

function readCertificate(api: Pick<ApiSettings, 'name'>, env: Env): Network['certificate'] {
  const [cert, key] = ['CLIENT_CERT', 'CLIENT_KEY'].map((suffix) => pemOrFile(api, env, suffix));
  const name = variableName(api, 'CLIENT');
  if (!cert && key) throw new UsageError(`${name}_KEY needs ${name}_CERT.`);
  if (!cert) return undefined;
  const passphrase = readVariable(api, env, 'CLIENT_KEY_PASSPHRASE');
  const certificate = cert.includes('-----BEGIN') ? { cert, key: key ?? cert, passphrase } : { pfx: cert, passphrase };
  try {
    process.getBuiltinModule('node:tls').createSecureContext(certificate);
    return certificate;
  } catch (error) {
    throw new UsageError(
      `The client certificate cannot be used: ${(error as Error).message}. ${name}_CERT takes PEM or PKCS #12, ` +
        `${name}_KEY the key of a PEM certificate, and ${name}_KEY_PASSPHRASE the passphrase of either.`,
    );
  }
}

/** Throws a `UsageError` for a setting that cannot work. The certificate is read only for a named API. */
export function readNetwork(env: Env, name?: string): Network {
  return {
    httpProxy: proxyIn(env, 'HTTP_PROXY'),
    httpsProxy: proxyIn(env, 'HTTPS_PROXY'),
    // A proxy cannot reach this machine's own loopback.
    noProxy: env.no_proxy || (env.NO_PROXY ?? env.no_proxy ?? 'localhost,127.0.0.1,[::1]'),
    certificate: name === undefined ? undefined : readCertificate({ name }, env),
  };
}

/** The overlay's headers, then those of `N_HEADERS`, then those of `--header`. */
export function readConnection(api: ApiSettings, env: Env, lines: readonly string[] = []): Connection {
  const given = parseHeaders(lines, readVariable(api, env, 'HEADERS'), variableName(api, 'HEADERS'));
  const declared = Object.entries(api.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const connection: Connection = {
    ...readNetwork(env, api.name),
    headers: Object.fromEntries(declared),
    secretHeaders: {},
  };
  for (const [name, value] of Object.entries(given)) {
    delete connection.headers[name];
    connection[holdsSecret(name) ? 'secretHeaders' : 'headers'][name] = value;
  }
  return connection;
}
