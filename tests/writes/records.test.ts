// What the host reads around a write: the record that a person approves, and the evidence that ends a doubt.
import { expect, test, vi } from 'vitest';
import type { Journal } from '../../runtime/journal/journal.js';
import { JournalFault } from '../../runtime/journal/store.js';
import { age, auditOf, MINUTE, newSqlite, onEachStore, runSql } from '../journal/stores.js';
import type { Json } from '../support/clients.js';
import { fileOf } from '../support/contracts.js';
import { APPROVER, holdNext, ORDER, openShop, REFUND, type ShopOptions } from './shop.js';

const SEVEN = { path: { id: 7 } };

/** An API with one order. `onWrite` changes it, and gives the reply. */
async function shopWith(order: Json, onWrite: (state: { order: Json }) => Json, options?: ShopOptions, store?: string) {
  const shop = await openShop(store ?? (await newSqlite()), options);
  const state = { order };
  shop.api.reply = ({ method }) =>
    method !== 'GET' ? onWrite(state) : state.order ? { body: state.order } : { status: 404 };
  return { ...shop, state };
}

const losing = (after: Json) => (state: { order: Json }) => {
  state.order = after;
  return 'drop';
};

test.each([
  ['a delete, by a 404', 'delete_order', { id: 7 }, undefined, 'succeeded'],
  ['a delete, by its stub', 'delete_order', { id: 7 }, { id: 7, deleted: true }, 'succeeded'],
  ['no delete of a record that is still there', 'delete_order', { id: 7 }, { id: 7 }, 'unknown'],
  ['no delete of a record that could never be read', 'delete_order', undefined, undefined, 'unknown'],
  ['an update, by its values', 'patch_order', { price: '10.00' }, { price: '12.00' }, 'succeeded'],
  ['no update whose values were there before', 'patch_order', { price: 12 }, { price: 12 }, 'unknown'],
  ['no update to other values', 'patch_order', { price: 10 }, { price: 22 }, 'unknown'],
  ['an action, by its outcome', 'cancel_order', { status: 'paid' }, { status: 'cancelled' }, 'succeeded'],
  [
    'no action whose outcome was there before',
    'cancel_order',
    { status: 'cancelled' },
    { status: 'cancelled' },
    'unknown',
  ],
  ['no action by a state that is not its own', 'cancel_order', { status: 'paid' }, { status: 'shipped' }, 'unknown'],
  ["no action by another route's record", 'refund_order', { price: 10 }, { price: 12 }, 'unknown'],
])('a look at the record settles %s', async (_, tool, before, after, status) => {
  const shop = await shopWith(before, losing(after), { approvals: 'client' });
  const { operationId } = await shop.write(tool, { ...SEVEN, ...(tool !== 'delete_order' && { body: { price: 12 } }) });
  expect(await shop.operation({ operationId })).toMatchObject({
    status,
    ...(status === 'succeeded' && { settled_by: 'lookup' }),
  });
});

test('a doubt that the record ends holds no further update', async () => {
  const shop = await shopWith({ note: 'a' }, losing({ note: 'b' }));
  await shop.write('patch_order', { ...SEVEN, body: { note: 'b' } });
  await shop.write('patch_order', { ...SEVEN, body: { note: 'c' } });
  expect(shop.sent()).toHaveLength(2);
});

test('a look-up finds its record far down a long listing', async () => {
  const shop = await openShop(await newSqlite());
  const items = Array.from({ length: 400 }, (_, id) => ({
    id,
    ref: `ref-${id}`,
    status: 'opened',
    text: 'x'.repeat(500),
  }));
  shop.api.reply = ({ method }) => (method === 'GET' ? { body: { items } } : 'drop');
  const { operationId } = await shop.write('create_slip', { body: { ref: 'ref-399' } });
  expect(await shop.operation({ operationId })).toMatchObject({ status: 'succeeded', data: { id: 399 } });
});

test('a look-up settles a repeat that has an external id of its own', async () => {
  const change = (tool: Json) => ({
    ...tool,
    safety: { ...tool.safety, ...(tool.name === 'create_slip' && { gate: 'approval' }) },
  });
  const shop = await openShop(await newSqlite(), { change });
  const slip = async (ref: string) => (await shop.write('create_slip', { body: { amount: 5, ref } })).operationId;
  await shop.desk.approve(await slip('a'));
  shop.api.reply = ({ method }) => (method === 'GET' ? { body: [{ id: 8, ref: 'b' }] } : 'drop');
  const operationId = await slip('b');
  expect(await shop.desk.approve(operationId)).toMatchObject({ state: 'unknown' });
  expect(await shop.operation({ operationId })).toMatchObject({ status: 'succeeded', data: { id: 8 } });
});

