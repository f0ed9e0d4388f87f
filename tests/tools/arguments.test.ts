import fc from 'fast-check';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { createLog } from '../../runtime/core/log.js';
import { mockApi } from '../support/mock-api.js';
import { inProcess } from './in-process.js';
import { generateShop } from './shop.js';

const compiled = loadFolder(await generateShop());
const api = await mockApi();
const mcp = await inProcess(compiled, { baseUrl: api.url });
afterAll(() => Promise.all([mcp.close(), api.close()]));
beforeEach(() => {
  api.requests = [];
});

const body = { item: 'tea' };
const create = { operation_id: 'createOrder', body };

describe('a bad argument sends nothing, and is named', () => {
  it.each([
    ['create_order', { body, confrim: true }, /`confrim` is not an argument.*Did you mean `confirm`/],
    ['list_orders', { status: 'paid' }, /`status` is not an argument.*inside `query`/],
    ['get_order', { id: '7', constructor: 1 }, /`constructor` is not an argument/],
    ['get_order', {}, /id/],
    ['api_call', { ...create, params: {} }, /Did you mean `path_params`/],
    ['api_call', { body }, /`operation_id` is required/],
    ['api_call', { ...create, confirm: 'true' }, /`confirm` must be true or false/],
    ['api_call', { ...create, confirm: 1, fields: 'id' }, /`fields` must be a list.*`confirm` must be/],
    ['api_call', { ...create, query: [] }, /`query` must be an object/],
    ['api_call', { ...create, confirm: true, idempotency_key: '' }, /`idempotency_key` must be/],
    ['api_call', { ...create, confirm: true, idempotency_key: 'a\r\nb' }, /`idempotency_key` must be/],
    ['api_call', { ...create, confirm: true, idempotency_key: 'a', requestId: 'b' }, /one value/],
    ['update_order', { id: '7', body, expectedVersion: 'REPLACE_ME' }, /64-character/],
    ['api_search_api', { query: 'refund', limit: 26 }, /from 1 to 25/],
    ['api_whoami', { verbose: true }, /`verbose` is not an argument/],
    ['mcp_operation', {}, /Give `operationId` or `requestId`/],
    ['mcp_preview', { tool: 'get_order', arguments: { id: '7' } }, /changes nothing/],
    ['mcp_preview', { tool: 'create_order', arguments: { bdy: body } }, /Did you mean `body`/],
  ])('%s %j', async (tool, args, message) => {
    const result = await mcp.call(tool, args);
    expect(result).toMatchObject({ ok: false, kind: 'validation', fatal: false });
    expect(result.message).toMatch(message);
    expect(api.requests).toEqual([]);
  });
});

it('takes objects and lists as JSON text, and null for an omission', async () => {
  api.reply = () => ({ body: { item: 'tea', note: 'long' } });
  const args = {
    operation_id: 'listOrders',
    query: '{"status":"paid"}',
    fields: '["item"]',
    body: null,
    confirm: null,
  };
  expect((await mcp.call('api_call', args)).data).toEqual({ item: 'tea' });
  expect(api.requests.map(({ url }) => url)).toEqual(['/orders?status=paid']);
});

it('maps a renamed path parameter back', async () => {
  const { inputSchema } = (await mcp.list()).find(({ name }) => name === 'run_search');
  await mcp.call('run_search', { [inputSchema.required[0]]: 'late' });
  expect(api.requests.map(({ url }) => url)).toEqual(['/saved/late']);
});

it('lets a version confirm a typed write, but not against confirm: false nor on the generic tool', async () => {
  const write = { id: '7', body };
  const generic = { operation_id: 'updateOrder', path_params: { id: '7' }, body };
  const { version } = await mcp.call('mcp_preview', { tool: 'update_order', arguments: { ...write, confirm: true } });
  expect(await mcp.call('mcp_preview', { tool: 'api_call', arguments: generic })).toMatchObject({ version });
  expect((await mcp.call('api_call', { ...generic, expectedVersion: version })).status).toBe('preview');
  expect((await mcp.call('update_order', { ...write, expectedVersion: version, confirm: false })).status).toBe(
    'preview',
  );
  expect(api.requests.filter(({ method }) => method === 'PATCH')).toEqual([]);
  expect((await mcp.call('update_order', { ...write, expectedVersion: version })).status).toBe('succeeded');
});

it('suggests operations for an unknown id, by spelling and by meaning', async () => {
  for (const operation_id of ['refundOrdr', 'orders_refund_create']) {
    const { kind, suggestions } = await mcp.call('api_call', { operation_id });
    expect(kind).toBe('not_found');
    expect(suggestions).toContainEqual(expect.objectContaining({ operation_id: 'refundOrder', method: 'POST' }));
  }
});

it('says that a disabled operation is disabled', async () => {
  for (const tool of ['api_call', 'api_get_endpoint']) {
    expect(await mcp.call(tool, { operation_id: 'rotateKeys' })).toMatchObject({ ok: false, code: 'disabled' });
  }
  expect(api.requests).toEqual([]);
});

it('answers any arguments with a result, and writes nothing unconfirmed', async () => {
  const tools = await mcp.list();
  const calls = fc.constantFrom(...tools).chain(({ name, inputSchema }) => {
    const names = Object.keys(inputSchema.properties).filter((key) => key !== 'wait_seconds');
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('createOrder', 'update_order', body));
    const args = fc.dictionary(fc.constantFrom(...names, 'toString'), value, { maxKeys: 4 });
    return fc.tuple(
      fc.constant(name),
      args.filter(({ confirm }) => confirm !== true),
    );
  });
  const property = fc.asyncProperty(calls, async ([name, args]) => {
    expect((await mcp.call(name, args)).kind).not.toBe('server');
  });
  await fc.assert(property, { seed: 7, numRuns: 400 });
  expect(api.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
});

it('turns an unexpected exception into a clean error, logged under an event id and without its text', async () => {
  const logged: object[] = [];
  const log = { ...createLog('silent'), error: (fields: object) => logged.push(fields) };
  let failures = 1;
  const loadTool = (name: string) =>
    failures-- > 0 ? Promise.reject(new TypeError('card 4111')) : compiled.loadTool(name);
  const broken = await inProcess({ ...compiled, loadTool }, { baseUrl: api.url, log });
  const result = await broken.call('list_orders');
  expect(result).toMatchObject({ ok: false, kind: 'server', message: expect.stringContaining(result.event_id) });
  expect(logged).toMatchObject([
    { eventId: result.event_id, error: 'TypeError', stack: expect.stringContaining('arguments.test.ts') },
  ]);
  expect(JSON.stringify([result, logged])).not.toContain('card 4111');
  expect((await broken.call('list_orders')).ok).toBe(true);
  await broken.close();
});
