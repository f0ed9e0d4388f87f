// Joins the parts of the host. Nothing here opens a socket or a database until a call needs it.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Writable } from 'node:stream';
import { ApiClient } from './api/client.js';
import { readCredential } from './api/credential.js';
import { resolveTarget } from './api/target.js';
import { Approvals } from './approvals/index.js';
import { lazy } from './core/async.js';
import { type Credential, CredentialHolder } from './core/caller.js';
import type { CompiledApi } from './core/declaration/catalog.js';
import { UsageError } from './core/errors.js';
import { createLog, type Log } from './core/log.js';
import { Refusal } from './core/result.js';
import type { HttpOptions, HttpService } from './hosting/service.js';
import { isPostgres } from './journal/store.js';
import type { WriteState } from './journal/tables.js';
import { Operations } from './tools/operations.js';
import { Registry } from './tools/registry.js';
import type { Serving } from './transport/json-rpc.js';
import { openStdio } from './transport/stdio.js';
import type { WriteService } from './writes/service.js';

export interface ServerOptions extends HttpOptions {
  /** `all`, `none`, or names of groups and tools: the typed tools to list. */
  tools?: string[];
  readOnly?: boolean;
  /** Moves every request, the token request included. */
  baseUrl?: string;
  /** Where `<NAME>_TOKEN` and the like are read. By default, `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** The operator's credential, in place of the environment's. */
  credential?: Credential;
  /** A stand-in for the API, with state that lasts only as long as this server. No other target or credential is read. */
  sandbox?: { url: string; credential: Credential };
  /** The journal: a SQLite file or a `postgres://` URL. By default, a file in the user's data folder. */
  store?: string;
  /** `client` leaves the approval of destructive writes to the client's own prompt. */
  approvals?: 'server' | 'client';
  /** How long the API has to answer one request. */
  timeoutMs?: number;
  /** How long a stdio client from before 2026-07-28 has to answer a form, before it is given the link. */
  formTimeoutMs?: number;
  /** By default, warnings and errors go to standard error as JSON lines. */
  log?: Log;
}

/** Each server serves in one way: `stdio`, `listen`, `approvalPage`, or mounted through `fetch` and `handle`. */
export interface OpuntiaServer {
  /** Serves one client. Resolves when its input has ended and the server has closed. */
  stdio(input?: Readable, output?: Writable): Promise<void>;
  /** Gives the address of `/mcp`. Port 0 picks a free one. */
  listen(port: number): Promise<{ url: string }>;
  /** A handler for any framework that speaks web requests. It needs `publicUrl`. */
  fetch(request: Request): Promise<Response>;
  /** A handler for `node:http`, to be mounted before any body parser. It needs `publicUrl`. */
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Serves the approval page alone, on loopback, and gives its address. */
  approvalPage(): Promise<{ url: string }>;
  /** Takes no new work, waits for the writes in flight, and frees everything. */
  close(): Promise<void>;
  /** @internal */
  writes(): Promise<WriteService>;
}

/** Most clients give up on a call after 60 seconds, and the link must reach them before that. */
const DEFAULT_FORM_TIMEOUT_MS = 45_000;

/** How long a shutdown waits for reads and for `wait_seconds`. A write that is on its way is always waited for. */
const GRACE_MS = 2_000;

/** Input that has ended may be a script's, which is still reading. A client that wants an exit sends a signal too. */
const OWED_ANSWERS_MS = 8_000;

/** Blank, `:memory:`, another scheme than a drive letter, or a connection string of keywords. */
const NOT_A_PATH = /^\s*$|^:|^[\w+.-]{2,}:|:\/\/|\b(host|dbname|password)=/i;

/** Taken as a file, a mistyped URL would give each replica a journal of its own. It may hold a password, so it is not quoted. */
function checkStore(store: string | undefined): void {
  if (store === undefined || isPostgres(store) || !NOT_A_PATH.test(store)) return;
  throw new UsageError('--store must be the path of a SQLite file, or a URL that starts with postgres://.');
}

