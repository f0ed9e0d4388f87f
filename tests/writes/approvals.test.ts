import { expect, test } from 'vitest';
import { openJournalAdmin } from '../../runtime/writes/admin.js';
import { age, MINUTE, onEachStore, runSql } from '../journal/stores.js';
import type { Json } from '../support/clients.js';
import { APPROVER, approverWith, holdNext, openShop, REFUND } from './shop.js';

const FORMS = { canElicit: true };
const answering = (state: string | undefined, action: 'accept' | 'decline' | 'unanswered' = 'accept') => ({
  ...FORMS,
  answer: { state, action },
});

const withScopes = (...scopes: string[]) => ({
  ...APPROVER,
  caller: Object.assign(approverWith('token-of-alice').caller, { scopes: new Set(scopes) }),
});

onEachStore('approval on the page', (newStore) => {
  test('a destructive write waits, keeps one link, and runs once when any replica approves it', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const pending = await shop.write('refund_order', REFUND, { requestId: 'r1' });
    const { operationId } = pending;
    expect(pending).toMatchObject({ ok: true, status: 'awaiting_approval', effect: 'Refunds order 7.' });
    const second = await shop.write('refund_order', { ...REFUND, path: { id: '7' } }, { requestId: 'r2' });
    expect(second).toMatchObject({ operationId, approvalUrl: pending.approvalUrl, joined: true });
    expect(shop.sent()).toEqual([]);

    const replica = await openShop(store, { api: shop.api });
    expect(await replica.desk.list()).toMatchObject([{ operationId }]);
    expect(await replica.desk.view(operationId)).toMatchObject({ record: { id: 7 } });
    await Promise.all([shop, replica, shop, replica].map(({ desk }) => desk.approve(operationId)));
    expect(shop.sent().map(({ body }) => body)).toEqual(['{"amount":10}']);
    expect(await shop.desk.view(operationId)).toMatchObject({
      state: 'succeeded',
      approvedBy: 'the approver',
    });
    expect(await shop.write('refund_order', REFUND, { requestId: 'r2' })).toMatchObject({
      operationId,
      replayed: true,
    });
  });

  test('the same call again asks again, with the duplicate in the question, however much later', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const { operationId } = await shop.write('refund_order', REFUND);
    await shop.desk.approve(operationId);
    const again = await shop.write('refund_order', REFUND, { repeatOf: operationId });
    expect(again).toMatchObject({
      status: 'awaiting_approval',
      warning: expect.stringMatching(/^DUPLICATE.*went through/),
    });
    expect(await shop.desk.view(again.operationId)).toMatchObject({ duplicate: { operationId } });
    await age(store, 7 * 24 * 60 * MINUTE);
    expect((await shop.write('refund_order', REFUND)).warning).toMatch(/^DUPLICATE/);
    expect(shop.sent()).toHaveLength(1);
  });

  test('a rejected or expired write runs nothing, and may be asked for again', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const ask = async () => (await shop.write('delete_order', { path: { id: 7 } }, { requestId: 'r1' })).operationId;
    const rejected = await ask();
    await shop.desk.reject(rejected);
    expect(await shop.desk.approve(rejected)).toMatchObject({ state: 'rejected' });
    const expired = await ask();
    await age(store, 14 * MINUTE);
    expect(await ask()).toBe(expired);
    await age(store, MINUTE);
    expect(await shop.desk.approve(expired)).toMatchObject({ state: 'expired' });
    expect(await shop.operation({ operationId: expired })).toMatchObject({ ok: false, status: 'expired' });
    expect(new Set([rejected, expired, await ask()]).size).toBe(3);
    expect(shop.sent()).toEqual([]);
  });

  test('nobody else sees or decides it, nor its caller once the scope is gone', async () => {
    const shop = await openShop(await newStore());
    const { operationId } = await shop.write('refund_order', REFUND);
    const bob = approverWith('token-of-bob');
    expect(await shop.desk.list(bob)).toEqual([]);
    for (const act of [shop.desk.view, shop.desk.approve, shop.desk.reject]) {
      expect(await act(operationId, bob)).toBeUndefined();
    }
    const narrowed = withScopes();
    await expect(shop.desk.approve(operationId, narrowed)).rejects.toMatchObject({ result: { kind: 'scope' } });
    expect(await shop.desk.settle(operationId, 'succeeded')).toMatchObject({ state: 'awaiting_approval' });
    expect(shop.sent()).toEqual([]);
  });

  test('an approver with no token of their own has the scopes of the token that asked, and no more', async () => {
    const shop = await openShop(await newStore());
    const ask = async (id: number, ...scopes: string[]) => {
      const { caller } = withScopes(...scopes);
      const call = await shop.page.withJournal(caller, ({ prepare }) =>
        prepare('refund_order', { path: { id } }, caller),
      );
      return ((await shop.page.submit(call, { confirmed: true }, { caller, canElicit: false })) as Json).operationId;
    };
    const writeOnly = await ask(1, 'shop:write');
    expect((await shop.desk.view(writeOnly))?.record).toBeUndefined();
    expect(await shop.desk.approve(writeOnly)).toMatchObject({ state: 'succeeded' });
    expect(shop.api.requests.map(({ method }) => method)).toEqual(['POST']);
    expect(await shop.desk.view(await ask(2, 'shop:write', 'shop:read'))).toMatchObject({
      record: { id: 7 },
    });
  });

  test('the version is checked again after the approval', async () => {
    const shop = await openShop(await newStore());
    const { version } = await shop.preview('refund_order', REFUND);
    const { operationId } = await shop.write('refund_order', REFUND, { expectedVersion: version });
    shop.api.reply = () => ({ body: { id: 7, total: 1000 } });
    expect(await shop.desk.approve(operationId)).toMatchObject({ state: 'failed' });
    expect(await shop.operation({ operationId })).toMatchObject({ status: 'failed', kind: 'conflict' });
    expect(shop.sent()).toEqual([]);
  });

  test('a build that would send other bytes than were shown sends nothing', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const { operationId } = await shop.write('refund_order', REFUND);
    const next = await openShop(store, {
      api: shop.api,
      change: (tool) => ({ ...tool, request: { ...tool.request, path: `/v2${tool.request.path}` } }),
    });
    await expect(next.desk.approve(operationId)).rejects.toThrow(/tool has changed/);
    expect(shop.sent()).toEqual([]);
  });

  test('a duplicate that turns out to have run is shown before the approval counts', async () => {
    const store = await newStore();
    const shop = await openShop(store, { approvals: 'client' });
    const asking = await openShop(store, { api: shop.api });
    const request = holdNext(shop.api);
    const slow = shop.write('refund_order', REFUND, { requestId: 'r1' });
    await request.arrived;
    await runSql(store, "update opuntia_writes set state = 'failed', effect_at = 0, revision = 9");
    const { operationId } = await asking.write('refund_order', REFUND);
    request.answer();
    const duplicate = { operationId: (await slow).operationId, state: 'succeeded' };
    expect(await asking.desk.approve(operationId)).toMatchObject({ state: 'awaiting_approval', duplicate });
    expect(shop.sent()).toHaveLength(1);
  });

  test('with client approvals, confirm suffices and a duplicate is held', async () => {
    const shop = await openShop(await newStore(), { approvals: 'client' });
    expect(await shop.write('refund_order', REFUND, { confirm: false })).toMatchObject({ status: 'preview' });
    expect(await shop.write('refund_order', REFUND, {}, FORMS)).toMatchObject({ status: 'succeeded' });
    expect(await shop.write('refund_order', REFUND, {}, FORMS)).toMatchObject({ status: 'held' });
  });

  test('a caller may have 100 writes waiting', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const refund = (id: number, key?: string) => shop.write('refund_order', { path: { id } }, {}, { key });
    const results = await Promise.all(Array.from({ length: 101 }, (_, id) => refund(id)));
    expect(results.filter(({ ok }) => !ok)).toMatchObject([{ kind: 'rate_limit' }]);
    expect(await refund(200, 'bob')).toMatchObject({ status: 'awaiting_approval' });
    await runSql(store, `update opuntia_approvals set expires_at = expires_at - ${15 * MINUTE}`);
    expect(await refund(200)).toMatchObject({ status: 'awaiting_approval' });
  });

  test("the operator sees every caller's waiting writes, and shares secrets with the hosts", async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const { operationId } = await shop.write('refund_order', REFUND);
    await shop.write('refund_order', REFUND, {}, { key: 'bob' });
    const admin = await openJournalAdmin(store);
    expect(await admin.secret('x')).toEqual(await shop.page.secret('x'));
    expect(await admin.secret('y')).not.toEqual(await shop.page.secret('x'));
    expect(await admin.waiting()).toHaveLength(2);
    expect(await admin.reject(operationId, 'root')).toMatchObject({ state: 'rejected' });
    expect(await admin.waiting()).toMatchObject([{ api: 'shop', state: 'awaiting_approval' }]);
    await admin.close();
  });
});

