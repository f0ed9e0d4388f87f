// Approvals for a server on the operator's own machine. Nothing heavy loads until a write needs a person.
import type { Caller } from '../../caller.js';
import type { Access, AccessParts } from '../../callers/access.js';
import { digest } from '../../callers/digest.js';
import type { Keys } from '../../callers/keys.js';
import { messageOf } from '../../errors.js';
import { lazy } from '../../host/lazy.js';
import { defaultStore } from '../../journal/location.js';
import { pathOfWrite } from '../paths.js';
import { canOpenBrowser, localUser, openBrowser, WindowAllowance } from './browser.js';
import type { LoopbackServer } from './loopback-server.js';
import { type PageRecord, recordedPages, recordPage } from './page-records.js';

/** A link that is older than an approval's life is not worth a port. */
const RESUME_WITHIN_MS = 15 * 60_000;

export interface LocalPageParts extends AccessParts {
  operator: Caller;
  keys?: Keys;
}

export function createLocalPage(parts: LocalPageParts): Pick<Access, 'links' | 'fetch' | 'close'> {
  const { compiled, upstream, operator, http, env, log, writes } = parts;
  const { api } = compiled.catalog;
  const { store = defaultStore(api.name) } = parts;
  const since = Date.now();
  const unasked = new WindowAllowance();
  const asked = new WindowAllowance();
  let loopback: LoopbackServer | undefined;
  let isClosed = false;

  const origin = (): string => http?.publicUrl() ?? loopback?.origin ?? '';
  const server = (): string => digest(api.name, upstream.target.environment, operator.id, Boolean(http));
  const warn =
    (message: string) =>
    (error: unknown): false => {
      log.warn({ reason: messageOf(error) }, message);
      return false;
    };

  const page = lazy(async () => {
    const local = {
      operator,
      since,
      user: localUser(),
      canOpenWindow: canOpenBrowser(env),
      openWindow: (operationId?: string) => openWindow(asked, operationId),
      decided: () => [unasked, asked].forEach((allowance) => void allowance.renew()),
    };
    return (await import('../page.js')).createPage({ ...parts, origin, local });
  });
  const fetch = async (request: Request): Promise<Response> => (await page())(request);

  async function listen(port: number): Promise<void> {
    loopback = await (await import('./loopback-server.js')).serveOnLoopback(port, fetch);
    if (isClosed) loopback.close();
  }

  /** On the port that it had before a restart, the links already given out work again. */
  async function listenAsBefore(isWanted: (record: PageRecord) => boolean): Promise<void> {
    for (const record of await recordedPages(store)) {
      if (loopback || record.server !== server() || !isWanted(record)) continue;
      await listen(Number(new URL(record.origin).port)).catch(() => {});
    }
  }

  const resumed = http ? undefined : listenAsBefore(({ usedAt }) => since - usedAt < RESUME_WITHIN_MS);
  const start = lazy(async () => {
    if (http) return;
    await resumed;
    await listenAsBefore(() => true);
    if (!loopback) await listen(0);
  });

  async function openWindow(allowance: WindowAllowance, operationId?: string): Promise<boolean> {
    if (!canOpenBrowser(env) || !allowance.take()) return false;
    try {
      const [{ createSealer, SEAL_PURPOSE }, { signInLink }] = await Promise.all([
        import('../seal.js'),
        import('./tickets.js'),
        start(),
      ]);
      const sealer = createSealer(async () => (await writes()).secret(SEAL_PURPOSE), origin);
      await openBrowser(await signInLink(sealer, origin(), operationId), env);
      return true;
    } catch (error) {
      // The launcher's own message may quote the link, ticket and all.
      log.warn({ code: (error as NodeJS.ErrnoException).code }, 'cannot open a browser: run `opuntia approvals`');
      return false;
    }
  }

  return {
    fetch,
    links: {
      async urlFor(operationId) {
        await start();
        await recordPage(store, origin(), server()).catch(warn('`opuntia approvals` will not find this page'));
        return origin() + pathOfWrite(operationId);
      },
      announce: (operationId) => void openWindow(unasked, operationId),
    },
    async close() {
      isClosed = true;
      loopback?.close();
    },
  };
}
