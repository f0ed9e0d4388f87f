import { readFileSync } from 'node:fs';
import net from 'node:net';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { mockApi } from '../support/mock-api.js';
import { ORDER, openShop, REFUND } from '../writes/shop.js';
import { auditOf, onEachStore, rawExec, rawRows } from './stores.js';

// A journal as the release of format 1 wrote it. It is never made again: every later version must open this one.
const DUMP = readFileSync(new URL('format-1.sql', import.meta.url), 'utf8');
const KEY = 'the key of the format 1 fixture, which is no secret';
/** Its keys are digests of the API's address, so connections to it are led to the mock. Nothing listens there. */
const PORT = 28417;

afterEach(() => void vi.unstubAllEnvs());

async function apiAtTheSameAddress() {
  const api = await mockApi(() => ({ body: { id: 7, total: 10 } }));
  const { connect } = net;
  const port = Number(new URL(api.url).port);
  const led = (to: net.TcpNetConnectOpts) => connect(Number(to.port) === PORT ? { ...to, port } : to);
  const spy = vi.spyOn(net, 'connect').mockImplementation(led as typeof connect);
  onTestFinished(() => {
    spy.mockRestore();
    return api.close();
  });
  return api;
}

onEachStore('a journal of format 1', (newStore) => {
  test('opens whole, and still replays, holds, resends and approves what it recorded', async () => {
    vi.stubEnv('OPUNTIA_JOURNAL_KEY', KEY);
    const store = await newStore();
    await rawExec(store, DUMP);
    const [latest] = await rawRows(store, 'select max(updated_at) as at from opuntia_writes');
    const later = (name: string) => `${name} = ${name} + ${Date.now() - Number(latest?.at)}`;
    await rawExec(store, `update opuntia_writes set ${['created_at', 'sent_at', 'updated_at', 'due_at'].map(later)}`);
    await rawExec(store, `update opuntia_writes set ${later('guard_until')} where state = 'succeeded'`);

    const audit = await auditOf(store);
    expect(audit.map(({ requestId, state, events }) => [requestId, state, events.length])).toEqual([
      ['done', 'succeeded', 2],
      ['pending', 'succeeded', 2],
      ['refused', 'failed', 2],
      ['lost', 'unknown', 2],
      ['keyed', 'unknown', 2],
      ['rejected', 'rejected', 2],
      ['waiting', 'awaiting_approval', 1],
    ]);
    expect(audit[0].request.body).toEqual({ customer: 'c1', card: '********' });

    const options = { api: await apiAtTheSameAddress(), baseUrl: `http://127.0.0.1:${PORT}` };
    const lost = { body: { b: 'lost', a: 1 } };
    const refreshed = await openShop(store, { ...options, token: 'a new token' });
    expect(await refreshed.write('add_note', lost)).toMatchObject({ status: 'held' });
    expect(await refreshed.write('create_order', ORDER)).toMatchObject({ status: 'held' });

    const shop = await openShop(store, options);
    const done = await shop.write('create_order', ORDER, { requestId: 'done' });
    expect(done).toMatchObject({ replayed: true, data: { id: 7 } });
    expect(await shop.write('create_order', { body: {} }, { requestId: 'done' })).toMatchObject({ kind: 'conflict' });
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'held' });
    expect(await shop.write('add_note', lost)).toMatchObject({ earlier_status: 'unknown' });
    expect(await shop.desk.list()).toHaveLength(3);

    const { operationId } = await shop.operation({ requestId: 'joined' });
    expect(await shop.write('refund_order', REFUND)).toMatchObject({ operationId });
    expect(await shop.desk.approve(operationId)).toMatchObject({ state: 'succeeded' });
    expect(await shop.write('create_charge', ORDER, { requestId: 'keyed' })).toMatchObject({ status: 'succeeded' });
    expect(shop.sent().map(({ path, body, headers }) => [path, body, headers['idempotency-key']])).toEqual([
      ['/orders/7/refund', '{"amount":10}', undefined],
      ['/charges', JSON.stringify(ORDER.body), 'keyed'],
    ]);
    shop.api.reply = () => ({ body: { id: 7, status: 'opened' } });
    expect(await shop.operation({ requestId: 'pending' })).toMatchObject({ outcome: 'succeeded' });
    await Promise.all([shop.close(), refreshed.close()]);
  });
});
