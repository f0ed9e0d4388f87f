// `/mcp`: stateless Streamable HTTP, in both eras of the protocol. The SDK's handler builds a server, a transport and
// web streams for every request. A well-formed tool call with one answer needs none of them; all else is left to it.
import { createMcpHandler, isJsonContentType } from '@modelcontextprotocol/server';
import type { Registry } from '../tools/registry.js';
import type { Era } from '../transport/calls.js';
import { LEGACY_REVISIONS, MODERN_REVISION, plainRequestIn, respondTo, toolCallIn } from '../transport/direct.js';
import { InFlight } from '../transport/json-rpc.js';
import { type Binding, type Origin, ToolServer } from '../transport/mcp-server.js';
import { type HttpRequest, type HttpResponse, toRequest } from './http.js';

/** The SDK's handler would find no fault in these headers. */
function headersFit({ method, headers }: HttpRequest, era: Era, name: string): boolean {
  if (method !== 'POST' || !isJsonContentType(headers['content-type'])) return false;
  const { accept = '', 'mcp-protocol-version': version } = headers;
  if (era === 'modern')
    return version === MODERN_REVISION && headers['mcp-method'] === 'tools/call' && headers['mcp-name'] === name;
  const isSupported = version === undefined || LEGACY_REVISIONS.includes(String(version));
  return isSupported && accept.includes('application/json') && accept.includes('text/event-stream');
}

export class Endpoint {
  /** A streamed response is handed over before its call has ended, so a shutdown waits for these too. */
  readonly calls = new InFlight<unknown>();
  readonly #binding: Binding;
  readonly #handler = createMcpHandler(({ era }) => new ToolServer(this.#binding, era));

  constructor(registry: Registry) {
    // The caller rides on the request itself, so no server holds one.
    const originOf: Binding['originOf'] = ({ http }) => http?.authInfo?.extra as unknown as Origin;
    this.#binding = { registry, originOf, calls: this.calls };
  }

  /** `body` is `undefined` where it is not JSON. */
  async serve(
    incoming: HttpRequest,
    body: unknown,
    { caller, turn }: Origin,
    origin: () => string,
  ): Promise<HttpResponse> {
    const { registry } = this.#binding;
    const { traceparent, tracestate } = incoming.headers;
    const request = plainRequestIn(body);
    const named = request && toolCallIn(request, registry);
    if (request && named && headersFit(incoming, request.era, named.name)) {
      const { id, era, capabilities } = request;
      const { name, given } = named;
      if (request.meta?.progressToken === undefined || !registry.mayReportProgress(name, given)) {
        await turn?.();
        const cancel = new AbortController();
        incoming.onAbandoned(() => cancel.abort());
        const meta = traceparent ? { traceparent, tracestate, ...request.meta } : request.meta;
        return (
          (await respondTo(id, { era, name, given, meta, capabilities, caller, signal: cancel.signal }, registry)) ?? ''
        );
      }
    }
    const authInfo = {
      token: '',
      clientId: '',
      scopes: [],
      extra: { caller, turn, meta: { traceparent, tracestate } },
    };
    // The SDK gets no text to parse, since it would round long numbers. It refuses an empty body as not JSON.
    return this.#handler.fetch(toRequest(incoming, origin(), ''), { authInfo, parsedBody: body });
  }

  close(): Promise<void> {
    return this.#handler.close();
  }
}