test("a decline's reason leaks neither the card nor the key, in a reply or in a poll", async () => {
  const change = (tool: Json) => ({ ...tool, safety: { ...tool.safety, secrets: { request: ['body.code'] } } });
  const shop = await openShop(await newSqlite(), { change });
  const declined = { id: 7, status: 'declined', reason: 'Code c0de-of-the-card refused for token-of-alice' };
  const results = [];
  for (const reply of [declined, { id: 7, status: 'generating' }]) {
    shop.api.reply = ({ method }) => ({ body: method === 'GET' ? declined : reply });
    const { operationId, ...result } = await shop.write('create_slip', {
      body: { code: 'c0de-of-the-card', n: results.length },
    });
    results.push(result, await shop.operation({ operationId }));
  }
  expect(results.map(({ status }) => status)).toEqual(['declined', 'declined', 'succeeded', 'declined']);
  expect(JSON.stringify(results)).not.toMatch(/c0de|token-of/);
});

onEachStore('an approval is for the record that was shown', (newStore) => {
  test('on the page and in a form, a change asks again, and a change to what was not shown does not', async () => {
    const shop = await shopWith({ name: 'Ana', total: 10, views: 1 }, () => ({}), {}, await newStore());
    const { question } = await shop.write('cancel_order', SEVEN, {}, { canElicit: true });
    const id = question.state.split('.')[0];
    const { seen = '' } = (await shop.desk.view(id)) ?? {};
    shop.state.order = { name: 'Ana', total: 9000, views: 1 };

    const again = await shop.write(
      'cancel_order',
      SEVEN,
      {},
      { canElicit: true, answer: { state: question.state, action: 'accept' } },
    );
    expect(again.question.message).toMatch(/^RECORD CHANGED\nCancels R\$9,000\.00 of Ana/);
    const stale = await shop.page.approve(id, APPROVER, seen);
    expect(stale).toMatchObject({ changed: false, view: { state: 'awaiting_approval', amount: { value: '9000.00' } } });
    expect(shop.sent()).toEqual([]);

    shop.state.order.views++;
    expect(await shop.page.approve(id, APPROVER, stale?.view.seen ?? '')).toMatchObject({ changed: true });
  });
});

test('an approval is not spent while the record cannot be checked', async () => {
  const shop = await openShop(await newSqlite());
  const { operationId } = await shop.write('refund_order', REFUND);
  shop.api.reply = () => ({ status: 501 });
  await expect(shop.desk.approve(operationId)).rejects.toThrow(/could not be read/);
  expect(await shop.operation({ operationId })).toMatchObject({ status: 'awaiting_approval' });
});

test('nobody is asked about a record that is missing, unless a preview has said so', async () => {
  const shop = await shopWith(undefined, () => ({}));
  expect(await shop.write('refund_order', REFUND, {}, { canElicit: true })).toMatchObject({ kind: 'not_found' });
  expect(await shop.desk.list()).toEqual([]);
  const { version, warning } = await shop.preview('refund_order', REFUND);
  const asked = await shop.write('refund_order', REFUND, { expectedVersion: version });
  expect([warning, asked.warning]).toEqual(['The API has no such record.', 'The API has no such record.']);
  expect(await shop.desk.approve(asked.operationId)).toMatchObject({ state: 'succeeded' });
});

test('a write that may create its record asks, and says that there is none yet', async () => {
  const change = (tool: Json) =>
    tool.name === 'update_order'
      ? { ...tool, safety: { ...tool.safety, gate: 'approval' }, request: { ...tool.request, method: 'POST' } }
      : tool;
  const shop = await shopWith(undefined, () => ({}), { change });
  expect(await shop.write('update_order', { ...SEVEN, body: {} })).toMatchObject({
    status: 'awaiting_approval',
    warning: 'The API has no such record.',
  });
});

test('an approved write is followed to its end though nobody polls, and keeps its own reply', async () => {
  const store = await newSqlite();
  const cancel = (state: Json) => {
    state.order = { status: 'cancelled', name: 'Ana' };
    return { body: { status: 'cancelling', receipt: 'r-1', more: 1 } };
  };
  const shop = await shopWith({ status: 'paid' }, cancel, {}, store);
  const { operationId } = await shop.write('cancel_order', SEVEN, { fields: ['more'] });
  expect(await shop.desk.approve(operationId)).toMatchObject({ outcome: 'pending' });
  await vi.waitFor(async () => expect((await shop.desk.view(operationId))?.outcome).toBe('succeeded'), {
    timeout: 30_000,
    interval: 200,
  });
  const { data, record } = await shop.operation({ operationId, fields: ['receipt', 'name'] });
  expect([data, record]).toEqual([{ receipt: 'r-1' }, { name: 'Ana' }]);
});

