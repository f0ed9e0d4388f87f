// What Cakto documents of its own execution tools, statement by statement, with each client over each transport.
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { orderIn, pixCharge } from '../sandbox/client.js';
import { connect, EVERY_CLIENT } from '../support/clients.js';
import { serveCakto } from './support.js';

let products = 0;
const newProduct = () => ({ name: `Produto ${++products}`, description: 'Aulas', price: 50 });

/** An HTTP server that has no key of its own takes each caller's, in headers. */
const KEY_NAMES = {
  stdio: /CAKTO_CLIENT_ID.*CAKTO_CLIENT_SECRET/,
  http: /X-Cakto-Client-Id.*X-Cakto-Client-Secret/,
};

function expectError(result, kind, http_status) {
  const words = expect.stringMatching(/\w+ \w+/);
  expect(result).toMatchObject({ ok: false, kind, http_status, message: words, next_step: words });
  expect(result.fatal).toBe(kind === 'auth' || kind === 'scope');
}

let keylessHost: ReturnType<typeof serveCakto> | undefined;

/** Over HTTP, one server does for every client. */
async function connectKeyless(connection) {
  const serve = () => serveCakto({ ...connection, key: () => ({}) });
  if (connection.transport === 'stdio') return serve();
  keylessHost ??= serve();
  const { mcpUrl, requests } = await keylessHost;
  return { ...(await connect({ ...connection, url: mcpUrl })), requests };
}

