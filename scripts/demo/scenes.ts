// Each scene asserts what it claims, against the sandbox's own records where it can.
import assert from 'node:assert/strict';
import { decimal, total } from '../../sandbox/money.js';
import { EVENT } from '../../sandbox/seed/large.js';
import { proved, say, showFields, showLines, spaced } from './narrator.js';
import { Person } from './person.js';
import { RULES, type Stage } from './stage.js';

const countOf = (records: { name: string }[], name: string): number =>
  records.filter((record) => record.name === name).length;

async function search({ call, requests }: Stage): Promise<void> {
  const { results } = await call('cakto_search_api', { query: 'estornar uma venda', limit: 3 });
  showLines(results.map((found: Record<string, string>) => `${found.operation_id}: ${found.summary}`));
  assert.equal(results[0].operation_id, 'orders_refund_create');
  assert.equal(requests.length, 0);
  proved("The seller's own words find the refund, with no request to the API.");
}

async function list({ call, sandbox }: Stage): Promise<void> {
  const fields = ['refId', 'amount', 'customer.name'];
  const { data, pagination } = await call('orders_list', { query: { status: 'paid', limit: 3 }, fields });
  showLines([...data.map(spaced), `pagination: ${spaced(pagination)}`]);
  assert.deepEqual(Object.keys(data[0]).sort(), ['amount', 'customer', 'refId']);
  assert.equal(pagination.total, sandbox.account.orders.filter(({ status }) => status === 'paid').length);
  proved(`${data.length} of ${pagination.total} paid orders, with only the fields that were asked for.`);
}

async function revenue({ call, sandbox: { account } }: Stage): Promise<void> {
  const code = `
    const totals = {};
    for await (const { product, amount } of api.orders_list.all({ query: { status: 'paid' } }))
      totals[product.name] = new Decimal(amount).plus(totals[product.name] ?? 0);
    return Object.entries(totals).sort((a, b) => b[1].cmp(a[1])).slice(0, 3).map(([name, sum]) => [name, sum.toFixed(2)]);`;
  const answer = await call('cakto_script', { code });
  showFields(answer, 'result', 'requests', 'complete');
  assert.equal(answer.result.length, 3);
  for (const [name, sum] of answer.result) {
    const paid = account.orders.filter(({ status, product }) => status === 'paid' && product.name === name);
    assert.equal(sum, decimal(total(paid.map(({ amount }) => amount))));
  }
  proved(`One call over ${account.orders.length.toLocaleString('en')} orders, right to the cent.`);
}

async function previewAndConfirm({ call, sandbox: { account } }: Stage): Promise<void> {
  const body = { name: 'Curso de Piano', description: 'Vinte aulas', price: 97 };
  const preview = await call('products_create', { body });
  showFields(preview, 'status', 'effect', 'url');
  assert.equal(countOf(account.products, body.name), 0);
  proved('Nothing has been created yet.');

  showFields(await call('products_create', { body, confirm: true }), 'status', 'http_status');
  assert.equal(countOf(account.products, body.name), 1);
  proved('Confirmed, and the product exists.');
}

async function badInput({ call, requests }: Stage): Promise<void> {
  const before = requests.length;
  const calls = {
    withdrawals_create: { body: { amount: 'cem reais' }, confirm: true },
    orders_list: { query: { staus: 'paid' } },
  };
  for (const [tool, args] of Object.entries(calls)) {
    const refusal = await call(tool, args);
    showFields(refusal, 'kind', 'message');
    assert.equal(refusal.kind, 'validation');
  }
  assert.equal(requests.length, before);
  proved('Both were refused before any request left.');
}

async function lostReply({ call, sandbox: { account, faults } }: Stage): Promise<void> {
  say('The sandbox will create this offer and then cut the connection. Cakto ignores idempotency keys on offers.');
  faults.add({ kind: 'lost-reply', method: 'POST', path: '/offers/' });
  const body = { product: account.products[0]?.id, name: 'Black Friday', price: 47 };
  const lost = await call('offers_create', { body, confirm: true, requestId: 'first-try' });
  showFields(lost, 'status', 'message');
  assert.equal(lost.status, 'unknown');

  say('A careless agent tries again, under a new id.');
  const again = await call('offers_create', { body, confirm: true, requestId: 'second-try' });
  showFields(again, 'status', 'message');
  assert.equal(again.status, 'held');
  assert.equal(countOf(account.offers, body.name), 1);
  proved('The repeat was held. The sandbox has one such offer, not two.');
}

