import { expect, test } from 'vitest';
import { APPROVER, ORDER, openShop } from '../writes/shop.js';
import { auditOf, onEachStore } from './stores.js';

onEachStore('the audit export', (newStore) => {
  test('has every write once, oldest first, across pages, and filters by API and time', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    const notes = await Promise.all(
      Array.from({ length: 210 }, (_, note) => shop.write('add_note', { body: { note } })),
    );
    const since = new Date();
    shop.api.reply = () => 'drop';
    const { operationId } = await shop.write('create_order', ORDER);
    await shop.desk.settle(operationId, 'failed', APPROVER);

    const records = await auditOf(store, { api: 'shop' });
    const ids = [...notes.map((note) => note.operationId).sort(), operationId];
    expect(records.map((record) => record.operationId)).toEqual(ids);
    expect(records.map(({ events }) => events.length)).toEqual([...notes.map(() => 2), 3]);
    expect(JSON.stringify(records)).not.toContain(ORDER.body.card);
    expect(await auditOf(store, { since })).toMatchObject([
      { operationId, events: [{ state: 'running' }, { state: 'unknown' }, { state: 'failed', by: 'the approver' }] },
    ]);
    expect(await auditOf(store, { api: 'other' })).toEqual([]);
  });
});
