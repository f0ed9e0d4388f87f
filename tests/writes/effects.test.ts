// The guard holds an effect, whatever a retry does to the request, and lets honest work through.
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { age, MINUTE, newSqlite, onEachStore } from '../journal/stores.js';
import { approverWith, holdNext, ORDER, openShop, type ShopOptions } from './shop.js';

const DAY = 24 * 60 * MINUTE;
const FORMS = { canElicit: true };

/** A shop whose API loses its first reply. */
async function losingShop(store: string, options?: ShopOptions) {
  const shop = await openShop(store, options);
  shop.api.reply = ({ method }) => (method !== 'GET' && shop.sent().length === 1 ? 'drop' : { body: { id: 7 } });
  return shop;
}

/** Whether the second call of each pair is held, on one journal. A folder keeps the pairs apart. */
async function heldOf(pairs: Record<string, [object, object]>, firstReply: 'drop' | object) {
  const shop = await openShop(await newSqlite());
  const held: string[] = [];
  for (const [folder, calls] of Object.entries(pairs)) {
    const [first, second] = calls.map((call: { query?: object }) => ({
      ...call,
      query: { ...call.query, of: folder.replaceAll(' ', '_') },
    }));
    shop.api.reply = () => firstReply;
    await shop.write('add_note', first as object);
    shop.api.reply = () => ({});
    const { status } = await shop.write('add_note', second as object);
    expect(['held', 'succeeded'], folder).toContain(status);
    if (status === 'held') held.push(folder);
  }
  return held;
}

const bodies = (first: object, second: object): [object, object] => [{ body: first }, { body: second }];
const headers = (name: string, first: string, second: string): [object, object] => [
  { headers: { [name]: first } },
  { headers: { [name]: second } },
];

describe('after a success', () => {
  test('a write that is only spelled in another way is held', async () => {
    const pairs = {
      amount: bodies({ amount: '77.00' }, { amount: '77' }),
      'amount with a sign': bodies({ unitPrice: '+077.0' }, { unitPrice: '77' }),
      'amount as a number': bodies({ price: { value: '77.50' } }, { price: { value: 77.5 } }),
      'amount in a list': bodies({ items: [{ valor: '10.0' }] }, { items: [{ valor: '10.000' }] }),
      'amount in the query': [{ query: { total: '5.10', a: 1 } }, { query: { a: '1', total: '5.1' } }] as [
        object,
        object,
      ],
      'empty body': [{}, { body: {} }] as [object, object],
      'request id': headers('X-Request-Id', 'a', 'b'),
      correlation: headers('x-correlation-id', 'a', 'b'),
      trace: headers('X-Amzn-Trace-Id', 'a', 'b'),
    };
    expect(await heldOf(pairs, {})).toEqual(Object.keys(pairs));
  });

  test('a write that differs is sent', async () => {
    const pairs = {
      amount: bodies({ amount: '77.00' }, { amount: '770' }),
      version: bodies({ version: '1.10' }, { version: '1.1' }),
      tag: bodies({ tagName: '2.0' }, { tagName: '2' }),
      zeros: bodies({ zip: '007' }, { zip: '7' }),
      text: bodies({ text: 'Call back' }, { text: 'Send the invoice' }),
      tenant: headers('X-Tenant', 'a', 'b'),
    };
    expect(await heldOf(pairs, {})).toEqual([]);
  });
});

test('an action goes again once its opposite has taken it back, for the same values', async () => {
  const verbs: Record<string, string> = { add_label: 'subscribe', publish_order: 'unsubscribe' };
  const shop = await openShop(await newSqlite(), {
    change: (tool) => ({
      ...tool,
      safety: { ...tool.safety, requireVersion: false },
      request: { ...tool.request, path: verbs[tool.name] ? `/lists/{id}/${verbs[tool.name]}` : tool.request.path },
    }),
  });
  const act = (tool: string) => async (email: string) =>
    (await shop.write(tool, { path: { id: 1 }, body: { topic: 'news', email } })).status;
  const [on, off] = [act('add_label'), act('publish_order')];
  expect([await on('a'), await off('b'), await on('a')]).toEqual(['succeeded', 'succeeded', 'held']);
  expect([await off('a'), await on('a'), await off('a')]).toEqual(['succeeded', 'succeeded', 'succeeded']);
  expect(await off('a')).toBe('held');
});

