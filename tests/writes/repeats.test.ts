import { expect, test } from 'vitest';
import { age, MINUTE, onEachStore } from '../journal/stores.js';
import { holdNext, ORDER, openShop } from './shop.js';

const DAY = 24 * 60 * MINUTE;

onEachStore('repeats', (newStore) => {
  test('a known requestId replays its result, in any process, and refuses other arguments', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const first = await shop.write('create_order', ORDER, { requestId: 'r1' });
    expect(first).toMatchObject({ ok: true, status: 'succeeded', http_status: 200, data: { id: 7 } });

    await age(store, 60 * MINUTE);
    const other = await openShop(store, { api: shop.api });
    const reordered = { body: { card: ORDER.body.card, customer: 'c1' } };
    expect(await other.write('create_order', reordered, { requestId: 'r1' })).toEqual({
      ...first,
      replayed: true,
      message: expect.stringMatching(/^Nothing was sent now.* at 20/),
    });
    expect(await other.write('create_order', { body: {} }, { requestId: 'r1' })).toMatchObject({ kind: 'conflict' });
    expect(await other.operation({ requestId: 'r1' })).toEqual(first);
    expect(await other.operation({ operationId: first.operationId })).toEqual(first);
    expect(shop.sent()).toHaveLength(1);
  });

  test('a failed write may run again under its requestId', async () => {
    const shop = await openShop(await newStore());
    shop.api.reply = () => ({ status: 429 });
    expect(await shop.write('create_order', ORDER, { requestId: 'r1' })).toMatchObject({ ok: false, status: 'failed' });
    shop.api.reply = () => ({});
    const second = await shop.write('create_order', ORDER, { requestId: 'r1' });
    expect(second).not.toHaveProperty('replayed');
    expect(await shop.operation({ requestId: 'r1' })).toMatchObject({ status: 'succeeded' });
  });

  test('a file is the same write in either of its spellings, where the body may also be JSON', async () => {
    const shop = await openShop(await newStore());
    const { operationId } = await shop.write('upload', { body: 'aGVsbG8=' });
    expect(await shop.write('upload', { body: { base64: 'aGVsbG8=' } })).toMatchObject({ status: 'held', operationId });
    expect(await shop.write('upload', { body: { base64: 'b3RoZXI=' } })).toMatchObject({ status: 'succeeded' });
    expect(shop.sent()).toHaveLength(2);
  });

  test('an identical write is held for a day, whatever its requestId', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const { operationId } = await shop.write('create_order', ORDER);
    const held = { ok: false, status: 'held', kind: 'conflict', fatal: false, operationId };
    await age(store, DAY - MINUTE);
    expect(await shop.write('create_order', ORDER)).toMatchObject(held);
    expect(await shop.write('create_order', ORDER, { requestId: 'new' })).toMatchObject(held);
    expect(await shop.write('create_order', ORDER, { repeatOf: 'nonsense' })).toMatchObject(held);
    await age(store, MINUTE);
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'succeeded' });
    expect(shop.sent()).toHaveLength(2);
  });

  test('repeatOf makes one more, and its blind retry makes no third, even later', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const first = await shop.write('create_order', ORDER);
    const second = await shop.write('create_order', ORDER, { repeatOf: first.operationId });
    const held = { status: 'held', operationId: second.operationId };
    expect(await shop.write('create_order', ORDER, { repeatOf: first.operationId })).toMatchObject(held);
    expect(await shop.write('create_order', ORDER)).toMatchObject(held);
    await age(store, DAY);
    expect(await shop.write('create_order', ORDER, { repeatOf: first.operationId })).toMatchObject(held);
    expect(shop.sent()).toHaveLength(2);
    await shop.write('create_order', ORDER, { repeatOf: second.operationId });
    expect(shop.sent()).toHaveLength(3);
  });

  test('repeatOf releases nothing when it names another request, or an older duplicate than the latest', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const old = await shop.write('create_order', ORDER);
    await age(store, DAY);
    const { operationId } = await shop.write('create_order', ORDER);
    const unrelated = await shop.write('create_order', { body: {} });
    for (const { operationId: repeatOf } of [old, unrelated]) {
      expect(await shop.write('create_order', ORDER, { repeatOf })).toMatchObject({ status: 'held', operationId });
    }
  });

  test('a repeatable write is never held', async () => {
    const shop = await openShop(await newStore());
    await shop.write('update_order', { path: { id: 7 }, body: {} });
    await shop.write('update_order', { path: { id: 7 }, body: {} });
    expect(shop.sent()).toHaveLength(2);
  });

  test('a running write replays as running and holds its duplicates', async () => {
    const shop = await openShop(await newStore());
    const request = holdNext(shop.api);
    const first = shop.write('create_order', ORDER, { requestId: 'r1' });
    await request.arrived;
    const retry = await shop.write('create_order', ORDER, { requestId: 'r1' });
    expect(retry).toMatchObject({ status: 'running', replayed: true });
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'held', operationId: retry.operationId });
    const waiting = shop.operation({ requestId: 'r1', wait_seconds: 50 });
    request.answer();
    expect(await waiting).toEqual(await first);
  });

  test('racing processes on an empty store send each write once', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const shops = [shop, await openShop(store, { api: shop.api }), await openShop(store, { api: shop.api })];
    const calls = Array.from({ length: 20 }, (_, n) => ({ body: { n } })).flatMap((args) =>
      shops.flatMap(({ write }) => [write('create_order', args), write('create_order', args)]),
    );
    const statuses = (await Promise.all(calls)).map(({ status }) => status);
    expect(statuses.filter((status) => status !== 'held')).toEqual(Array(20).fill('succeeded'));
    expect(shop.sent()).toHaveLength(20);
  });

  test('an unknown write holds its duplicates for good, until a person releases one', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    shop.api.reply = () => 'drop';
    const { operationId } = await shop.write('create_order', ORDER);
    shop.api.reply = () => ({});
    await age(store, 365 * DAY);
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'held', operationId });

    const release = await shop.write('create_order', ORDER, { repeatOf: operationId });
    expect(release).toMatchObject({ status: 'held', operationId });
    expect(release.approvalUrl).toContain(release.releaseOperationId);
    expect(await shop.write('create_order', ORDER)).toMatchObject({ releaseOperationId: release.releaseOperationId });
    expect(shop.sent()).toHaveLength(1);

    const view = await shop.desk.view(release.releaseOperationId);
    expect(view?.duplicate).toMatchObject({ operationId, state: 'unknown' });
    await shop.desk.approve(release.releaseOperationId);
    expect(await shop.write('create_order', ORDER, { repeatOf: operationId })).not.toHaveProperty('releaseOperationId');
    expect(shop.sent()).toHaveLength(2);
  });

  test('accounts and APIs see nothing of one another, and a success of one holds nothing of another', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const { operationId } = await shop.write('create_order', ORDER, { requestId: 'r1' });
    const bob = { key: 'token-of-bob' };
    expect(await shop.operation({ operationId }, bob)).toMatchObject({ kind: 'not_found' });
    expect(await shop.write('create_order', ORDER, { requestId: 'r1' }, bob)).not.toHaveProperty('replayed');
    const elsewhere = await openShop(store, { api: shop.api, baseUrl: `${shop.api.url}/v2` });
    expect(await elsewhere.write('create_order', ORDER, { requestId: 'r1' })).not.toHaveProperty('replayed');
    expect(shop.sent()).toHaveLength(3);
  });

  test('a call that is cancelled once its write has left is still recorded', async () => {
    const shop = await openShop(await newStore());
    const cancel = new AbortController();
    const request = holdNext(shop.api);
    const call = shop.write('create_order', ORDER, { requestId: 'r1' }, { signal: cancel.signal }).catch(() => {});
    await request.arrived;
    cancel.abort();
    request.answer();
    await call;
    expect(await shop.operation({ requestId: 'r1', wait_seconds: 50 })).toMatchObject({ status: 'succeeded' });
    expect(shop.sent()).toHaveLength(1);
  });

  test('a call that is cancelled before its claim sends nothing', async () => {
    const shop = await openShop(await newStore(), { approvals: 'client' });
    const cancel = new AbortController();
    const { version } = await shop.preview('update_order', { path: { id: 7 } });
    const record = holdNext(shop.api);
    const call = shop.write(
      'update_order',
      { path: { id: 7 } },
      { expectedVersion: version },
      { signal: cancel.signal },
    );
    await record.arrived;
    cancel.abort();
    record.answer({ body: { id: 7 } });
    await call.catch(() => {});
    await shop.close();
    expect(shop.sent()).toEqual([]);
  });

  test('closing waits for the write in flight', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const request = holdNext(shop.api);
    void shop.write('create_order', ORDER, { requestId: 'r1' });
    await request.arrived;
    const closed = shop.close();
    request.answer();
    await closed;
    const next = await openShop(store, { api: shop.api });
    expect(await next.operation({ requestId: 'r1' })).toMatchObject({ status: 'succeeded' });
  });
});
