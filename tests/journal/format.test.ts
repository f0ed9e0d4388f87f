import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { APPROVER, ORDER, openShop, REFUND } from '../writes/shop.js';
import { age, auditOf, onEachStore, rawExec, rawRows } from './stores.js';

// A journal as format 1 wrote it. It is never made again: every later version must open this one.
const DUMP = readFileSync(new URL('format-1.sql', import.meta.url), 'utf8');
const KEY = 'the key of the format 1 fixture, which is no secret';
const WRITTEN_FOR = 'http://127.0.0.1:1';

afterEach(() => void vi.unstubAllEnvs());

onEachStore('a journal of format 1', (newStore) => {
  test('opens whole, and still replays, holds and sends what it recorded', async () => {
    vi.stubEnv('OPUNTIA_JOURNAL_KEY', KEY);
    const store = await newStore();
    await rawExec(store, DUMP);
    const [latest] = await rawRows(store, 'select max(updated_at) as at from opuntia_writes');
    await age(store, Number(latest?.at) - Date.now());

    expect((await auditOf(store)).map(({ requestId, state, events }) => [requestId, state, events.length])).toEqual([
      ['done', 'succeeded', 2],
      ['refused', 'failed', 2],
      ['lost', 'unknown', 2],
      ['rejected', 'rejected', 2],
      ['waiting', 'awaiting_approval', 1],
    ]);
    const shop = await openShop(store, { knownAs: WRITTEN_FOR });
    expect(await shop.write('create_order', ORDER, { requestId: 'done' })).toMatchObject({
      replayed: true,
      data: { id: 7 },
    });
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'held' });
    expect(await shop.write('add_note', { body: { b: 'lost', a: 1 } })).toMatchObject({ earlier_status: 'unknown' });
    const { operationId } = await shop.operation({ requestId: 'waiting' });
    expect(await shop.write('refund_order', REFUND)).toMatchObject({ operationId });
    expect(await shop.desk.approve(operationId, APPROVER)).toMatchObject({ state: 'succeeded' });
    expect(shop.sent().map(({ path, body }) => [path, body])).toEqual([['/orders/7/refund', '{"amount":10}']]);
  });
});
