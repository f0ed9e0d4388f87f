// Where a local page is served: on the HTTP server's own port or, for stdio, on one that is taken when first needed.

import { lazy } from '../../core/async.js';
import type { Caller } from '../../core/caller.js';
import { messageOf } from '../../core/errors.js';
import type { AccessParts } from '../../hosting/callers/access.js';
import { digest } from '../../hosting/callers/digest.js';
import { defaultStore } from '../../journal/location.js';
import type { Page } from '../page.js';
import type { LoopbackServer } from './loopback-server.js';
import { recordedPages, recordPage } from './page-records.js';

/** A link that is older than an approval's life is not worth a port. */
const RESUME_WITHIN_MS = 15 * 60_000;

export interface PageAddress {
  /** Known once the page is served. */
  origin(): string;
  /** Serves the page if it is not served yet, tells `opuntia approvals` where, and gives its origin. */
  publish(): Promise<string>;
  close(): void;
}

export function createPageAddress(parts: AccessParts, operator: Caller, page: Page): PageAddress {
  const { compiled, upstream, http, log, writes } = parts;
  const { name } = compiled.catalog.api;
  const { store = defaultStore(name) } = parts;
  let loopback: LoopbackServer | undefined;
  let isClosed = false;

  const origin = (): string => http?.publicUrl() ?? loopback?.origin ?? '';
  const server = (): string => digest(name, upstream.target, operator.id, Boolean(http));

  async function listen(port: number): Promise<void> {
    // This refuses in a read-only server, which must not take the port of one that can write.
    await writes();
    loopback = await (await import('./loopback-server.js')).serveOnLoopback(port, page);
    if (isClosed) loopback.close();
  }

  /** On the port that it had before a restart, the links already given out work again. */
  async function listenAsBefore(usedSince: number): Promise<void> {
    for (const record of await recordedPages(store)) {
      if (loopback || record.usedAt < usedSince || record.server !== server()) continue;
      await listen(Number(new URL(record.origin).port)).catch(() => {});
    }
  }

  const resumed = http ? undefined : listenAsBefore(Date.now() - RESUME_WITHIN_MS);
  const start = lazy(async () => {
    await resumed;
    await listenAsBefore(0);
    if (!loopback) await listen(0);
  });

  return {
    origin,
    async publish() {
      if (!http) await start();
      await recordPage(store, origin(), server()).catch((error) => {
        log.warn({ reason: messageOf(error) }, '`opuntia approvals` will not find this page');
      });
      return origin();
    },
    close() {
      isClosed = true;
      loopback?.close();
    },
  };
}
