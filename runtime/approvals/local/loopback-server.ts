// The page of a stdio server, which has no port of its own. It never keeps the process alive.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Page } from '../page.js';

export interface LoopbackServer {
  origin: string;
  close(): void;
}

/** Rejects if the port is taken. Port 0 picks a free one. */
export async function serveOnLoopback(port: number, page: Page): Promise<LoopbackServer> {
  const server = createServer().unref();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const bound = (server.address() as AddressInfo).port;
  const hosts = [`127.0.0.1:${bound}`, `localhost:${bound}`];
  const guarded = (request: Request): Response | Promise<Response> =>
    hosts.includes(request.headers.get('host') ?? '') ? page(request) : new Response('Wrong host.', { status: 403 });
  server.on('connection', (socket) => socket.unref());
  server.on('request', getRequestListener(guarded, { overrideGlobalObjects: false }));
  return { origin: `http://${hosts[0]}`, close: () => server.close() };
}