test('a secret that a write creates is on its page for a day, and nowhere else', async () => {
  const store = await newSqlite();
  const shop = await openShop(store);
  shop.api.reply = () => ({ status: 201, body: { id: 7, api_key: 'made-up-new-key-1' } });
  const result = await shop.write('add_note', { body: {} });
  expect(result).toMatchObject({
    secretsUrl: expect.stringContaining(result.operationId),
    secrets_notice: expect.stringContaining('24 hours'),
  });
  expect(
    JSON.stringify([result, await auditOf(store), await runSql(store, 'select * from opuntia_writes')]),
  ).not.toContain('made-up-new');
  expect((await shop.desk.view(result.operationId))?.createdSecrets).toEqual({ api_key: 'made-up-new-key-1' });
  await runSql(store, `update opuntia_writes set secrets_until = secrets_until - ${24 * 60 * MINUTE}`);
  expect(await shop.desk.view(result.operationId)).not.toHaveProperty('createdSecrets');
});

test('a mask is put back when the write leaves, or refused before anyone is asked', async () => {
  const shop = await shopWith({ id: 7, password: 'made-up-pass' }, () => ({}));
  await shop.write('update_order', { ...SEVEN, body: { password: '********', port: 1 } });
  expect(shop.sent().map(({ body }) => body)).toEqual(['{"password":"made-up-pass","port":1}']);
  expect(await shop.write('create_payout', { body: { password: '********' } })).toMatchObject({ code: 'masked_value' });
});

test.each([
  ['a tool', { name: 'refund', operationId: 'refund' }],
  ['a tool and its path parameter', { name: 'refund', request: { path: '/orders/{name}/refund' } }],
])('%s renamed after the question still sends the same bytes', async (_, { request, ...renamed }: Json) => {
  const store = await newSqlite();
  const shop = await openShop(store);
  const { operationId } = await shop.write('refund_order', { ...REFUND, path: { id: 'a b' } });
  const change = (tool: Json) =>
    tool.name !== 'refund_order'
      ? tool
      : {
          ...tool,
          ...renamed,
          request: { ...tool.request, ...request },
          ...(request && {
            input: tool.input.extend({ path: tool.input.shape.path.partial() }),
            followUp: { readBack: { tool: 'get_order', path: { id: 'path.name' } } },
          }),
        };
  const next = await openShop(store, { api: shop.api, change });
  expect(await next.desk.approve(operationId)).toMatchObject({ state: 'succeeded' });
  expect(shop.sent().map(({ url, body }) => url + body)).toEqual(['/orders/a%20b/refund{"amount":10}']);
});

onEachStore('a claim that was not used', (newStore) => {
  test('is released when its commit is not acknowledged', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const journal = await shop.page.journal();
    const transact: Journal['transact'] = journal.transact.bind(journal);
    const spy = vi.spyOn(journal, 'transact').mockImplementation(async (work) => {
      const answer: Json = await transact(work);
      if (answer?.kind !== 'claimed') return answer;
      spy.mockRestore();
      throw new JournalFault('unavailable', 'the connection was lost');
    });
    expect(await shop.write('create_order', ORDER, { requestId: 'r1' })).toMatchObject({ code: 'journal_unavailable' });
    expect(await shop.write('create_order', ORDER, { requestId: 'r1' })).toMatchObject({ status: 'succeeded' });
    expect((await auditOf(store)).map(({ state }) => state)).toEqual(['failed', 'succeeded']);
    expect(shop.sent()).toHaveLength(1);
  });

  test('sends nothing once its lease is lost', async () => {
    const store = await newStore();
    let stall = async () => {};
    const shop = await openShop(store, { extension: { signRequest: () => stall().then(() => ({})) } });
    stall = async () => {
      await runSql(store, 'update opuntia_writes set due_at = 1');
      await shop.operation({ requestId: 'r1' });
      const now = Date.now;
      vi.spyOn(Date, 'now').mockImplementation(() => now() + 3000);
    };
    const result = await shop.write('create_order', ORDER, { requestId: 'r1' }).finally(() => vi.restoreAllMocks());
    expect(result).toMatchObject({ status: 'failed', message: expect.stringContaining('did not send') });
    expect(shop.sent()).toEqual([]);
  });

  test('is not resent under its key once a person has released a repeat', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const request = holdNext(shop.api);
    const first = shop.write('create_charge', ORDER, { requestId: 'r1' });
    await request.arrived;
    request.answer({ status: 501 });
    const { releaseOperationId } = await shop.write('create_charge', ORDER, { repeatOf: (await first).operationId });
    await age(store, MINUTE);
    await shop.desk.approve(releaseOperationId);
    const retry = await shop.write('create_charge', ORDER, { requestId: 'r1' });
    expect(retry).toMatchObject({ status: 'unknown' });
    expect(shop.sent()).toHaveLength(2);
  });
});

