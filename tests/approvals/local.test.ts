// The page of a stdio server, in a real browser.
import { join } from 'node:path';
import Database from 'libsql';
import type { BrowserContextOptions } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratch } from '../support/cli.js';
import { type Connection, connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { hasChromium, newTab, press, printedLink, recordingBrowser, textOf } from './browser.js';
import { generateShop, OPERATOR, SCHEMES, type Shop, startShop } from './shop.js';

describe.skipIf(!hasChromium)('the local approval page', () => {
  let folder: string;
  let shop: Shop;
  let client: Connection;
  let cookies: BrowserContextOptions['storageState'];
  const store = join(scratch(), 'journal.db');

  const serve = (journal: string, env = {}, from = folder) =>
    connect({ folder: from, args: [...shop.args, '--store', journal], env: { ...OPERATOR, ...env } });
  const refund = (id: string, rest = {}, through = client) =>
    through.call('refund_order', { id, confirm: true, ...rest });
  const statusOf = async ({ operationId }, through = client) =>
    (await through.call('mcp_operation', { operationId })).status;

  async function signedInAt(url: string, options = {}) {
    const tab = await newTab({ storageState: cookies, ...options });
    await tab.goto(url);
    return tab;
  }

  beforeAll(async () => {
    [folder, shop] = await Promise.all([generateShop(), startShop()]);
    client = await serve(store);
    await refund('first');
    const tab = await newTab();
    await tab.goto(await printedLink(store));
    cookies = await tab.context().storageState();
  });

  it('shows the write, and sends it once when a person approves, with scripts off', async () => {
    const asked = await refund('a1', { query: { note: 'late, again' }, body: { amount: 149.9, pin: '7731-9904' } });
    const tab = await signedInAt(asked.approvalUrl, { javaScriptEnabled: false });
    const text = await textOf(tab);
    for (const part of [
      'Refund order a1 to the customer.',
      'Production',
      `POST ${shop.api.url}/orders/a1/refund?note=`,
    ])
      expect(text).toContain(part);
    for (const part of ['late, again', '"amount": 149.9', '15 minutes left']) expect(text).toContain(part);
    expect(text).toMatch(/status\s+paid/);
    expect(await tab.content()).not.toContain('7731-9904');
    expect(shop.refundsOf('a1')).toHaveLength(0);

    const stale = await signedInAt(asked.approvalUrl);
    await press(tab, 'Approve');
    await tab.getByText('The API’s reply').click();
    expect(await textOf(tab)).toMatch(/The write went through[\s\S]*"refund": "rf_1"/);
    await press(stale, 'Approve');
    expect(shop.refundsOf('a1').map(({ body }) => JSON.parse(body))).toEqual([{ amount: 149.9, pin: '7731-9904' }]);
    expect(await statusOf(asked)).toBe('succeeded');
  });

  it('warns of a duplicate, and sends nothing when a person rejects', async () => {
    const tab = await signedInAt((await refund('r1')).approvalUrl);
    expect(await textOf(tab)).not.toContain('duplicate');
    await press(tab, 'Approve');
    const again = await refund('r1');
    await tab.goto(again.approvalUrl);
    expect(await tab.getByRole('alert').innerText()).toContain('This may be a duplicate');
    await press(tab, 'Reject');
    expect(await textOf(tab)).toContain('Nothing was sent');
    expect([await statusOf(again), shop.refundsOf('r1').length]).toEqual(['rejected', 1]);
  });

  it('sends nothing for a page that was left open past its time', async () => {
    const asked = await refund('e1');
    const tab = await signedInAt(asked.approvalUrl);
    const journal = new Database(store);
    journal.exec('PRAGMA busy_timeout = 10000');
    journal.prepare('UPDATE opuntia_writes SET due_at = ? WHERE id = ?').run(Date.now() - 1000, asked.operationId);
    journal.close();
    await press(tab, 'Approve');
    expect(await textOf(tab)).toContain('Nobody approved it in time');
    expect([await statusOf(asked), shop.refundsOf('e1').length]).toEqual(['expired', 0]);
  });

  it.each([
    ['It happened', 'succeeded'],
    ['It did not happen', 'failed'],
  ])('settles an unknown write from the list: %s', async (button, state) => {
    const order = `lost-${state}`;
    const asked = await refund(order);
    const tab = await signedInAt(asked.approvalUrl);
    await press(tab, 'Approve');
    expect(await statusOf(asked)).toBe('unknown');
    await press(tab, 'Corner Shop', 'link');
    await tab.getByRole('link', { name: new RegExp(`Outcome unknown.*${order}`) }).click();
    await tab.waitForURL(asked.approvalUrl);
    await press(tab, button, 'link');
    await tab.getByLabel('I have checked').check();
    await press(tab, 'Record it');
    expect(await textOf(tab)).toContain('A person recorded');
    expect([await statusOf(asked), shop.refundsOf(order).length]).toEqual([state, 1]);
  });

  it('shows hostile text as text, with hidden characters named, inside a phone screen', async () => {
    const hostile = '</pre><img src=x onerror=alert(1)><form action="//x">\u202e001\u200b\u{e0041}';
    const order = '<img src=x>\u202e';
    shop.orders.set(order, { [hostile]: hostile });
    const asked = await refund(order, {
      query: { note: hostile },
      body: { [hostile]: hostile, long: 'W'.repeat(900) },
    });
    const tab = await signedInAt(asked.approvalUrl, { viewport: { width: 320, height: 640 } });
    const text = await textOf(tab);
    expect(text).toContain('</pre><img src=x onerror=alert(1)><form action="//x">U+202E001U+200BU+E0041');
    expect(text).not.toMatch(/\p{Cf}/u);
    expect([await tab.locator('main img').count(), await tab.locator('main form').count()]).toEqual([0, 2]);
    expect(await tab.evaluate('document.documentElement.scrollWidth')).toBe(320);
  });

  it('keeps the buttons out of view until the end of a long request is', async () => {
    const asked = await refund('long', { body: { items: Array.from({ length: 80 }, (_, index) => index) } });
    const tab = await signedInAt(asked.approvalUrl, { viewport: { width: 390, height: 800 } });
    expect((await tab.getByRole('button', { name: 'Approve' }).boundingBox())?.y).toBeGreaterThan(800);
  });

  it('refuses a post from another local port, even with the right token, and cannot be framed there', async () => {
    const asked = await refund('x1');
    const tab = await signedInAt(asked.approvalUrl);
    const csrf = await tab.locator('[name=csrf]').first().inputValue();
    const other = await mockApi(() => ({
      headers: { 'content-type': 'text/html' },
      body: `<iframe src="${asked.approvalUrl}"></iframe>
        <form method="post" action="${asked.approvalUrl}/approve"><input name="csrf" value="${csrf}"><button>Go</button></form>`,
    }));
    await tab.goto(other.url);
    expect(await tab.frames()[1].content()).not.toContain('Refund order');
    await press(tab, 'Go');
    await other.close();
    expect(await textOf(tab)).toContain('The form came from another site');
    expect(other.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
    expect([await statusOf(asked), shop.refundsOf('x1').length]).toEqual(['awaiting_approval', 0]);
  });

  it('opens the browser signed in, and lets a person whose tab is gone back in with no terminal', async () => {
    const browser = recordingBrowser();
    const desktop = await serve(
      join(scratch(), 'journal.db'),
      browser.env,
      await generateShop(SCHEMES.clientCredentials, 'pt-BR'),
    );
    const asked = await refund('w1', {}, desktop);
    const first = await newTab();
    await first.goto(await browser.nth(1));
    expect([first.url(), await first.title()]).toEqual([asked.approvalUrl, 'Aguardando aprovação · Corner Shop']);

    const later = await newTab();
    await later.goto(await browser.nth(1));
    expect(await textOf(later)).toContain('já foi usado');
    await later.goto(asked.approvalUrl);
    await press(later, 'Abrir uma janela já conectada');
    expect(await later.content()).not.toMatch(/ticket=|w1/);
    await later.goto(await browser.nth(2));
    await press(later, 'Aprovar');
    expect(await statusOf(asked, desktop)).toBe('succeeded');
    expect(JSON.stringify(asked) + desktop.stderr()).not.toContain('ticket');
  });

  it('keeps a pending approval, its link and the session through a crash', async () => {
    const asked = await refund('k1');
    const tab = await signedInAt(asked.approvalUrl);
    process.kill(client.pid ?? Number.NaN, 'SIGKILL');
    await client.close();
    client = await serve(store, { SHOP_CLIENT_SECRET: 'rotated-secret-of-operator' });
    await expect.poll(async () => (await fetch(asked.approvalUrl)).status, { timeout: 30_000 }).toBe(401);
    expect((await client.call('mcp_operation', { operationId: asked.operationId })).approvalUrl).toBe(
      asked.approvalUrl,
    );
    await press(tab, 'Approve');
    expect([await statusOf(asked), shop.refundsOf('k1').length]).toEqual(['succeeded', 1]);

    await press(tab, 'Sign out');
    expect(await textOf(tab)).not.toContain('k1');
  });
});
