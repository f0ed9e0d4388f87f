// The SDK's stateless handler builds a server, a transport and web streams for every request. A well-formed tool call
// with one answer needs none of them, so it goes to a long-lived server of its era. All else is left to that handler.
import {
  type AuthInfo,
  classifyInboundRequest,
  isJsonContentType,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type MessageExtraInfo,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from '@modelcontextprotocol/server';
import { type Binding, type Era, ToolServer } from '../../transport/mcp-server.js';
import type { Exchange } from './exchange.js';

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

  exchange(request: JSONRPCRequest, extra: MessageExtraInfo, exchange: Exchange): Promise<string> {
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      this.#waiting.set(id, (response) => resolve(JSON.stringify({ ...response, id: request.id })));
      this.onmessage?.({ ...request, id }, extra);
      exchange.onAbandoned(() => {
        this.#waiting.delete(id);
        this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
        resolve('');
      });
    });
  }
}

/** The era of a tool call in which the SDK's handler would find no fault. */
function eraOf({ method, headers }: Exchange, body: JSONRPCRequest): Era | undefined {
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

export interface Shortcut {
  /** Gives `undefined` for a request that must take the long way. */
  serve(exchange: Exchange, body: unknown, authInfo: AuthInfo): Promise<string> | undefined;
  close(): Promise<void>;
}

export async function openShortcut(binding: Binding): Promise<Shortcut> {
  const { host } = binding;
  const transports = { legacy: new SharedTransport(), modern: new SharedTransport() };
  await new ToolServer(binding, 'legacy').connect(transports.legacy);
  await new ToolServer(binding, 'modern').speak(MODERN_REVISION).connect(transports.modern);

  function hasOneAnswer(body: unknown): body is JSONRPCRequest {
    const { method, params } = (body ?? {}) as Partial<JSONRPCRequest>;
    if (method !== 'tools/call' || typeof params?.name !== 'string' || !host.has(params.name)) return false;
    return params._meta?.progressToken === undefined || !host.mayReportProgress(params.name);
  }

  return {
    serve(exchange, body, authInfo) {
      if (!hasOneAnswer(body)) return undefined;
      const era = eraOf(exchange, body);
      // Told the era, the SDK checks that its server speaks it.
      return era && transports[era].exchange(body, { authInfo, classification: { era } }, exchange);
    },
    async close() {
      await Promise.all([transports.legacy.close(), transports.modern.close()]);
    },
  };
}
