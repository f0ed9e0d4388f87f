import { createMcpHandler } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { CredentialHolder } from '../../runtime/core/caller.js';
import { Registry } from '../../runtime/tools/registry.js';
import { ToolServer } from '../../runtime/transport/mcp-server.js';
import { ACCEPT } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { mounted, ORIGIN } from '../tools/in-process.js';
import { deferred, generateShop, TOKEN } from '../tools/shop.js';
import { messageIn, type RawCall, resultIn, send, toolCall } from './raw.js';

const shop = loadFolder(await generateShop());
const api = await mockApi();
const server = mounted(shop, { baseUrl: api.url, publicUrl: undefined, callers: 'keys', env: {} });
const { url } = await server.listen(0);
afterAll(() => Promise.all([server.close(), api.close()]));

const as = (caller: string) => ({ 'x-api-token': caller });

it("answers every request as the SDK's stock handler does", async () => {
  const ours = mounted(shop);
  const registry = new Registry(await ours.services(), []);
  const caller = new CredentialHolder(shop.catalog.api, { token: TOKEN });
  const stock = createMcpHandler(({ era }) => new ToolServer({ registry, originOf: () => ({ caller }) }, era));

  const setHeader = (name: string, ...values: string[]) => [
    ({ headers }: RawCall) => delete headers[name],
    ...values.map((value) => (call: RawCall) => Object.assign(call.headers, { [name]: value })),
  ];
  const setField = (holder: (call: RawCall) => object, name: string, ...values: unknown[]) =>
    values.map((value) => (call: RawCall) => Object.assign(holder(call) ?? {}, { [name]: value }));
  const changes = [
    ...setHeader('content-type', 'text/plain', 'application/json; charset=utf-8'),
    ...setHeader('accept', 'application/json', '*/*'),
    ...setHeader('mcp-protocol-version', '2025-03-26', '2026-07-28', '2030-01-01', '1999-01-01'),
    ...setHeader('mcp-method', 'tools/list'),
    ...setHeader('mcp-name', 'other', `=?base64?${btoa('api_list_endpoints')}?=`),
    ...setField(({ body }) => body, 'id', 'text', 0, -1, 1.5, null, undefined),
    ...setField(({ body }) => body, 'jsonrpc', '1.0'),
    ...setField(({ body }) => body, 'extra', 1),
    ...setField(({ body }) => body.params, 'arguments', 'text', null, undefined, { page: 0 }),
    ...setField(({ body }) => body.params, 'name', 'nothing', 7),
    ...setField(({ body }) => body.params, 'requestState', 'state', 7),
    ...setField(({ body }) => body.params, '_meta', null, {}, { progressToken: 1 }),
    ...setField(
      ({ body }) => body.params._meta,
      'io.modelcontextprotocol/protocolVersion',
      '2030-01-01',
      '2025-06-18',
      7,
    ),
    ...setField(({ body }) => body.params._meta, 'io.modelcontextprotocol/clientCapabilities', undefined, 'all'),
  ];
  const answer = async (handler: { fetch(request: Request): Promise<Response> }, { headers, body }: RawCall) => {
    const response = await handler.fetch(
      new Request(`${ORIGIN}/mcp`, { method: 'POST', headers, body: JSON.stringify(body) }),
    );
    return [response.status, messageIn(await response.text())];
  };

  const eras = fc.constantFrom('legacy' as const, 'modern' as const);
  const property = fc.asyncProperty(
    eras,
    fc.array(fc.constantFrom(...changes), { maxLength: 3 }),
    async (era, chosen) => {
      const call = toolCall(era, 'api_list_endpoints');
      for (const change of chosen) change(call);
      expect(await answer(ours, call)).toEqual(await answer(stock, call));
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 600 });
  await ours.close();
});

