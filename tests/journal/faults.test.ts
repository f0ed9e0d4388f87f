import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { Journal } from '../../runtime/journal/journal.js';
import { holdNext, ORDER, openShop } from '../writes/shop.js';
import { newPostgres, newSqlite, onEachStore, onPostgres, POSTGRES, rawRows, runSql } from './stores.js';
import { openSwitch } from './switch.js';

const orderFor = (customer: string) => ({ body: { customer } });
const stoppedBy = (reason: string) => ({
  ok: false,
  kind: 'server',
  code: `journal_${reason}`,
  next_step: expect.stringContaining('Nothing was sent'),
});

async function usedStore(newStore: () => Promise<string>) {
  const store = await newStore();
  const shop = await openShop(store);
  await shop.write('create_order', ORDER);
  await shop.writes.close();
  return { store, api: shop.api };
}

onEachStore('a journal in trouble', (newStore) => {
  test('a lock stops writes until it is released, and not reads meanwhile', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    await shop.write('create_order', ORDER);
    const other = await Journal.open(store);
    let release = () => {};
    await new Promise<void>((locked) => {
      other.transact(() => {
        locked();
        return new Promise<void>((resolve) => {
          release = resolve;
        });
      });
    });

    const write = shop.write('create_order', orderFor('c2'));
    const read = shop.preview('update_order', { path: { id: 7 } });
    expect(await Promise.race([write, read])).toMatchObject({ status: 'preview' });
    expect(await write).toMatchObject({ ...stoppedBy('locked'), fatal: false });
    expect(shop.sent()).toHaveLength(1);
    release();
    await other.close();
    expect(await shop.write('create_order', orderFor('c2'))).toMatchObject({ status: 'succeeded' });
  });

  test.each([
    ['drop table opuntia_events', 'damaged'],
    ['delete from opuntia_meta', 'damaged'],
    ['update opuntia_meta set format = 99', 'newer'],
  ])('after "%s" no process writes, and the rows stay', async (damage, reason) => {
    const store = await newStore();
    const shop = await openShop(store);
    await shop.write('create_order', ORDER);
    await runSql(store, damage);
    const restarted = await openShop(store, { api: shop.api });
    for (const { write } of [shop, restarted]) {
      expect(await write('create_order', orderFor('c2'))).toMatchObject({ ...stoppedBy(reason), fatal: true });
    }
    expect(shop.sent()).toHaveLength(1);
    expect(await rawRows(store, 'select state from opuntia_writes')).toEqual([{ state: 'succeeded' }]);
  });

  test('a result that cannot be decrypted is an error, and its write is not sent again', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    await shop.write('create_order', ORDER, { requestId: 'r1' });
    await runSql(store, 'update opuntia_writes set result = summary');
    expect(await shop.write('create_order', ORDER, { requestId: 'r1' })).toMatchObject(stoppedBy('damaged'));
    expect(shop.sent()).toHaveLength(1);
  });
});

describe('a SQLite file', () => {
  test.each([
    ['is not a database', (bytes: Buffer) => Buffer.alloc(bytes.length, 'text')],
    ['is cut short', (bytes: Buffer) => bytes.subarray(0, 8192)],
    ['is overwritten after its first page', (bytes: Buffer) => bytes.fill(7, 4096)],
    ['is emptied', () => Buffer.alloc(0)],
  ])('that %s is named, and left as it is', async (_, damage) => {
    const { store, api } = await usedStore(newSqlite);
    // A copy, so that it has no log from which SQLite could mend it.
    const copy = await newSqlite();
    const bytes = damage(readFileSync(store));
    writeFileSync(copy, bytes);
    renameSync(`${store}.key`, `${copy}.key`);
    const result = await (await openShop(copy, { api })).write('create_order', ORDER);
    expect(result).toMatchObject({ ...stoppedBy('damaged'), message: expect.stringContaining(copy) });
    expect(readFileSync(copy).equals(bytes)).toBe(true);
    expect(api.requests).toHaveLength(1);
  });

  test('that is removed under a running server stops its writes', async () => {
    const store = await newSqlite();
    const shop = await openShop(store);
    await shop.write('create_order', ORDER);
    rmSync(store);
    expect(await shop.write('create_order', orderFor('c2'))).toMatchObject(stoppedBy('damaged'));
    expect(existsSync(store)).toBe(false);
  });

  test('whose key is missing or wrong gets no new one', async () => {
    const { store, api } = await usedStore(newSqlite);
    const key = readFileSync(`${store}.key`);
    const shop = await openShop(store, { api });
    rmSync(`${store}.key`);
    expect(await shop.write('create_order', ORDER)).toMatchObject(stoppedBy('key'));
    expect(existsSync(`${store}.key`)).toBe(false);
    writeFileSync(`${store}.key`, 'x'.repeat(43));
    expect(await shop.write('create_order', ORDER)).toMatchObject(stoppedBy('key'));
    writeFileSync(`${store}.key`, key);
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'held' });
  });

  test('that is a folder is named', async () => {
    const store = await newSqlite();
    mkdirSync(store);
    expect(await (await openShop(store)).write('create_order', ORDER)).toMatchObject(stoppedBy('unavailable'));
  });
});

describe.skipIf(!POSTGRES)('PostgreSQL', () => {
  test('that is down stops writes and readiness, names no password, and is used again once it is back', async () => {
    const line = await openSwitch(await newPostgres());
    const shop = await openShop(line.url);
    for (const customer of ['down at the start', 'down later']) {
      line.cut();
      const result = await shop.write('create_order', orderFor(customer));
      expect(result).toMatchObject({ ...stoppedBy('unavailable'), fatal: false });
      expect(JSON.stringify([result, shop.logged])).not.toContain(new URL(line.url).password);
      await expect(shop.writes.ready()).rejects.toThrow(/unavailable/);
      expect(await shop.preview('update_order', { path: { id: 7 } })).toMatchObject({ ok: true });
      line.mend();
      expect(await shop.write('create_order', orderFor(customer))).toMatchObject({ status: 'succeeded' });
    }
    expect(shop.sent()).toHaveLength(2);
  });

  test('that goes down during a write gets its result afterwards, and the caller gets it at once', async () => {
    const store = await newPostgres();
    const line = await openSwitch(store);
    const shop = await openShop(line.url);
    const request = holdNext(shop.api);
    const write = shop.write('create_order', ORDER);
    await request.arrived;
    line.cut();
    request.answer({ body: { id: 7 } });
    expect(await write).toMatchObject({ status: 'succeeded', data: { id: 7 }, journal_warning: expect.any(String) });
    const replica = await openShop(store, { api: shop.api });
    expect(await replica.write('create_order', ORDER)).toMatchObject({ status: 'held' });
    line.mend();
    const { operationId } = await write;
    await vi.waitFor(
      async () => expect(await replica.operation({ operationId })).toMatchObject({ data: { id: 7 } }),
      30_000,
    );
  });

  test('that reports a full disk stops writes', async () => {
    const { store, api } = await usedStore(newPostgres);
    await onPostgres(
      store,
      `create function no_space() returns trigger language plpgsql as 'begin raise disk_full; end';
       create trigger no_space before insert on opuntia_events execute function no_space()`,
    );
    const shop = await openShop(store, { api });
    expect(await shop.write('create_order', orderFor('c2'))).toMatchObject(stoppedBy('full'));
    await onPostgres(store, 'drop trigger no_space on opuntia_events');
    expect(await shop.write('create_order', orderFor('c2'))).toMatchObject({ status: 'succeeded' });
    expect(shop.sent()).toHaveLength(2);
  });
});
