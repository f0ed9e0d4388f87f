// The journal under real `opuntia` processes and MCP clients.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { generateShop, OPERATOR, type Shop, startShop } from '../approvals/shop.js';
import { runCli, scratch } from '../support/cli.js';
import { ACCEPT, type ConnectOptions, connect, type Json, serveCommand } from '../support/clients.js';
import { auditOf, newSqlite, onEachStore } from './stores.js';

let folder: string;
beforeAll(async () => {
  folder = await generateShop();
});

const serving = (shop: Shop, store: string) => ({ folder, args: [...shop.args, '--store', store], env: OPERATOR });

async function host(shop: Shop, store: string, options?: ConnectOptions) {
  const mcp = await connect({ ...serving(shop, store), ...options });
  onTestFinished(mcp.close);
  return mcp;
}

const note = (text: string) => ({ body: { text }, confirm: true });
const notesAt = (shop: Shop) => shop.api.requests.filter(({ method, path }) => method + path === 'POST/notes');

onEachStore('real processes', (newStore) => {
  test('four start together on an empty store, send a write once, and the audit tells of it', async () => {
    const [shop, store] = [await startShop(), await newStore()];
    const hosts = await Promise.all([1, 2, 3, 4].map(() => host(shop, store, { elicit: () => ACCEPT })));
    const results = await Promise.all(hosts.map((mcp) => mcp.call('create_note', note('once'))));
    expect(results.map(({ status }) => status).sort()).toEqual(['held', 'held', 'held', 'succeeded']);
    expect(notesAt(shop)).toHaveLength(1);

    await hosts[0]?.call('refund_order', { id: '7', body: { pin: '9753' }, confirm: true, requestId: 'r1' });
    const { status, stdout } = await runCli(['audit', '--store', store]);
    const lines = stdout.trimEnd().split('\n');
    expect(status).toBe(0);
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { tool: 'create_note', approvedBy: null },
      {
        requestId: 'r1',
        api: 'shop',
        caller: 'operator',
        effect: 'Refund order 7 to the customer.',
        request: { method: 'POST', url: `${shop.api.url}/orders/7/refund`, body: { pin: '********' } },
        approvedBy: 'operator',
        state: 'succeeded',
        httpStatus: 200,
        events: [
          { state: 'awaiting_approval', cause: 'call' },
          { state: 'running', cause: 'form', by: 'operator' },
          { state: 'succeeded', cause: 'reply' },
        ],
      },
    ]);
  });
});

test('reads and previews make no journal, and go on beside a damaged one', async () => {
  const [shop, store] = [await startShop(), await newSqlite()];
  const mcp = await host(shop, store);
  expect(await mcp.call('get_order', { id: '7' })).toMatchObject({ ok: true });
  expect(await mcp.call('refund_order', { id: '7' })).toMatchObject({ status: 'preview' });
  expect(existsSync(store)).toBe(false);

  const rubbish = 'not a database '.repeat(100);
  writeFileSync(store, rubbish);
  expect(await mcp.call('create_note', note('a'))).toMatchObject({ code: 'journal_damaged' });
  expect(await mcp.call('get_order', { id: '7' })).toMatchObject({ ok: true });
  expect(await runCli(['audit', '--store', store])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(store),
  });
  expect(readFileSync(store, 'utf8')).toBe(rubbish);
  expect(notesAt(shop)).toEqual([]);
});

test('a file that cannot grow stops writes, and loses none that was sent', async () => {
  const [shop, store] = [await startShop(), await newSqlite()];
  const { command, args, env } = serveCommand(serving(shop, store));
  const client = new Client({ name: 'tests', version: '1' });
  const limited = ['-c', 'ulimit -f 1000; exec "$@"', 'sh', command, ...args];
  await client.connect(new StdioClientTransport({ command: 'sh', args: limited, env, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  const call = async (name: string, given: object) =>
    JSON.parse(((await client.callTool({ name, arguments: { ...given } })) as Json).content[0].text);

  const results = [];
  for (let index = 0; index < 30; index++) results.push(await call('create_note', note(`n${index}`.padEnd(20_000))));
  expect(results.at(-1)).toMatchObject({ code: 'journal_full', fatal: false });
  expect(await call('get_order', { id: '7' })).toMatchObject({ ok: true });
  await client.close();

  const sent = notesAt(shop).map(({ body }) => JSON.parse(body));
  expect(sent).toHaveLength(results.filter(({ ok }) => ok).length);
  expect(sent.length).toBeGreaterThan(0);
  expect((await auditOf(store)).map(({ request }) => request.body)).toEqual(sent);
});

test('audit finds the default journal, and refuses a missing one or a bad date', async () => {
  const env = { HOME: scratch(), XDG_DATA_HOME: scratch() };
  expect(await runCli(['audit'], { env })).toMatchObject({ status: 2, stderr: expect.stringContaining('--store') });
  const mcp = await host(await startShop(), join(env.XDG_DATA_HOME, 'opuntia/shop/journal.db'));
  const { operationId } = await mcp.call('create_note', note('a'));
  const [found, badDate, help] = await Promise.all([
    runCli(['audit', '--since', '2020-01-01'], { env }),
    runCli(['audit', '--since', '2027-02-30'], { env }),
    runCli(['audit', '--help']),
  ]);
  expect(JSON.parse(found.stdout)).toMatchObject({ operationId });
  expect(badDate).toMatchObject({ status: 2, stderr: expect.stringContaining('Give a date') });
  expect(help.stdout).toMatch(/Example:\n {2}opuntia audit/);
});
