import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { type Json, MODERN_REVISION } from '../support/clients.js';

export type Era = 'legacy' | 'modern';

export interface RawCall {
  headers: Record<string, string>;
  body: Json;
}

export function toolCall(era: Era, name: string, args: object = {}, capabilities: object = {}): RawCall {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } };
  if (era === 'legacy') return { headers: { ...headers, 'mcp-protocol-version': '2025-06-18' }, body };
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN_REVISION,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  return {
    headers: { ...headers, 'mcp-protocol-version': MODERN_REVISION, 'mcp-method': 'tools/call', 'mcp-name': name },
    body: { ...body, params: { ...body.params, _meta } },
  };
}

/** The one JSON-RPC message of a response, whether it came plain or as an event. */
export const messageIn = (body: string): Json => JSON.parse(/^data: (.*)$/m.exec(body)?.[1] ?? (body || 'null'));

export const resultIn = (body: string): Json => JSON.parse(messageIn(body).result.content[0].text);

/** Unlike `fetch`, it may set `Host`. With no body, it is a GET. */
export function send(url: string, { headers, body }: Partial<RawCall> = {}, extra: Record<string, string> = {}) {
  return new Promise<{ status?: number; headers: Json; text: string }>((answered, failed) => {
    request(url, { method: body ? 'POST' : 'GET', headers: { ...headers, ...extra } }, async (response) =>
      answered({ status: response.statusCode, headers: response.headers, text: await text(response) }),
    )
      .on('error', failed)
      .end(typeof body === 'string' ? body : body && JSON.stringify(body));
  });
}
