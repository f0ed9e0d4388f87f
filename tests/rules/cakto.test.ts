// The example that ships, on a real server and the sandbox.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { CAKTO, serveCakto } from '../cakto/support.js';
import { ROOT, runCli } from '../support/cli.js';
import { ACCEPT } from '../support/clients.js';
import { rulesFile } from './catalog.js';

const questions: string[] = [];
let cakto: Awaited<ReturnType<typeof serveCakto>>;

beforeAll(async () => {
  const elicit = ({ message }) => questions.push(message) && ACCEPT;
  cakto = await serveCakto({ env: { CAKTO_RULES: join(ROOT, 'examples/cakto.rules.yaml') }, elicit });
});

/** Gives the result, and whether a person was asked. */
async function call(name: string, args: object) {
  const before = questions.length;
  return { ...(await cakto.call(name, { ...args, confirm: true })), asked: questions.length > before };
}

test('withdrawals are refused past their limits, before anyone is asked', async () => {
  const withdraw = (amount: number) => call('withdrawals_create', { body: { amount: amount.toFixed(2) } });
  const refused = { ok: false, kind: 'scope', code: 'limit', asked: false };
  expect(await withdraw(500.01)).toMatchObject(refused);
  expect(await withdraw(300.1)).toMatchObject({ ok: true, asked: true });
  expect(await withdraw(199.91)).toMatchObject({ ...refused, message: expect.stringContaining('Restam R$ 199,90') });
  expect(await withdraw(199.9)).toMatchObject({ ok: true });
  expect(cakto.writes()).toHaveLength(2);
});

test('small refunds ask nobody until the day is spent, and a duplicate always asks', async () => {
  const orders = cakto.account.orders.filter(({ status }) => status === 'paid').slice(-9);
  const asked: boolean[] = [];
  for (const [index, amount] of [50, 50.01, 50, 50, 50, 49.99, 0.01].entries()) {
    Object.assign(orders[index], { amount });
    asked.push((await call('orders_refund_create', { id: orders[index].id })).asked);
    if (index === 0) expect(await call('orders_refund_create', { id: orders[0].id })).toMatchObject({ asked: true });
  }
  expect(asked).toEqual([false, true, false, false, false, false, true]);
});

test('a price change asks, and history gives the way back', async () => {
  const [{ id, price }] = cakto.account.offers;
  expect(await call('offers_update', { id, body: { price: 999 } })).toMatchObject({ ok: true, asked: true });
  const [{ undo }] = (await cakto.call('mcp_history', { limit: 1 })).writes;
  expect(await call(undo.tool, undo.arguments)).toMatchObject({ ok: true, asked: true });
  expect(cakto.account.offers[0].price).toBe(price);
  expect(await cakto.call('mcp_history', { tool: 'offers_updat' })).toMatchObject({ kind: 'not_found' });
});

test('a denied group cannot be seen or reached, and hidden fields reach no model', async () => {
  expect((await cakto.list()).filter(({ name }) => name.startsWith('webhook'))).toEqual([]);
  const denied = { kind: 'scope', code: 'denied' };
  expect(await cakto.call('cakto_call', { operation_id: 'webhook_list' })).toMatchObject(denied);
  expect(await cakto.call('cakto_script', { code: 'return api.webhook_list({})' })).toMatchObject({ ok: false });
  expect(await cakto.call('mcp_plan', { writes: [{ tool: 'webhook_destroy', arguments: { id: 1 } }] })).toMatchObject({
    ok: false,
  });
  expect(cakto.requests.filter(({ path }) => path.includes('webhook'))).toEqual([]);

  const [{ id, customer }] = cakto.account.orders;
  const code = `return (await api.orders_retrieve({ id: '${id}' })).customer`;
  const seen = JSON.stringify([
    await cakto.call('orders_retrieve', { id }),
    await cakto.call('cakto_script', { code }),
  ]);
  expect(seen).toContain(customer.name);
  expect(seen).not.toContain(customer.phone);
});

test('a rule that cannot work stops the start', async () => {
  const file = rulesFile('rules:\n  - tools: [webook]\n    deny: true\n');
  expect(await runCli(['serve', CAKTO, '--rules', file])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${file}:2: tools: there is no group or tool named "webook". Did you mean webhook`),
  });
});