test('similar writes that arrive together all go, at one server or two', async () => {
  const store = await newSqlite();
  const shop = await openShop(store);
  const replica = await openShop(store, { api: shop.api });
  const notes = [shop, replica].flatMap(({ write }, at) =>
    [1, 2, 3, 4].map((n) => write('add_note', { body: { folder: 1, text: `${at}-${n}` } })),
  );
  expect((await Promise.all(notes)).map(({ status }) => status)).toEqual(Array(8).fill('succeeded'));
});

describe('after a lost reply', () => {
  test('a reworded or restamped retry is held', async () => {
    const pairs = {
      instant: bodies({ when: '2030-01-04T10:00:00Z' }, { when: '2030-01-04T10:00:07.120-03:00' }),
      epoch: bodies({ requestedAt: 1893751200 }, { requestedAt: 1893751207000 }),
      date: headers('Date', 'Fri, 04 Jan 2030 10:00:00 GMT', 'Fri, 04 Jan 2030 10:00:07 GMT'),
      reason: bodies({ to: 'a', reason: 'duplicate' }, { to: 'a', reason: 'retry' }),
      'added note': bodies({ to: 'a' }, { to: 'a', observação: 'segunda', extra: null }),
      prose: bodies({ why: 'the buyer asked' }, { why: 'asked for by the buyer' }),
      stamp: headers('X-Timestamp', '10.00.00', '10.00.07'),
      'letter case': bodies({ currency: 'usd', email: 'a@x.test' }, { currency: 'USD', email: 'A@x.test ' }),
      layout: bodies({ script: 'pay(1, 2)' }, { script: 'pay(\n  1,\n  2\n)' }),
      blank: bodies({ to: 'a' }, { to: 'a', coupon: '' }),
      nonce: bodies({ nonce: 'x1' }, { nonce: 'x2' }),
      reference: bodies({ order: { clientReferenceId: 'a' } }, { order: { external_id: 'b' } }),
      metadata: bodies({ metadata: { try: 1 } }, { metadata: { try: 2 } }),
      'own id': bodies({ id: randomUUID() }, { id: randomUUID() }),
      order: bodies({ skus: ['a', 'b'] }, { skus: ['b', 'a'] }),
    };
    expect(await heldOf(pairs, 'drop')).toEqual(Object.keys(pairs));
  });

  test('work on anything else is sent', async () => {
    const pairs = {
      record: bodies({ charge: 'ch_1', note: 'x' }, { charge: 'ch_2', note: 'x' }),
      amount: bodies({ amount: 10 }, { amount: 11 }),
      payee: bodies({ payee_name: 'Ana Lima' }, { payee_name: 'Rui Lima' }),
      'due date': bodies({ due_date: '2030-01-04' }, { due_date: '2030-02-04' }),
      'id in another case': bodies({ charge: 'aB' }, { charge: 'Ab' }),
      phone: bodies({ phone: 1198765432 }, { phone: 1198765433 }),
      'line of details': bodies({ details: [{ account: 1 }] }, { details: [{ account: 2 }] }),
      target: bodies({ order_id: randomUUID() }, { order_id: randomUUID() }),
    };
    expect(await heldOf(pairs, 'drop')).toEqual([]);
  });

  test('with only free text and no record in its path, only an identical write is held', async () => {
    const shop = await losingShop(await newSqlite());
    await shop.write('add_note', { body: { text: 'Call back' } });
    expect(await shop.write('add_note', { body: { text: 'Another matter' } })).toMatchObject({ status: 'succeeded' });
    expect(await shop.write('add_note', { body: { text: 'Call back' } })).toMatchObject({ status: 'held' });
  });

  test('a UUID names one record in either letter case', async () => {
    const shop = await losingShop(await newSqlite());
    const id = randomUUID();
    await shop.write('add_label', { path: { id } });
    expect(await shop.write('add_label', { path: { id: id.toUpperCase() } })).toMatchObject({ status: 'held' });
  });

  test("an overlay's effect key says which values count", async () => {
    const shop = await losingShop(await newSqlite(), {
      change: (tool) => ({ ...tool, safety: { ...tool.safety, effectKey: ['body.note'] } }),
    });
    await shop.write('add_note', { body: { note: 'a', amount: 1 } });
    expect(await shop.write('add_note', { body: { note: 'a', amount: 2 } })).toMatchObject({ status: 'held' });
    expect(await shop.write('add_note', { body: { note: 'b', amount: 1 } })).toMatchObject({ status: 'succeeded' });
  });

  test('only an update that is declared repeatable goes again', async () => {
    const shop = await openShop(await newSqlite());
    shop.api.reply = ({ method }) => (method === 'GET' ? { body: { id: 7 } } : 'drop');
    const twice = async (tool: string) => {
      await shop.write(tool, { path: { id: 7 }, body: { increment: 1 } });
      return (await shop.write(tool, { path: { id: 7 }, body: { increment: 1 } })).status;
    };
    expect([await twice('patch_order'), await twice('update_order')]).toEqual(['held', 'unknown']);
  });

  test('no mix of rewordings gets past, and no other payee is held', async () => {
    const shop = await openShop(await newSqlite());
    const wording = fc.record(
      {
        description: fc.string(),
        created_at: fc.date({ noInvalidDate: true, min: new Date(0), max: new Date(4e12) }),
        nonce: fc.uuid(),
        zeros: fc.nat(3),
      },
      { requiredKeys: [] },
    );
    let payee = 0;
    const note = ({ zeros = 0, ...rest }, to: number) => ({
      body: { to, amount: `10.5${'0'.repeat(zeros)}`, ...rest },
    });
    const property = fc.asyncProperty(wording, wording, async (first, second) => {
      shop.api.reply = () => 'drop';
      await shop.write('add_note', note(first, ++payee));
      shop.api.reply = () => ({});
      expect(await shop.write('add_note', note(second, payee))).toMatchObject({ status: 'held' });
      expect(await shop.write('add_note', note(second, -payee))).toMatchObject({ status: 'succeeded' });
    });
    await fc.assert(property, { seed: 11, numRuns: 15 });
  });
});