function statements(connection) {
  let cakto: Awaited<ReturnType<typeof serveCakto>>;
  const call = (operation_id, args) => cakto.call('cakto_call', { operation_id, ...args });
  const sentTo = (path) => cakto.requests.filter((request) => request.path.endsWith(path));
  const keysSent = () => cakto.writes().map(({ headers }) => headers['x-idempotency-key']);

  // Cakto runs any write on `confirm: true`, and `--approvals client` is our name for that.
  beforeAll(async () => {
    const key = (sandbox) => sandbox.addKey(['read', 'write', 'products', 'offers', 'orders', 'payments']);
    cakto = await serveCakto({ ...connection, key, args: ['--approvals', 'client'] });
  });
  beforeEach(() => {
    cakto.requests.length = 0;
    cakto.faults.clear();
  });

  it('says what is missing without a key, and still answers discovery', async () => {
    const keyless = await connectKeyless(connection);
    for (const args of [['cakto_whoami'], ['cakto_call', { operation_id: 'orders_list' }]]) {
      const result = await keyless.call(...args);
      expectError(result, 'auth', null);
      expect(result.message + result.next_step).toMatch(KEY_NAMES[connection.transport]);
    }
    const [{ operation_id }] = (await keyless.call('cakto_search_api', { query: 'fazer um saque' })).results;
    expect(operation_id).toBe('withdrawals_create');
    expect((await keyless.call('cakto_list_endpoints')).endpoints).toContainEqual(
      expect.objectContaining({ operation_id }),
    );
    expect(await keyless.call('cakto_get_endpoint', { operation_id })).toMatchObject({
      path: '/public_api/withdrawals/',
    });
    expect((await keyless.call('cakto_get_guide', { topic: 'idempotency' })).text).toContain('X-Idempotency-Key');
    expect(keyless.requests).toEqual([]);
    await keyless.close();
  });

  it.each([
    ['a missing field', 'products_create', { body: { description: 'Aulas' } }, 'name'],
    ['a missing path parameter', 'orders_retrieve', {}, 'id'],
    ['a wrong type', 'orders_list', { query: { page: 'primeira' } }, 'page'],
    ['a value out of range', 'products_create', { body: { ...newProduct(), type: 'aluguel' } }, 'type'],
  ])('refuses %s before any request, even for a token', async (_, operation, args, field) => {
    const result = await call(operation, { ...args, confirm: true });
    expectError(result, 'validation', null);
    expect(result.message).toContain(field);
    expect(cakto.requests).toEqual([]);
  });

  it('identifies the credential', async () => {
    const identity = await cakto.call('cakto_whoami');
    expect(identity).toMatchObject({
      ambiente: 'producao',
      client_id: 'sandbox-client-2',
      escopos_concedidos: ['read', 'write', 'products', 'offers', 'orders', 'payments'],
      claims_do_token: { client_id: 'sandbox-client-2' },
    });
    expect((Date.parse(identity.expira_em) - Date.now()) / 3_600_000).toBeCloseTo(10, 0);
    expect(JSON.stringify(identity)).not.toContain('sandbox-secret');
  });

  it('suggests the nearest operations for an unknown id, and never takes it for a URL', async () => {
    expect(JSON.stringify(await call('order_refund', { confirm: true }))).toContain('orders_refund_create');
    expect((await call('/public_api/orders/')).ok).toBe(false);
    expect(cakto.requests).toEqual([]);
  });

  it('runs a read at once, keeping only the fields asked for', async () => {
    const { id, refId, status } = cakto.account.orders[0];
    expect((await call('orders_retrieve', { path_params: { id } })).data).toMatchObject({ id, refId });
    expect((await call('orders_list', { query: { limit: 1 }, fields: ['id', 'status'] })).data).toEqual([
      { id, status },
    ]);
  });

  it('previews a write, and runs it only when confirmed', async () => {
    const body = newProduct();
    const preview = await call('products_create', { body });
    expect(preview).toMatchObject({
      method: 'POST',
      url: expect.stringMatching(/:\d+\/public_api\/products\/$/),
      body,
    });
    expect(preview.effect).toMatch(new RegExp(`^.{0,20}PRODUÇÃO.*Cria o produto "${body.name}"`, 'is'));
    expect(preview.aviso_idempotencia).toMatch(/idempotência/);
    expect(await call('payments_create', { body: pixCharge(cakto.account) })).not.toHaveProperty('aviso_idempotencia');
    expect(cakto.writes()).toEqual([]);

    expect(await call('products_create', { body, confirm: true })).toMatchObject({ http_status: 201, data: body });
    expect(cakto.writes().map((request) => JSON.parse(request.body))).toEqual([body]);
  });

  it('gives every write a key, made or given, and warns where the API ignores it', async () => {
    const made = await call('products_create', { body: newProduct(), confirm: true });
    await call('products_create', { body: newProduct(), confirm: true, idempotency_key: 'minha-chave' });
    expect(keysSent()).toEqual([expect.stringMatching(/.{16}/), 'minha-chave']);
    expect(made.aviso_idempotencia).toMatch(/idempotência/);
  });

  it('charges once when a call is repeated with its key', async () => {
    const args = { body: { ...pixCharge(cakto.account), coupon: 'A' }, confirm: true, idempotency_key: 'cobranca-1' };
    const [first, second] = [await call('payments_create', args), await call('payments_create', args)];
    expect(second.data.id).toBe(first.data.id);
    expect(cakto.account.orders.filter(({ couponCode }) => couponCode === 'A')).toHaveLength(1);
  });

  it('pages by next_page, and shows no raw links', async () => {
    const list = (page) => call('orders_list', { query: { limit: 45, page }, fields: ['id'] });
    const first = await list();
    const total = cakto.account.orders.length;
    expect(first.pagination).toMatchObject({ total, page_size: 45, has_more: true, next_page: 2 });
    expect(JSON.stringify(first)).not.toContain('http:');
    expect((await call('orders_list', { fields: ['id'] })).pagination.next_page).toBe(2);
    expect((await call('orders_list')).pagination.next_page).toBe(2);
    const second = await list(first.pagination.next_page);
    expect(second.pagination).toMatchObject({ has_more: false, next_page: null });
    expect([...first.data, ...second.data]).toEqual(cakto.account.orders.map(({ id }) => ({ id })));
  });

  it.each([
    ['more than 50 items', { query: { limit: 60 }, fields: ['id'] }, 60],
    ['too many bytes', { query: { limit: 40 } }, 40],
  ])('cuts %s, and says how much and what to do', async (_, args, asked) => {
    const { data, truncated } = await call('orders_list', args);
    expect(data.length).toBeLessThan(Math.min(asked, 51));
    expect(JSON.stringify(truncated)).toContain(String(asked - data.length));
    expect(JSON.stringify(truncated)).toMatch(/fields|limit/);
  });

  it('sorts refusals into scope, not_found, conflict and validation', async () => {
    const scope = await call('withdrawals_list');
    expectError(scope, 'scope', 403);
    expect(scope.next_step).toContain('cakto_whoami');
    expectError(await call('orders_retrieve', { path_params: { id: 'abc123' } }), 'not_found', 404);

    const path_params = { id: orderIn(cakto.account, 'refunded').id };
    const refused = await call('orders_refund_create', { path_params, confirm: true });
    expectError(refused, 'conflict', 400);
    expect(refused).toMatchObject({ code: 'unprocessable', message: expect.stringContaining('Pedido já reembolsado') });

    const cheap = await call('products_create', { body: { ...newProduct(), price: 1 }, confirm: true });
    expectError(cheap, 'validation', 400);
    expect(JSON.stringify(cheap)).toContain('O preço mínimo é R$ 5.00');
  });

  it('renews an expired token, and gives auth when the new one is refused too', async () => {
    await call('fees_retrieve');
    cakto.faults.add({ kind: 'expired-token' });
    expect((await call('fees_retrieve')).ok).toBe(true);
    cakto.faults.add({ kind: 'expired-token', times: 2 });
    expectError(await call('fees_retrieve'), 'auth', 401);
    expect((await call('fees_retrieve')).ok).toBe(true);
  });

  const FAULTS = [
    ['rate-limit', 'rate_limit', 429],
    ['server-error', 'server', 500],
    ['lost-reply', 'network', null],
  ];

  it.each(FAULTS)('retries a read twice after %s, and says so', async (fault, kind, status) => {
    cakto.faults.add({ kind: fault, times: 3, retryAfter: 0 });
    const result = await call('balance_retrieve');
    expectError(result, kind, status);
    expect(sentTo('/balance/')).toHaveLength(3);
    expect(result.next_step).toMatch(/\b(2|3|duas|três)\b/);
  });

  it.each(FAULTS)('never retries an ordinary write after %s, and says so', async (fault, kind, status) => {
    cakto.faults.add({ kind: fault, method: 'POST', retryAfter: 0 });
    const result = await call('products_create', { body: newProduct(), confirm: true });
    expectError(result, kind, status);
    expect(cakto.writes()).toHaveLength(1);
    expect(result.next_step).toContain('Não houve nova tentativa');
  });

  it('retries a charge with the same key and bytes, and charges once', async () => {
    cakto.faults.add({ kind: 'lost-reply', method: 'POST' });
    cakto.faults.add({ kind: 'rate-limit', method: 'POST', retryAfter: 0 });
    const result = await call('payments_create', { body: { ...pixCharge(cakto.account), coupon: 'B' }, confirm: true });
    expect(result).toMatchObject({ ok: true, http_status: 201 });
    expect(cakto.writes()).toHaveLength(3);
    expect([new Set(keysSent()).size, new Set(cakto.writes().map(({ body }) => body)).size]).toEqual([1, 1]);
    expect(cakto.account.orders.filter(({ couponCode }) => couponCode === 'B')).toHaveLength(1);
  });
}

// Most of the time goes in waiting between retries, so the six connections wait together.
describe.concurrent.each(EVERY_CLIENT)('$client over $transport', (connection) => {
  describe('the vendor page', { concurrent: false }, () => statements(connection));
});
