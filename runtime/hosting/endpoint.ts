// `/mcp`: stateless Streamable HTTP, in both eras of the protocol.
// The SDK's stateless handler builds a server, a transport and web streams for every request. A well-formed tool call
// with one answer needs none of them, so it goes to a long-lived server of its era. All else is left to that handler.
import {
  type AuthInfo,
  classifyInboundRequest,
  createMcpHandler,
  isJsonContentType,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type MessageExtraInfo,
  type RequestId,
  type ServerContext,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from '@modelcontextprotocol/server';
import type { Caller } from '../core/caller.js';
import type { Registry } from '../tools/registry.js';
import { InFlight } from '../transport/json-rpc.js';
import { type Era, ToolServer } from '../transport/mcp-server.js';
import { type HttpRequest, type HttpResponse, toRequest } from './http.js';

const MODERN_REVISION = '2026-07-28';

/** Carries many callers' requests to one server. Their ids may clash, so each travels under an id of ours. */
class SharedTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  readonly #waiting = new Map<RequestId | undefined, (response: JSONRPCMessage) => void>();
  #lastId = 0;

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('method' in message) return;
    this.#waiting.get(message.id)?.(message);
    this.#waiting.delete(message.id);
  }

  serve(request: JSONRPCRequest, extra: MessageExtraInfo, incoming: HttpRequest): Promise<string> {
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      this.#waiting.set(id, (response) => resolve(JSON.stringify({ ...response, id: request.id })));
      this.onmessage?.({ ...request, id }, extra);
      incoming.onAbandoned(() => {
        this.#waiting.delete(id);
        this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
        resolve('');
      });
    });
  }
}

/** The era of a tool call in which the SDK's handler would find no fault. */
function eraOf({ method, headers }: HttpRequest, body: JSONRPCRequest): Era | undefined {
  if (!isJsonContentType(headers['content-type'])) return undefined;
  const version = headers['mcp-protocol-version'] as string | undefined;
  const route = classifyInboundRequest({ httpMethod: method, protocolVersionHeader: version, body });
  if (route.kind === 'modern') {
    const headersAgree = headers['mcp-method'] === body.method && headers['mcp-name'] === body.params?.name;
    return route.messageKind === 'request' && version === MODERN_REVISION && headersAgree ? 'modern' : undefined;
  }
  const { accept = '' } = headers;
  const acceptable = accept.includes('application/json') && accept.includes('text/event-stream');
  const supported = version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version);
  return route.kind === 'legacy' && route.reason === 'no-claim' && acceptable && supported ? 'legacy' : undefined;
}

/** The caller rides on the request itself, so no server holds one. */
const callerOf = ({ http }: ServerContext): Caller => http?.authInfo?.extra?.caller as Caller;

export class Endpoint {
  readonly calls = new InFlight<unknown>();
  readonly #registry: Registry;
  readonly #shared = { legacy: new SharedTransport(), modern: new SharedTransport() };
  readonly #stock: ReturnType<typeof createMcpHandler>;

  constructor(registry: Registry) {
    this.#registry = registry;
    this.#stock = createMcpHandler(({ era }) => new ToolServer({ registry, callerOf, calls: this.calls }, era));
  }

  async open(): Promise<void> {
    const binding = { registry: this.#registry, callerOf };
    await new ToolServer(binding, 'legacy').connect(this.#shared.legacy);
    await new ToolServer(binding, 'modern').speak(MODERN_REVISION).connect(this.#shared.modern);
  }

  /** `body` is `undefined` where it is not JSON. */
  serve(incoming: HttpRequest, body: unknown, caller: Caller, origin: string): Promise<HttpResponse> {
    const authInfo: AuthInfo = { token: '', clientId: '', scopes: [], extra: { caller } };
    const era = this.#hasOneAnswer(body) && eraOf(incoming, body);
    // Told the era, the SDK checks that its server speaks it.
    if (era) return this.#shared[era].serve(body, { authInfo, classification: { era } }, incoming);
    // The SDK gets no text to parse, since it would round long numbers. It refuses an empty body as not JSON.
    return this.#stock.fetch(toRequest(incoming, origin, ''), { authInfo, parsedBody: body });
  }

  async close(): Promise<void> {
    await Promise.all([this.#shared.legacy.close(), this.#shared.modern.close(), this.#stock.close()]);
  }

  #hasOneAnswer(body: unknown): body is JSONRPCRequest {
    const { method, params } = (body ?? {}) as Partial<JSONRPCRequest>;
    if (method !== 'tools/call' || typeof params?.name !== 'string' || !this.#registry.has(params.name)) return false;
    return params._meta?.progressToken === undefined || !this.#registry.mayReportProgress(params.name);
  }
}
