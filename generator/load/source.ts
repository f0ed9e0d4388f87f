import { readFileSync, statSync } from 'node:fs';
import { messageOf, UsageError } from '../../runtime/core/errors.js';
import { decodeFragment } from '../contract/pointer.js';
import { fatal } from '../diagnostics.js';
import { snakeCase } from '../names.js';
import { LIMITS, tooLarge } from './limits.js';

/** A file's text, with no byte order mark and with `\n` line endings. */
export interface Source {
  /** The path or URL, as messages show it. */
  file: string;
  text: string;
  /** Where a download's redirects led. Its references are relative to that. */
  finalUrl?: string;
  fetch?: Fetch;
}

/** What may be needed to fetch a contract that is behind a login. */
export interface Login {
  /** `Name: value` lines. */
  header?: string[];
  /** The API's name, which prefixes the variables for these headers and for a client certificate. */
  name?: string;
}

/** Fetches one address. A login goes only to the origin that it was given for. */
type Fetch = (url: URL, signal: AbortSignal) => Promise<Response>;

interface Read {
  bytes: Uint8Array;
  finalUrl?: string;
  fetch?: Fetch;
}

interface ReadOptions extends Login {
  /** The contract that this file belongs to, whose login it shares. */
  within?: Source;
  /** Throws to refuse where a server sends us. */
  checkRedirect?(url: URL): void;
}

export const isUrl = (location: string): boolean => /^https?:\/\//i.test(location);

/** A path, or an address with no user, password or secret in its query: as it may be printed and stored. */
export function shownLocation(location: string): string {
  if (!isUrl(location)) return location;
  const url = URL.parse(location);
  // An address that is not valid may have a password with a slash in it.
  const bare = location.replace(url ? /\/\/[^/?#]*@/ : /\/\/.*@/s, (found, at) =>
    at <= 'https:'.length ? '//' : found,
  );
  return bare.replace(/([?&][^=&]*(?:token|key|secret|sig|signature|password|auth|credential|code)=)[^&#]*/gi, '$1...');
}

const MAX_REDIRECTS = 5;

async function createFetch(start: URL, { header = [], name }: Login): Promise<Fetch> {
  const [{ parseHeaders, readNetwork }, { fetchOver }] = await Promise.all([
    import('../../runtime/api/connection.js'),
    import('../../runtime/api/network.js'),
  ]);
  const api = name && snakeCase(name);
  const variable = api && `${api.toUpperCase()}_CONTRACT_HEADERS`;
  const user = decodeFragment(`${start.username}:${start.password}`);
  const headers = {
    ...(user !== ':' && { authorization: `Basic ${Buffer.from(user).toString('base64')}` }),
    ...parseHeaders(header, variable && process.env[variable], variable),
  };
  const [own, foreign] = [fetchOver(readNetwork(process.env, api)), fetchOver(readNetwork(process.env))];
  return (url, signal) => {
    const init = { signal, redirect: 'manual' } as const;
    return url.origin === start.origin ? own(url, { ...init, headers }) : foreign(url, init);
  };
}

async function readBody(response: Response, file: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  if (Number(response.headers.get('content-length')) > LIMITS.bytes) throw tooLarge(file, LIMITS.bytes);
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > LIMITS.bytes) throw tooLarge(file, LIMITS.bytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export const LOGIN_ADVICE = "If it is behind a login, give --header 'Name: value', or set <NAME>_CONTRACT_HEADERS.";

async function download(location: string, file: string, options: ReadOptions): Promise<Read> {
  const signal = AbortSignal.timeout(LIMITS.downloadSeconds * 1000);
  let url = new URL(location);
  const shared = url.username || url.password ? undefined : options.within?.fetch;
  const fetch = shared ?? (await createFetch(new URL(url), options));
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    url.username = url.password = '';
    const response = await fetch(url, signal);
    if (response.ok) return { bytes: await readBody(response, file), finalUrl: url.href, fetch };
    await response.body?.cancel();
    const { status, headers } = response;
    if (status === 401 || status === 403)
      throw fatal('unreadable', { file }, `Cannot read ${file}: the server answered ${status}.`, LOGIN_ADVICE);
    const next = headers.get('location');
    if (!next) throw new Error(`the server answered ${status}`);
    url = new URL(next, url);
    options.checkRedirect?.(url);
  }
  throw new Error('too many redirects');
}

function readFile(path: string): Uint8Array {
  if (statSync(path).size > LIMITS.bytes) throw tooLarge(path, LIMITS.bytes);
  return readFileSync(path);
}

async function readBytes(location: string, file: string, options: ReadOptions): Promise<Read> {
  try {
    return isUrl(location) ? await download(location, file, options) : { bytes: readFile(location) };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const reason = messageOf((error as Error).cause ?? error);
    throw fatal('unreadable', { file }, `Cannot read ${file}: ${reason}.`, 'Check the path or the URL.');
  }
}

/** Reads a file or a URL. */
export async function readSource(location: string, options: ReadOptions = {}): Promise<Source> {
  const file = shownLocation(location);
  const { bytes, ...origin } = await readBytes(location, file, options);
  try {
    return { file, ...origin, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n') };
  } catch {
    throw fatal('not-utf8', { file }, 'The file is not UTF-8 text.', 'Save it with the encoding UTF-8.');
  }
}
