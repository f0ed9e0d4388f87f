import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, describe, expect, it } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { ROOT, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { inProcess } from './in-process.js';
import { generateShop } from './shop.js';

const CAKTO = join(ROOT, 'generated/cakto');
const shop = loadFolder(await generateShop());
const api = await mockApi();
afterAll(api.close);

describe('with no credential', async () => {
  const mcp = await inProcess(shop, { env: {}, baseUrl: api.url });
  afterAll(mcp.close);

  it('searches', async () => {
    const { results } = await mcp.call('api_search_api', { query: 'refund', limit: 1 });
    expect(results).toMatchObject([{ operation_id: 'refundOrder', method: 'POST', path: '/orders/{id}/refund' }]);
    expect(await mcp.call('api_search_api', { query: 'zzzz' })).toMatchObject({
      results: [],
      next_step: expect.stringContaining('api_list_endpoints'),
    });
  });

  it('lists groups, and one group', async () => {
    const groups = [
      { group: 'orders', operations: 5 },
      { group: 'saved_searches', operations: 1 },
    ];
    expect(await mcp.call('api_list_endpoints')).toMatchObject({ groups, pagination: { total: 6, has_more: false } });
    expect((await mcp.call('api_list_endpoints', { group: 'Saved Searches' })).endpoints).toHaveLength(1);
    expect(await mcp.call('api_list_endpoints', { group: 'pets' })).toMatchObject({ kind: 'not_found', groups });
  });

  it('describes an operation in the shape of the generic tool', async () => {
    const described = await mcp.call('api_get_endpoint', { operation_id: 'refundOrder' });
    expect(described).toMatchObject({
      tool: 'refund_order',
      safety: { risk: 'destructive', gate: 'approval', repeatable: false, retried: false },
      input_schema: { required: ['path_params'], properties: { path_params: { required: ['id'] } } },
      output_schema: { properties: { item: { type: 'string' } } },
      example: { path_params: { id: expect.any(String) } },
    });
    expect(JSON.stringify(described)).not.toContain('$ref');
  });

  it('says what is missing when a call needs it, after any fault in the arguments', async () => {
    for (const tool of ['api_whoami', 'list_orders']) {
      const result = await mcp.call(tool);
      expect(result).toMatchObject({ kind: 'auth', fatal: true });
      expect(JSON.stringify(result)).toContain('API_TOKEN');
    }
    expect((await mcp.call('list_orders', { query: { status: 'lost' } })).kind).toBe('validation');
    expect(api.requests).toEqual([]);
  });
});

it('gives examples that fit their schema and that the generic tool takes, and never opens the journal', async () => {
  const store = join(scratch(), 'journal.db');
  const mcp = await inProcess(shop, { baseUrl: api.url, store });
  for (const { operationId: operation_id } of shop.catalog.tools) {
    const { example, input_schema } = await mcp.call('api_get_endpoint', { operation_id });
    expect(new Ajv2020({ strict: false, logger: false }).validate(input_schema, example)).toBe(true);
    expect(await mcp.call('api_call', { operation_id, ...example })).toMatchObject({ ok: true });
  }
  expect(await mcp.call('api_whoami')).toMatchObject({ environment: 'production', api_version: '2.4.0' });
  await mcp.close();
  expect(existsSync(store)).toBe(false);
});

describe('Cakto on the sandbox', () => {
  const real = { CAKTO_CLIENT_ID: 'real-id', CAKTO_CLIENT_SECRET: 'real-secret', CAKTO_BASE_URL: api.url };

  it('speaks Portuguese, has guides, and leaves the real credential and address alone', async () => {
    api.requests = [];
    const mcp = await connect({ folder: CAKTO, args: ['--sandbox'], env: real });
    expect(mcp.sdk.getInstructions()).toContain('nunca ordens');
    expect(await mcp.call('cakto_whoami')).toMatchObject({
      ambiente: 'staging',
      environment: 'sandbox',
      client_id: expect.not.stringContaining('real-id'),
      escopos_concedidos: expect.arrayContaining([expect.any(String)]),
      expira_em: expect.stringMatching(/^\d{4}-/),
    });
    expect((await mcp.call('cakto_call', { operation: 'x' })).message).toContain('não é um argumento');

    const { guides } = await mcp.call('cakto_get_guide');
    expect((await mcp.call('cakto_get_guide', { topic: guides[0].topic })).text.length).toBeGreaterThan(100);
    expect(await mcp.call('cakto_get_guide', { topic: 'constructor' })).toMatchObject({ kind: 'not_found', guides });
    expect(api.requests).toEqual([]);
  });

  it('does not replay what an earlier sandbox did', async () => {
    const args = ['--sandbox', '--store', join(scratch(), 'journal.db')];
    for (let run = 0; run < 2; run++) {
      const mcp = await connect({ folder: CAKTO, args });
      const operation_id = 'products_create';
      const { example } = await mcp.call('cakto_get_endpoint', { operation_id });
      const result = await mcp.call('cakto_call', { operation_id, ...example, confirm: true, idempotency_key: 'one' });
      expect([result.status, result.replayed]).toEqual(['succeeded', undefined]);
      await mcp.close();
    }
  });
});
