import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { age, auditOf, MINUTE, onEachStore } from '../journal/stores.js';
import { scratch } from '../support/cli.js';
import { APPROVER, approverWith } from '../writes/shop.js';
import { ALL, cancels, notes, ordersShop, range } from './orders.js';

const answering = (state: string, action: 'accept' | 'decline' = 'accept') => ({
  canElicit: true,
  answer: { state, action },
});

function rulesFile(text: string) {
  const file = join(scratch(), 'rules.yaml');
  writeFileSync(file, text);
  return file;
}

onEachStore('a plan', (newStore) => {
  test('is previewed, frozen, approved once on any replica, and replayed', async () => {
    const store = await newStore();
    const shop = await ordersShop(store);
    const preview = await shop.plan({ writes: cancels(range(230)) });
    const totals = [{ value: '2323.00', currency: 'BRL' }];
    expect(preview).toMatchObject({ status: 'preview', count: 230, totals });
    expect(preview.sample[0]).toBe('Cancels R$10.10 of Buyer 0.');
    const { planId } = preview;
    expect(await shop.plans.approve(planId, APPROVER, ALL)).toBeUndefined();

    const asked = await shop.plan({ planId, confirm: true, requestId: 'p1' });
    expect(asked).toMatchObject({ status: 'awaiting_approval', approvalUrl: expect.stringContaining(planId), totals });
    expect(await shop.plan({ writes: cancels(range(230)), confirm: true })).toMatchObject({ planId });
    expect(await shop.write('cancel_order', { path: { id: 3 } })).toMatchObject({
      joined: true,
      approvalUrl: asked.approvalUrl,
    });
    expect([await shop.desk.list(), await shop.plans.list(APPROVER)]).toMatchObject([[], [{ planId }]]);
    const { rows = [] } = (await shop.plans.view(planId, APPROVER, { offset: 228, limit: 5 })) ?? {};
    expect(rows.map(({ position }) => position)).toEqual([228, 229]);
    expect(await shop.desk.approve(rows[0]?.operationId ?? '')).toMatchObject({ state: 'awaiting_approval' });
    expect(await shop.plans.approve(planId, approverWith('token-of-bob'), ALL)).toBeUndefined();
    expect(await shop.operation({ operationId: planId }, { key: 'token-of-bob' })).toMatchObject({ kind: 'not_found' });
    expect(shop.sent()).toEqual([]);

    const replica = await ordersShop(store, { api: shop.api });
    const decisions = await Promise.all([shop, replica].map(({ plans }) => plans.approve(planId, APPROVER, ALL)));
    expect(decisions.filter((decision) => decision?.changed)).toHaveLength(1);
    const done = await shop.operation({ requestId: 'p1', wait_seconds: 50 });
    expect(done).toMatchObject({ status: 'succeeded', counts: { succeeded: 230 } });
    expect(JSON.stringify([preview, asked, done]).length).toBeLessThan(2500);
    expect(await shop.plan({ writes: cancels(range(230)), confirm: true, requestId: 'p1' })).toMatchObject({
      replayed: true,
    });
    expect(await shop.plan({ writes: cancels([1]), confirm: true, requestId: 'p1' })).toMatchObject({
      kind: 'conflict',
    });
    expect(await shop.write('add_note', { body: {} }, { requestId: 'p1' })).toMatchObject({ kind: 'conflict' });
    expect([shop.sent().length, new Set(shop.paths()).size]).toEqual([230, 230]);
    const [first] = await auditOf(store);
    expect(first).toMatchObject({
      approvedBy: 'the approver',
      events: ['awaiting_approval', 'queued', 'running', 'succeeded'].map((state) => ({ state })),
    });
  });

  test('sends no row that is unticked, missing, changed, or a duplicate that nobody ticked', async () => {
    const shop = await ordersShop(await newStore());
    const cancel = async (id: number) => {
      await shop.desk.approve((await shop.write('cancel_order', { path: { id } })).operationId);
      shop.order(id).status = 'paid';
    };
    const early = (await shop.write('cancel_order', { path: { id: 5 } })).operationId;
    await cancel(0);
    await cancel(1);
    const { planId, warning, totals } = await shop.plan({ writes: cancels([0, 1, 2, 3, 404, 5, 6]), confirm: true });
    expect([warning, totals]).toEqual([
      expect.stringMatching(/^POSSIBLE DUPLICATE: 2 /),
      [{ value: '60.60', currency: 'BRL' }],
    ]);
    expect((await shop.view(planId, 'duplicates'))?.rows).toMatchObject(
      [0, 1].map((position) => ({ position, duplicate: { state: 'succeeded' } })),
    );

    shop.order(3).total = '9000.00';
    await shop.desk.approve(early);
    shop.order(5).status = 'paid';
    shop.api.requests = [];
    const done = await shop.run(planId, { without: [2, -1, 99], duplicates: [1] });
    expect(shop.paths().sort()).toEqual(['/orders/1/cancel', '/orders/6/cancel']);
    expect(done).toMatchObject({ status: 'finished', counts: { succeeded: 2, skipped: 5 } });
    const reasons = [/possible duplicate/, /left this write out/, /record changed/, /no such record/, /sent after/];
    expect(done.rows.map(({ message }: { message: string }) => message)).toEqual(
      reasons.map((reason) => expect.stringMatching(reason)),
    );
  });

  test('that is rejected or expires sends nothing, and may be asked for again', async () => {
    const store = await newStore();
    const shop = await ordersShop(store);
    const ask = async () => (await shop.plan({ writes: notes(3), confirm: true, requestId: 'p1' })).planId;
    const rejected = await ask();
    expect(await shop.plans.stop(rejected, APPROVER)).toEqual({ changed: false });
    await shop.plans.reject(rejected, APPROVER);
    expect(await shop.run(rejected)).toMatchObject({ ok: false, status: 'rejected' });
    const expired = await ask();
    await age(store, 15 * MINUTE);
    expect(await shop.run(expired)).toMatchObject({ ok: false, status: 'expired' });
    expect((await shop.view(expired))?.counts).toEqual({ expired: 3 });
    expect(await shop.plans.resume(expired, APPROVER)).toEqual({ changed: false });
    expect(shop.sent()).toEqual([]);
    expect(await shop.run(await ask())).toMatchObject({ status: 'succeeded' });
  });
});

