import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../../runtime/core/errors.js';
import { CompileError, fatal } from '../diagnostics.js';
import { LIMITS, tooLarge } from './limits.js';

/** A file's text, with no byte order mark and with `\n` line endings. */
export interface Source {
  /** The path or URL, as messages show it. */
  file: string;
  text: string;
  /** Where a download's redirects led. Its references are relative to that. */
  finalUrl?: string;
}

interface Read {
  bytes: Uint8Array;
  finalUrl?: string;
}

export const isUrl = (location: string): boolean => /^https?:\/\//i.test(location);

const MAX_REDIRECTS = 5;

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

async function download(start: string, checkRedirect?: (url: URL) => void): Promise<Read> {
  const signal = AbortSignal.timeout(LIMITS.downloadSeconds * 1000);
  let url = new URL(start);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    // Compiling blocks the event loop, so a socket that was kept could be closed by the server unnoticed.
    const response = await fetch(url, { signal, redirect: 'manual', headers: { connection: 'close' } });
    if (response.ok) return { bytes: await readBody(response, start), finalUrl: url.href };
    await response.body?.cancel();
    const location = response.headers.get('location');
    if (!location) throw new Error(`the server answered ${response.status}`);
    url = new URL(location, url);
    checkRedirect?.(url);
  }
  throw new Error('too many redirects');
}

function readFile(path: string): Uint8Array {
  if (statSync(path).size > LIMITS.bytes) throw tooLarge(path, LIMITS.bytes);
  return readFileSync(path);
}

async function readBytes(file: string, checkRedirect?: (url: URL) => void): Promise<Read> {
  try {
    return isUrl(file) ? await download(file, checkRedirect) : { bytes: readFile(file) };
  } catch (error) {
    if (error instanceof CompileError) throw error;
    const reason = messageOf((error as Error).cause ?? error);
    throw fatal('unreadable', { file }, `Cannot read ${file}: ${reason}.`, 'Check the path or the URL.');
  }
}

/** Reads a file or a URL. `checkRedirect` throws to refuse where a server sends us. */
export async function readSource(file: string, checkRedirect?: (url: URL) => void): Promise<Source> {
  const { bytes, finalUrl } = await readBytes(file, checkRedirect);
  try {
    return { file, finalUrl, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n') };
  } catch {
    throw fatal('not-utf8', { file }, 'The file is not UTF-8 text.', 'Save it with the encoding UTF-8.');
  }
}
