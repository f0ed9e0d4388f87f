import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compiled, contractOf, toolOf } from '../support/contracts.js';

type Ids = Record<string, string | undefined>;

async function named(ids: Ids, before?: Awaited<ReturnType<typeof compiled>>) {
  const paths = Object.fromEntries(Object.entries(ids).map(([path, operationId]) => [path, { get: { operationId } }]));
  const tools = before?.tools.map(({ name, operationId, request }) => ({ name, operationId, ...request }));
  return compiled(contractOf(paths), { name: 'api', lock: tools && { tools } });
}

describe('tool names', () => {
  it.each([
    ['listHTTPHooks', 'list_http_hooks'],
    ['getUserIDs', 'get_user_ids'],
    ['repos/get-v2Content', 'repos_get_v2_content'],
    ['ListarCobranças', 'listar_cobrancas'],
    ['größe', 'grosse'],
    ['3dsVerify', 'op_3ds_verify'],
    ['con', 'op_con'],
    ['delete', 'delete'],
    ['получитьЗаказ2', 'get_orders_by_id'],
    [undefined, 'get_orders_by_id'],
    [
      'code-security/get-single-configuration-for-an-enterprise-organization',
      'code_security_get_single_config_enterprise_org',
    ],
  ])('turns %s into %s', async (id, name) => {
    expect((await named({ '/orders/{id}': id })).tools[0]).toMatchObject({ name, operationId: id ?? name });
  });

  it('are valid, unique and independent of the order of paths, and ids are unique too', async () => {
    const id = fc.oneof(
      fc.constantFrom(
        'getUser',
        'get_user',
        'GetUser',
        'api_call',
        'mcpPreview',
        'nul',
        'get_a',
        'x'.repeat(80),
        undefined,
      ),
      fc.string({ unit: 'grapheme' }),
    );
    const path = fc.constantFrom('/a', '/A', '/a/', '/a-', '/b', '/注文', '/顧客', '/c/{d}', '/c/by/d');
    const property = fc.asyncProperty(fc.dictionary(path, id), async (ids) => {
      const { tools } = await named(ids);
      const names = tools.map(({ name }) => name);
      for (const name of names) expect(name).toMatch(/^(?!(api_call|mcp_preview|nul)$)[a-z][a-z0-9_]{0,47}$/);
      for (const values of [names, tools.map(({ operationId }) => operationId)])
        expect(new Set(values).size).toBe(Object.keys(ids).length);
      expect((await named(Object.fromEntries(Object.entries(ids).reverse()))).tools).toEqual(tools);
    });
    await fc.assert(property, { seed: 2, numRuns: 100 });
  });

  it('stay with their operation when a rival arrives or leaves', async () => {
    const first = await named({ '/b': 'getUser' });
    const second = await named({ '/a': 'getUser', '/b': 'getUser', '/c': 'get_user' }, first);
    expect(second.tool('GET /b')).toMatchObject({ name: 'get_user', operationId: 'getUser' });
    const third = await named({ '/c': 'get_user' }, second);
    expect(third.tool('GET /c').name).toBe(second.tool('GET /c').name);
  });

  it("stay when the vendor changes an operation's id, its parameter names or its path", async () => {
    const before = await named({ '/a/{id}': 'read', '/b': 'list' });
    const after = await named({ '/a/{pk}/': 'retrieve', '/v2/b': 'list' }, before);
    expect([after.tool('GET /a/{pk}/').name, after.tool('GET /v2/b').name]).toEqual(['read', 'list']);
  });
});

describe('groups and summaries', () => {
  it.each([
    [{ tags: ['Cobranças Pix'] }, 'cobrancas_pix'],
    [{ tags: ['AUX'] }, 'group_aux'],
    [{ tags: ['../..'] }, 'orders'],
    [{ 'x-mcp': { group: 'Sales' }, tags: ['a'] }, 'sales'],
  ])('puts %j in %s', async (operation, group) => {
    expect((await toolOf('GET /api/v1/orders', operation)).group).toBe(group);
  });

  it.each([
    [{ summary: ' List\n  orders ' }, 'List orders'],
    [
      { description: '> Beta\n\n<p>Lists [orders](https://a.test), e.g. Paid ones. More.</p>' },
      'Lists orders, e.g. Paid ones.',
    ],
    [{ operationId: 'findOpenOrders' }, 'Find open orders'],
    [{}, 'List orders'],
  ])('sums up %j', async (operation, summary) => {
    expect((await toolOf('GET /api/v1/orders', operation)).summary).toBe(summary);
  });
});
