// Times two real servers in turn: one on a journal that is nearly empty, and one on a million rows of the same day.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createProgram, runProgram } from '../../cli/program.js';
import { numberFrom } from '../../cli/serve-options.js';
import { idPrefixAt } from '../../runtime/journal/ids.js';
import { Journal } from '../../runtime/journal/journal.js';
import { isPostgres } from '../../runtime/journal/store.js';
import { generateBank } from '../chaos/bank.js';
import { debianPrograms, startDatabase } from '../chaos/database.js';
import { Host } from '../chaos/hosts.js';
import { OPUNTIA } from '../harness/workspace.js';

const CALLS = 300;
const BATCH = 10_000;
const HOUR_MS = 3_600_000;
const NO_END = 1e12;

const series = (count: number): string =>
  `with recursive series (n) as (select 1 union all select n + 1 from series where n < ${count})`;

/** Copies the first write under new ids and scattered keys, and gives every minute of the day some spending. */
async function fill(store: string, rows: number): Promise<void> {
  const journal = await Journal.open(store);
  const run = (sql: string): Promise<number> => journal.transact((tx) => tx.run({ sql, parameters: [] }));
  const [first = {}] = await journal.transact((tx) =>
    tx.rows<Record<string, unknown>>({ sql: 'select * from opuntia_writes order by id limit 1', parameters: [] }),
  );
  const scattered = isPostgres(store) ? 'md5(cast(random() as text))' : 'hex(randomblob(16))';
  for (let done = 0; done < rows; done += BATCH) {
    const id = `'${idPrefixAt(Date.now() - HOUR_MS)}-' || (${1e9 + done} + n)`;
    const own: Record<string, string> = { id, fingerprint: scattered, similar_key: scattered, request_key: scattered };
    const columns = Object.keys(first);
    await run(`${series(BATCH)} insert into opuntia_writes (${columns})
      select ${columns.map((name) => own[name] ?? name)} from opuntia_writes, series where id = '${first.id}'`);
    await run(`${series(BATCH)} insert into opuntia_request_ids select ${scattered}, ${id} from series`);
    await run(`${series(BATCH)} insert into opuntia_events (write_id, revision, at, state, cause)
      select ${id}, 1, 0, 'succeeded', 'reply' from series`);
  }
  await run(`${series(1440)} insert into opuntia_spending (account, tool, currency, minute, spent, total)
    select account, tool, currency, minute - n, '1', cast(-n as text) from opuntia_spending, series
    where minute = (select min(minute) from opuntia_spending)`);
  await journal.close();
}

const payout = (item: number): object => ({ body: { customer: 'c', item: `i${item}`, amount: '1.00' }, confirm: true });

const MEASURES: Record<string, (index: number) => [name: string, args: object, expected: string]> = {
  'A write under a day limit': (index) => ['create_payout', payout(index), '"status":"succeeded"'],
  'Its repeat, found to be a duplicate': (index) => ['create_payout', payout(index), '"status":"held"'],
  'The last 20 writes': () => ['mcp_history', {}, '"more":true'],
  'The history of a tool that was never used': () => ['mcp_history', { tool: 'create_order' }, '"writes":[]'],
};

async function timed(host: Host, [name, args, expected]: [string, object, string]): Promise<number> {
  const began = performance.now();
  const text = (await host.call({ name, arguments: args }, '', { forms: false }))?.content?.[0]?.text ?? '';
  if (!text.includes(expected)) throw new Error(`${name} gave ${text || host.crash}`);
  return performance.now() - began;
}

const median = (times: number[]): string | undefined => times.sort((a, b) => a - b)[times.length >> 1]?.toFixed(2);

async function main({ rows, postgres }: { rows: number; postgres?: true }): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'opuntia-store-'));
  const [generated, rules] = [generateBank(folder), join(folder, 'rules.yaml')];
  writeFileSync(rules, `rules: [{ tools: create_payout, limit: { day: ${NO_END} } }]`);
  const api = createServer((request, response) =>
    request
      .resume()
      .on('end', () => response.writeHead(200, { 'content-type': 'application/json' }).end('{"ok":true}')),
  );
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const flags = ['--base-url', `http://127.0.0.1:${(api.address() as AddressInfo).port}`, '--rules', rules];
  const closers: (() => unknown)[] = [() => rmSync(folder, { recursive: true, force: true }), () => api.close()];

  async function serve(count: number): Promise<Host> {
    const database = postgres && (await startDatabase(debianPrograms()));
    const store = database?.url ?? join(folder, `${count}.db`);
    const args = [OPUNTIA, 'serve', generated, ...flags, '--store', store, '--approvals', 'client'];
    const host = new Host({ args, callers: 'operator' });
    closers.push(
      () => database?.close(),
      () => host.stop(),
    );
    while (!host.line && !host.crash) await sleep(50);
    await timed(host, ['create_payout', payout(-1), '"status":"succeeded"']);
    if (count > 0) await fill(store, count);
    return host;
  }

  try {
    const hosts = [await serve(0), await serve(rows)];
    console.log(
      `| Median of ${CALLS} calls, ms | A new journal | ${rows.toLocaleString('en')} rows |\n| --- | ---: | ---: |`,
    );
    for (const [measure, callFor] of Object.entries(MEASURES)) {
      const times: number[][] = [[], []];
      for (let index = 0; index < CALLS; index++)
        for (const [side, host] of hosts.entries()) times[side]?.push(await timed(host, callFor(index)));
      console.log(`| ${measure} | ${times.map(median).join(' | ')} |`);
    }
  } finally {
    for (const close of closers.reverse()) await close();
  }
}

await runProgram(
  createProgram('store')
    .description('Time limits, the guard and the history on a large journal.')
    .option('--rows <count>', 'writes to fill it with', numberFrom(BATCH, 1e7), 1e6)
    .option('--postgres', "use a PostgreSQL of the run's own")
    .action(main),
);
