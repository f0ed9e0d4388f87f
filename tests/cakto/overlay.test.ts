// What the overlay declares, seen from a client: approvals, outcomes, secrets and environments.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { readCatalog } from '../../runtime/compiled/load-folder.js';
import { cardCharge, orderIn, pixCharge } from '../sandbox/client.js';
import { runCli } from '../support/cli.js';
import { ACCEPT } from '../support/clients.js';
import { CAKTO, serveCakto } from './support.js';

const forms = [];
let cakto: Awaited<ReturnType<typeof serveCakto>>;
beforeAll(async () => {
  cakto = await serveCakto({ env: { CAKTO_ENV: 'staging' }, elicit: ({ message }) => forms.push(message) && ACCEPT });
});

it('asks a person before all that moves money or cannot be undone', () => {
  const gated = readCatalog(CAKTO).tools.filter(({ gate }) => gate === 'approval');
  expect(gated.map(({ name }) => name).sort()).toEqual([
    ...['installment_interest_update', 'nfse_nota_cancelar', 'nfse_nota_venda_cancelar', 'offers_destroy'],
    ...['order_bumps_destroy', 'orders_refund_create', 'payments_create', 'refunds_approve_create'],
    ...['subscriptions_cancel_create', 'subscriptions_create', 'webhook_create', 'webhook_destroy'],
    'withdrawals_create',
  ]);
});

