// Approvals for a server on the operator's own machine. Nothing heavy loads until a write needs a person.

import { lazy } from '../../core/async.js';
import type { Caller } from '../../core/caller.js';
import type { Access, AccessParts } from '../../hosting/callers/access.js';
import type { Keys } from '../../hosting/callers/keys.js';
import type { Page } from '../page.js';
import { pathOfWrite } from '../paths.js';
import type { LocalMachine } from '../sign-in/local.js';
import { canOpenBrowser, localUser, openBrowser, WindowAllowance } from './browser.js';
import { createPageAddress } from './page-address.js';

export function createLocalPage(
  parts: AccessParts,
  operator: Caller,
  keys?: Keys,
): Pick<Access, 'links' | 'fetch' | 'close'> {
  const { env, log, writes } = parts;
  const canOpenWindow = canOpenBrowser(env);
  const since = Date.now();
  // Apart, so that an agent's burst does not use up the windows that the person asks for.
  const [announced, requested] = [new WindowAllowance(), new WindowAllowance()];

  const loadPage = lazy(async () => {
    const local: LocalMachine = {
      operator,
      since,
      canOpenWindow,
      user: localUser(),
      openWindow: (operationId) => openWindow(requested, operationId),
      decided() {
        announced.renew();
        requested.renew();
      },
    };
    return (await import('../page.js')).createPage({ ...parts, origin: address.origin, local, keys });
  });
  const page: Page = async (request) => (await loadPage())(request);
  const address = createPageAddress(parts, operator, page);

  async function openWindow(allowance: WindowAllowance, operationId?: string): Promise<boolean> {
    if (!canOpenWindow || !allowance.take()) return false;
    try {
      const [{ createSealer }, { signInLink }] = await Promise.all([import('../seal.js'), import('./tickets.js')]);
      await openBrowser(await signInLink(createSealer(writes, address.origin()), operationId), env);
      return true;
    } catch (error) {
      // The launcher's own message may quote the link, ticket and all.
      log.warn({ code: (error as NodeJS.ErrnoException).code }, 'cannot open a browser: run `opuntia approvals`');
      return false;
    }
  }

  /** A write that was asked for with another key is not for the operator's window. */
  async function announce(id: string): Promise<void> {
    const waiting = keys && (await (await writes()).desk.list({ name: operator.label, caller: operator }));
    if (waiting?.some(({ operationId }) => operationId === id) ?? true) await openWindow(announced, id);
  }

  return {
    fetch: page,
    links: {
      urlFor: async (operationId) => (await address.publish()) + pathOfWrite(operationId),
      announce(operationId) {
        // If the journal has just gone, the page could show nothing either.
        if (canOpenWindow) announce(operationId).catch(() => {});
      },
    },
    close: async () => address.close(),
  };
}
