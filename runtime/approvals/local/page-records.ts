// Small files beside the journal say where on this machine its page is served. They hold no secret, and are only hints.
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { digest } from '../../hosting/callers/digest.js';
import { defaultStore, isPostgres } from '../../journal/location.js';

const KEPT_MS = 7 * 24 * 3_600_000;

interface PageRecord {
  origin: string;
  /** Tells one server's pages from those of another API, account or transport on the same store. */
  server: string;
  /** When the page's link was last given out. */
  usedAt: number;
}

function prefixOf(store: string): string {
  if (!isPostgres(store)) return `${store}.page-`;
  const { host, pathname } = URL.parse(store) ?? {};
  return join(dirname(defaultStore('.')), `postgres-${digest(host, pathname).slice(0, 12)}.page-`);
}

export async function recordPage(store: string, origin: string, server: string): Promise<void> {
  const file = prefixOf(store) + new URL(origin).port;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, `${origin} ${server}\n`, { mode: 0o600 });
}

async function readRecord(file: string): Promise<PageRecord[]> {
  const [text, { mtimeMs }] = await Promise.all([readFile(file, 'utf8'), stat(file)]);
  if (Date.now() - mtimeMs > KEPT_MS) return rm(file).then(() => []);
  const [origin = '', server = ''] = text.trim().split(' ');
  return URL.canParse(origin) ? [{ origin, server, usedAt: mtimeMs }] : [];
}

/** Newest first. Records that have gone unused for a week are removed. */
export async function recordedPages(store: string): Promise<PageRecord[]> {
  const prefix = prefixOf(store);
  const names = await readdir(dirname(prefix)).catch(() => []);
  const isRecord = (name: string): boolean => name === basename(prefix) + /\d+$/.exec(name)?.[0];
  const files = names.filter(isRecord).map((name) => join(dirname(prefix), name));
  const records = await Promise.all(files.map((file) => readRecord(file).catch(() => [])));
  return records.flat().sort((a, b) => b.usedAt - a.usedAt);
}
