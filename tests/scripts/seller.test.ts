// A seller's questions about 20,000 orders, through a real client. Each expected figure is worked out here, in cents.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Sandbox, startSandbox } from '../../sandbox/index.js';
import { scratch } from '../support/cli.js';
import { type Connection, connect } from '../support/clients.js';
import { builtCakto } from '../support/contracts.js';

let sandbox: Sandbox;
let client: Connection;

beforeAll(async () => {
  sandbox = await startSandbox({ orders: 20_000 });
  const { clientId, clientSecret } = sandbox.credential;
  // A build, which has nothing installed beside it.
  client = await connect({
    command: [`${await builtCakto()}/server.mjs`],
    args: ['--base-url', sandbox.url],
    env: {
      CAKTO_CLIENT_ID: clientId,
      CAKTO_CLIENT_SECRET: clientSecret,
      CAKTO_EXPORT_DIR: scratch(),
      TZ: 'Asia/Tokyo',
    },
  });
});
afterAll(() => sandbox.close());

const paid = () => sandbox.account.orders.filter(({ status }) => status === 'paid');
const centsOf = (amount: string) => Number(amount.replace(/[.,]/, ''));
const reais = (cents: number) => String(cents).replace(/\d\d$/, '.$&');

function sumBy(keyOf) {
  const sums = new Map<string, number>();
  for (const order of paid()) sums.set(keyOf(order), (sums.get(keyOf(order)) ?? 0) + centsOf(order.amount));
  return [...sums];
}

async function ask(code: string) {
  const answer = await client.call('cakto_script', { code });
  expect(answer).toMatchObject({ ok: true, complete: true });
  expect(Buffer.byteLength(JSON.stringify(answer))).toBeLessThan(2000);
  return answer;
}

test('revenue by product', async () => {
  const { result, requests } = await ask(`
    const totals = {};
    for await (const order of api.orders_list.all({ query: { status: 'paid' } }))
      totals[order.product.name] = (totals[order.product.name] ?? new Decimal(0)).plus(order.amount);
    return Object.fromEntries(Object.entries(totals).map(([name, sum]) => [name, sum.toFixed(2)]));`);
  expect(result).toEqual(Object.fromEntries(sumBy((order) => order.product.name).map(([k, v]) => [k, reais(v)])));
  expect(requests).toBeLessThan(paid().length / 100 + 12);
});

test('the ten best customers', async () => {
  const { result } = await ask(`
    const spent = new Map();
    for await (const { customer, amount } of api.orders_list.all({ query: { status: 'paid' } }))
      spent.set(customer.email, new Decimal(amount).plus(spent.get(customer.email) ?? 0));
    return [...spent].sort((a, b) => b[1].cmp(a[1]) || a[0].localeCompare(b[0])).slice(0, 10).map(([who, sum]) => [who, sum.toFixed(2)]);`);
  const best = sumBy((order) => order.customer.email).sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
  expect(result).toEqual(best.slice(0, 10).map(([who, cents]) => [who, reais(cents)]));
});

test('who was charged twice, with every order kept in memory', async () => {
  const { result } = await ask(`
    const orders = await api.orders_list.all();
    const purchases = Object.groupBy(orders.filter((o) => o.status === 'paid'), (o) => o.customer.id + ' ' + o.product.id);
    return Object.values(purchases).flatMap((same) =>
      same.filter((a) => same.some((b) => a.createdAt > b.createdAt && new Date(a.createdAt) - new Date(b.createdAt) < 300000)),
    ).map((o) => o.refId).sort();`);
  const doubles = paid().filter((order, at, all) =>
    all
      .slice(at + 1, at + 9)
      .some(
        (other) =>
          other.customer === order.customer &&
          other.product === order.product &&
          Date.parse(order.createdAt) - Date.parse(other.createdAt) < 300_000,
      ),
  );
  expect(doubles).toHaveLength(20);
  expect(result).toEqual(doubles.map(({ refId }) => refId).sort());
});

test("a month's CSV, by the days of the account's time zone and not the machine's", async () => {
  const month = paid()[5000].createdAt.slice(0, 7);
  const { files } = await ask(`
    const rows = [];
    for await (const { refId, paidAt, amount, customer } of api.orders_list.all({ query: { status: 'paid' } }))
      if (day(paidAt).startsWith('${month}')) rows.push({ refId, paidAt, amount, cliente: customer.name });
    save('vendas.csv', rows);`);
  const expected = paid().filter(({ paidAt }) => String(paidAt).startsWith(month));
  expect(files).toEqual([{ name: 'vendas.csv', rows: expected.length, path: expect.any(String) }]);
  const [header, ...lines] = readFileSync(files[0].path, 'utf8').trimEnd().split('\r\n');
  expect(header).toBe('\ufeffrefId;paidAt;amount;cliente');
  expect(lines.map((line) => line.split(';').slice(1))).toEqual(
    expected.map(({ paidAt, amount, customer }) => [
      String(paidAt).slice(0, 19).replace('T', ' '),
      amount.replace('.', ','),
      customer.name,
    ]),
  );
});
