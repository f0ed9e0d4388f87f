// How a write reaches a person: the page's link, its port, and a browser window. The page loads on its first visit.
import { userInfo } from 'node:os';
import { resolve } from 'node:path';
import { lazy } from '../core/async.js';
import { type Caller, digest } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { defaultStore, isPostgres } from '../journal/store.js';
import type { PlanService } from '../plans/service.js';
import type { WriteService } from '../writes/service.js';
import {
  forgetServedStore,
  type LoopbackServer,
  pathOf,
  recordedPages,
  recordPage,
  serveOnLoopback,
} from './address.js';
import type { PageRoute } from './app.js';
import type { OidcProvider } from './oidc.js';
import type { Keys, LocalMachine } from './sign-in.js';

export type { PageRoute };

export interface ApprovalsOptions {
  api: ApiSettings;
  target: { baseUrl: string; timeZone?: string };
  log: Log;
  env: NodeJS.ProcessEnv;
  store?: string;
  /** Throws a `Refusal` in a server that cannot write. */
  writes(): Promise<WriteService>;
  plans(): Promise<PlanService>;
  /** The API is a stand-in that starts afresh with each server. */
  isSandbox?: boolean;
  /** Absent on stdio, where the page takes a loopback port of its own. */
  origin?(): string;
  /** Each of these three is a way to sign in. With `operator`, the server is on the person's own machine. */
  operator?: Caller;
  keys?: Keys;
  oidc?(): Promise<OidcProvider>;
  routes?: PageRoute[];
}

/** Keeps an agent in a loop from burying the desktop in tabs. */
const WINDOWS_PER_MINUTE = 3;

/** A link that is older than an approval's life is not worth a port. */
const RESUME_WITHIN_MS = 15 * 60_000;

export const canOpenBrowser = (env: NodeJS.ProcessEnv): boolean => env.BROWSER?.trim().toLowerCase() !== 'none';

/** Opens the program that `BROWSER` names, or else the default browser. */
export async function openBrowser(url: string, env: NodeJS.ProcessEnv): Promise<void> {
  const { default: open } = await import('open');
  await open(url, env.BROWSER ? { app: { name: env.BROWSER } } : {});
}

export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return 'operator';
  }
}

const quoted = (path: string): string => (/^[\w/\\:.-]+$/.test(path) ? path : `"${path}"`);

/** The command that finds this page. A PostgreSQL URL may hold a password, so it is left for the person to fill in. */
function approvalsCommand(store: string, apiName: string): string {
  const [, script = ''] = process.argv;
  const program = script.endsWith('server.mjs') ? `node ${quoted(script)}` : 'opuntia';
  if (store === defaultStore(apiName)) return `${program} approvals`;
  return `${program} approvals --store ${isPostgres(store) ? 'postgres://…' : quoted(resolve(store))}`;
}

export class Approvals {
  readonly #options: ApprovalsOptions;
  readonly #store: string;
  readonly #resumed: Promise<void> | undefined;
  #loopback: LoopbackServer | undefined;
  #isClosed = false;
  /** When windows opened. Apart, so that an agent's burst does not use up those that the person asks for. */
  #windows = { announced: [] as number[], requested: [] as number[] };

  constructor(options: ApprovalsOptions) {
    this.#options = options;
    this.#store = options.store ?? defaultStore(options.api.name);
    this.#resumed = options.origin ? undefined : this.#listenAsBefore(Date.now() - RESUME_WITHIN_MS);
  }

  /** The address of a write, a plan or a mounted route. It holds no secret and signs nobody in. */
  async urlFor(place: string): Promise<string> {
    if (!this.#options.origin) await this.#start();
    await this.#record();
    return this.#origin() + pathOf(place);
  }

  /** A write or a plan has begun to wait for a person. On their own machine, their browser opens on it, signed in. */
  announce(id: string): void {
    const { operator, env, writes, plans } = this.#options;
    if (!operator || !canOpenBrowser(env)) return;
    const approver = { name: operator.label, caller: operator };
    // A write that was asked for with another key is not for the operator's window.
    const isOperators = async (): Promise<unknown> =>
      (await (await writes()).view(id, approver)) ?? (await plans()).view(id, approver, { offset: 0, limit: 0 });
    isOperators()
      .then((found) => found && this.#openWindow('announced', id))
      // If the journal has just gone, the page could show nothing either.
      .catch(() => {});
  }

  /** The `Host` header must have been checked. */
  readonly fetch = async (request: Request): Promise<Response> => (await this.#app()).fetch(request);

  close(): void {
    this.#isClosed = true;
    if (this.#options.operator && this.#origin()) forgetServedStore(this.#origin()).catch(() => {});
    this.#loopback?.close();
  }

  readonly #app = lazy(async () => {
    const { api, operator, env, writes } = this.#options;
    // The page may be visited before any write, and `opuntia approvals` needs its journal to make a ticket.
    if (operator) await Promise.allSettled([this.#record(), writes().then((service) => service.ready())]);
    const local: LocalMachine | undefined = operator && {
      operator,
      user: localUser(),
      command: approvalsCommand(this.#store, api.name),
      openWindow: canOpenBrowser(env) ? (place) => this.#openWindow('requested', place) : undefined,
      decided: () => {
        this.#windows = { announced: [], requested: [] };
      },
    };
    return (await import('./app.js')).createApp(this.#options, this.#origin(), local);
  });

  async #record(): Promise<void> {
    const { operator, log } = this.#options;
    if (!operator) return;
    await recordPage(this.#store, this.#origin(), this.#server()).catch((error) => {
      log.warn({ reason: messageOf(error) }, '`opuntia approvals` may not find this page');
    });
  }

  #origin(): string {
    return this.#options.origin?.() ?? this.#loopback?.origin ?? '';
  }

  #server(): string {
    const { api, target, operator, origin, isSandbox } = this.#options;
    // Each sandbox has a new address, and the page must come back to say that the old one is gone.
    return digest(api.name, isSandbox ? 'sandbox' : [target.baseUrl, operator?.id], Boolean(origin));
  }

  readonly #start = lazy(async () => {
    await this.#resumed;
    await this.#listenAsBefore(0);
    if (!this.#loopback) await this.#listen(0);
  });

  async #listen(port: number): Promise<void> {
    // This refuses in a read-only server, which must not take the port of one that can write.
    await this.#options.writes();
    this.#loopback = await serveOnLoopback(port, this.fetch);
    if (this.#isClosed) this.#loopback.close();
  }

  /** On the port that it had before a restart, the links already given out work again. */
  async #listenAsBefore(usedSince: number): Promise<void> {
    for (const { usedAt, server, origin } of await recordedPages(this.#store)) {
      if (this.#loopback || usedAt < usedSince || server !== this.#server()) continue;
      await this.#listen(Number(new URL(origin).port)).catch(() => {});
    }
  }

  async #openWindow(kind: 'announced' | 'requested', place?: string): Promise<boolean> {
    const { writes, env, log } = this.#options;
    const recent = this.#windows[kind].filter((time) => Date.now() - time < 60_000);
    if (recent.length >= WINDOWS_PER_MINUTE) return false;
    this.#windows[kind] = [...recent, Date.now()];
    try {
      const { Sealer, signInLink } = await import('./seal.js');
      await openBrowser(await signInLink(new Sealer(writes, this.#origin()), place), env);
      return true;
    } catch (error) {
      // The launcher's own message may quote the link, ticket and all.
      log.warn({ code: (error as NodeJS.ErrnoException).code }, 'cannot open a browser: run `opuntia approvals`');
      return false;
    }
  }
}
