import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Cipher } from '../../runtime/journal/cipher.js';
import { Journal } from '../../runtime/journal/journal.js';
import { sweep } from '../../runtime/journal/sweep.js';
import { findWrite } from '../../runtime/writes/machine.js';
import { scratch } from '../support/cli.js';
import { APPROVER, ORDER, openShop, REFUND } from '../writes/shop.js';
import { age, MINUTE, newPostgres, onEachStore, POSTGRES, rawRows } from './stores.js';

const DAY = 24 * 60 * MINUTE;
const CARD = ORDER.body.card;
const TABLES = ['opuntia_writes', 'opuntia_events', 'opuntia_request_ids'];

afterEach(() => void vi.unstubAllEnvs());

async function withJournal<T>(store: string, use: (journal: Journal) => Promise<T>) {
  const journal = await Journal.open(store);
  return use(journal).finally(() => journal.close());
}

const sweepNow = (store: string) => withJournal(store, (journal) => sweep(journal, findWrite));

/** Every column of every write, as whoever holds the key can read it. */
const decrypted = (store: string) =>
  withJournal(store, async ({ cipher }) => {
    const rows = await rawRows(store, 'select * from opuntia_writes');
    const opened = rows.flatMap((row) =>
      ['summary', 'shown', 'request', 'result', 'before', 'secrets'].map(
        (column) => row[column] && cipher.unseal(String(row[column]), `the ${column} of write ${row.id}`),
      ),
    );
    return JSON.stringify([rows, opened]);
  });

onEachStore('what a journal keeps', (newStore) => {
  test('settled writes go after 90 days, with their events and ids, and unknown ones never', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    await Promise.all(Array.from({ length: 205 }, (_, note) => shop.write('add_note', { body: { note } })));
    await shop.write('refund_order', REFUND);
    shop.api.reply = () => ({ status: 422 });
    await shop.write('add_note', {});
    shop.api.reply = () => 'drop';
    const { operationId } = await shop.write('create_order', ORDER);
    const states = async () =>
      (await rawRows(store, 'select distinct state from opuntia_writes order by state')).map(({ state }) => state);

    await age(store, 89 * DAY);
    await sweepNow(store);
    expect(await states()).toEqual(['expired', 'failed', 'succeeded', 'unknown']);
    await age(store, DAY + 10 * MINUTE);
    await sweepNow(store);
    expect(await states()).toEqual(['expired', 'unknown']);
    await age(store, 1000 * DAY);
    await sweepNow(store);
    expect(await states()).toEqual(['unknown']);
    const owners = 'select write_id from opuntia_events union select write_id from opuntia_request_ids';
    expect(await rawRows(store, owners)).toEqual([{ write_id: operationId }]);
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'held', operationId });
  });

  test('a clock that is months ahead deletes nothing, until it has stayed so on seven days', async () => {
    const store = await newStore();
    await (await openShop(store)).write('add_note', {});
    const sweepAhead = (days: number) =>
      withJournal(store, (journal) => {
        const ahead = { transact: (work) => journal.transact((tx) => work({ ...tx, now: tx.now + days * DAY })) };
        return sweep(ahead as Journal, findWrite);
      });
    for (const days of [400, 400, 0, 91, 92, 92, 93, 94, 95]) {
      await sweepAhead(days);
      expect(await rawRows(store, 'select id from opuntia_writes')).toHaveLength(1);
    }
    await sweepAhead(96);
    expect(await rawRows(store, 'select id from opuntia_writes')).toEqual([]);
  });

  test.each(['approve', 'reject', 'expire'] as const)(
    'a secret is encrypted while it waits, and gone on %s',
    async (end) => {
      const store = await newStore();
      const shop = await openShop(store);
      shop.api.reply = ({ body }) => ({ body: { echo: body && JSON.parse(body) } });
      const args = { path: { id: 7 }, body: { card: CARD, who: 'Private Name' } };
      const { operationId } = await shop.write('refund_order', args, { requestId: 'private-id' });
      const dump = JSON.stringify(await Promise.all(TABLES.map((table) => rawRows(store, `select * from ${table}`))));
      expect(dump).not.toMatch(/4111111111|Private Name|private-id/);
      expect(await decrypted(store)).toContain(CARD);
      expect(await decrypted(store)).not.toContain('token-of-alice');

      if (end === 'expire') await age(store, 15 * MINUTE).then(() => sweepNow(store));
      else await shop.desk[end](operationId, APPROVER);
      expect(await decrypted(store)).not.toMatch(/4111111111|token-of-alice/);
    },
  );

  test('a secret that could never be needed again is not stored at all', async () => {
    const store = await newStore();
    const shop = await openShop(store);
    shop.api.reply = () => 'drop';
    expect(await shop.write('create_order', ORDER)).toMatchObject({ status: 'unknown' });
    expect(await decrypted(store)).not.toContain(CARD);
  });
});

test("SQLite's files are the user's alone, and once closed hold no trace of an erased request", async () => {
  const store = join(scratch(), 'new', 'journal.db');
  const shop = await openShop(store);
  const { operationId } = await shop.write('refund_order', { ...REFUND, body: { card: CARD } });
  const files = () => readdirSync(dirname(store)).map((name) => join(dirname(store), name));
  expect(files()).toEqual(expect.arrayContaining([store, `${store}-journal`, `${store}.key`]));
  expect([dirname(store), ...files()].filter((path) => statSync(path).mode & 0o077)).toEqual([]);

  const sealed = String((await rawRows(store, 'select request from opuntia_writes'))[0]?.request).slice(0, 40);
  await shop.desk.approve(operationId, APPROVER);
  await shop.writes.close();
  expect(files().filter((file) => readFileSync(file).includes(sealed))).toEqual([]);
});

test.skipIf(!POSTGRES)('PostgreSQL warns of a bare key, takes an outer one later, and then requires it', async () => {
  const store = await newPostgres();
  const bare = await openShop(store);
  await bare.write('create_order', ORDER);
  expect(bare.logged.join()).toContain('OPUNTIA_JOURNAL_KEY');
  const writeWith = async (key: string) => {
    vi.stubEnv('OPUNTIA_JOURNAL_KEY', key);
    return (await openShop(store, { api: bare.api })).write('create_order', ORDER);
  };
  expect(await writeWith('k'.repeat(32))).toMatchObject({ status: 'held' });
  expect((await rawRows(store, 'select data_key from opuntia_meta'))[0]?.data_key).not.toMatch(/^bare:/);
  for (const key of ['', 'short', 'x'.repeat(32)]) expect(await writeWith(key)).toMatchObject({ code: 'journal_key' });
});

test('a sealed value opens only whole and in its own place, and no nonce comes twice', () => {
  const cipher = new Cipher('a key');
  const nonces: string[] = [];
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(), (text, place) => {
      const sealed = cipher.seal({ text }, 'here');
      nonces.push(sealed.slice(0, 16));
      expect(cipher.unseal(sealed, 'here')).toEqual({ text });
      expect(() => cipher.unseal(sealed, 'there')).toThrow(/cannot be decrypted/);
      const bytes = Buffer.from(sealed, 'base64');
      bytes.writeUInt8(bytes.readUInt8(place % bytes.length) ^ 1, place % bytes.length);
      expect(() => cipher.unseal(bytes.toString('base64'), 'here')).toThrow(/cannot be decrypted/);
    }),
    { seed: 1, numRuns: 600 },
  );
  expect(new Set(nonces).size).toBe(600);
});
