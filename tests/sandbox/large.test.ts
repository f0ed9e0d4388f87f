import { expect, test } from 'vitest';
import { startSandbox } from '../../sandbox/index.js';
import { EVENT } from '../../sandbox/seed/large.js';

test('a large account has its orders, offers, tickets and double charges, the same for one seed', async () => {
  const [first, second] = await Promise.all([startSandbox({ orders: 3000 }), startSandbox({ orders: 3000 })]);
  await Promise.all([first.close(), second.close()]);
  const { orders, offers } = first.account;
  expect([orders.length, new Set(orders.map(({ id }) => id)).size, offers.length]).toEqual([3000, 3000, 200]);
  expect(orders.filter(({ product, status }) => product.name === EVENT && status === 'paid')).toHaveLength(150);

  const charges = orders.map(({ customer, product, createdAt }) => ({
    purchase: `${customer.id} ${product.id}`,
    at: Date.parse(createdAt),
  }));
  const doubles = charges.filter((a) =>
    charges.some((b) => a.purchase === b.purchase && a.at > b.at && a.at - b.at < 300_000),
  );
  expect(doubles).toHaveLength(3);
  expect(second.account.orders.map(({ id, amount }) => id + amount)).toEqual(
    orders.map(({ id, amount }) => id + amount),
  );
});
