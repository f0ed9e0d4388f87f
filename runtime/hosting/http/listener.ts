import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { within } from '../../core/async.js';
import { messageOf, UsageError } from '../../core/errors.js';

/** Longer than a load balancer keeps an idle connection, so that it never reuses one that we are closing. */
const KEEP_ALIVE_MS = 75_000;
const FLUSH_MS = 500;

export interface Listener {
  port: number;
  close(): Promise<void>;
}

export async function openListener(host: string, port: number, handle: RequestListener): Promise<Listener> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: 120_000 }, handle);
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch((error) => {
    throw new UsageError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      await within(FLUSH_MS, once(server.close(), 'close'));
      server.closeAllConnections();
    },
  };
}
