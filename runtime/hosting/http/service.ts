// The HTTP face of a server. A stdio server never loads this file.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { UsageError } from '../../core/errors.js';
import type { Face } from '../../transport/face.js';
import type { Wiring } from '../../wiring.js';
import { type AddressOptions, localOrigin, resolveAddress } from './address.js';
import { serveFetch, serveNode } from './exchange.js';
import { createJournalProbe } from './journal-probe.js';
import { openListener } from './listener.js';
import { createMetrics } from './metrics.js';
import { openRouter } from './router.js';

export interface HttpOptions extends AddressOptions {
  /** Requests a minute for each caller, where callers authenticate. */
  rateLimit?: number;
}

export interface HttpService extends Face {
  /** The address of `/mcp`. */
  url: string;
  fetch(request: Request): Promise<Response>;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

/** With no port, the service is mounted in someone else's server. */
export async function openHttp(wiring: Wiring, options: HttpOptions, port?: number): Promise<HttpService> {
  const { host, log, catalog, journalReady } = wiring;
  const { rateLimit } = options;
  const address = resolveAddress(options);
  if (port === undefined && !address.publicOrigin) {
    throw new UsageError('To mount the server in your own, give `publicUrl`: the origin at which it is reached.');
  }
  let boundPort = 0;
  const origin = (): string => address.publicOrigin ?? localOrigin(address, boundPort);
  const access = wiring.openAccess({ exposed: address.exposed, publicUrl: origin });
  const probeJournal = createJournalProbe(journalReady);
  const metrics = createMetrics(catalog, probeJournal);
  wiring.observe(metrics);
  const router = await openRouter({ host, access, address, metrics, log, origin, probeJournal, rateLimit });
  const handle: HttpService['handle'] = (request, response) => serveNode(router.route, request, response);
  const listener = port === undefined ? undefined : await openListener(address.host, port, handle);
  boundPort = listener?.port ?? 0;

  const url = `${listener ? localOrigin(address, boundPort) : origin()}/mcp`;
  const { environment } = wiring.target;
  const { name: api, version } = catalog.api;
  log.info({ url, publicUrl: address.publicOrigin, api, version, environment, callers: access.mode }, 'listening');
  if (address.exposed) {
    if (!address.publicOrigin)
      log.warn({ origin: origin() }, 'approval links use this origin until --public-url is set');
    // A journal that cannot be used logs why, which the operator should read now and not at the first write.
    void probeJournal();
  }
  return {
    url,
    handle,
    fetch: (request) => serveFetch(router.route, request),
    drain: router.drain,
    async close() {
      await router.close();
      await listener?.close();
    },
  };
}
