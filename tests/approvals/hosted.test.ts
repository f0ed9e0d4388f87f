// The page of a deployed server, over HTTPS: signing in and out, and a plan of the largest size.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { PAGE_CLIENT, startProvider } from '../callers/provider.js';
import { scratch } from '../support/cli.js';
import { type Connection, connect, startHttp } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { hasChromium, newTab, PHONE, press, textOf } from './browser.js';
import { generateShop, keyOf, OPERATOR } from './shop.js';

/** Ends TLS, as a load balancer does, for whichever server is put in `behind`. */
async function startProxy() {
  const pem = join(scratch(), 'localhost.pem');
  const options = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost'.split(' ');
  execFileSync('openssl', ['req', ...options, '-keyout', pem, '-out', `${pem}.crt`], { stdio: 'ignore' });
  const server = createServer({ key: readFileSync(pem), cert: readFileSync(`${pem}.crt`) }, (asked, answer) => {
    const onward = request(proxy.behind + asked.url, { method: asked.method, headers: asked.headers }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    );
    asked.pipe(onward.on('error', () => answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = {
    origin: `https://localhost:${server.address().port}`,
    behind: '',
    close: () => server.close().closeAllConnections(),
  };
  return proxy;
}

const WAYS = {
  keys: {
    args: () => ['--callers', 'keys'],
    headers: async () => keyOf('ana'),
    async signIn(tab: Page, account: string) {
      await tab.getByLabel('Client ID').fill(account);
      await tab.getByLabel('Client secret').fill('secret-of-ana');
      await press(tab, 'Sign in');
    },
  },
  oidc: {
    args: ({ issuer }) => ['--oidc-issuer', issuer, '--oidc-client-id', PAGE_CLIENT.id],
    headers: async ({ mint }, aud) => ({
      authorization: `Bearer ${await mint({ aud, scope: 'orders:read orders:refund shop:write' })}`,
    }),
    async signIn(tab: Page, account: string) {
      await press(tab, 'Use another account', 'link');
      await tab.getByLabel('Account').fill(account);
      await tab.getByRole('button', { name: 'Continue' }).click();
      await tab.waitForURL(/^https:/);
    },
  },
};

let folder: string;
beforeAll(async () => {
  folder = await generateShop();
});

describe.skipIf(!hasChromium).each(Object.entries(WAYS))('with %s', (_name, way) => {
  let client: Connection;
  let api: Awaited<ReturnType<typeof mockApi>>;
  /** The API answers no payout until this resolves. */
  let gate = Promise.resolve();

  const sent = (path: string) => api.requests.filter((each) => each.method === 'POST' && each.path === path);
  const payout = (index: number) => ({
    tool: 'create_payout',
    arguments: { body: { to: `Buyer ${index}`, amount: '10.10' } },
  });

  beforeAll(async () => {
    const [proxy, provider] = await Promise.all([startProxy(), startProvider()]);
    api = await mockApi(async ({ path, headers }) => {
      if (path === '/payouts') await gate;
      if (path !== '/token') return { body: { id: 1 } };
      const [id, secret] = atob(headers.authorization.slice('Basic '.length)).split(':');
      return secret === `secret-of-${id}`
        ? { body: { access_token: id, expires_in: 3600 } }
        : { status: 401, body: {} };
    });
    const server = await startHttp({
      folder,
      args: ['--base-url', api.url, '--public-url', proxy.origin, ...way.args(provider)],
      env: { ...(way === WAYS.oidc && OPERATOR), OPUNTIA_OIDC_CLIENT_SECRET: PAGE_CLIENT.secret },
    });
    proxy.behind = server.origin;
    await provider.serve([proxy.origin]);
    client = await connect({ url: server.url, headers: await way.headers(provider, `${proxy.origin}/mcp`) });
    return () => Promise.all([proxy.close(), provider.close(), api.close()]);
  });

  async function open(url: string, options = {}) {
    const tab = await newTab({ ignoreHTTPSErrors: true, ...options });
    await tab.goto(url);
    return tab;
  }

  it('leads back to the write from a failed sign-in and from an ended session, whose cookie is refused', async () => {
    const { approvalUrl } = await client.call('refund_order', { id: 'o1', confirm: true });
    const tab = await open(approvalUrl, PHONE);
    await way.signIn(tab, 'nobody');
    expect(await tab.getByRole('alert').innerText()).toMatch(/refused|did not finish/);
    await tab.goto(tab.url());
    await way.signIn(tab, 'ana');
    expect(tab.url()).toBe(approvalUrl);

    const cookies = await tab.context().cookies();
    expect(cookies.find(({ name }) => name.startsWith('__Host-opuntia-session'))).toMatchObject({
      secure: true,
      httpOnly: true,
    });
    const copy = await open(approvalUrl, { storageState: { cookies, origins: [] } });
    await press(tab, 'Sign out');
    await press(copy, 'Approve');
    expect(await textOf(copy)).toContain('Your session has ended');
    expect(sent('/orders/o1/refund')).toEqual([]);

    await copy.goto(copy.url());
    await way.signIn(copy, 'ana');
    await press(copy, 'Approve');
    expect([copy.url(), sent('/orders/o1/refund').length]).toEqual([approvalUrl, 1]);
  });

  it('shows a plan of 10,000 writes, sends only the ticked ones, and stops when told', async () => {
    const first = await client.call('create_payout', { ...payout(7).arguments, confirm: true });
    const tab = await open(first.approvalUrl, way === WAYS.keys ? PHONE : {});
    await way.signIn(tab, 'ana');
    await press(tab, 'Approve');

    const writes = Array.from({ length: 10_000 }, (_, index) => payout(index));
    const plan = await client.call('mcp_plan', { writes, confirm: true }, { timeout: 120_000 });
    await tab.goto(plan.approvalUrl);
    const ticked = () => tab.locator('output').innerText();
    expect(await tab.locator('h1').innerText()).toBe('Plan: 10,000 writes, $101,000.00 in all.');
    expect([await tab.locator('.rows li').count(), await ticked()]).toEqual([10_000, '9,999 · $100,989.90']);
    expect(await tab.locator('li:has([name=duplicate])').innerText()).toMatch(/Buyer 7\b.*Possible duplicate/s);
    expect(await tab.evaluate('document.documentElement.scrollWidth <= innerWidth')).toBe(true);

    await tab.locator('[name=row][value="0"]').uncheck();
    await tab.keyboard.press('Enter');
    await tab.locator('[type=search]').fill('buyer 999');
    await tab.locator('.tools > [type=checkbox]').uncheck();
    expect(await ticked()).toBe('9,979 · $100,787.90');

    let release: () => void;
    gate = new Promise((resolve) => {
      release = resolve;
    });
    await Promise.all([tab.waitForEvent('load'), tab.locator('#approve button').click()]);
    await expect.poll(() => sent('/payouts').length, { timeout: 30_000 }).toBeGreaterThan(1);
    await press(tab, 'Stop sending');
    release();
    expect(await tab.locator('.badge').first().innerText()).toBe('Stopped');

    const { counts } = await client.call('mcp_operation', { operationId: plan.operationId, wait_seconds: 20 });
    const paid = sent('/payouts').map(({ body }) => JSON.parse(body).to);
    expect([new Set(paid).size, paid.includes('Buyer 0')]).toEqual([paid.length, false]);
    expect(paid.length).toBeLessThan(100);
    await tab.getByText(`Done: ${paid.length - 1}`).waitFor();
    expect(counts.succeeded).toBe(paid.length - 1);
  }, 180_000);
});
