// Calls each generated tool against the sandbox, whose rules were written apart from the contract.
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { orderIn, pixCharge, requestToken } from '../sandbox/client.js';
import { ACCEPT } from '../support/clients.js';
import { CAKTO, serveCakto } from './support.js';

const first = (records) => ({ id: records[0].id });
const paid = (account) => ({ id: orderIn(account, 'paid').id });
const checkout = ({ checkouts: [{ id, product }] }) => ({ product_pk: product, id });
const none = () => ({});

/** For each tool: its arguments, and part of the `data` that it must give. */
const CALLS = {
  balance_retrieve: [none, { currency: 'BRL' }],
  balance_schedule_retrieve: [none, { releases: expect.any(Array) }],
  customers_list: [() => ({ query: { search: 'cliente07' } }), [{ name: 'Cliente 07' }]],
  customers_retrieve: [(a) => first(a.customers), { name: 'Cliente 01' }],
  disputes_list: [() => ({ query: { limit: 1 } }), [{ status: 'chargedback' }]],
  disputes_retrieve: [(a) => first(a.disputes), { status: 'chargedback' }],
  fees_retrieve: [none, { customerFees: [] }],
  installment_interest_retrieve: [none, { installments: expect.any(Array) }],
  installment_interest_update: [
    () => ({ body: { active: true, installments: [{ installments: 2, interestPercentage: 1.5 }] } }),
    { active: true },
  ],
  nfse_nota_cancelar: [
    () => ({ id: 1, body: { justificativa: 'Emitida por engano' } }),
    { detail: expect.any(String) },
  ],
  nfse_nota_venda_cancelar: [() => ({ id: 1 }), { detail: expect.any(String) }],
  offers_create: [(a) => ({ body: { product: a.products[0].id, name: 'Anual', price: '99.90' } }), { price: 99.9 }],
  offers_destroy: [(a) => ({ id: a.offers.findLast((offer) => !offer.default).id })],
  offers_list: [() => ({ query: { name: 'PROMO', price__lt: 150 } }), [{ price: 147 }]],
  offers_retrieve: [(a) => first(a.offers), { default: true }],
  offers_update: [(a) => ({ ...first(a.offers), body: { trial_days: 7 } }), { trial_days: 7, price: 197 }],
  order_bumps_create: [(a) => ({ id: a.products[1].id, body: { offer: a.offers[0].id } }), { position: 1 }],
  order_bumps_destroy: [(a) => ({ id: a.bumps[1].id })],
  order_bumps_list: [(a) => ({ id: a.products[2].id }), []],
  order_bumps_position_update: [
    (a) => ({ id: a.bumps[0].product, body: [{ id: a.bumps[0].id, position: 5 }] }),
    expect.arrayContaining([expect.objectContaining({ position: 5 })]),
  ],
  order_bumps_retrieve: [(a) => first(a.bumps), { offer: { name: 'E-book de Receitas' } }],
  order_bumps_update: [(a) => ({ ...first(a.bumps), body: { cta: 'Quero' } }), { cta: 'Quero' }],
  orders_analytics_retrieve: [() => ({ query: { status: 'refunded' } }), { totals: { order_count: 1 } }],
  orders_list: [
    () => ({ query: { status: 'MED,refunded', ordering: 'createdAt' } }),
    [{ status: 'MED' }, { status: 'refunded' }],
  ],
  orders_refund_create: [paid, { detail: 'Reembolso solicitado com sucesso!' }],
  orders_resend_access_create: [paid, { detail: expect.any(String) }],
  orders_resend_approved_email_create: [paid, { detail: 'Email reenviado com sucesso!' }],
  orders_retrieve: [paid, { status: 'paid' }],
  payments_create: [(a) => ({ body: pixCharge(a) }), { status: 'waiting_payment' }],
  products_checkouts_list: [(a) => ({ product_pk: a.products[0].id }), [{ default: true }]],
  products_checkouts_retrieve: [checkout, { offers: expect.any(Array) }],
  products_checkouts_update: [(a) => ({ ...checkout(a), body: { name: 'Novo', config: null } }), { name: 'Novo' }],
  products_create: [() => ({ body: { name: 'Novo', description: 'Aulas', price: 50 } }), { status: 'active' }],
  products_list: [() => ({ query: { type: 'subscription' } }), [{ name: 'Clube de Leitura' }]],
  products_retrieve: [(a) => first(a.products), { price: 197 }],
  products_update: [(a) => ({ id: a.products[1].id, body: { status: 'blocked' } }), { status: 'blocked' }],
  refunds_approve_create: [(a) => ({ id: orderIn(a, 'refund_requested').id }), { status: 'in_settlement' }],
  refunds_list: [none, expect.arrayContaining([expect.objectContaining({ status: 'refunded' })])],
  refunds_retrieve: [(a) => ({ id: orderIn(a, 'refunded').id }), { status: 'refunded' }],
  subscriptions_billing_cycles_list: [
    (a) => ({ id: a.subscriptions.find(({ orders }) => orders.length > 1).id }),
    [{ cycle_number: 1 }, { cycle_number: 2 }],
  ],
  subscriptions_cancel_create: [(a) => ({ id: a.subscriptions[1].id }), { status: 'canceled' }],
  subscriptions_create: [(a) => ({ body: { parent_order_id: paid(a).id } }), { status: 'active' }],
  subscriptions_list: [() => ({ query: { current_situation: 'renewed' } }), [{ paid_payments_quantity: 2 }]],
  subscriptions_retrieve: [(a) => first(a.subscriptions), { status: 'active' }],
  webhook_create: [
    (a) => ({
      body: { name: 'ERP', url: 'https://example.com/erp', products: [a.products[0].id], events: ['refund'] },
    }),
    { events: [{ custom_id: 'refund' }] },
  ],
  webhook_destroy: [(a) => ({ id: a.webhooks.at(-1).id })],
  webhook_event_history_list: [
    () => ({ query: { event_status__gte: 400 } }),
    [{ event_status: 500 }, { event_status: 500 }],
  ],
  webhook_event_resend_create: [(a) => first(a.deliveries), { detail: 'Evento reenviado com sucesso' }],
  webhook_event_test_create: [
    (a) => ({ ...first(a.webhooks), query: { event_id: 'refund' } }),
    { detail: expect.any(String) },
  ],
  webhook_list: [() => ({ query: { search: 'example.com/cakto' } }), [{ status: 'active' }]],
  webhook_retrieve: [(a) => first(a.webhooks), { url: 'https://example.com/cakto' }],
  webhook_update: [(a) => ({ ...first(a.webhooks), body: { name: 'Vendas' } }), { name: 'Vendas' }],
  withdrawals_create: [() => ({ body: { amount: '25.00' } }), { status: 'pending', amount: '25.00' }],
  withdrawals_list: [none, expect.arrayContaining([expect.objectContaining({ status: 'rejected' })])],
  withdrawals_retrieve: [(a) => ({ id: a.withdrawals.at(-1).id }), { status: 'approved' }],
};

