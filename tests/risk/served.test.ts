// The gate of one call, as a client that cannot approve meets it.
import { afterAll, beforeEach, expect, it } from 'vitest';
import { asFile } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { contractOf, inQuery, json, record, text } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';

const api = await mockApi();
afterAll(() => api.close());
beforeEach(() => void api.requests.splice(0));

const taking = (operationId: string, fields: object) => ({ operationId, requestBody: json(record(fields)) });
const paths = {
  '/boards/{id}': { patch: taking('updateBoard', { title: text, admin: { type: 'boolean' } }) },
  '/graphql': { post: taking('graphql', { query: text }) },
  '/notes/search': { post: taking('searchNotes', { text, _method: text }) },
  '/sms': { get: { operationId: 'sms', summary: 'Send SMS', parameters: [inQuery('to')] } },
  '/widgets/frobnicate': { post: { operationId: 'frobnicate' } },
};
const client = await connect({
  folder: asFile(contractOf(paths, { servers: [{ url: api.url }], security: [] })),
  env: { SHOP_TOKEN: 'made-up' },
});
const board = { operation_id: 'updateBoard', path_params: { id: '7' } };

it.each([
  { ...board, body: { admin: true } },
  { operation_id: 'graphql', body: { query: 'mutation { deleteCustomer(id: 7) }' } },
  { operation_id: 'searchNotes', body: { _method: 'DELETE' } },
  { operation_id: 'frobnicate' },
])('waits for a person, and is no read: %j', async (call) => {
  expect(await client.call('shop_call', { ...call, confirm: true })).toMatchObject({ status: 'awaiting_approval' });
  expect(await client.call('shop_read', call)).toMatchObject({ ok: false });
  expect(api.requests).toEqual([]);
});

it.each([
  { operation_id: 'graphql', body: { query: '{ customers { id } }' } },
  { operation_id: 'searchNotes', body: { text: 'tea' } },
])('reads at once, as often as it is asked: %j', async (call) => {
  for (const tool of ['shop_read', 'shop_call']) expect(await client.call(tool, call)).toMatchObject({ ok: true });
  expect(api.requests).toHaveLength(2);
});

it.each([
  { ...board, body: { title: 'Plans', admin: false } },
  { operation_id: 'sms', query: { to: '1' } },
])('needs only confirm: %j', async (call) => {
  await client.call('shop_call', call);
  expect(api.requests).toEqual([]);
  expect(await client.call('shop_call', { ...call, confirm: true })).toMatchObject({ status: 'succeeded' });
});
