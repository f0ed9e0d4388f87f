import { afterAll, describe, expect, it } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import type { ServerOptions } from '../../runtime/server.js';
import { instructionsOf } from '../../runtime/tools/registry.js';
import { mockApi } from '../support/mock-api.js';
import { inProcess, mounted } from './in-process.js';
import { generateShop } from './shop.js';

const shop = loadFolder(await generateShop());
const api = await mockApi();
afterAll(api.close);

const READS = ['get_order', 'list_orders', 'run_search'];
const ORDERS = ['create_order', 'get_order', 'list_orders', 'refund_order', 'update_order'];

async function listOf(compiled: CompiledApi, options?: ServerOptions) {
  const mcp = await inProcess(compiled, options);
  return mcp.list().finally(mcp.close);
}

const typedIn = async (compiled: CompiledApi, options?: ServerOptions) =>
  (await listOf(compiled, options)).map(({ name }) => name).filter((name) => !/^(api|mcp)_/.test(name));

function withTools(count: number, description = 'A tool.'): CompiledApi {
  const tools = Array.from({ length: count }, (_, index) => ({
    ...shop.catalog.tools[1],
    name: `tool_${index}`,
    description,
  }));
  return { ...shop, catalog: { ...shop.catalog, tools } };
}

it('lists only what MCP defines of a tool, and no output schema', async () => {
  const tools = await listOf(shop);
  for (const tool of tools)
    expect(Object.keys(tool).sort()).toEqual(['annotations', 'description', 'inputSchema', 'name']);
  expect(tools.find(({ name }) => name === 'api_call').annotations).toMatchObject({
    readOnlyHint: false,
    destructiveHint: true,
  });
});

it.each([
  [100, 'A tool.', 100],
  [101, 'A tool.', 0],
  [60, 'é'.repeat(800), 0],
])('of %i typed tools, lists by default those that fit (%#)', async (count, description, listed) => {
  expect(await typedIn(withTools(count, description))).toHaveLength(listed);
  expect(await typedIn(withTools(count, description), { tools: ['all'] })).toHaveLength(count);
});

it.each(['en', 'pt-BR'] as const)('keeps the generic list and the instructions small in %s', async (language) => {
  const long = { ...shop.catalog.api, language, title: 'T'.repeat(5000), instructions: 'Be brief. '.repeat(500) };
  const guides = ['authentication', 'errors', 'paging'].map((topic) => ({ topic, title: topic }));
  const tools = await listOf(
    { ...shop, catalog: { ...shop.catalog, api: long, guides } },
    { tools: ['none'], approvals: 'client' },
  );
  expect(tools).toHaveLength(12);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(8000);
  expect(instructionsOf(long, false)).toHaveLength(2047);
  expect(instructionsOf(long, false)).toMatch(/mcp_operation.*Be brief/s);
});

it.each([
  [['orders'], ORDERS],
  [
    ['Saved Searches', 'get_order'],
    ['get_order', 'run_search'],
  ],
  [['refundOrder'], ['refund_order']],
  [['order'], ORDERS],
  [['saved search'], ['run_search']],
])('picks %j', async (tools, expected) => {
  expect(await typedIn(shop, { tools })).toEqual(expected);
});

it.each([{ callers: 'keys' }, { oidcIssuer: 'https://id.test' }])('refuses %j over stdio', async (options) => {
  await expect(mounted(shop, options).stdio()).rejects.toThrow('Add --http');
});

it('refuses a selection that names nothing', () => {
  expect(() => mounted(shop, { tools: ['ordrs'] })).toThrow(/"ordrs". Did you mean orders/);
});

describe('read-only', async () => {
  const mcp = await inProcess(shop, { readOnly: true, tools: ['all', 'refund_order'], baseUrl: api.url });
  afterAll(mcp.close);

  it('lists nothing that writes, even when it is named', async () => {
    const tools = await mcp.list();
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    expect(tools.map(({ name }) => name).filter((name) => !name.startsWith('api_'))).toEqual([
      'mcp_operation',
      ...READS,
    ]);
  });

  it.each([
    ['create_order', { body: { item: 'tea' }, confirm: true }],
    ['api_call', { operation_id: 'refundOrder', path_params: { id: '7' }, confirm: true }],
    ['api_get_endpoint', { operation_id: 'refundOrder' }],
    ['mcp_preview', { tool: 'refund_order', arguments: { id: '7' } }],
    ['mcp_operation', { requestId: 'one' }],
  ])('refuses %s', async (tool, args) => {
    expect(await mcp.call(tool, args)).toMatchObject({ ok: false, kind: 'scope', code: 'read_only' });
    expect(api.requests).toEqual([]);
  });

  it('names no tool that it does not list', async () => {
    const tools = await mcp.list();
    const named = `${JSON.stringify(tools)} ${mcp.client.getInstructions()}`.match(/\b(api|mcp)_[a-z_]+/g);
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
  });

  it('keeps writes out of discovery', async () => {
    const { results } = await mcp.call('api_search_api', { query: 'refund an order', limit: 1 });
    const { endpoints } = await mcp.call('api_list_endpoints');
    const { suggestions } = await mcp.call('api_call', { operation_id: 'refundOrdr' });
    for (const found of [results, endpoints, suggestions]) {
      expect(new Set(found.map(({ method }) => method))).toEqual(new Set(['GET']));
    }
  });
});

it('pages the endpoints without losing one', async () => {
  const mcp = await inProcess(withTools(230));
  const names: string[] = [];
  for (let page = 1; page; ) {
    const { endpoints, pagination } = await mcp.call('api_list_endpoints', { page });
    names.push(...endpoints.map(({ tool }) => tool));
    page = pagination.next_page;
  }
  expect([names.length, new Set(names).size]).toEqual([230, 230]);
  await mcp.close();
});