const compiled = loadFolder(CAKTO);
const { tools, disabled } = compiled.catalog;

/** The generated zod schema, imported as a user's program would. */
async function replySchemaOf(tool) {
  const name = (await compiled.loadReference()).tools[tool].output.$ref.split('/').at(-1);
  return (await import(join(CAKTO, 'schemas', `${name}.ts`)))[name];
}

it('covers all 57 endpoints, of which two are disabled', () => {
  expect(Object.keys(CALLS).sort()).toEqual(tools.map(({ name }) => name).sort());
  expect(disabled.map(({ path }) => path).sort()).toEqual(['/public_api/card-tokens/', '/public_api/token/']);
  expect(tools.length + disabled.length).toBe(57);
});

function asGenericCall(operation_id, { query, body, confirm, ...path_params }) {
  return ['cakto_call', { operation_id, path_params, query, body, confirm }];
}

describe.each([
  ['its typed tool', (name, args) => [name, args]],
  ['cakto_call', asGenericCall],
])('through %s', (_, route) => {
  const forms = [];
  let cakto: Awaited<ReturnType<typeof serveCakto>>;
  beforeAll(async () => {
    cakto = await serveCakto({ elicit: (form) => forms.push(form) && ACCEPT });
  });

  it.each(tools)('$name', async ({ name, method, risk }) => {
    const [argumentsFor, expected] = CALLS[name];
    const args = { ...argumentsFor(cakto.account), ...(method !== 'GET' && { confirm: true }) };
    const secrets = () => cakto.account.webhooks.map(({ fields }) => fields.secret);
    const [writesBefore, secretsBefore] = [cakto.writes().length, secrets()];
    forms.length = 0;

    const result = await cakto.call(...route(name, args));
    expect(result).toMatchObject({ ok: true, ...(expected ? { data: expected } : { http_status: 204 }) });
    expect(cakto.writes().length - writesBefore).toBe(method === 'GET' ? 0 : 1);
    expect(forms).toHaveLength(risk === 'destructive' ? 1 : 0);
    for (const secret of [...secretsBefore, ...secrets()])
      expect(JSON.stringify([result, forms])).not.toContain(secret);

    const isPage = name.endsWith('_list') && name !== 'order_bumps_list';
    if (expected) (await replySchemaOf(name)).parse(isPage ? { results: result.data } : result.data);
  });
});

/** The sandbox has its own table of scopes, so this compares two sources. */
it('names for each tool exactly the scopes that the sandbox demands', async () => {
  const { url, addKey } = await serveCakto();
  async function statusWith(scopes, { method, path }) {
    const { clientId, clientSecret } = addKey(scopes);
    const token = await requestToken(url, { client_id: clientId, client_secret: clientSecret });
    const headers = { authorization: `Bearer ${(await token.json()).access_token}` };
    return (await fetch(url + path.replace(/\{\w+\}/g, '0'), { method, headers })).status;
  }
  for (const tool of tools.filter(({ scopes }) => scopes.length > 0)) {
    expect(await statusWith(tool.scopes, tool), tool.name).not.toBe(403);
    for (const left of tool.scopes) {
      const others = tool.scopes.filter((scope) => scope !== left);
      expect(await statusWith(others, tool), `${tool.name} without ${left}`).toBe(403);
    }
  }
});
