// Every way to an operation passes the same checks.
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { isCakto } from '../../cli/commands/serve.js';
import { compile } from '../../generator/compile.js';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { CredentialHolder } from '../../runtime/core/caller.js';
import { Registry } from '../../runtime/tools/registry.js';
import { answerCall } from '../../runtime/transport/calls.js';
import { asFile, ROOT } from '../support/cli.js';
import { contractOf, fileOf, inQuery, json, record, text } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';
import { inProcess, mounted } from './in-process.js';
import { generateShop, TOKEN } from './shop.js';

const shop = loadFolder(await generateShop());
const api = await mockApi();
afterAll(api.close);
beforeEach(() => {
  api.requests = [];
});

async function serve(options = {}, compiled = shop) {
  const mcp = await inProcess(compiled, { baseUrl: api.url, ...options });
  onTestFinished(mcp.close);
  return mcp;
}

it('runs only reads through the read tool, whatever confirm says', async () => {
  const mcp = await serve();
  expect((await mcp.list()).find(({ name }) => name === 'api_read').annotations).toEqual({ readOnlyHint: true });
  const write = { operation_id: 'createOrder', body: { item: 'tea' }, confirm: true };
  expect(await mcp.call('api_read', write)).toMatchObject({
    kind: 'validation',
    next_step: expect.stringContaining('api_call'),
  });
  expect((await mcp.call('api_read', { operation_id: 'getOrder', path_params: { id: '7' } })).ok).toBe(true);
  expect(api.requests.map(({ url }) => url)).toEqual(['/orders/7']);
});

describe('a call that carries another', async () => {
  const paths = {
    '/graphql': { post: { operationId: 'graphql', requestBody: json(record({ query: text })), responses: {} } },
    '/notes': { get: { operationId: 'listNotes', parameters: [inQuery('_method')], responses: {} } },
  };
  const { api: compiled } = await compile({ contract: asFile(contractOf(paths)), name: 'api' });

  it.each([
    ['api_read', {}],
    ['api_call', { readOnly: true }],
  ])('is a read for %s %j only if what it carries is', async (tool, options) => {
    const mcp = await serve(options, compiled);
    for (const args of [
      { operation_id: 'graphql', body: { query: 'mutation { wipe }' } },
      { operation_id: 'listNotes', query: { _method: 'DELETE' } },
    ]) {
      expect(await mcp.call(tool, { ...args, confirm: true })).toMatchObject({
        ok: false,
        code: expect.stringMatching(/^(not_a_read|read_only)$/),
      });
    }
    expect(api.requests).toEqual([]);
    expect((await mcp.call(tool, { operation_id: 'graphql', body: { query: '{ me }' } })).ok).toBe(true);
  });
});

describe.each([
  ['--allow', { allow: ['list_orders', 'create_order'] }],
  ['--rules', { rules: fileOf('rules.yaml', 'rules: [{ tools: [refund_order, getOrder], deny: true }]') }],
  [
    'API_RULES',
    {
      env: {
        API_TOKEN: TOKEN,
        API_RULES: fileOf('rules.yaml', 'rules: [{ tools: [refund_order, getOrder], deny: true }]'),
      },
    },
  ],
])('what %s denies', (_, options) => {
  it('is not listed, found or run by any tool', async () => {
    const mcp = await serve({ ...options, tools: ['all'] });
    const shown = [
      await mcp.list(),
      await mcp.call('api_search_api', { query: 'refund order' }),
      await mcp.call('api_list_endpoints'),
    ];
    expect(JSON.stringify(shown)).not.toMatch(/refund_order|get_order/);
    expect(JSON.stringify(shown)).toContain('list_orders');
    for (const [tool, args] of [
      ['refund_order', { id: '7', confirm: true }],
      ['api_read', { operation_id: 'getOrder', path_params: { id: '7' } }],
      ['api_get_endpoint', { operation_id: 'refundOrder' }],
      ['mcp_preview', { tool: 'refund_order', arguments: { id: '7' } }],
      ['mcp_plan', { writes: [{ tool: 'refund_order', arguments: { id: '7' } }] }],
      ['api_script', { code: "return api.get_order({ id: '7' })" }],
    ] as const) {
      expect([tool, await mcp.call(tool, args)]).toMatchObject([tool, { kind: 'scope' }]);
    }
    expect(api.requests).toEqual([]);
  });
});

it.each([{ rules: '/nowhere/rules.yaml' }, { rules: '' }, { allow: ['ordrs'] }])(
  'does not start with %j',
  async (options) => {
    await expect(mounted(shop, options).listen(0)).rejects.toThrow();
  },
);

it('has the client prompt for each grave call when its prompt is the only approval', async () => {
  const marked = async (approvals: string) =>
    (await (await serve({ approvals })).list())
      .filter(({ _meta }) => _meta?.['anthropic/requiresUserInteraction'])
      .map(({ name }) => name);
  expect(await marked('client')).toEqual(expect.arrayContaining(['api_call', 'mcp_plan', 'refund_order']));
  expect((await marked('client')).filter((name) => /get|list|read|script/.test(name))).toEqual([]);
  expect(await marked('server')).toEqual([]);
});

it('gives the signature of a call in a search and in its description', async () => {
  const mcp = await serve();
  const { results } = await mcp.call('api_search_api', { query: 'get an order', limit: 1 });
  const { signature } = await mcp.call('api_get_endpoint', { operation_id: 'getOrder' });
  for (const given of [results[0].signature, signature]) expect(given).toMatch(/^api\.get_order\(.*id.*Promise<.*item/);
});

it.each([
  ['accept', false],
  ['decline', true],
])('opens a sign-in link at the client, and calls again after "%s"', async (action, isError) => {
  let isSignedIn = false;
  const loginUrl = 'http://localhost:9/approvals/login/start';
  const run = () => (isSignedIn ? { ok: true } : { ok: false, kind: 'auth', loginUrl });
  const registry = new Registry(await mounted(shop).services(), [{ listed: { name: 'mine' }, run }]);
  const opened: string[] = [];
  const elicit = async ({ url }) => {
    opened.push(url);
    isSignedIn = action === 'accept';
    return { action };
  };
  const caller = new CredentialHolder(shop.catalog.api, {});
  const call = { era: 'legacy', name: 'mine', given: {}, caller, signal: new AbortController().signal, elicit };
  expect(await answerCall(registry, { ...call, capabilities: { elicitation: { url: {} } } })).toMatchObject({
    isError,
  });
  expect(opened).toEqual([loginUrl]);
});

it("gives Cakto's sandbox to Cakto alone", () => {
  const cakto = loadFolder(`${ROOT}/generated/cakto`).catalog;
  expect([isCakto(cakto), isCakto({ ...cakto, api: shop.catalog.api })]).toEqual([true, false]);
});

it('takes a group in the plural in the rules, where the contract has the singular', async () => {
  const rules = fileOf(
    'rules.yaml',
    `hide: ['**.phone', '**.docNumber']
rules:
  - tools: [withdrawals_create]
    limit: { each: 500, day: 500 }
  - tools: [orders_refund_create]
    approveAbove: 50
    limit: { day: 300 }
  - tools: [offers_update]
    approve: true
  - tools: [webhooks]
    deny: true
`,
  );
  const names = (await (await serve({ rules, tools: ['all'] }, loadFolder(`${ROOT}/generated/cakto`))).list()).map(
    ({ name }) => name,
  );
  expect(names).toContain('offers_update');
  expect(names.filter((name) => name.startsWith('webhook'))).toEqual([]);
});
