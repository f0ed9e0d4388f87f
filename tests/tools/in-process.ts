// The library's server, called by a real client with no process and no socket between them.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import { createLog } from '../../runtime/core/log.js';
import { createServer, type ServerOptions } from '../../runtime/server.js';
import { scratch } from '../support/cli.js';
import type { Json } from '../support/clients.js';
import { TOKEN } from './shop.js';

export const ORIGIN = 'http://localhost:9';

export const mounted = (compiled: CompiledApi, options: ServerOptions = {}) =>
  createServer(compiled, {
    publicUrl: ORIGIN,
    env: { API_TOKEN: TOKEN },
    store: `${scratch()}/journal.db`,
    log: createLog('silent'),
    ...options,
  });

export async function inProcess(compiled: CompiledApi, options?: ServerOptions) {
  const server = mounted(compiled, options);
  const client = new Client({ name: 'opuntia-tests', version: '1' });
  const fetch = (url: string | URL, init?: RequestInit) => server.fetch(new Request(url, init));
  await client.connect(new StreamableHTTPClientTransport(new URL(`${ORIGIN}/mcp`), { fetch }));
  return {
    client,
    close: server.close,
    list: async (): Promise<Json[]> => (await client.listTools()).tools,
    async call(name: string, args: Json = {}): Promise<Json> {
      const { content }: Json = await client.callTool({ name, arguments: args });
      return JSON.parse(content[0].text);
    },
  };
}
