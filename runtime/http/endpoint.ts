// `/mcp`: stateless Streamable HTTP, in both eras of the protocol.
import { createMcpHandler, type ServerContext } from '@modelcontextprotocol/server';
import type { Caller } from '../caller.js';
import type { Host } from '../host/host.js';
import { ToolServer } from '../host/mcp-server.js';
import { MAX_MESSAGE_BYTES, parseMessage } from '../host/message.js';
import { type Exchange, type Reply, toRequest } from './exchange.js';
import { openShortcut } from './shortcut.js';

export interface Endpoint {
  serve(exchange: Exchange, body: string, caller: Caller): Promise<Reply>;
  close(): Promise<void>;
}

/** The caller rides on the request itself, so no server holds one. */
const callerOf = ({ http }: ServerContext): Caller => http?.authInfo?.extra?.caller as Caller;

export async function openEndpoint(host: Host, origin: () => string): Promise<Endpoint> {
  const binding = { host, callerOf };
  const shortcut = await openShortcut(binding);
  const stock = createMcpHandler(({ era }) => new ToolServer(binding, era), { maxRequestBodySize: MAX_MESSAGE_BYTES });
  return {
    serve(exchange, body, caller) {
      // Where it is not JSON, the SDK's handler reads it again and words the refusal.
      const parsedBody = parseMessage(body);
      const authInfo = { token: '', clientId: caller.label, scopes: [], extra: { caller } };
      return (
        shortcut.serve(exchange, parsedBody, authInfo) ??
        stock.fetch(toRequest(exchange, origin(), body), { authInfo, parsedBody })
      );
    },
    async close() {
      await Promise.all([shortcut.close(), stock.close()]);
    },
  };
}