test('a resend after a day passes no limit that has been used up meanwhile', async () => {
  const [store, rules] = [
    await newSqlite(),
    fileOf('rules.yaml', 'rules: [{ tools: [create_charge], limit: { day: 10 } }]'),
  ];
  const idempotency = { header: 'Idempotency-Key', honoured: true, retentionSeconds: 7 * 86_400 };
  const change = (tool: Json) => ({
    ...tool,
    safety: { ...tool.safety, idempotency, amount: { value: 'body.amount' } },
  });
  const shop = await openShop(store, { rules, change });
  const charge = async (requestId: string) =>
    (await shop.write('create_charge', { body: { amount: 8, to: requestId } }, { requestId })).status;
  shop.api.reply = () => (shop.sent().length === 1 ? { status: 501 } : {});
  await charge('a');
  await age(store, 25 * 60 * MINUTE);
  expect([await charge('b'), await charge('a')]).toEqual(['succeeded', 'unknown']);
});

test("the owner's hook can ask or refuse, cannot lower a gate, and is told who waits", async () => {
  const verdicts: Json = { 1: { ask: 'Check it' }, 2: { refuse: 'Not today' }, 3: undefined };
  const told: Json[] = [];
  const beforeWrite = ({ args }: Json) =>
    args.body.n in verdicts ? verdicts[args.body.n] : Promise.reject(new Error('broken'));
  const shop = await openShop(await newSqlite(), {
    extension: { beforeWrite, onApprovalRequested: (request: Json) => void told.push(request) },
  });
  const asked = await shop.write('add_note', { body: { n: 1 } });
  expect(asked).toMatchObject({ status: 'awaiting_approval', reason: 'Check it' });
  await shop.write('add_note', { body: { n: 1 } });
  expect(told).toEqual([{ effect: 'add_note', approvalUrl: asked.approvalUrl }]);
  expect(await shop.write('add_note', { body: { n: 2 } })).toMatchObject({
    kind: 'scope',
    message: expect.stringContaining('Not today'),
  });
  expect(await shop.write('create_payout', { body: { n: 3 } })).toMatchObject({ status: 'awaiting_approval' });
  expect(await shop.write('add_note', { body: { n: 4 } })).toMatchObject({ ok: false });
  verdicts[1] = { refuse: 'Too late' };
  expect(await shop.desk.approve(asked.operationId)).toMatchObject({ state: 'failed' });
  expect(shop.sent()).toEqual([]);
});

test('a value can make a mild write ask, and `page` never uses a form', async () => {
  const change = (tool: Json) => ({
    ...tool,
    safety: { ...tool.safety, approveWhen: [{ value: 'body.status', in: ['deleted'] }] },
  });
  const shop = await openShop(await newSqlite(), { change, approvals: 'page' });
  const update = (status: string) =>
    shop.write('update_order', { ...SEVEN, body: { status } }, {}, { canElicit: true });
  expect([(await update('active')).status, (await update('deleted')).status]).toEqual([
    'succeeded',
    'awaiting_approval',
  ]);
});

test('what waits is bounded in bytes', async () => {
  const store = await newSqlite();
  const shop = await openShop(store);
  const payout = (n: number) => shop.write('create_payout', { body: { n, evidence: 'x'.repeat(50_000) } });
  await payout(1);
  const [{ bytes } = {}] = await runSql(store, 'select bytes from opuntia_approvals');
  expect(bytes).toBeGreaterThan(50_000);
  await runSql(store, `update opuntia_approvals set bytes = ${64 * 2 ** 20 - 50_000}`);
  expect(await payout(2)).toMatchObject({ kind: 'rate_limit', message: expect.stringContaining('64 MiB') });
});
