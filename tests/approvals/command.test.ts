import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, vi } from 'vitest';
import { recordPage } from '../../runtime/approvals/address.js';
import { defaultStore } from '../../runtime/journal/store.js';
import { CLI, runCli, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { linkIn, post, recordingBrowser, signInByFetch } from './browser.js';
import { generateShop, OPERATOR, type Shop, startShop } from './shop.js';

let folder: string;
let shop: Shop;
beforeAll(async () => {
  [folder, shop] = await Promise.all([generateShop(), startShop()]);
});

const emptyHome = (home = scratch()) => ({ HOME: home, XDG_DATA_HOME: home, LOCALAPPDATA: home });

it('says so when there is no journal, and makes none', async () => {
  expect(await runCli(['approvals'], { env: emptyHome() })).toMatchObject({
    status: 0,
    stdout: 'Nothing is waiting.\n',
  });
  const store = join(scratch(), 'typo.db');
  expect(await runCli(['approvals', '--store', store])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(store),
  });
  expect(existsSync(store)).toBe(false);
});

// Only on Linux does the data folder follow a variable that a test can set in its own process.
it.runIf(process.platform === 'linux')(
  'finds the default journal and its page with no argument and no credential',
  async () => {
    const home = emptyHome();
    for (const [name, value] of Object.entries(home)) vi.stubEnv(name, value);
    const store = defaultStore('shop');
    vi.unstubAllEnvs();
    const client = await connect({ folder, args: [...shop.args, '--store', store], env: OPERATOR });
    const asked = await client.call('refund_order', { id: 'c1\u202e', confirm: true });
    const browser = recordingBrowser();
    const { status, stdout } = await runCli(['approvals'], { env: { ...home, ...browser.env } });
    expect(status).toBe(0);
    expect(stdout).toContain(`${asked.operationId}  awaiting_approval, 15 min left`);
    expect(stdout).not.toMatch(/\p{Cf}|ticket/u);
    const { response } = await signInByFetch(await browser.nth(1));
    expect(response.headers.get('location')).toBe(new URL(asked.approvalUrl).pathname);
  },
);

it('settles and rejects, but only a write in the right state', async () => {
  const store = join(scratch(), 'journal.db');
  const approvals = (...args: string[]) => runCli(['approvals', '--store', store, ...args]);
  const args = [...shop.args, '--store', store];
  const [asking, trusting] = await Promise.all([
    connect({ folder, args, env: OPERATOR }),
    connect({ folder, args: [...args, '--approvals', 'client'], env: OPERATOR }),
  ]);
  const pending = await asking.call('refund_order', { id: 'c2', confirm: true });
  const yes = await trusting.call('refund_order', { id: 'lost-yes', confirm: true });
  const no = await trusting.call('refund_order', { id: 'lost-no', confirm: true });

  expect((await approvals('--list')).stdout).toMatch(new RegExp(`^(?![^]*ticket)[^]*${yes.operationId}  unknown`));
  expect(await approvals('--happened', pending.operationId)).toMatchObject({ status: 2 });
  await Promise.all([
    approvals('--reject', pending.operationId),
    approvals('--happened', yes.operationId),
    approvals('--did-not-happen', no.operationId),
  ]);
  const states = [pending, yes, no].map(({ operationId }) => asking.call('mcp_operation', { operationId }));
  expect((await Promise.all(states)).map(({ status }) => status)).toEqual(['rejected', 'succeeded', 'failed']);
});

it('lists a plan with its total, and rejects it', async () => {
  const store = join(scratch(), 'journal.db');
  const client = await connect({ folder, args: [...shop.args, '--store', store], env: OPERATOR });
  const writes = ['Ana', 'Bia'].map((to) => ({ tool: 'create_payout', arguments: { body: { to, amount: 750 } } }));
  const { operationId } = await client.call('mcp_plan', { writes, confirm: true });
  const { stdout } = await runCli(['approvals', '--store', store]);
  expect([stdout, linkIn(stdout)]).toEqual([
    expect.stringContaining('2 writes, $1,500.00 in all'),
    expect.stringContaining(operationId),
  ]);
  await runCli(['approvals', '--store', store, '--reject', operationId]);
  expect((await client.call('mcp_operation', { operationId })).status).toBe('rejected');
});

it('gives no ticket to a program that took the port, and serves the page itself when told the API', async () => {
  const store = join(scratch(), 'journal.db');
  const args = [...shop.args, '--store', store];
  const client = await connect({ folder, args, env: OPERATOR });
  const { operationId } = await client.call('refund_order', { id: 'c3', confirm: true });
  await client.close();

  const echo = await mockApi(({ query }) => ({ body: query[0]?.[1] }));
  await recordPage(store, echo.url, 'gone');
  const { stdout } = await runCli(['approvals', '--store', store]);
  await echo.close();
  expect(echo.requests).toHaveLength(1);
  expect(stdout).toMatch(/^(?![\s\S]*ticket)[\s\S]*No page on this machine shows 1 write/);

  const stranger = await runCli(['approvals', folder, ...args], { env: { ...OPERATOR, SHOP_CLIENT_ID: 'other' } });
  expect(stranger.stdout).toContain('not the one that asked');

  const child = spawn(process.execPath, [CLI, 'approvals', folder, ...args], { env: { ...process.env, ...OPERATOR } });
  let printed = '';
  child.stdout.on('data', (text) => {
    printed += text;
  });
  try {
    await vi.waitFor(() => expect(printed).toContain('Ctrl-C'), 30_000);
    const { cookie, formOn } = await signInByFetch(linkIn(printed));
    const url = new URL(`/approvals/${operationId}`, linkIn(printed)).href;
    await post(`${url}/approve`, await formOn(url), { cookie });
    expect(shop.refundsOf('c3')).toHaveLength(1);
  } finally {
    child.kill('SIGINT');
  }
  expect(await once(child, 'exit')).toEqual([0, null]);
});
