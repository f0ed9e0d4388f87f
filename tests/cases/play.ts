// Serves a contract in this process, and makes each call through the generic tool and then the typed one.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { expect } from 'vitest';
import { compile } from '../../generator/compile.js';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { createServer } from '../../runtime/server.js';
import { asFile, scratch } from '../support/cli.js';
import { mockApi } from '../support/mock-api.js';

const byName = (pairs) => [...pairs].sort(([a], [b]) => a.localeCompare(b));

function expectRequest(request, { query, headers = {}, json, form, body_includes = [], ...exact }) {
  expect(request).toMatchObject(exact);
  if (query) expect(byName(request.query)).toEqual(byName(query));
  for (const [name, start] of Object.entries(headers))
    expect(request.headers[name]?.slice(0, start?.length)).toBe(start);
  if (json !== undefined) expect(JSON.parse(request.body)).toEqual(json);
  if (form) expect(byName(new URLSearchParams(request.body))).toEqual(byName(form));
  for (const part of body_includes) expect(request.body).toContain(part);
}

async function expectCall(client, api, name, args, { reply = {}, expect: wanted }) {
  api.requests = [];
  api.reply = () => reply;
  let text = await client.call(name, args);
  // The same write goes through both tools, so the second is a repeat on purpose.
  if (JSON.parse(text).status === 'held')
    text = await client.call(name, { ...args, repeatOf: JSON.parse(text).operationId });

  if (wanted.rejected) {
    expect(JSON.parse(text)).toMatchObject({ kind: 'validation', message: expect.stringContaining(wanted.rejected) });
    expect(api.requests).toEqual([]);
    return;
  }
  expect(JSON.parse(text), text).toMatchObject({ ok: true, ...wanted.result });
  // A write may read its record first.
  const sent = api.requests.filter(({ method }) => method !== 'GET' || wanted.sent.method === 'GET');
  expect(sent).toHaveLength(1);
  expectRequest(sent[0], wanted.sent);
  for (const part of wanted.result_includes ?? []) expect(text).toContain(part);
}

/** A real client, speaking stdio's lines to a server of the generated folder. */
async function connectInProcess(contract: object, env: Record<string, string>) {
  const [out, store] = [join(scratch(), 'generated'), join(scratch(), 'journal.db')];
  await compile({ contract: asFile(contract), name: 'api', out });
  const server = createServer(loadFolder(out), { tools: ['all'], approvals: 'client', store, env });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = server.stdio(input, output);
  const sdk = new Client({ name: 'opuntia-tests', version: '1' });
  // The SDK's client transport must spawn a process. This one frames the same lines over any two streams.
  await sdk.connect(new StdioServerTransport(output, input));
  return {
    async call(name: string, args: object): Promise<string> {
      const { content, isError = false } = await sdk.callTool({ name, arguments: args });
      expect(isError, content[0].text).toBe(!JSON.parse(content[0].text).ok);
      return content[0].text;
    },
    close: () => Promise.all([sdk.close(), server.close(), served]),
  };
}

/** The contract names the API as `127.0.0.1:1`. */
export async function serveContract(contract: object, env: Record<string, string> = {}) {
  const api = await mockApi();
  const client = await connectInProcess(JSON.parse(JSON.stringify(contract).replaceAll('127.0.0.1:1', api.host)), env);

  const endpoints = new Map<string, string>();

  async function play(call) {
    const { operation_id, path_params, query, headers, cookies, body } = call;
    const parts = { query, headers, cookies, body };
    const generic = { operation_id, path_params, ...parts, confirm: true, idempotency_key: randomUUID() };
    await expectCall(client, api, 'api_call', generic, call);

    if (!endpoints.has(operation_id))
      endpoints.set(operation_id, await client.call('api_get_endpoint', { operation_id }));
    const { tool, method } = JSON.parse(endpoints.get(operation_id));
    const controls = /^(GET|HEAD|OPTIONS|QUERY)$/.test(method) ? {} : { confirm: true, requestId: randomUUID() };
    await expectCall(client, api, tool, { ...path_params, ...parts, ...controls }, call);
  }

  return { play, close: () => Promise.all([client.close(), api.close()]) };
}
