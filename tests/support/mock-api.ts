import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface RecordedRequest {
  method: string;
  /** The path and query, as they were on the wire. */
  url: string;
  path: string;
  query: [string, string][];
  headers: IncomingHttpHeaders;
  body: string;
  bytes: Buffer;
}

/** A body that is neither text nor bytes is sent as JSON. `drop` resets the connection, and `hang` never answers. */
export type MockReply = { status?: number; headers?: OutgoingHttpHeaders; body?: unknown } | 'drop' | 'hang';

/** To write the reply by hand, use `response` and return `hang`. */
export type Replier = (request: RecordedRequest, response: ServerResponse) => MockReply | Promise<MockReply>;

export interface MockApi {
  url: string;
  host: string;
  requests: RecordedRequest[];
  reply: Replier;
  close(): Promise<void>;
}

/** A loopback API that records what reaches it. */
export async function mockApi(reply: Replier = () => ({})): Promise<MockApi> {
  const server = createServer({ maxHeaderSize: 1 << 20 }, async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    const { method = '', url = '', headers } = incoming;
    const [path = '', search = ''] = url.split(/\?(.*)/);
    const request = { method, url, path, query: [...new URLSearchParams(search)], headers, body: `${bytes}`, bytes };
    api.requests.push(request);
    answer(response, await api.reply(request, response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const api: MockApi = {
    url: `http://${host}`,
    host,
    requests: [],
    reply,
    close: () =>
      new Promise((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
  return api;
}

function answer(response: ServerResponse, reply: MockReply): void {
  if (reply === 'hang') return;
  if (reply === 'drop') return void response.destroy();
  const { status = 200, headers, body = {} } = reply;
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body));
}
