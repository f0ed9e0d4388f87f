// Joins the parts of the runtime. Nothing here opens a socket or a database until a call needs it.

import { readCredential } from './api/credential.js';
import { createUpstream } from './api/index.js';
import type { Target } from './api/port.js';
import { resolveTarget } from './api/target.js';
import { lazy } from './core/async.js';
import type { Credential } from './core/caller.js';
import type { Catalog, CompiledApi } from './core/declaration/catalog.js';
import { UsageError } from './core/errors.js';
import type { Log } from './core/log.js';
import { Refusal } from './core/result.js';
import { type Access, type AccessSettings, createAccess } from './hosting/callers/access.js';
import { isPostgres } from './journal/location.js';
import { type CallReport, createHost, type Host } from './tools/host.js';
import { MESSAGES } from './tools/messages.js';
import type { WriteState, Writes } from './writes/port.js';

export interface WiringOptions extends AccessSettings {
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
}

export interface Observer {
  called(report: CallReport): void;
  settled(state: WriteState): void;
}

export interface Wiring {
  catalog: Catalog;
  target: Target;
  host: Host;
  log: Log;
  /** Called once, by the face that serves. */
  openAccess(http?: { exposed: boolean; publicUrl(): string }): Access;
  observe(observer: Observer): void;
  journalReady?(): Promise<void>;
  /** Refuses new writes, and waits for those in flight. */
  closeWrites(): Promise<void>;
  close(): Promise<void>;
}

/** Blank, `:memory:`, another scheme than a drive letter, or a connection string of keywords. */
const NOT_A_PATH = /^\s*$|^:|^[\w+.-]{2,}:|:\/\/|\b(host|dbname|password)=/i;

/** Taken as a file, a mistyped URL would give each replica a journal of its own. It may hold a password, so it is not quoted. */
function checkStore(store: string | undefined): void {
  if (store === undefined || isPostgres(store) || !NOT_A_PATH.test(store)) return;
  throw new UsageError('--store must be the path of a SQLite file, or a URL that starts with postgres://.');
}

export function wire(compiled: CompiledApi, options: WiringOptions, log: Log): Wiring {
  const { catalog } = compiled;
  const { api } = catalog;
  const { env = process.env, readOnly = false, approvals = 'server', tools, store, sandbox, timeoutMs } = options;
  checkStore(store);
  const messages = MESSAGES[api.language];
  const target = sandbox
    ? { environment: 'sandbox', production: false, baseUrl: sandbox.url, overridden: true }
    : resolveTarget(api, { baseUrl: options.baseUrl }, env);
  const credential = sandbox?.credential ?? options.credential ?? readCredential(api, env);
  const upstream = createUpstream({ api, target, log, timeoutMs, routes: [...catalog.tools, ...catalog.disabled] });

  let access: Access | undefined;
  let observer: Observer | undefined;
  let opened: Writes | undefined;
  let closing = false;

  const loadWrites = lazy(() => import('./writes/index.js'));

  async function writes(): Promise<Writes> {
    const { createWrites } = await loadWrites();
    if (closing || !access) throw new Refusal('server', ...messages.shuttingDown);
    opened ??= createWrites({
      compiled,
      upstream,
      store,
      approvals,
      log,
      links: access.links,
      epoch: sandbox && crypto.randomUUID(),
      onSettled: ({ state }) => observer?.settled(state),
    });
    return opened;
  }

  /** The approval page runs writes too, and a store may hold some that another server left waiting. */
  async function writesForApprovers(): Promise<Writes> {
    if (readOnly) throw new Refusal('scope', ...messages.readOnly('/approvals'));
    return writes();
  }

  const onCall = (report: CallReport): void => observer?.called(report);
  return {
    catalog,
    target,
    log,
    host: createHost({ compiled, upstream, writes, log, readOnly, tools, onCall }),
    openAccess(http) {
      const parts = { compiled, upstream, log, env, credential, store };
      access = createAccess({ ...parts, settings: options, http, writes: writesForApprovers });
      return access;
    },
    observe(next) {
      observer = next;
    },
    journalReady: readOnly ? undefined : async () => (await writes()).ready(),
    async closeWrites() {
      closing = true;
      await opened?.close();
    },
    async close() {
      await Promise.all([access?.close(), upstream.close()]);
    },
  };
}