onEachStore('approval in a form', (newStore) => {
  test('the form shows the effect, the target and the values, and is spent once on any replica', async () => {
    const store = await newStore();
    const shop = await openShop(store, { production: true });
    shop.api.reply = () => ({ body: { id: 7, pin: '1234' } });
    const args = { path: { id: 7 }, body: { amount: 10, card: '4111111111111111' } };
    const { question } = await shop.write('refund_order', args, {}, FORMS);
    expect(question.message).toMatch(/^PRODUCTION\nRefunds order 7\./);
    expect(question.message).toContain(`POST ${shop.api.url}/orders/7/refund\n{"amount":10,"card":"********"}`);
    expect(question.message).not.toContain('1234');

    const replica = await openShop(store, { api: shop.api });
    const results = await Promise.all(
      [shop, replica, shop, replica].map(({ write }) => write('refund_order', args, {}, answering(question.state))),
    );
    expect(results.filter(({ status }) => status === 'succeeded').length).toBeGreaterThan(0);
    const again = await shop.write('refund_order', args, {}, answering(question.state));
    expect(again.question?.message ?? again.warning).toMatch(/DUPLICATE/);
    expect(shop.sent()).toHaveLength(1);
  });

  test('a request is never cut, and a record that cannot be read is said to be so', async () => {
    const shop = await openShop(await newStore());
    shop.api.reply = () => ({ status: 403 });
    const long = 'x'.repeat(5000);
    const { message } = (await shop.write('refund_order', { ...REFUND, body: { long } }, {}, FORMS)).question;
    expect(message).toMatch(/^RECORD NOT READ.*\{"long":"x{5000}"\}/s);
  });

  test('an answer with no state, a made-up one, changed arguments or another caller runs nothing', async () => {
    const shop = await openShop(await newStore());
    const { state } = (await shop.write('refund_order', REFUND, {}, FORMS)).question;
    const link = await shop.write('refund_order', REFUND, {}, answering(undefined));
    const told = JSON.stringify([link, await shop.operation({ operationId: link.operationId })]);
    expect(told).not.toContain(state.split('.').at(-1));

    for (const forged of ['', link.operationId, `${link.operationId}.`, `${state.slice(0, -1)}é`]) {
      await shop.write('refund_order', REFUND, {}, answering(forged));
    }
    await shop.write('refund_order', { ...REFUND, body: { amount: 1000 } }, {}, answering(state));
    await shop.write('refund_order', REFUND, { requestId: 'other' }, answering(state));
    await shop.write('refund_order', REFUND, {}, { ...answering(state), key: 'bob' });
    expect(shop.sent()).toEqual([]);
    expect(await shop.write('refund_order', REFUND, {}, answering(state))).toMatchObject({ status: 'succeeded' });
  });

  test('a declined or late answer runs nothing', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const declined = (await shop.write('refund_order', REFUND, {}, FORMS)).question.state;
    const link = await shop.write('refund_order', REFUND, {}, answering(declined, 'decline'));
    expect(link).toMatchObject({ status: 'awaiting_approval', declined_by: 'client', approvalUrl: expect.any(String) });
    await shop.write('refund_order', REFUND, {}, answering(declined));
    await shop.desk.reject(link.operationId);
    expect(await shop.write('refund_order', REFUND, {}, answering(declined))).toMatchObject({ status: 'rejected' });
    const late = (await shop.write('refund_order', REFUND, {}, FORMS)).question.state;
    await age(store, 15 * MINUTE);
    expect(await shop.write('refund_order', REFUND, {}, answering(late))).toMatchObject({ status: 'expired' });
    expect(shop.sent()).toEqual([]);
  });

  test('an unanswered form falls back to the link, as does a client that just calls again', async () => {
    const shop = await openShop(await newStore());
    const { state } = (await shop.write('refund_order', REFUND, {}, FORMS)).question;
    const link = await shop.write('refund_order', REFUND, {}, answering(state, 'unanswered'));
    expect(link).toMatchObject({ status: 'awaiting_approval', approvalUrl: expect.any(String) });
    expect(await shop.write('refund_order', REFUND, {}, FORMS)).toMatchObject({ approvalUrl: link.approvalUrl });
    await shop.desk.approve(link.operationId);
    expect(shop.sent()).toHaveLength(1);
  });
});
