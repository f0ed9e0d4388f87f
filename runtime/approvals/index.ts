// How a write reaches a person: the page's link, its port, and a browser window. The page loads on its first visit.
import { userInfo } from 'node:os';
import { lazy } from '../core/async.js';
import { type Caller, digest } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import { defaultStore } from '../journal/store.js';
import type { WriteService } from '../writes/service.js';
import { type LoopbackServer, pathOf, recordedPages, recordPage, serveOnLoopback } from './address.js';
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

export class Approvals {
  readonly #options: ApprovalsOptions;
  readonly #store: string;
  readonly #startedAt = Date.now();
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
    const { origin, operator, log } = this.#options;
    if (!origin) await this.#start();
    if (operator) {
      await recordPage(this.#store, this.#origin(), this.#server()).catch((error) => {
        log.warn({ reason: messageOf(error) }, '`opuntia approvals` will not find this page');
      });
    }
    return this.#origin() + pathOf(place);
  }

  /** A write has begun to wait for a person. On their own machine, their browser opens on it, signed in. */
  announce(operationId: string): void {
    const { operator, env, writes } = this.#options;
    if (!operator || !canOpenBrowser(env)) return;
    writes()
      .then(async (service) => {
        // A write that was asked for with another key is not for the operator's window.
        const waiting = await service.list({ name: operator.label, caller: operator });
        if (waiting.some((view) => view.operationId === operationId)) await this.#openWindow('announced', operationId);
      })
      // If the journal has just gone, the page could show nothing either.
      .catch(() => {});
  }

  /** The `Host` header must have been checked. */
  readonly fetch = async (request: Request): Promise<Response> => (await this.#app()).fetch(request);

  close(): void {
    this.#isClosed = true;
    this.#loopback?.close();
  }

  readonly #app = lazy(async () => {
    const { operator, env } = this.#options;
    const local: LocalMachine | undefined = operator && {
      operator,
      user: localUser(),
      since: this.#startedAt,
      openWindow: canOpenBrowser(env) ? (place) => this.#openWindow('requested', place) : undefined,
      decided: () => {
        this.#windows = { announced: [], requested: [] };
      },
    };
    return (await import('./app.js')).createApp(this.#options, this.#origin(), local);
  });

  #origin(): string {
    return this.#options.origin?.() ?? this.#loopback?.origin ?? '';
  }

  #server(): string {
    const { api, target, operator, origin } = this.#options;
    return digest(api.name, target, operator?.id, Boolean(origin));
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
