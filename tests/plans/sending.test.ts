import { expect, test, vi } from 'vitest';
import { age, MINUTE, newSqlite, onEachStore } from '../journal/stores.js';
import { generateInto } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { APPROVER } from '../writes/shop.js';
import { ALL, cancels, notes, ordersShop, range } from './orders.js';

const CLIENT = { approvals: 'client' } as const;
const isWrite = ({ method }: { method: string }) => method !== 'GET';

test('writes go several at once, but those of one record in order', async () => {
  const shop = await ordersShop(undefined, CLIENT);
  let [now, most] = [0, 0];
  shop.faults.next = async (request) => {
    most = Math.max(most, ++now);
    await new Promise((later) => setTimeout(later, isWrite(request) ? 15 : 0));
    now--;
    return shop.act(request);
  };
  const steps = range(6).map((step) => ({
    tool: 'update_order',
    arguments: { id: 1, body: { [`step${step}`]: step } },
  }));
  expect(await shop.plan({ writes: [...notes(45), ...steps], confirm: true })).toMatchObject({ status: 'succeeded' });
  expect(most).toBeGreaterThan(3);
  expect(most).toBeLessThanOrEqual(12);
  expect(Object.keys(shop.order(1)).slice(3)).toEqual(range(6).map((step) => `step${step}`));
});

test("a plan's own change to a record skips none of its later writes, unless it alters their amount", async () => {
  const shop = await ordersShop(undefined, CLIENT);
  const update = (id: number, body: object) => ({ tool: 'update_order', arguments: { id, body } });
  const writes = [
    update(1, { status: 'held' }),
    update(1, { name: 'Ana' }),
    update(2, { total: '99.00' }),
    ...cancels([2]),
  ];
  expect(await shop.plan({ writes, confirm: true })).toMatchObject({
    counts: { succeeded: 3 },
    rows: [{ position: 3, status: 'skipped' }],
  });
});

test("a rate limit is waited out, and a write's own refusal stops no other", async () => {
  const shop = await ordersShop(undefined, CLIENT);
  shop.faults.next = ({ body }) =>
    shop.sent().length === 2
      ? { status: 429, headers: { 'retry-after': '1' } }
      : /[3-6]/.test(body)
        ? { status: 422, body: { message: 'No' } }
        : undefined;
  const started = performance.now();
  const { counts, rows } = await shop.plan({ writes: notes(9), confirm: true });
  expect(counts).toEqual({ succeeded: 5, failed: 4 });
  expect(rows[0]).toMatchObject({ position: 3, status: 'failed', message: expect.stringContaining('No') });
  expect(performance.now() - started).toBeGreaterThan(900);
});

onEachStore('sending a plan', (newStore) => {
  test('pauses when the API looks down, and goes on elsewhere under the same approval, for a day', async () => {
    const store = await newStore();
    const shop = await ordersShop(store);
    shop.faults.next = () => (shop.sent().length > 2 ? { status: 503 } : undefined);
    const call = { writes: notes(40), confirm: true, requestId: 'p1' };
    const { planId } = await shop.plan(call);
    const paused = await shop.run(planId);
    expect(paused).toMatchObject({ status: 'paused', counts: { succeeded: 2, unknown: 3, queued: 35 } });
    expect(paused.next_step).toMatch(/looks down.*same approval.*3 writes are unknown/);
    await shop.operation({ operationId: planId });
    expect(shop.sent()).toHaveLength(5);

    await age(store, 23 * 60 * MINUTE);
    shop.faults.next = () => (shop.sent().length > 25 ? { status: 401 } : undefined);
    const replica = await ordersShop(store, { api: shop.api });
    expect(await replica.plan(call)).toMatchObject({
      planId,
      status: 'paused',
      counts: { succeeded: 22, unknown: 3, queued: 15 },
    });
    await age(store, 25 * 60 * MINUTE);
    expect(await replica.plan(call)).toMatchObject({
      planId,
      status: 'expired',
      counts: { succeeded: 22, expired: 15 },
    });
  });

  test('stops when a person says so', async () => {
    const shop = await ordersShop(await newStore());
    const { planId } = await shop.plan({ writes: notes(30), confirm: true });
    shop.faults.next = async (request) => {
      if (shop.sent().length === 2) await shop.plans.stop(planId, APPROVER);
      return shop.act(request);
    };
    expect(await shop.run(planId)).toMatchObject({ status: 'stopped', counts: { succeeded: 2, skipped: 28 } });
    expect(await shop.plan({ planId, confirm: true })).toMatchObject({ status: 'stopped' });
    expect([shop.sent().length, (await shop.view(planId))?.stoppedBy]).toEqual([2, 'the approver']);
  });
});

