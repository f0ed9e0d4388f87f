// Each JSON file here is a small contract, with calls and the exact request that each must send.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { generateInto, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';

const files = readdirSync(import.meta.dirname).filter((name) => name.endsWith('.json'));
const byName = (pairs) => [...pairs].sort(([a], [b]) => a.localeCompare(b));

function expectRequest(request, sent) {
  expect([request.method, request.path]).toEqual([sent.method, sent.path]);
  if (sent.query) expect(byName(request.query)).toEqual(byName(sent.query));
  for (const [name, start] of Object.entries(sent.headers ?? {}))
    expect(request.headers[name]?.slice(0, start.length)).toBe(start);
  if ('json' in sent) expect(JSON.parse(request.body)).toEqual(sent.json);
  if (sent.form) expect(byName(new URLSearchParams(request.body))).toEqual(byName(sent.form));
  for (const part of sent.body_includes ?? []) expect(request.body).toContain(part);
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
  expect(JSON.parse(text)).toMatchObject({ ok: true });
  // A write may read its record first.
  const sent = api.requests.filter(({ method }) => method !== 'GET' || wanted.sent.method === 'GET');
  expect(sent).toHaveLength(1);
  expectRequest(sent[0], wanted.sent);
  for (const part of wanted.result_includes ?? []) expect(text).toContain(part);
}

it.each(files)('%s', async (file) => {
  const api = await mockApi();
  onTestFinished(api.close);
  const text = readFileSync(join(import.meta.dirname, file), 'utf8');
  const { contract, calls } = JSON.parse(text.replaceAll('127.0.0.1:1', api.host));
  const args = ['--tools', 'all', '--approvals', 'client', '--store', join(scratch(), 'journal.db')];
  const client = await connect({ folder: await generateInto(contract), args });
  onTestFinished(client.close);

  for (const call of calls) {
    const { operation_id, path_params, query, headers, body } = call;
    const generic = { operation_id, path_params, query, headers, body, confirm: true, idempotency_key: randomUUID() };
    await expectCall(client, api, 'api_call', generic, call);

    const { tool, method } = await client.call('api_get_endpoint', { operation_id });
    const controls = method === 'GET' ? {} : { confirm: true, requestId: randomUUID() };
    await expectCall(client, api, tool, { ...path_params, query, headers, body, ...controls }, call);
  }
});