async function approvedRefund({ call, headers, sandbox: { account } }: Stage): Promise<void> {
  const order = account.orders.find(({ status }) => status === 'paid');
  assert.ok(order);
  const waiting = await call('orders_refund_create', { id: order.id, confirm: true });
  showFields(waiting, 'status', 'approvalUrl');
  assert.equal(waiting.status, 'awaiting_approval');
  assert.equal(order.status, 'paid');
  proved('confirm: true was not enough, and the order is still paid.');

  say('Here a person would open the link. The demo plays that person: it signs in with the API key, and approves.');
  const person = new Person();
  await person.signIn(waiting.approvalUrl, headers);
  assert.ok(person.sees(order.refId), 'The approval page does not show the order.');
  await person.submit('approve');
  assert.notEqual(order.status, 'paid');
  proved(`The page showed order ${order.refId}, and approving it sent the refund. The acquirer has yet to confirm.`);

  const settled = await call('mcp_operation', { operationId: waiting.operationId, wait_seconds: 30 });
  showFields(settled, 'status', 'outcome');
  assert.equal(settled.outcome, 'succeeded');
  assert.equal(order.status, 'refunded');
  proved('The server followed the refund until the order was refunded.');
}

async function plan({ call, headers, requests, sandbox: { account } }: Stage): Promise<void> {
  const tickets = account.orders.filter(({ product }) => product.name === EVENT);
  const code = `
    for await (const order of api.orders_list.all({ query: { status: 'paid', search: '${EVENT}' } }))
      plan.add('orders_refund_create', { id: order.id });`;
  const { plan } = await call('cakto_script', { code });
  showFields(plan, 'count', 'totals');
  const waiting = await call('mcp_plan', { planId: plan.planId, confirm: true });
  showFields(waiting, 'status', 'approvalUrl');
  assert.ok(tickets.every(({ status }) => status === 'paid'));
  proved('Nothing has been refunded yet.');

  say('The person sees the count, the total and a row for each refund, and approves once.');
  const before = requests.length;
  const person = new Person();
  await person.signIn(waiting.approvalUrl, headers);
  await person.submit('approve');
  const done = await call('mcp_operation', { operationId: waiting.operationId, wait_seconds: 50 });
  showFields(done, 'status', 'counts');
  const refunds = requests.slice(before).filter(({ path }) => path.endsWith('/refund/'));
  assert.deepEqual(refunds.map(({ path }) => path.split('/')[3]).sort(), tickets.map(({ id }) => id).sort());
  proved(`Three calls and one approval sent ${refunds.length.toLocaleString('en')} refunds, each of them once.`);
}

async function limit({ call, sandbox: { account } }: Stage): Promise<void> {
  say(`The owner started the server with this file, which no tool can change: ${RULES}`);
  const before = account.withdrawals.length;
  const refusal = await call('withdrawals_create', { body: { amount: '900.00' }, confirm: true });
  showFields(refusal, 'kind', 'code', 'message');
  assert.deepEqual([refusal.code, account.withdrawals.length], ['limit', before]);
  proved('The withdrawal was refused, and nobody was asked.');
}

export const SCENES: [title: string, play: (stage: Stage) => Promise<void>][] = [
  ['Find an operation', search],
  ['List orders', list],
  ['Total 20,000 orders in one call', revenue],
  ['Preview a write, then confirm it', previewAndConfirm],
  ['Send bad input', badInput],
  ['Lose a reply, and retry blindly', lostReply],
  ['Refund an order, once a person agrees', approvedRefund],
  ['Refund a cancelled event, as one plan', plan],
  ["Meet the owner's limit", limit],
];