test('one record that cannot be read is skipped, and does not pause the rest', async () => {
  const shop = await ordersShop();
  const { planId } = await shop.plan({ writes: cancels(range(4)), confirm: true });
  shop.faults.next = ({ path }) => (path === '/orders/1' ? { status: 501 } : undefined);
  expect(await shop.run(planId)).toMatchObject({ status: 'finished', counts: { succeeded: 3, skipped: 1 } });
});

test('lost replies are settled by the record, and pending writes are followed though nobody polls', async () => {
  const shop = await ordersShop();
  const { planId } = await shop.plan({ writes: cancels(range(4)), confirm: true });
  shop.faults.next = (request) => {
    if (!isWrite(request)) return undefined;
    shop.act(request);
    if (request.path.includes('3')) shop.order(3).status = 'kept';
    return request.path.includes('1') ? 'drop' : { body: { status: 'cancelling' } };
  };
  await shop.plans.approve(planId, APPROVER, ALL);
  const ended = { state: 'finished', counts: { succeeded: 4 }, outcomes: { failed: 1 } };
  await vi.waitFor(async () => expect(await shop.view(planId)).toEqual(expect.objectContaining(ended)), {
    timeout: 30_000,
    interval: 100,
  });
  expect(await shop.operation({ operationId: planId })).toMatchObject({
    status: 'finished',
    rows: [{ position: 3, status: 'declined' }],
  });
  expect(shop.sent()).toHaveLength(4);
});

test('after kill -9, the same call goes on under the same approval and sends nothing twice', async () => {
  const post = {
    operationId: 'addNote',
    requestBody: { content: { 'application/json': { schema: { type: 'object' } } } },
    responses: { 200: { description: 'OK' } },
  };
  const api = await mockApi();
  const folder = await generateInto({
    openapi: '3.0.3',
    info: { title: 'Notes', version: '1' },
    servers: [{ url: api.url }],
    paths: { '/notes': { post } },
  });
  let forms = 0;
  const elicit = () => ({ action: 'accept', content: { confirm: ++forms > 0 } });
  const options = { folder, args: ['--store', await newSqlite()], elicit };
  const first = await connect(options);
  api.reply = () => {
    if (api.requests.length === 60) process.kill(first.pid ?? Number.NaN, 'SIGKILL');
    return {};
  };
  const call = { writes: notes(150), confirm: true, requestId: 'p1' };
  await expect(first.call('mcp_plan', call)).rejects.toThrow();
  // Saves the wait for the dead process's leases.
  await age(options.args[1] as string, MINUTE);

  const second = await connect(options);
  expect(await second.call('mcp_operation', { requestId: 'p1' })).toMatchObject({
    status: 'paused',
    next_step: expect.stringContaining('interrupted'),
  });
  const { status, counts } = await second.call('mcp_plan', call);
  expect([status, counts.succeeded + counts.unknown, forms]).toEqual(['finished', 150, 1]);
  expect(counts.unknown).toBeLessThanOrEqual(12);
  expect(new Set(api.requests.map(({ body }) => body)).size).toBe(api.requests.length);
  expect(api.requests.length).toBeGreaterThanOrEqual(counts.succeeded);
  await api.close();
});