describe.each(['legacy', 'modern'] as const)('%s', (era) => {
  it('gives each caller its own answer when all use the same id at once', async () => {
    const callers = Array.from({ length: 20 }, (_, index) => `caller-${index}`);
    const everyone = deferred();
    api.requests = [];
    api.reply = async ({ headers }) => {
      if (api.requests.length === callers.length) everyone.resolve();
      await everyone.promise;
      return { body: { owner: Number(headers.authorization?.split('-')[1]) } };
    };
    const answers = await Promise.all(callers.map((caller) => send(url, toolCall(era, 'list_orders'), as(caller))));
    expect(answers.map(({ headers }) => headers['content-type'])).toEqual(callers.map(() => 'application/json'));
    expect(answers.map(({ text }) => [messageIn(text).id, resultIn(text).data.owner])).toEqual(
      callers.map((_, index) => [1, index]),
    );
  });
});

it.each([
  ['modern', 'alone', (json: string) => json],
  ['legacy', 'alone', (json: string) => json],
  ['legacy', 'in a batch', (json: string) => `[${json}]`],
  ['modern', 'after a byte order mark', (json: string) => `\ufeff${json}`],
] as const)('keeps every digit of a long number in a %s call %s', async (era, place, wrap) => {
  api.requests = [];
  api.reply = () => ({});
  const { headers, body } = toolCall(era, 'create_order', { body: { item: era + place, customer: 1 }, confirm: true });
  await send(url, { headers, body: wrap(JSON.stringify(body).replace(':1}', ':9007199254740993}')) }, as('a-caller'));
  expect(api.requests.at(-1)?.body).toContain(':9007199254740993}');
});

it('sends a decimal as it was written', async () => {
  api.reply = () => ({});
  const { headers, body } = toolCall('modern', 'update_order', { id: '1', body: { price: 0 }, confirm: true });
  await send(url, { headers, body: JSON.stringify(body).replace(':0}', ':10.50}') }, as('a-caller'));
  expect(api.requests.at(-1)?.body).toBe('{"price":10.50}');
});

it("lets no caller cancel another's call", async () => {
  api.reply = async () => {
    for (let requestId = 0; requestId < 60; requestId++) {
      const body = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } };
      await send(url, { ...toolCall('legacy', ''), body }, as('other-caller'));
    }
    return {};
  };
  expect(resultIn((await send(url, toolCall('legacy', 'list_orders'), as('a-caller'))).text).ok).toBe(true);
});

describe('the answer to a form', () => {
  const refund = async (caller: string, id: string, retry: object = {}, elicitation: object = {}) => {
    const call = toolCall('modern', 'refund_order', { id, confirm: true }, { elicitation });
    Object.assign(call.body.params, retry);
    return messageIn((await send(url, call, as(caller))).text).result;
  };
  const refunds = () => api.requests.filter(({ method }) => method === 'POST').length;

  it('runs the write only with its state, its arguments and its caller, and only once', async () => {
    api.requests = [];
    api.reply = () => ({});
    const { requestState, inputRequests } = await refund('a-caller', '7');
    const inputResponses = { [Object.keys(inputRequests)[0]]: ACCEPT };
    await refund('a-caller', '7', { inputResponses });
    await refund('a-caller', '7', { inputResponses, requestState: `${requestState.slice(0, -4)}AAAA` });
    await refund('a-caller', '8', { inputResponses, requestState });
    await refund('other-caller', '7', { inputResponses, requestState });
    expect(refunds()).toBe(0);
    await refund('a-caller', '7', { inputResponses, requestState });
    expect(await refund('a-caller', '7', { inputResponses, requestState })).toMatchObject({
      resultType: 'input_required',
    });
    expect(refunds()).toBe(1);
  });

  it('gives way to the link when it is left out', async () => {
    const { requestState } = await refund('a-caller', '9');
    const { content } = await refund('a-caller', '9', { requestState });
    expect(JSON.parse(content[0].text).status).toBe('awaiting_approval');
  });

  it("is not shown to a client that has only links, whose state finds no other caller's write", async () => {
    const { requestState, inputRequests } = await refund('a-caller', '10', {}, { url: {} });
    expect(Object.values(inputRequests)).toMatchObject([{ params: { mode: 'url' } }]);
    const { content } = await refund('other-caller', '10', { requestState }, { url: {} });
    expect(JSON.parse(content[0].text).kind).toBe('not_found');
  });
});
