// `/mcp`: stateless Streamable HTTP, in both eras of the protocol.
import { createMcpHandler, type ServerContext } from '@modelcontextprotocol/server';
import type { Caller } from '../../core/caller.js';
import type { Host } from '../../tools/host.js';
import { ToolServer } from '../../transport/mcp-server.js';
import { type Exchange, type Reply, toRequest } from './exchange.js';
import { openShortcut } from './shortcut.js';

export interface Endpoint {
  /** `parsedBody` is `undefined` where the body is not JSON. */
  serve(exchange: Exchange, parsedBody: unknown, caller: Caller): Promise<Reply>;
  close(): Promise<void>;
}

/** The caller rides on the request itself, so no server holds one. */
const callerOf = ({ http }: ServerContext): Caller => http?.authInfo?.extra?.caller as Caller;

export async function openEndpoint(host: Host, origin: () => string): Promise<Endpoint> {
  const binding = { host, callerOf };
  const shortcut = await openShortcut(binding);
  const stock = createMcpHandler(({ era }) => new ToolServer(binding, era));
  return {
    serve(exchange, parsedBody, caller) {
      const authInfo = { token: '', clientId: '', scopes: [], extra: { caller } };
      return (
        shortcut.serve(exchange, parsedBody, authInfo) ??
        // The SDK gets no text to parse, since it would round long numbers. It refuses an empty body as not JSON.
        stock.fetch(toRequest(exchange, origin(), ''), { authInfo, parsedBody })
      );
    },
    async close() {
      await Promise.all([shortcut.close(), stock.close()]);
    },
  };
}
