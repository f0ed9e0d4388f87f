// One request, as the router sees it. Web `Request` and `Response` objects cost more than a whole tool call, so the
// Node adapter makes them only when they are asked for.
import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type RequestListener,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { within } from '../core/async.js';
import { messageOf, UsageError } from '../core/errors.js';

export interface HttpRequest {
  readonly method: string;
  /** The path and the query. */
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  /** The other end of the connection, where it is known. */
  readonly address?: string;
  readonly body: Readable;
  /** Calls back when the request has been answered, whether or not its client has stayed. */
  onFinished(listener: () => void): void;
  /** Calls back if the client leaves before it has its answer. */
  onAbandoned(listener: () => void): void;
}

/** A string is the JSON body of a 200. */
export type HttpResponse = Response | string;
export type Route = (incoming: HttpRequest) => Promise<HttpResponse>;

/** Where RFC 9728 puts the document that names the authorization server. */
export const METADATA_PATH = '/.well-known/oauth-protected-resource';

const JSON_TYPE = 'application/json';

export function toRequest(incoming: HttpRequest, origin: string, body: string): Request {
  const { method, url, headers } = incoming;
  const abandoned = new AbortController();
  incoming.onAbandoned(() => abandoned.abort());
  return new Request(origin + url, {
    method,
    headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
    body: method === 'GET' || method === 'HEAD' ? undefined : body,
    signal: abandoned.signal,
  });
}

/** In the shape of the SDK's own refusals, which clients know how to show. */
export const refusal = (status: number, message: string, headers?: Record<string, string>): Response =>
  Response.json({ jsonrpc: '2.0', error: { code: -32000, message }, id: null }, { status, headers });

export async function serveFetch(route: Route, request: Request): Promise<Response> {
  const { host, pathname, search } = new URL(request.url);
  const finished: (() => void)[] = [];
  const reply = await route({
    method: request.method,
    url: pathname + search,
    headers: { host, ...Object.fromEntries(request.headers) },
    body: request.body ? Readable.fromWeb(request.body) : Readable.from([]),
    onFinished: (listener) => finished.push(listener),
    onAbandoned: (listener) =>
      request.signal.aborted ? listener() : request.signal.addEventListener('abort', listener),
  });
  for (const listener of finished) listener();
  return typeof reply === 'string' ? new Response(reply, { headers: { 'content-type': JSON_TYPE } }) : reply;
}

export async function serveNode(route: Route, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const finished: (() => void)[] = [];
  const reply = await route({
    method: request.method ?? 'GET',
    url: request.url ?? '/',
    headers: request.headers,
    address: request.socket.remoteAddress,
    body: request,
    onFinished: (listener) => finished.push(listener),
    onAbandoned(listener) {
      if (response.destroyed) listener();
      else response.on('close', () => response.writableEnded || listener());
    },
  });
  if (typeof reply === 'string') {
    response.writeHead(200, { 'content-type': JSON_TYPE, 'content-length': Buffer.byteLength(reply) }).end(reply);
  } else {
    response.writeHead(reply.status, [...reply.headers].flat());
    // The only way for this to fail is that the client has gone.
    await pipeline(reply.body ? Readable.fromWeb(reply.body) : [], response).catch(() => {});
  }
  for (const listener of finished) listener();
}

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