onEachStore('one effect', (newStore) => {
  test('a similar write is held for a day, and a person can release it once', async () => {
    const store = await newStore();
    const shop = await losingShop(store);
    const note = (text: string) => ({ body: { folder: 1, text } });
    const { operationId } = await shop.write('add_note', note('a'), { requestId: 'r1' });
    const conflict = await shop.write('add_note', note('b'), { requestId: 'r1' });
    expect(conflict.next_step).toMatch(/not known.*Do not send it under another id/);
    const held = await shop.write('add_note', note('b'));
    expect(held).toMatchObject({ status: 'held', operationId, message: expect.stringMatching(/^A similar write/) });

    const { releaseOperationId } = await shop.write('add_note', note('b'), { repeatOf: held.repeatOf });
    const { duplicate } = (await shop.desk.view(releaseOperationId)) ?? {};
    expect(duplicate).toMatchObject({ kind: 'similar', state: 'unknown', operationId });
    await shop.desk.approve(releaseOperationId);
    expect(await shop.write('add_note', note('b'), { repeatOf: held.repeatOf })).not.toHaveProperty(
      'releaseOperationId',
    );
    expect(shop.sent()).toHaveLength(2);
    await age(store, DAY);
    expect(await shop.write('add_note', note('c'))).toMatchObject({ status: 'succeeded' });
  });

  test('a new token is the same account: it is held, told nothing, and can still repeat on purpose', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const { operationId } = await shop.write('create_order', ORDER, { requestId: 'r1' });
    const refreshed = await openShop(store, { api: shop.api, token: 'a new token' });
    await age(store, 30 * DAY);
    const held = await refreshed.write('create_order', ORDER, { requestId: 'r1' });
    expect(held).toMatchObject({ status: 'held' });
    expect(JSON.stringify([held, await refreshed.operation({ requestId: 'r1' })])).not.toMatch(
      new RegExp(`${operationId}|was not sent`),
    );
    const again = () => refreshed.write('create_order', ORDER, { repeatOf: held.repeatOf });
    expect([(await again()).status, (await again()).status]).toEqual(['succeeded', 'held']);
  });

  test("another account's write in doubt holds an identical one for a day, and no similar one", async () => {
    const store = await newStore();
    const shop = await losingShop(store);
    const bob = { key: 'token-of-bob' };
    const { operationId } = await shop.write('add_note', { body: { folder: 1, text: 'a' } });
    const held = await shop.write('add_note', { body: { folder: 1, text: 'a' } }, {}, bob);
    expect(held.status).toBe('held');
    const release = await shop.write('add_note', { body: { folder: 1, text: 'a' } }, { repeatOf: held.repeatOf }, bob);
    expect(release.approvalUrl).toContain(release.releaseOperationId);
    expect(JSON.stringify([held, release])).not.toContain(operationId);
    expect(await shop.write('add_note', { body: { folder: 1, text: 'b' } }, {}, bob)).toMatchObject({
      status: 'succeeded',
    });
    await age(store, DAY);
    expect(await shop.write('add_note', { body: { folder: 1, text: 'a' } }, {}, bob)).toMatchObject({
      status: 'succeeded',
    });
  });

  test('another spelling of the address, or name of the environment, is the same API', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    await shop.write('create_order', ORDER, { requestId: 'r1' });
    const waiting = await shop.write('create_payout', { body: { amount: 1 } });
    const baseUrl = `${shop.api.url.replace('127.0.0.1', 'LocalHost')}/`;
    const other = await openShop(store, { api: shop.api, baseUrl, env: { SHOP_ENV: 'staging' } });
    expect(await other.write('create_order', ORDER, { requestId: 'r1' })).toMatchObject({ replayed: true });
    expect(await other.desk.approve(waiting.operationId)).toMatchObject({ state: 'succeeded' });
  });

  test('a later delete of what a write made ends its hold, and no other delete does', async () => {
    const shop = await openShop(await newStore());
    shop.api.reply = () => ({ body: { id: 55 } });
    const add = async () =>
      (await shop.write('add_label', { path: { id: 1 }, body: { labels: ['a bug'], weight: 3 } })).status;
    await add();
    await shop.write('remove_label', { path: { id: 2, name: 'a bug' } });
    await shop.write('remove_label', { path: { id: 1, name: 'other' } });
    await shop.write('remove_label', { path: { id: 1, name: '3' } });
    await shop.desk.approve((await shop.write('delete_order', { path: { id: 55 } })).operationId);
    expect(await add()).toBe('held');
    await shop.write('remove_label', { path: { id: 1, name: 'a bug' } });
    expect([await add(), await add()]).toEqual(['succeeded', 'held']);
    await shop.write('remove_any_label', { path: { id: 55 } });
    expect(await add()).toBe('succeeded');
  });

  test('a question warns of a similar write at any age, and not of a declined one', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const payout = (reason: string, amount = 5) => shop.write('create_payout', { body: { amount, reason } }, {}, FORMS);
    await shop.desk.approve((await payout('rent')).question.state.split('.')[0]);
    await age(store, 30 * DAY);
    expect((await payout('the rent')).question.message).toMatch(/^POSSIBLE DUPLICATE.*went\sthrough/s);
    expect((await payout('rent', 6)).question.message).not.toMatch(/DUPLICATE/);

    shop.api.reply = () => ({ body: { id: 7, status: 'kept' } });
    await shop.desk.approve((await shop.write('cancel_order', { path: { id: 7 } })).operationId);
    expect(await shop.write('cancel_order', { path: { id: 7 } })).not.toHaveProperty('warning');
  });

  test('a warning of one duplicate does not cover another that has been sent since', async () => {
    const store = await newStore();
    const shop = await losingShop(store);
    const teammate = await openShop(store, { api: shop.api, token: 'token-of-bob' });
    const payout = async ({ write } = shop) => (await write('create_payout', { body: { amount: 5 } })).operationId;
    await shop.desk.approve(await payout());
    const [ours, theirs] = [await payout(), await payout(teammate)];
    await teammate.desk.approve(theirs, approverWith('token-of-bob'));
    const duplicate = { state: 'succeeded', operationId: undefined };
    expect(await shop.desk.approve(ours)).toMatchObject({ state: 'awaiting_approval', duplicate });
    expect(await shop.desk.approve(ours)).toMatchObject({ state: 'succeeded' });
  });

  test('a call that joins a waiting write is told so, and can ask for a second one', async () => {
    const shop = await openShop(await newStore());
    const payout = (controls: object) => shop.write('create_payout', { body: { amount: 5 } }, controls);
    const { operationId } = await payout({ requestId: 'a' });
    expect(await payout({ requestId: 'b' })).toMatchObject({
      joined: true,
      next_step: expect.stringContaining(`repeatOf: "${operationId}"`),
    });
    expect(await shop.operation({ requestId: 'b' })).toMatchObject({ joined: true, operationId });
    expect(await shop.operation({ requestId: 'a' })).not.toHaveProperty('joined');

    const second = await payout({ requestId: 'b', repeatOf: operationId });
    expect(second.operationId).not.toBe(operationId);
    expect(await payout({ repeatOf: operationId })).toMatchObject({ operationId: second.operationId });
    await shop.desk.approve(operationId);
    expect(await shop.desk.view(second.operationId)).toMatchObject({ duplicate: { operationId } });
    await shop.desk.approve(second.operationId);
    expect(shop.sent()).toHaveLength(2);
  });
});

