// A SQLite journal as people copy, move and lose it.
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../../runtime/journal/journal.js';
import { newSqlite, rawRows, runSql } from './stores.js';

const PAGE = 4096;
const KEYS = 'select key from opuntia_request_ids order by key';

async function open(store: string) {
  const journal = await Journal.open(store);
  onTestFinished(() => journal.close());
  return (keys: string[]) =>
    journal.transact(async (tx) => {
      for (const key of keys)
        await tx.run({ sql: 'insert into opuntia_request_ids values (?, ?)', parameters: [key, key] });
    });
}

async function copyOf(store: string, bytes = readFileSync(store)) {
  const copy = await newSqlite();
  writeFileSync(copy, bytes);
  copyFileSync(`${store}.key`, `${copy}.key`);
  return copy;
}

const keysIn = async (store: string) => (await runSql(store, KEYS)).map(({ key }) => key);

test('the file and its key alone, copied from under a running server, have every commit', async () => {
  const store = await newSqlite();
  const add = await open(store);
  for (const key of ['a', 'b', 'c']) {
    await add([key]);
    expect((await keysIn(await copyOf(store))).at(-1)).toBe(key);
  }
});

test('a copy that mixes the pages of two commits is refused, or has all of the first', async () => {
  const store = await newSqlite();
  const add = await open(store);
  const keysFrom = (start: number) =>
    Array.from({ length: 150 }, (_, index) => `${1000 + index * 2 + start}`.padEnd(40, 'x'));
  await add(keysFrom(0));
  const before = readFileSync(store);
  await add(keysFrom(1));
  const after = readFileSync(store);
  const pageOf = (bytes: Buffer, page: number) => bytes.subarray(page * PAGE, (page + 1) * PAGE);
  const pages = Array.from({ length: after.length / PAGE }, (_, page) => page);
  const changed = pages.filter(
    (page) => page * PAGE < before.length && !pageOf(before, page).equals(pageOf(after, page)),
  );

  let refused = 0;
  const property = fc.asyncProperty(fc.subarray(changed, { minLength: 1 }), async (stale) => {
    const bytes = Buffer.concat(pages.map((page) => pageOf(stale.includes(page) ? before : after, page)));
    const found = await keysIn(await copyOf(store, bytes)).catch((fault) => {
      expect(fault).toMatchObject({ reason: 'damaged' });
      refused++;
    });
    if (found) expect(found).toEqual(expect.arrayContaining(keysFrom(0)));
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
  expect(refused).toBeGreaterThan(10);
});

test('a key without its journal does not start a new one, and leaves nothing behind', async () => {
  const store = await newSqlite();
  await runSql(store, KEYS);
  rmSync(store);
  await expect(Journal.open(store)).rejects.toMatchObject({
    reason: 'damaged',
    message: expect.stringContaining('.key'),
  });
  expect(existsSync(store)).toBe(false);
  rmSync(`${store}.key`);
  expect(await keysIn(store)).toEqual([]);
});

test('a file that version 0.1 left with a write-ahead log leaves that mode, though several open it at once', async () => {
  const store = await newSqlite();
  await (await open(store))(['a']);
  const old = await copyOf(store);
  const database = new Database(old);
  database.exec("pragma journal_mode = wal; insert into opuntia_request_ids values ('b', 'b')");
  const crashed = await copyOf(old);
  copyFileSync(`${old}-wal`, `${crashed}-wal`);

  const adders = await Promise.all([1, 2, 3].map(() => open(crashed)));
  await Promise.all(adders.map((add, index) => add([`c${index}`])));
  expect(existsSync(`${crashed}-wal`)).toBe(false);
  expect(await rawRows(await copyOf(crashed), KEYS)).toHaveLength(5);

  // While the earlier server still runs, the file cannot leave it, and is used all the same.
  expect(await keysIn(old)).toEqual(['a', 'b']);
  database.close();
});
