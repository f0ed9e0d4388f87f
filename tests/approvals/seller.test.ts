// A seller's day on the page, on a phone, against Cakto's sandbox.
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { startSandbox } from '../../sandbox/index.js';
import { CAKTO } from '../cakto/support.js';
import { pixCharge, SETTLE_MS } from '../sandbox/client.js';
import { CLI, runCli, scratch } from '../support/cli.js';
import { connect, type Json, startHttp } from '../support/clients.js';
import { fileOf } from '../support/contracts.js';
import { hasChromium, linkIn, newTab, PHONE, press, printedLink, textOf } from './browser.js';

const RULES = `
hide: ['**.phone']
rules:
  - tools: [withdrawals_create]
    limit: { each: 500, day: 800 }
`;

describe.skipIf(!hasChromium)('a seller', () => {
  const home = scratch();
  const env = { HOME: home, XDG_DATA_HOME: home, LOCALAPPDATA: home };
  const store = join(scratch(), 'my journal.db');
  let cakto: Json;
  let origin: string;
  let storageState: Json;
  let paid: Json;

  const refund = (order = paid.pop()) => cakto.call('orders_refund_create', { id: order.id, confirm: true });
  const withdraw = (amount: string) => cakto.call('withdrawals_create', { body: { amount }, confirm: true });
  const statusOf = async ({ operationId }) => (await cakto.call('mcp_operation', { operationId })).status;

  async function open({ approvalUrl }) {
    const tab = await newTab({ ...PHONE, storageState });
    await tab.goto(approvalUrl);
    return tab;
  }
  const stateOn = (tab: Page) => tab.locator('.badge').first();

  beforeAll(async () => {
    const sandbox = await startSandbox({ settleMs: SETTLE_MS });
    const { clientId, clientSecret } = sandbox.credential;
    const server = await startHttp({
      folder: CAKTO,
      args: ['--base-url', sandbox.url, '--store', store, '--rules', fileOf('rules.yaml', RULES)],
      env: { ...env, CAKTO_CLIENT_ID: clientId, CAKTO_CLIENT_SECRET: clientSecret },
    });
    origin = server.origin;
    cakto = { ...sandbox, call: (await connect({ url: server.url })).call };
    paid = cakto.account.orders.filter(({ status }) => status === 'paid');
    return sandbox.close;
  });

  it('follows the page’s advice while nothing waits, and is signed in', async () => {
    const tab = await newTab();
    await tab.goto(`${origin}/approvals`);
    const advice = await tab.locator('code').innerText();
    const options = { env: { ...process.env, ...env, BROWSER: 'none' }, encoding: 'utf8' } as const;
    expect(execSync(advice.replace('opuntia', `"${process.execPath}" "${CLI}"`), options)).toContain('ticket=');

    await tab.goto(linkIn((await runCli(['approvals'], { env })).stdout));
    expect(await textOf(tab)).toContain('Nada pendente');
    storageState = await tab.context().storageState();
  });

  it('sees a refund through to its end, with the buyer’s name, though the agent never asks', async () => {
    const order = paid.pop();
    order.customer = { ...order.customer, name: 'Ana ❤️ 👨‍👩‍👧' };
    const asked = await refund(order);
    const [tab, stale] = [await open(asked), await open(asked)];
    await stale.route(asked.approvalUrl, (route) => route.abort());
    await press(tab, 'Aprovar');
    expect(await stateOn(tab).innerText()).toBe('Aceita');
    cakto.account.clock.advance(SETTLE_MS);
    await tab.getByText('Concluída', { exact: true }).waitFor();
    expect(await tab.locator('h1').innerText()).toMatch(/^Reembolsa R\$ \d+,\d\d a Ana ❤️ 👨‍👩‍👧 \(/);
    expect(await tab.locator('mark').count()).toBe(0);

    await press(stale, 'Rejeitar');
    expect(await stale.getByRole('alert').innerText()).toBe('Já tinha sido aprovada; este clique não teve efeito.');
    expect(await stale.locator('.callout.good').count()).toBe(0);
  });

  it('gives no verdict by tapping twice while the API fails', async () => {
    const asked = await refund();
    const tab = await open(asked);
    cakto.faults.add({ kind: 'server-error', method: 'POST', path: '/refund/' });
    await tab.getByRole('button', { name: 'Aprovar' }).tap();
    await tab.getByRole('link', { name: 'Aconteceu', exact: true }).tap();
    await tab.getByRole('button', { name: 'Registrar' }).click();
    const form = { csrf: await tab.locator('[name=csrf]').inputValue() };
    await tab.request.post(`${asked.approvalUrl}/happened`, { form });
    expect(await statusOf(asked)).toBe('unknown');

    await tab.getByLabel('Conferi na minha conta').check();
    await press(tab, 'Registrar');
    expect([await stateOn(tab).innerText(), await tab.locator('.good').count()]).toEqual(['Marcada como feita', 0]);
  });

  it('is not told that a withdrawal is done when its reply was cut off', async () => {
    const tab = await open(await withdraw('30.13'));
    cakto.faults.add({ kind: 'broken-json', method: 'POST', path: '/withdrawals/', times: 5 });
    await press(tab, 'Aprovar');
    cakto.faults.clear();
    expect(await stateOn(tab).innerText()).toBe('Resultado desconhecido');
    expect(await textOf(tab)).not.toMatch(/Concluída|UND_ERR|retentar|escrita/);

    await press(tab, 'Cakto API', 'link');
    expect(await tab.locator('.rules').innerText()).toMatch(
      /withdrawals_create\s+No máximo R\$ 500,00 por operação · No máximo R\$ 800,00 em 24 horas\s+R\$ 30,13 usados.*phone/s,
    );
  });

  it('finds duplicates marked in the list, and the next write at hand', async () => {
    const body = pixCharge(cakto.account);
    const charge = () => cakto.call('payments_create', { body, confirm: true });
    const tab = await open(await charge());
    const waiting = [await refund(), await refund()];
    await press(tab, 'Aprovar');
    waiting.push(await charge());
    await press(tab, 'Cakto API', 'link');
    expect(await tab.getByRole('link', { name: /Possível duplicata/ }).getAttribute('href')).toContain(
      waiting[2].operationId,
    );

    await tab.goto(waiting[0].approvalUrl);
    await press(tab, 'Rejeitar');
    const next = tab.getByRole('link', { name: 'Próxima (2 aguardando)' });
    const { y, height } = await next.boundingBox();
    expect([height >= 44, y + height <= PHONE.viewport.height]).toEqual([true, true]);
    expect(await next.getAttribute('href')).toContain(waiting[1].operationId);
  });

  it('keeps scroll, focus and an open record while the page stays up to date', async () => {
    const tab = await newTab({ ...PHONE, storageState });
    await tab.clock.install();
    await tab.goto((await refund()).approvalUrl);
    await tab.getByText('O registro completo').click();
    const place = () =>
      tab.evaluate('[scrollY, document.activeElement.tagName, document.querySelector("details").open]');
    await tab.evaluate('scrollTo(0, 700)');
    await tab.route('**/approvals/*', async (route) => {
      const body = await (await route.fetch()).text();
      await route.fulfill({ body: body.replace('Restam 15 minutos', 'Restam 14 minutos') });
    });
    await tab.clock.runFor(61_000);
    await tab.getByText('Restam 14 minutos').waitFor();
    expect(await place()).toEqual([700, 'SUMMARY', true]);
  });

  it('can copy the secret of a new webhook, which the agent never sees', async () => {
    const body = {
      name: 'Loja',
      url: 'https://example.com/h',
      products: [cakto.account.products[0].id],
      events: ['refund'],
    };
    const asked = await cakto.call('webhook_create', { body, confirm: true });
    const tab = await open(asked);
    await press(tab, 'Aprovar');
    const { secret } = cakto.account.webhooks.find(({ url }) => url === body.url).fields;
    expect(await textOf(tab)).not.toContain(secret);
    await tab.getByText('Mostrar o segredo').click();
    expect(await textOf(tab)).toContain(secret);
    expect(JSON.stringify(await cakto.call('mcp_operation', { operationId: asked.operationId }))).not.toContain(secret);
  });

  it('is told that the sandbox was reset', async () => {
    const journal = join(scratch(), 'journal.db');
    const serve = () => connect({ folder: CAKTO, args: ['--sandbox', '--store', journal] });
    const first = await serve();
    const { approvalUrl } = await first.call('withdrawals_create', { body: { amount: '20.00' }, confirm: true });
    const tab = await newTab();
    await tab.goto(await printedLink(journal));
    await tab.route(approvalUrl, (route) => route.abort());
    await first.close();
    await serve();
    await expect.poll(async () => (await fetch(approvalUrl)).status, { timeout: 30_000 }).toBe(401);
    await press(tab, 'Aprovar');
    expect(await textOf(tab)).toContain('O sandbox foi reiniciado');
  });
});
