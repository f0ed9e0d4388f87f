// Where the page is: its paths and, for a server on the operator's machine, its port.
import { once } from 'node:events';
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join, resolve } from 'node:path';
import { digest } from '../core/caller.js';
import { defaultStore, isPostgres } from '../journal/store.js';

export const ROOT = '/approvals';
export const SIGN_IN = `${ROOT}/sign-in`;
export const SIGN_OUT = `${ROOT}/sign-out`;

/** The path of a write, a plan or a mounted route. A sign-in returns only to a path made here, so it cannot leave. */
export function pathOf(place = ''): string {
  const url = /^[\w-]/.test(place) ? URL.parse(`http://page${ROOT}/${place}`) : null;
  if (!url || url.pathname.startsWith(SIGN_IN)) return ROOT;
  const isOurs = url.pathname.startsWith(`${ROOT}/`);
  return isOurs ? url.pathname + url.search : ROOT;
}

export type Handler = (request: Request) => Promise<Response>;

export interface LoopbackServer {
  origin: string;
  close(): void;
}

/** For a stdio server, which it never keeps alive. Rejects if the port is taken. Port 0 picks a free one. */
export async function serveOnLoopback(port: number, handler: Handler): Promise<LoopbackServer> {
  const [{ createServer }, { getRequestListener }] = await Promise.all([
    import('node:http'),
    import('@hono/node-server'),
  ]);
  const server = createServer().unref();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const bound = (server.address() as AddressInfo).port;
  const hosts = [`127.0.0.1:${bound}`, `localhost:${bound}`];
  const guarded: Handler = async (request) =>
    hosts.includes(request.headers.get('host') ?? '') ? handler(request) : new Response('Wrong host.', { status: 403 });
  server.on('connection', (socket) => socket.unref());
  server.on('request', getRequestListener(guarded, { overrideGlobalObjects: false }));
  return { origin: `http://${hosts[0]}`, close: () => server.close() };
}

const KEPT_MS = 7 * 24 * 3_600_000;

/** A small file beside the journal, which says where its page is served. It holds no secret, and is only a hint. */
interface PageRecord {
  origin: string;
  /** Tells one server's pages from those of another API, account or transport on the same store. */
  server: string;
  /** When the page's link was last given out. */
  usedAt: number;
  /** The process that serves it, and its journal, in a record that is kept in the data folder. */
  pid: number;
  store: string;
}

function prefixOf(store: string): string {
  if (!isPostgres(store)) return `${store}.page-`;
  const { host, pathname } = URL.parse(store) ?? {};
  return join(dirname(defaultStore('.')), `postgres-${digest(host, pathname).slice(0, 12)}.page-`);
}

/** Stands for every SQLite journal, so that `opuntia approvals` finds a page with no `--store`. */
const anyStore = (): string => join(dirname(defaultStore('.')), 'running');

export async function recordPage(store: string, origin: string, server: string): Promise<void> {
  const write = async (beside: string, more: string): Promise<void> => {
    const file = prefixOf(beside) + new URL(origin).port;
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(file, `${origin} ${server}\n${more}`, { mode: 0o600 });
  };
  await write(store, '');
  if (!isPostgres(store)) await write(anyStore(), `${process.pid}\n${resolve(store)}\n`);
}

async function readRecord(file: string): Promise<PageRecord[]> {
  const [text, { mtimeMs }] = await Promise.all([readFile(file, 'utf8'), stat(file)]);
  if (Date.now() - mtimeMs > KEPT_MS) return rm(file).then(() => []);
  const [address = '', pid, store = ''] = text.split('\n');
  const [origin = '', server = ''] = address.split(' ');
  return URL.canParse(origin) ? [{ origin, server, usedAt: mtimeMs, pid: Number(pid), store }] : [];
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

/** The record beside the journal stays, for the next start. */
export const forgetServedStore = (origin: string): Promise<void> =>
  rm(prefixOf(anyStore()) + new URL(origin).port, { force: true });

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The SQLite journals whose page is served on this machine now. */
export const servedStores = async (): Promise<string[]> =>
  (await recordedPages(anyStore())).filter(({ pid }) => isRunning(pid)).map(({ store }) => store);
