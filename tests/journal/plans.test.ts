// The cost of a write must not grow with the journal, so no statement may read a whole table.
import { expect, test } from 'vitest';
import { Journal } from '../../runtime/journal/journal.js';
import * as queries from '../../runtime/journal/queries.js';
import { isPostgres, type Statement } from '../../runtime/journal/store.js';
import { onEachStore, rawRows } from './stores.js';

const { WAITING, IN_DOUBT, readMeta, selectWrites, ...statements } = queries;
const anyValues = new Proxy({}, { get: () => '1' }) as never;

/** These indexes hold only the writes that are not settled, and those of format 1, of which one is read. */
const SQLITE_SCAN = /SCAN (?!holding|.*opuntia_writes_(open|former))/;

onEachStore('query plans', (newStore) => {
  test('every statement is answered from an index', async () => {
    const store = await newStore();
    const journal = await Journal.open(store);
    const built: Statement[] = [];
    const note = async (statement: Statement) => built.push(statement) as never;
    await journal.transact(async (tx) => {
      for (const run of Object.values(statements).flat()) await run({ ...tx, rows: note, run: note }, anyValues);
    });
    await journal.close();

    // On empty tables, PostgreSQL would rightly prefer to scan.
    const [planner, explain, scan] = isPostgres(store)
      ? [`${store}+-c+enable_seqscan%3Doff`, 'explain', /Seq Scan/]
      : [store, 'explain query plan', SQLITE_SCAN];
    const plans: string[] = [];
    for (const { sql, parameters } of built) {
      plans.push(`${sql}: ${JSON.stringify(await rawRows(planner, `${explain} ${sql}`, [...parameters]))}`);
    }
    expect(plans.length).toBeGreaterThan(12);
    expect(plans.filter((plan) => scan.test(plan))).toEqual([]);
  });
});
