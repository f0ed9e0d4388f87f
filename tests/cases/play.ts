// Serves a contract for real, and makes each call through the generic tool and then the typed one.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect } from 'vitest';
import { generateInto, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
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

async function expectCall({ sdk }, api, name, args, { reply = {}, expect: wanted }) {
  api.requests = [];
  api.reply = () => reply;
  const textOf = async (extra) => (await sdk.callTool({ name, arguments: { ...args, ...extra } })).content[0].text;
  let text = await textOf();
  // The same write goes through both tools, so the second is a repeat on purpose.
  if (JSON.parse(text).status === 'held') text = await textOf({ repeatOf: JSON.parse(text).operationId });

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

/** The contract names the API as `127.0.0.1:1`. */
export async function serveContract(contract: object, env?: Record<string, string>) {
  const api = await mockApi();
  const folder = await generateInto(JSON.parse(JSON.stringify(contract).replaceAll('127.0.0.1:1', api.host)));
  const args = ['--tools', 'all', '--approvals', 'client', '--store', join(scratch(), 'journal.db')];
  const client = await connect({ folder, args, env });

  async function play(call) {
    const { operation_id, path_params, query, headers, cookies, body } = call;
    const parts = { query, headers, cookies, body };
    const generic = { operation_id, path_params, ...parts, confirm: true, idempotency_key: randomUUID() };
    await expectCall(client, api, 'api_call', generic, call);

    const { tool, method } = await client.call('api_get_endpoint', { operation_id });
    const controls = /^(GET|HEAD|OPTIONS|QUERY)$/.test(method) ? {} : { confirm: true, requestId: randomUUID() };
    await expectCall(client, api, tool, { ...path_params, ...parts, ...controls }, call);
  }

  return { play, close: () => Promise.all([client.close(), api.close()]) };
}
