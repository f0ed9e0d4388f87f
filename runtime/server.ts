// A server: the services and tools of one API, behind one transport.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Writable } from 'node:stream';
import { readConnection } from './api/connection.js';
import { readCredential } from './api/credential.js';
import { resolveTarget } from './api/target.js';
import { warnOfUnusedVariables } from './api/variables.js';
import { Approvals, type ApprovalsOptions, type PageRoute } from './approvals/index.js';
import { lazy } from './core/async.js';
import { type Credential, CredentialHolder } from './core/caller.js';
import type { CompiledApi } from './core/declaration/catalog.js';
import { UsageError } from './core/errors.js';
import { createLog, type Log } from './core/log.js';
import type { HttpOptions, HttpService } from './hosting/service.js';
import type { Journal } from './journal/journal.js';
import { isPostgres } from './journal/store.js';
import { type Logins, loginsFor } from './login/index.js';
import { Registry, selectTools } from './tools/registry.js';
import { type ServiceOptions, Services } from './tools/services.js';
import type { Serving } from './transport/json-rpc.js';
import { StdioService } from './transport/stdio.js';

export interface ServerOptions extends ServiceOptions, HttpOptions {
  /** `all`, `none`, or names of groups and tools: the typed tools to list. */
  tools?: string[];
  /** Lines of `Name: value`, sent with every request. */
  header?: string[];
  /** Moves every request, the token request included. */
  baseUrl?: string;
  /** Where `<NAME>_TOKEN` and the like are read. By default, `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** The operator's credential, in place of the environment's. */
  credential?: Credential;
  /** A stand-in for the API, with state that lasts only as long as this server. No other target or credential is read. */
  sandbox?: { url: string; credential: Credential };
  /** How long a stdio call waits for a person, at a form or a page, before it gives the link. */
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
  services(): Promise<Services>;
}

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

function pageOptionsOf(services: Services, logins?: Logins): ApprovalsOptions {
  const { api, log, operations } = services;
  const { target, env, store, isSandbox } = services.settings;
  // A hosted page signs people in for files too, and `prepare` refuses what a read-only server is asked to approve.
  const writes: Services['writes'] = async () => {
    if (!services.isHosted) operations.refuseWhenReadOnly('/approvals');
    return services.writes();
  };
  const files: PageRoute = {
    path: 'files/:run/:name',
    answer: async (_, { params: { run = '', name = '' }, caller }) =>
      (await services.scripts()).download(run, name, caller),
  };
  const routes = [files, ...(logins?.routes ?? [])];
  return { api, target, log, env, store, isSandbox, routes, writes, plans: () => writes().then(services.plans) };
}

/** Throws a `UsageError` for options that cannot work. Faulty rules or a faulty extension do so when it starts to serve. */
export function createServer(compiled: CompiledApi, options: ServerOptions = {}): OpuntiaServer {
  const { catalog } = compiled;
  const { api } = catalog;
  const { env = process.env, log = createLog('warn'), sandbox, store } = options;
  checkStore(store);
  const selection = options.tools && selectTools(catalog, options.tools);
  const target = sandbox
    ? { environment: 'sandbox', production: false, baseUrl: sandbox.url, overridden: true, timeZone: api.timeZone }
    : resolveTarget(api, { baseUrl: options.baseUrl }, env);
  const credential = sandbox?.credential ?? options.credential ?? readCredential(api, env);
  if (!sandbox && !options.credential && options.callers !== 'keys') warnOfUnusedVariables(api, env, log);
  const perCaller = options.credentials === 'per-caller';
  if (perCaller && options.oidcIssuer === undefined) {
    throw new UsageError('--credentials per-caller needs callers who sign in: add --http and --oidc-issuer.');
  }
  const operator = new CredentialHolder(api, credential);
  // The sandbox gets nothing that is meant for the real API.
  const connection = sandbox ? readConnection(api, {}) : readConnection(api, env, options.header);
  const journal = async (): Promise<Journal> => (await (await openServices()).writes()).journal();
  const urlFor = async (place: string): Promise<string> => (await openServices()).urlFor(place);
  const logins = sandbox ? undefined : loginsFor({ api, target, env, connection, store, perCaller, journal, urlFor });
  const openServices: () => Promise<Services> = lazy(() =>
    Services.open(compiled, { ...options, target, connection, logins, env, log, isSandbox: Boolean(sandbox) }),
  );
  let serving: Promise<Serving> | undefined;

  function serveBy<S extends Serving>(open: (services: Services, registry: Registry) => Promise<S>): Promise<S> {
    if (serving) throw new UsageError('This server is already serving. Create another for a second transport.');
    const opening = openServices().then(async (services) => {
      const handWritten = services.extension ? (await import('./tools/extension.js')).handWrittenTools(services) : [];
      return open(services, new Registry(services, handWritten, selection));
    });
    serving = opening;
    opening.catch(() => {
      serving = undefined;
    });
    return opening;
  }

  const serveHttp = async (port?: number): Promise<HttpService> =>
    serveBy(async (services, registry) => {
      const { HttpService } = await import('./hosting/service.js');
      const service = new HttpService(
        { services, registry, credential, page: pageOptionsOf(services, logins) },
        options,
      );
      await service.open(port);
      return service;
    });

  /** With no HTTP server, the page takes a loopback port of its own when it is first needed. */
  const serveLocally = (open?: (registry: Registry) => Serving): Promise<Serving & { page: Approvals }> =>
    serveBy(async (services, registry) => {
      const { callers = 'operator', oidcIssuer, oidcAudience, oidcClientId } = options;
      if (callers !== 'operator' || (oidcIssuer ?? oidcAudience ?? oidcClientId) !== undefined) {
        throw new UsageError('Callers can authenticate only over HTTP. Add --http <port>.');
      }
      const page = new Approvals({ ...pageOptionsOf(services, logins), operator });
      services.links = page;
      const transport = open?.(registry);
      return {
        page,
        drain: async (milliseconds) => transport?.drain(milliseconds),
        async close() {
          await transport?.close();
          page.close();
        },
      };
    });

  const mounted = lazy(serveHttp);
  const closed = new AbortController();
  const close = lazy(async () => {
    const transport = await serving?.catch(() => undefined);
    if (transport) {
      const services = await openServices();
      await transport.drain(GRACE_MS);
      await services.finish();
      // The answers of the last writes are still on their way out.
      await transport.drain(GRACE_MS / 8);
      await transport.close();
      await services.client.close();
    }
    closed.abort();
  });

  return {
    async stdio(input = process.stdin, output = process.stdout) {
      const patienceMs = options.formTimeoutMs;
      const transport = await serveLocally(
        (registry) => new StdioService({ registry, caller: operator, log, patienceMs, input, output }),
      );
      await new Promise((over) => {
        const finish = lazy(() => transport.drain(OWED_ANSWERS_MS).then(over));
        input.once('end', finish).once('close', finish).on('error', over);
        output.on('error', over);
        closed.signal.addEventListener('abort', over);
      });
      await close();
    },
    approvalPage: async () => ({ url: await (await serveLocally()).page.urlFor('') }),
    listen: async (port) => ({ url: (await serveHttp(port)).url }),
    fetch: async (request) => (await mounted()).fetch(request),
    handle: async (request, response) => (await mounted()).handle(request, response),
    close,
    services: openServices,
  };
}
