import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { compile } from '../../generator/compile.js';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { hasChromium, newTab, press, recordingBrowser, textOf } from '../approvals/browser.js';
import { PAGE_CLIENT, startProvider } from '../callers/provider.js';
import { newPostgres, newSqlite, POSTGRES, runSql } from '../journal/stores.js';
import { asFile, runCli, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { contractOf } from '../support/contracts.js';
import { inProcess, mounted } from '../tools/in-process.js';
import { CLIENT, startShop } from './provider.js';

const KEY = { OPUNTIA_JOURNAL_KEY: 'a made-up key for the journal, for tests' };

let shop: Awaited<ReturnType<typeof startShop>>;
/** One contract gives the provider's two endpoints, and the other its metadata. */
let byEndpoints: string;
let byDiscovery: string;

beforeAll(async () => {
  shop = await startShop();
  async function generate(main: object) {
    const root = {
      servers: [{ url: shop.api.url }],
      security: [{ main: ['notes'] }],
      components: { securitySchemes: { main } },
    };
    const out = join(scratch(), 'generated');
    await compile({ contract: asFile(contractOf({ '/me': { get: { operationId: 'me' } } }, root)), name: 'shop', out });
    return out;
  }
  const authorizationCode = {
    authorizationUrl: `${shop.issuer}/auth`,
    tokenUrl: `${shop.issuer}/token`,
    scopes: { offline_access: '', notes: '' },
  };
  byEndpoints = await generate({ type: 'oauth2', flows: { authorizationCode } });
  byDiscovery = await generate({
    type: 'openIdConnect',
    openIdConnectUrl: `${shop.issuer}/.well-known/openid-configuration`,
  });
});
afterAll(() => shop.close());

const me = (client) => client.call('shop_call', { operation_id: 'me' });

async function allow(tab: Page, user: string) {
  await tab.getByLabel('Shop user').fill(user);
  await tab.getByRole('button', { name: 'Allow' }).click();
  await tab.waitForURL((url) => url.origin !== shop.issuer);
}

it('says what a sign-in lacks', async () => {
  const compiled = loadFolder(byDiscovery);
  const hosted = { credentials: 'per-caller', oidcIssuer: 'http://127.0.0.1:1' } as const;
  expect(() => mounted(compiled, { ...hosted, env: {} })).toThrow('set SHOP_CLIENT_ID');
  expect(() => mounted(compiled, { ...hosted, env: CLIENT, store: 'postgres://127.0.0.1:1/x' })).toThrow(
    'OPUNTIA_JOURNAL_KEY',
  );
  const client = await inProcess(compiled, { env: {}, callers: 'operator' });
  onTestFinished(client.close);
  expect(await me(client)).toMatchObject({ kind: 'auth', next_step: expect.stringContaining('opuntia login') });
});

describe.skipIf(!hasChromium)('opuntia login', () => {
  async function logIn(folder: string, store: string, user: string, env = {}) {
    const browser = recordingBrowser();
    const running = runCli(['login', folder, '--store', store], { env: { ...CLIENT, ...browser.env, ...env } });
    const [url, tab] = await Promise.all([browser.nth(1), newTab()]);
    // Another program's call to the listener does not end the wait.
    expect((await fetch(`${new URL(url).searchParams.get('redirect_uri')}?code=x&state=y`)).status).toBe(400);
    await tab.goto(url);
    await allow(tab, user);
    return running;
  }

  it('signs in, refreshes once across processes, and ends with the grant', async () => {
    const store = await newSqlite();
    expect(await logIn(byEndpoints, store, '')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('access_denied'),
    });
    expect((await logIn(byEndpoints, store, 'ana')).status).toBe(0);
    const here = await inProcess(loadFolder(byEndpoints), { store, env: {}, callers: 'operator' });
    const elsewhere = await inProcess(loadFolder(byEndpoints), {
      store,
      env: {},
      callers: 'operator',
      baseUrl: `${shop.api.url}/other`,
    });
    const there = await connect({ folder: byEndpoints, args: ['--store', store] });
    onTestFinished(() => void Promise.all([here.close(), elsewhere.close(), there.close()]));
    expect((await me(here)).data).toEqual({ user: 'ana', echo: '********' });
    expect((await here.call('shop_whoami')).granted_scopes).toContain('notes');
    expect([(await me(elsewhere)).kind, shop.api.requests.length]).toEqual(['auth', 1]);

    for (const round of [1, 2, 3]) {
      // In the last round, a process has died while it held the lease.
      if (round === 3) await runSql(store, `update opuntia_grants set refreshing_until = ${Date.now() + 300}`);
      shop.expire();
      const results = await Promise.all([here, there, here, there, here, there].map(me));
      expect([results.map(({ data }) => data?.user), shop.state.refreshes]).toEqual([Array(6).fill('ana'), round]);
    }
    const stored = JSON.stringify(await runSql(store, 'select * from opuntia_grants'));
    for (const secret of [...shop.state.refreshTokens, CLIENT.SHOP_CLIENT_SECRET])
      expect(stored + there.stderr()).not.toContain(secret);

    // A token is renewed before it expires, and a provider that is down loses nothing.
    onTestFinished(() => void vi.useRealTimers());
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 570_000 });
    shop.state.isDown = true;
    expect((await me(here)).ok).toBe(true);
    shop.state.isDown = false;
    expect([(await me(here)).ok, shop.state.refreshes]).toEqual([true, 4]);
    vi.useRealTimers();

    await shop.endGrant();
    shop.expire();
    expect(await me(there)).toMatchObject({ kind: 'auth', next_step: expect.stringContaining('opuntia login') });
  });

  it('lets each hosted caller connect their own account, on any replica, and revoke it', async () => {
    const store = await (POSTGRES ? newPostgres() : newSqlite());
    const company = await startProvider();
    const options = {
      store,
      credentials: 'per-caller',
      publicUrl: undefined,
      oidcIssuer: company.issuer,
      oidcClientId: PAGE_CLIENT.id,
      oidcAudience: 'api://shop',
      env: { ...CLIENT, ...KEY, SHOP_TOKEN: 'of-the-operator', OPUNTIA_OIDC_CLIENT_SECRET: PAGE_CLIENT.secret },
    } as const;
    const replicas = [1, 2].map(() => mounted(loadFolder(byDiscovery), options));
    onTestFinished(
      async () => void (await Promise.all([company.close(), ...replicas.map((replica) => replica.close())])),
    );
    const urls = await Promise.all(replicas.map(async (replica) => (await replica.listen(0)).url));
    await company.serve(urls.map((url) => new URL(url).origin));
    const tokens = await Promise.all(
      ['ana', 'bia'].map((sub) => company.mint({ aud: 'api://shop', sub, scope: 'notes' })),
    );
    const as = (token, url) => connect({ url, headers: { authorization: `Bearer ${token}` } });
    const [ana, anaElsewhere, bia] = await Promise.all([
      as(tokens[0], urls[0]),
      as(tokens[0], urls[1]),
      as(tokens[1], urls[0]),
    ]);
    shop.api.requests.length = 0;
    const [anas, bias] = [await me(ana), await me(bia)];
    expect([anas.kind, shop.api.requests]).toEqual(['auth', []]);

    const tab = await newTab();
    await tab.goto(bias.loginUrl);
    await press(tab, 'Sign in', 'link');
    await tab.getByLabel('Account').fill('ana');
    await press(tab, 'Continue');
    expect(await textOf(tab)).toContain('This link is for someone else');
    await tab.goto(anas.loginUrl);
    const callback = tab.waitForRequest(/login\/callback/);
    await allow(tab, 'ana-at-shop');
    expect(await textOf(tab)).toContain('Connected');
    expect([(await me(anaElsewhere)).data.user, (await me(bia)).kind]).toEqual(['ana-at-shop', 'auth']);

    // Nobody else can finish this sign-in, or be made to.
    const other = await newTab();
    await other.goto((await callback).url());
    await press(other, 'Sign in', 'link');
    await other.getByLabel('Account').fill('bia');
    await press(other, 'Continue');
    expect(await textOf(other)).toContain('This link has expired');

    const before = shop.state.refreshes;
    shop.expire();
    expect((await Promise.all([ana, anaElsewhere, ana, anaElsewhere].map(me))).map(({ ok }) => ok)).toEqual(
      Array(4).fill(true),
    );
    expect(shop.state.refreshes).toBe(before + 1);
    for (const secret of [...tokens, 'of-the-operator'])
      expect(JSON.stringify(shop.api.requests)).not.toContain(secret);

    await press(tab, 'Disconnect', 'link');
    expect([await shop.isLive(shop.state.refreshTokens.at(-1)), (await me(anaElsewhere)).kind]).toEqual([
      false,
      'auth',
    ]);

    await press(tab, 'Connect', 'link');
    await allow(tab, 'ana-at-shop');
    const { stdout } = await runCli(['logout', byDiscovery, '--all', '--store', store], { env: { ...CLIENT, ...KEY } });
    expect([stdout, await shop.isLive(shop.state.refreshTokens.at(-1)), (await me(ana)).kind]).toEqual([
      'Signed out of 1 account.\n',
      false,
      'auth',
    ]);
  });
});
