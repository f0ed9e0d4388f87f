import { expect, test, vi } from 'vitest';
import { age, MINUTE, newSqlite, onEachStore, runSql } from '../journal/stores.js';
import { holdNext, ORDER, openShop, REFUND } from './shop.js';

const SLIP = { body: { ref: 'abc' } };

/** As if the sender had stalled for longer than its lease. The new revision stops it from renewing. */
const loseLease = (store: string) => runSql(store, 'update opuntia_writes set due_at = 1, revision = revision + 1');

onEachStore('unknown writes', (newStore) => {
  test.each([['drop'], [{ status: 503 }]] as const)('%o is unknown, and a person settles it', async (reply) => {
    const shop = await openShop(await newStore());
    shop.api.reply = () => reply;
    const { operationId, ...first } = await shop.write('create_order', ORDER, { requestId: 'r1' });
    expect(first).toMatchObject({ ok: false, status: 'unknown' });
    expect(first.next_step.match(/Do not repeat/g)).toHaveLength(1);
    const retry = await shop.write('create_order', ORDER, { requestId: 'r1' });
    expect(retry).toMatchObject({ status: 'unknown', replayed: true });
    expect((await shop.operation({ operationId, wait_seconds: 300 })).approvalUrl).toContain(operationId);
    expect(await shop.desk.approve(operationId)).toMatchObject({ state: 'unknown' });
    expect(shop.sent()).toHaveLength(1);

    await shop.desk.settle(operationId, 'failed');
    shop.api.reply = () => ({});
    expect(await shop.write('create_order', ORDER, { requestId: 'r1' })).toMatchObject({ status: 'succeeded' });
  });

  test('one that a person marks as done holds its duplicates from then on', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    shop.api.reply = () => 'drop';
    const { operationId } = await shop.write('create_order', ORDER);
    await age(store, 60 * MINUTE);
    await shop.desk.settle(operationId, 'succeeded');
    expect(await shop.desk.settle(operationId, 'failed')).toMatchObject({ state: 'succeeded' });
    expect(await shop.operation({ operationId })).toMatchObject({ ok: true, settled_by: 'person' });
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'held' });
  });

  test('a keyed one is resent with the same key and bytes, and a refusal leaves it unknown', async () => {
    const shop = await openShop(await newStore());
    shop.api.reply = () => 'drop';
    const { requestId } = await shop.write('create_charge', { body: { b: 1, a: 2 } });
    const before = shop.sent().length;
    await shop.operation({ requestId });
    expect(shop.sent()).toHaveLength(before);

    const retry = () => shop.write('create_charge', { body: { a: 2, b: 1 } }, { requestId });
    shop.api.reply = () => ({ status: 409 });
    expect(await retry()).toMatchObject({ status: 'unknown' });
    shop.api.reply = () => ({ status: 201 });
    expect(await retry()).toMatchObject({ status: 'succeeded', http_status: 201 });
    const attempts = shop.sent().map(({ headers, body }) => `${headers['idempotency-key']} ${body}`);
    expect([...new Set(attempts)]).toEqual([expect.stringMatching(/^[0-9a-f-]{36} \{"b":1,"a":2\}$/)]);
  });

  test('a keyed one is not resent once the API may have forgotten the key', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    shop.api.reply = () => 'drop';
    const { requestId } = await shop.write('create_charge', ORDER);
    shop.api.requests = [];
    await age(store, 59 * MINUTE);
    const retry = await shop.write('create_charge', ORDER, { requestId });
    expect(retry.status).toBe('unknown');
    expect(retry.next_step).not.toMatch(/is safe/);
    expect(shop.sent()).toEqual([]);
  });

  test('a look-up settles one only when it finds the external id', async () => {
    const shop = await openShop(await newStore());
    shop.api.reply = () => 'drop';
    const { operationId } = await shop.write('create_slip', SLIP);
    for (const body of [[], [{ id: 1, ref: 'another' }]]) {
      shop.api.reply = () => ({ body });
      expect(await shop.operation({ operationId })).toMatchObject({ status: 'unknown' });
    }
    const slip = { id: 2, ref: 'abc', status: 'opened' };
    shop.api.reply = () => ({ body: { items: [slip] } });
    expect(await shop.operation({ operationId })).toMatchObject({
      status: 'succeeded',
      settled_by: 'lookup',
      data: slip,
    });
    expect(shop.api.requests.at(-1)?.url).toBe('/orders?ref=abc');
    expect(shop.sent()).toHaveLength(1);
  });

  test('a look-up does not take the record of an earlier write for its repeat', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const first = await shop.write('create_slip', SLIP);
    shop.api.reply = ({ method }) => (method === 'GET' ? { body: [{ id: 7, ref: 'abc' }] } : 'drop');
    const { operationId } = await shop.write('create_slip', SLIP, { repeatOf: first.operationId });
    expect(await shop.operation({ operationId })).toMatchObject({ status: 'unknown' });
  });

  test('a slow sender keeps its lease', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const request = holdNext(shop.api);
    const call = shop.write('create_order', ORDER);
    await request.arrived;
    const extension = async () => (await runSql(store, 'select due_at - sent_at as ms from opuntia_writes'))[0]?.ms;
    await vi.waitFor(async () => expect(await extension()).toBeGreaterThan(6000), { timeout: 30_000, interval: 200 });
    request.answer();
    await call;
  });

  test('a lost lease is unknown, and a late success still overrules a wrong guess', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const request = holdNext(shop.api);
    const call = shop.write('create_order', ORDER, { requestId: 'r1' });
    await request.arrived;
    await loseLease(store);
    const { operationId, status } = await shop.operation({ requestId: 'r1' });
    expect(status).toBe('unknown');
    await shop.desk.settle(operationId, 'failed');
    request.answer();
    await call;
    expect(await shop.operation({ operationId })).toMatchObject({ status: 'succeeded' });
  });

  test('a late refusal is fenced off once another attempt has been made', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const request = holdNext(shop.api);
    const call = shop.write('create_charge', ORDER, { requestId: 'r1' });
    await request.arrived;
    await loseLease(store);
    shop.api.reply = () => 'drop';
    await shop.write('create_charge', ORDER, { requestId: 'r1' });
    request.answer({ status: 400 });
    expect(await call).toMatchObject({ status: 'unknown' });
  });
});