test.each([
  [[], /from 1 to 10000/],
  [notes(10_001), /this has 10001/],
  [
    [...cancels([1, 2]), { tool: 'cancel_order', arguments: { id: '1' } }],
    /^writes\[2\]: It is identical to writes\[0\]/,
  ],
  [[...notes(1), { tool: 'get_order', arguments: { id: 1 } }], /^writes\[1\]: get_order only reads/],
  [[{ tool: 'cancel_ordr' }], /^writes\[0\]: .*cancel_ordr/],
  [[...notes(1), { tool: 'cancel_order', arguments: {} }], /^writes\[1\]: .*id/],
  [cancels([404]), /no such record/],
])('a list that cannot be a plan is refused, with its place (%#)', async (writes, message) => {
  const shop = await ordersShop();
  expect(await shop.plan({ writes, confirm: true })).toMatchObject({
    ok: false,
    message: expect.stringMatching(message),
  });
  expect([await shop.plans.list(APPROVER), shop.sent()]).toEqual([[], []]);
});

test('a form approves the plan that it was made for, once, and a decline leaves the link', async () => {
  const shop = await ordersShop();
  const call = (ids: number[]) => ({ writes: cancels(ids), confirm: true });
  const { question } = await shop.plan(call([1, 2]), { canElicit: true });
  expect(question.message).toMatch(/^2 writes, R\$20\.20 in all/);
  const other = (await shop.plan(call([3]), { canElicit: true })).question;
  await shop.plan(call([1, 2]), answering(other.state));
  await shop.plan(call([1, 2]), answering(`${question.state}x`));
  expect(await shop.plan(call([3]), answering(other.state, 'decline'))).toMatchObject({
    declined_by: 'client',
    approvalUrl: expect.any(String),
  });
  await shop.plan(call([3]), answering(other.state));
  expect(shop.sent()).toEqual([]);
  expect(await shop.plan(call([1, 2]), answering(question.state))).toMatchObject({ status: 'succeeded' });
  expect((await shop.plan(call([1, 2]), answering(question.state))).question.message).toMatch(/^POSSIBLE DUPLICATE/);
  expect(shop.sent()).toHaveLength(2);
});

test('two similar grave writes in a plan are marked, and two similar mild ones are not', async () => {
  const shop = await ordersShop();
  const similar = (tool: string) =>
    ['a', 'b'].map((note) => ({ tool, arguments: { body: { n: 1, amount: 5, note } } }));
  const { planId } = await shop.plan({ writes: [...similar('create_payout'), ...similar('add_note')], confirm: true });
  expect((await shop.view(planId, 'duplicates'))?.rows).toMatchObject([
    { position: 1, duplicate: { kind: 'similar' } },
  ]);
  expect(await shop.run(planId, { without: [], duplicates: [1] })).toMatchObject({ counts: { succeeded: 4 } });
});

test('with client approvals a plan runs at once, leaves out what would be held, and gives fields of its replies', async () => {
  const shop = await ordersShop(undefined, { approvals: 'client' });
  await shop.write('add_note', { body: { n: 1 } });
  const { planId, counts } = await shop.plan({ writes: notes(3), confirm: true });
  expect(counts).toEqual({ succeeded: 2, skipped: 1 });
  expect((await shop.operation({ operationId: planId, fields: ['id'] })).replies).toEqual(
    [0, 2].map((id) => ({ position: id, data: { id } })),
  );
});

test("the owner's rules and hook bind a plan as a whole, and each of its writes", async () => {
  const rules = rulesFile(
    'rules:\n  - tools: [cancel_order]\n    limit: { day: 35 }\n  - tools: [add_label]\n    approve: true\n',
  );
  const beforeWrite = ({ args }: { args: { id: number } }) => (args.id === 9 ? { refuse: 'Not that one' } : undefined);
  const shop = await ordersShop(undefined, { rules, approvals: 'client', extension: { beforeWrite } });
  expect(await shop.plan({ writes: cancels(range(4)) })).toMatchObject({ kind: 'scope', code: 'limit' });
  const label = { tool: 'add_label', arguments: { id: 8, body: {} } };
  const { planId, status } = await shop.plan({ writes: [...cancels([0, 1, 2, 9]), label], confirm: true });
  expect(status).toBe('awaiting_approval');
  await shop.write('cancel_order', { path: { id: 7 } });
  const { counts, rows } = await shop.run(planId);
  expect(counts).toEqual({ succeeded: 3, skipped: 2 });
  expect(rows[1].message).toContain('Not that one');
  expect(shop.paths().filter((path) => path.endsWith('cancel'))).toHaveLength(3);
});