/** Throws a `UsageError` for options that cannot work. */
export function createServer(compiled: CompiledApi, options: ServerOptions = {}): OpuntiaServer {
  const { catalog } = compiled;
  const { api } = catalog;
  const { env = process.env, log = createLog('warn'), readOnly = false, approvals = 'server' } = options;
  const { store, sandbox, timeoutMs, formTimeoutMs = DEFAULT_FORM_TIMEOUT_MS } = options;
  checkStore(store);
  const target = sandbox
    ? { environment: 'sandbox', production: false, baseUrl: sandbox.url, overridden: true }
    : resolveTarget(api, { baseUrl: options.baseUrl }, env);
  const credential = sandbox?.credential ?? options.credential ?? readCredential(api, env);
  const operator = new CredentialHolder(api, credential);
  const routes = [...catalog.tools, ...catalog.disabled];
  const client = new ApiClient({ api, target, log, timeoutMs, routes, whoami: `${api.name}_whoami` });
  const operations = new Operations(compiled, client, readOnly);
  const registry = new Registry({ api, compiled, operations, client, log, env, writes }, options.tools);

  let serving: Promise<Serving> | undefined;
  let links: Approvals | undefined;
  let onSettled: ((state: WriteState) => void) | undefined;
  let opened: WriteService | undefined;
  let closing = false;

  const loadWrites = lazy(() => import('./writes/service.js'));

  async function writes(): Promise<WriteService> {
    const { WriteService } = await loadWrites();
    if (closing || !links) throw new Refusal('server', ...operations.messages.shuttingDown);
    const { prepare, read, declaration } = operations;
    opened ??= new WriteService({
      catalog,
      client,
      prepare,
      read,
      declaration,
      env,
      store,
      approvals,
      log,
      links,
      epoch: sandbox && crypto.randomUUID(),
      onSettled: ({ state }) => onSettled?.(state),
    });
    return opened;
  }

  /** The approval page runs writes too, and a store may hold some that another server left waiting. */
  async function writesForApprovers(): Promise<WriteService> {
    operations.refuseWhenReadOnly('/approvals');
    return writes();
  }

  const parts = { api, catalog, target, client, log, env, credential, store, writes: writesForApprovers };

  function serveBy<S extends Serving>(open: () => Promise<S>): Promise<S> {
    if (serving) throw new UsageError('This server is already serving. Create another for a second transport.');
    const opening = open();
    serving = opening;
    opening.catch(() => {
      serving = undefined;
    });
    return opening;
  }

  async function openHttp(port?: number): Promise<HttpService> {
    const { HttpService } = await import('./hosting/service.js');
    const journalReady = readOnly ? undefined : async (): Promise<void> => (await writes()).ready();
    const service = new HttpService({ ...parts, registry, journalReady }, options);
    links = service.access.approvals;
    registry.onCall = service.metrics.called;
    onSettled = service.metrics.settled;
    await service.open(port);
    return service;
  }

  async function serveStdio(input: Readable, output: Writable): Promise<Serving> {
    const { callers = 'operator', oidcIssuer, oidcAudience, oidcClientId } = options;
    if (callers !== 'operator' || (oidcIssuer ?? oidcAudience ?? oidcClientId) !== undefined) {
      throw new UsageError('Callers can authenticate only over HTTP. Add --http <port>.');
    }
    links = new Approvals({ ...parts, operator });
    return openStdio({ registry, callerOf: () => operator, formTimeoutMs }, input, output, log);
  }

  const mounted = lazy(async () => serveBy(openHttp));
  const closed = new AbortController();
  const close = lazy(async () => {
    const transport = await serving?.catch(() => undefined);
    await transport?.drain(GRACE_MS);
    closing = true;
    await opened?.close();
    // The answers of those writes are still on their way out.
    await transport?.drain(GRACE_MS / 8);
    await transport?.close();
    links?.close();
    await client.close();
    closed.abort();
  });

  return {
    async stdio(input = process.stdin, output = process.stdout) {
      const transport = await serveBy(() => serveStdio(input, output));
      await new Promise((over) => {
        const finish = lazy(() => transport.drain(OWED_ANSWERS_MS).then(over));
        input.once('end', finish).once('close', finish).on('error', over);
        output.on('error', over);
        closed.signal.addEventListener('abort', over);
      });
      await close();
    },
    async approvalPage() {
      await serveBy(async () => ({ drain: async () => {}, close: async () => {} }));
      links = new Approvals({ ...parts, operator });
      return { url: await links.urlFor('') };
    },
    listen: async (port) => ({ url: (await serveBy(() => openHttp(port))).url }),
    fetch: async (request) => (await mounted()).fetch(request),
    handle: async (request, response) => (await mounted()).handle(request, response),
    close,
    writes,
  };
}
