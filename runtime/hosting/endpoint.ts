// `/mcp`: stateless Streamable HTTP, in both eras of the protocol. The SDK's handler builds a server, a transport and
// web streams for every request. A well-formed tool call with one answer needs none of them; all else is left to it.
import { createMcpHandler, isJsonContentType, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/server';
import type { Caller } from '../core/caller.js';
import type { Registry } from '../tools/registry.js';
import { InFlight } from '../transport/json-rpc.js';
import {
  type Binding,
  MODERN_REVISION,
  type PlainCall,
  plainCallIn,
  respondTo,
  ToolServer,
} from '../transport/mcp-server.js';
import { type HttpRequest, type HttpResponse, toRequest } from './http.js';

/** The SDK's handler would find no fault in these headers. */
function headersFit({ method, headers }: HttpRequest, { era, name }: PlainCall): boolean {
  if (method !== 'POST' || !isJsonContentType(headers['content-type'])) return false;
  const { accept = '', 'mcp-protocol-version': version } = headers;
  if (era === 'modern')
    return version === MODERN_REVISION && headers['mcp-method'] === 'tools/call' && headers['mcp-name'] === name;
  const isSupported =
    version === undefined || (version !== MODERN_REVISION && SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)));
  return isSupported && accept.includes('application/json') && accept.includes('text/event-stream');
}

export class Endpoint {
  /** A streamed response is handed over before its call has ended, so a shutdown waits for these too. */
  readonly calls = new InFlight<unknown>();
  readonly #binding: Binding;
  readonly #handler = createMcpHandler(({ era }) => new ToolServer(this.#binding, era));

  constructor(registry: Registry) {
    // The caller rides on the request itself, so no server holds one.
    const originOf: Binding['originOf'] = ({ http }) => http?.authInfo?.extra as ReturnType<Binding['originOf']>;
    this.#binding = { registry, originOf, calls: this.calls };
  }

  /** `body` is `undefined` where it is not JSON. */
  async serve(incoming: HttpRequest, body: unknown, caller: Caller, origin: () => string): Promise<HttpResponse> {
    const { registry } = this.#binding;
    const { traceparent, tracestate } = incoming.headers;
    const trace = { traceparent, tracestate };
    const plain = plainCallIn(body, registry);
    const isStreamed = plain?.meta?.progressToken !== undefined && registry.mayReportProgress(plain.name, plain.given);
    if (plain && !isStreamed && headersFit(incoming, plain)) {
      const cancel = new AbortController();
      incoming.onAbandoned(() => cancel.abort());
      const call = { ...plain, meta: { ...trace, ...plain.meta }, caller, signal: cancel.signal };
      return (await respondTo(plain.id, call, this.#binding)) ?? '';
    }
    const authInfo = { token: '', clientId: '', scopes: [], extra: { caller, trace } };
    // The SDK gets no text to parse, since it would round long numbers. It refuses an empty body as not JSON.
    return this.#handler.fetch(toRequest(incoming, origin(), ''), { authInfo, parsedBody: body });
  }

  close(): Promise<void> {
    return this.#handler.close();
  }
}
