// The cost of a write must not grow with the journal, so no statement may read a whole table.
import { expect, test } from 'vitest';
import type { Statement } from '../../runtime/journal/driver.js';
import { openJournal } from '../../runtime/journal/journal.js';
import { isPostgres } from '../../runtime/journal/location.js';
import * as queries from '../../runtime/journal/queries.js';
import { onEachStore, rawRows } from './stores.js';

const { PAGE, readMeta, ...statements } = queries;
const anyValues = new Proxy({}, { get: () => '1' }) as never;

/** This index holds only the writes that are not settled. */
const SQLITE_SCAN = /SCAN (?!.*opuntia_writes_open)/;

onEachStore('query plans', (newStore) => {
  test('every statement is answered from an index', async () => {
    const store = await newStore();
    const journal = await openJournal(store);
    const built: Statement[] = [];
    const note = async (statement: Statement) => built.push(statement) as never;
    await journal.transact('test', async (tx) => {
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
    expect(plans.length).toBeGreaterThan(20);
    expect(plans.filter((plan) => scan.test(plan))).toEqual([]);
  });
});