describe('what a person reads', () => {
  const reais = (value) => `R$ ${Number(value).toLocaleString('pt-BR', { minimumFractionDigits: 2 })}`;
  const effectOf = async (tool, args) => (await cakto.call(tool, { ...args, confirm: false })).effect;

  it('names the buyer, the product and the amount of a refund', async () => {
    for (const [tool, status] of [
      ['orders_refund_create', 'paid'],
      ['refunds_approve_create', 'refund_requested'],
    ]) {
      const { id, amount, customer, product } = orderIn(cakto.account, status);
      expect(await effectOf(tool, { id })).toContain(`eembolsa ${reais(amount)} a ${customer.name} (${product.name})`);
    }
  });

  it('takes the price of a charge from its offer, and shows a price before and after', async () => {
    const body = pixCharge(cakto.account);
    const { id, name, price } = cakto.account.offers.find((offer) => offer.id === body.items[0].offerId);
    body.items[0].quantity = 2;
    expect(await effectOf('payments_create', { body })).toContain(`Cobra ${reais(price * 2)} de Cliente 90 (${name})`);
    expect(await effectOf('offers_update', { id, body: { price: 1500 } })).toContain(
      `${name}: ${reais(price)} → R$ 1.500,00`,
    );
  });

  it('has no research notes in what a model reads', () => {
    const read = readdirSync(CAKTO, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const text = read.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('\n');
    expect(text).toContain('Reembolsar um pedido');
    expect(
      text.match(/fontes divergem|há relato|não se sabe|não (são|está) (conhecid|confirmad)|na prática/gi),
    ).toBeNull();
  });
});

it.each([
  ['offers_update', (a) => ({ id: a.offers.at(-1).id, body: { status: 'disabled' } }), 0],
  ['offers_update', (a) => ({ id: a.offers.at(-1).id, body: { status: 'deleted' } }), 1],
  ['products_update', (a) => ({ id: a.products.at(-1).id, body: { status: 'deleted' } }), 1],
  ['webhook_update', (a) => ({ id: a.webhooks[0].id, body: { name: 'Loja' } }), 0],
  ['webhook_update', (a) => ({ id: a.webhooks[0].id, body: { url: 'https://example.com/novo' } }), 1],
])('asks about %s only for a grave value (%#)', async (tool, argumentsFor, asked) => {
  const before = forms.length;
  await cakto.call(tool, { ...argumentsFor(cakto.account), confirm: true });
  expect(forms.length - before).toBe(asked);
});

describe('a write that settles later', () => {
  it.each([
    ['orders_refund_create', (a) => ({ id: orderIn(a, 'paid').id }), 'orders_retrieve', 'succeeded'],
    ['refunds_approve_create', (a) => ({ id: orderIn(a, 'refund_requested').id }), 'refunds_retrieve', 'succeeded'],
    ['payments_create', (a) => ({ body: pixCharge(a) }), 'orders_retrieve', 'succeeded'],
    ['withdrawals_create', () => ({ body: { amount: '30.00' } }), 'withdrawals_retrieve', 'succeeded'],
    ['withdrawals_create', () => ({ body: { amount: '30.13' } }), 'withdrawals_retrieve', 'failed'],
  ])('%s is pending, and is followed to its end (%#)', async (tool, argumentsFor, reader, outcome) => {
    const accepted = await cakto.call(tool, { ...argumentsFor(cakto.account), confirm: true });
    expect(accepted).toMatchObject({ ok: true, outcome: 'pending' });
    expect(JSON.stringify(accepted)).toContain(reader);
    const { operationId } = accepted;
    expect(await cakto.call('mcp_operation', { operationId })).toMatchObject({ outcome: 'pending' });
    cakto.settle();
    expect(await cakto.call('mcp_operation', { operationId, wait_seconds: 20 })).toMatchObject({ outcome });
  });
});

it('reports a declined card as a refusal, though it came with 201', async () => {
  const result = await cakto.call('payments_create', {
    body: cardCharge(cakto.account, 'tok_declined'),
    confirm: true,
  });
  expect(result).toMatchObject({ ok: false, kind: 'conflict', code: 'unprocessable', http_status: 201 });
});

it('sends a card token to the API, and shows it to nobody', async () => {
  const body = cardCharge(cakto.account, 'tok_private');
  const preview = await cakto.call('payments_create', { body });
  const result = await cakto.call('payments_create', { body, confirm: true });
  expect(result.data.status).toBe('paid');
  expect(preview.effect).toContain('cliente90@example.com');
  expect(cakto.writes().at(-1).body).toContain('tok_private');
  expect(JSON.stringify([preview, result, forms]) + cakto.stderr()).not.toContain('tok_private');
});

it('withdraws once when the reply is lost', async () => {
  cakto.faults.add({ kind: 'lost-reply', method: 'POST' });
  expect((await cakto.call('withdrawals_create', { body: { amount: '77.00' }, confirm: true })).ok).toBe(true);
  expect(cakto.account.withdrawals.filter(({ amount }) => amount === '77.00')).toHaveLength(1);
});

it("masks a webhook's secret when it is asked for by name, echoed back or kept as text", async () => {
  const [{ id, fields }] = cakto.account.webhooks;
  const [echoed, asText] = cakto.account.deliveries;
  echoed.response = `Recebido: ${JSON.stringify(echoed.payload)}`;
  asText.payload = JSON.stringify(asText.payload);
  const results = [
    await cakto.call('webhook_retrieve', { id, fields: ['fields.secret'] }),
    await cakto.call('webhook_update', { id, body: { name: 'Outro' } }),
    await cakto.call('webhook_event_history_list', { query: { id: echoed.id } }),
    await cakto.call('webhook_event_history_list', { query: { id: asText.id } }),
  ];
  for (const result of results) {
    expect(result.ok).toBe(true);
    expect(JSON.stringify(result)).not.toContain(fields.secret);
  }
});

it.each(['token_create', 'card_tokens_create'])('does not run %s', async (operation_id) => {
  const before = cakto.requests.length;
  expect((await cakto.call('cakto_call', { operation_id, body: {}, confirm: true })).ok).toBe(false);
  expect(cakto.requests).toHaveLength(before);
});

it.each([
  ['html', /página da web/],
  ['broken-json', /dados ilegíveis/],
])('names the fault when a reply is %s, and does not blame a scope', async (kind, named) => {
  cakto.faults.add({ kind, times: 3 });
  const result = await cakto.call('balance_retrieve');
  cakto.faults.clear();
  expect(result).toMatchObject({ kind: 'server', message: expect.stringMatching(named) });
});

it('gives no production warning in staging', async () => {
  expect((await cakto.call('cakto_whoami')).ambiente).toBe('staging');
  expect((await cakto.call('withdrawals_create', { body: { amount: '10.00' } })).effect).toMatch(/^Saca R\$ 10,00 /);
});

it('does not guess the address of staging', async () => {
  const { status, stderr } = await runCli(['serve', CAKTO], { env: { CAKTO_ENV: 'staging', CAKTO_BASE_URL: '' } });
  expect([status, stderr]).toEqual([2, expect.stringContaining('CAKTO_BASE_URL')]);
});