test("an overlay's window says for how long a success holds", async () => {
  const store = await newSqlite();
  const shop = await openShop(store, {
    change: (tool) => ({ ...tool, safety: { ...tool.safety, repeatWindowSeconds: 120 } }),
  });
  await shop.write('add_note', ORDER);
  expect(await shop.write('add_note', ORDER)).toMatchObject({ status: 'held' });
  await age(store, 2 * MINUTE);
  expect(await shop.write('add_note', ORDER)).toMatchObject({ status: 'succeeded' });
});

test.each([
  ['drop', 'held'],
  [{}, 'succeeded'],
] as const)('a similar write that another process is sending is waited for: %o', async (reply, status) => {
  const store = await newSqlite();
  const shop = await openShop(store);
  const other = await openShop(store, { api: shop.api });
  await other.writes.ready();
  const request = holdNext(shop.api);
  const first = shop.write('add_note', { body: { folder: 1, text: 'a' } });
  await request.arrived;
  const second = other.write('add_note', { body: { folder: 1, text: 'b' } });
  await other.write('add_note', { body: { folder: 2 } });
  request.answer(reply);
  await first;
  expect(await second).toMatchObject({ status });
});

test("the API's key is a UUID of the id and the request, new after a refusal, unless the caller gave one", async () => {
  const shop = await openShop(await newSqlite());
  shop.api.reply = () => ({ status: shop.sent().length === 1 ? 402 : 201 });
  await shop.write('create_charge', { body: { n: 1 } }, { requestId: 'mine' });
  await shop.write('create_charge', { body: { n: 1 } }, { requestId: 'mine' });
  await shop.write('create_charge', { body: { n: 2 } }, { idempotency_key: 'as given' });
  await shop.write(
    'create_charge',
    { body: { n: 3 }, headers: { 'Idempotency-Key': 'in a header' } },
    { requestId: 'other' },
  );
  // A journal that has been lost gives the same key, so the API can still tell.
  const afresh = await openShop(await newSqlite(), { api: shop.api });
  await afresh.write('create_charge', { body: { n: 1 } }, { requestId: 'mine' });
  const [first, second, ...rest] = shop.sent().map(({ headers }) => headers['idempotency-key']);
  expect(`${first} ${second}`).toMatch(
    /^([\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}) (?!\1)[\da-f-]{36}$/,
  );
  expect(rest).toEqual(['as given', 'in a header', first]);
});
