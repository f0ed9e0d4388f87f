import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface BenchApi {
  url: string;
  /** Requests that were not reads. */
  writes: number;
  /** Answers every read in place of the usual record. */
  bulk?: string;
  close(): void;
}

const FILLER = JSON.stringify(
  Object.fromEntries(
    Array.from({ length: 24 }, (_, at) => [
      `field_${at}`,
      at % 3 ? `some ordinary text of a record, no. ${at}` : at * 1009,
    ]),
  ),
).slice(1);

/** A loopback API whose 1 kB record names the path that was asked for, so that each reply can be checked. */
export async function startApi(): Promise<BenchApi> {
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    request.resume().on('end', () => {
      const isRead = request.method === 'GET';
      if (request.url?.includes('/token')) {
        response.setHeader('content-type', 'application/json').end('{"access_token":"bench-token","expires_in":3600}');
        return;
      }
      if (!isRead) api.writes++;
      response.statusCode = isRead ? 200 : 201;
      response.setHeader('content-type', 'application/json');
      response.end((isRead && api.bulk) || `{"id":1,"path":${JSON.stringify(request.url)},${FILLER}`);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const api: BenchApi = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    writes: 0,
    close: () => server.close().closeAllConnections(),
  };
  return api;
}