onEachStore('asynchronous writes', (newStore) => {
  test('accepted is pending, and waiting follows it to its final state with progress', async () => {
    const shop = await openShop(await newStore());
    const states = ['generating', 'generating', 'something_new', 'opened'];
    shop.api.reply = () => ({ body: { id: 7, status: states.shift() } });
    const { operationId, ...accepted } = await shop.write('create_slip', SLIP);
    expect(accepted).toMatchObject({ outcome: 'pending', read_back: { tool: 'get_order', arguments: { id: 7 } } });
    expect(await shop.operation({ operationId })).toMatchObject({ outcome: 'pending' });

    const progress: string[] = [];
    const done = await shop.operation({ operationId, wait_seconds: 50 }, { progress });
    expect(done).toMatchObject({
      ok: true,
      status: 'succeeded',
      outcome: 'succeeded',
      data: { status: 'generating' },
      record: { status: 'opened' },
    });
    expect(progress).toHaveLength(1);
    expect(await shop.operation({ operationId })).toEqual(done);
    expect(shop.api.requests).toHaveLength(4);
  });

  test('waiting ends at its deadline', async () => {
    const shop = await openShop(await newStore());
    const { operationId } = await shop.write('create_slip', SLIP);
    expect(await shop.operation({ operationId, wait_seconds: 1 })).toMatchObject({ outcome: 'pending' });
  });

  test('a 201 that carries a refusal is declined, and no retry sends it again', async () => {
    const shop = await openShop(await newStore());
    shop.api.reply = () => ({ status: 201, body: { id: 7, status: 'declined', reason: 'No funds' } });
    const result = await shop.write('create_slip', SLIP, { requestId: 'r1' });
    expect(result).toMatchObject({
      ok: false,
      status: 'declined',
      kind: 'conflict',
      code: 'unprocessable',
      http_status: 201,
      message: expect.stringContaining('No funds'),
      next_step: expect.stringContaining('Do not repeat'),
    });
    expect(await shop.write('create_slip', SLIP, { requestId: 'r1' })).toEqual({
      ...result,
      replayed: true,
      message: expect.stringMatching(/^Nothing was sent now.*No funds/),
    });
    expect(await shop.write('create_slip', SLIP)).toMatchObject({
      status: 'held',
      message: expect.stringContaining('declined'),
    });
  });
});

test('a 202 is pending even where no states are declared, and there is nothing to wait for', async () => {
  const shop = await openShop(await newSqlite());
  shop.api.reply = () => ({ status: 202 });
  const { operationId, ...accepted } = await shop.write('update_order', { path: { id: 7 }, body: {} });
  expect(accepted).toMatchObject({ outcome: 'pending', read_back: { tool: 'get_order', arguments: { id: 7 } } });
  expect(accepted.next_step).toMatch(/pending, not done.*get_order/);
  expect(await shop.operation({ operationId, wait_seconds: 300 })).toMatchObject(accepted);
  expect(shop.api.requests.at(-1)?.method).toBe('PUT');
});

test("a proxy's page in place of the API's reply is no success", async () => {
  const shop = await openShop(await newSqlite());
  shop.api.reply = () => ({ headers: { 'content-type': 'text/html' }, body: '<html>Sign in</html>' });
  expect(await shop.write('create_order', ORDER)).toMatchObject({ ok: false, status: 'unknown' });
});

test('a file in the reply reaches a caller who was not there when the write ran', async () => {
  const shop = await openShop(await newSqlite());
  const { operationId } = await shop.write('refund_order', REFUND);
  const receipt = { headers: { 'content-type': 'image/png' }, body: 'receipt' };
  shop.api.reply = ({ method }) => (method === 'GET' ? { body: { id: 7 } } : receipt);
  await shop.desk.approve(operationId);
  const [, file] = (await shop.callRaw('mcp_operation', { operationId })).content;
  expect(file).toEqual({ type: 'image', mimeType: 'image/png', data: btoa('receipt') });
});
