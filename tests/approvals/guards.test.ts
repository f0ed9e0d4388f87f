// What the page refuses, over plain HTTP.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { request } from 'undici';
import { beforeAll, describe, expect, it } from 'vitest';
import { isTokenSpent, spendToken } from '../../runtime/approvals/spent-tokens.js';
import { Journal } from '../../runtime/journal/journal.js';
import { onEachStore } from '../journal/stores.js';
import { scratch } from '../support/cli.js';
import { type Connection, connect, type Json, serveCommand } from '../support/clients.js';
import { post, printedLink, recordingBrowser, signInByFetch } from './browser.js';
import { generateShop, OPERATOR, type Shop, startShop } from './shop.js';

let folder: string;
let shop: Shop;
beforeAll(async () => {
  [folder, shop] = await Promise.all([generateShop(), startShop()]);
});

describe.each(['stdio', 'http'] as const)('the page of a local %s server', (transport) => {
  const store = join(scratch(), 'journal.db');
  const order = `guarded-${transport}`;
  let client: Connection;
  let asked: Json;
  let session: Awaited<ReturnType<typeof signInByFetch>>;

  beforeAll(async () => {
    client = await connect({ folder, transport, args: [...shop.args, '--store', store], env: OPERATOR });
    asked = await client.call('refund_order', { id: order, confirm: true });
    session = await signInByFetch(await printedLink(store));
  });

  it('shows nothing to whoever has only the link, not even whether the write exists', async () => {
    const unknownId = asked.operationId.replace(/.$/, 'x');
    const [real, invented] = await Promise.all(
      [asked.operationId, unknownId].map((id) => fetch(asked.approvalUrl.replace(asked.operationId, id))),
    );
    expect([real.status, real.headers.has('set-cookie')]).toEqual([401, false]);
    expect((await real.text()).replaceAll(asked.operationId, unknownId)).toBe(await invented.text());
  });

  it('sends nothing without the session, its token and our own origin', async () => {
    const { cookie } = session;
    const csrf = await session.csrfOn(asked.approvalUrl);
    const approve = async (form, headers) => (await post(`${asked.approvalUrl}/approve`, form, headers)).status;
    expect(await approve({ csrf }, {})).toBe(401);
    expect(
      await approve({ csrf }, { cookie: cookie.replace(/\.\.(.)/, (_, first) => (first === 'A' ? '..B' : '..A')) }),
    ).toBe(401);
    expect(await approve({}, { cookie })).toBe(403);
    expect(await approve({ csrf: `${csrf}x` }, { cookie })).toBe(403);
    expect(await approve({ csrf }, { cookie, origin: 'null' })).toBe(403);
    expect(await approve({ csrf }, { cookie, origin: shop.api.url })).toBe(403);
    expect(await approve({ csrf }, { cookie, 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await approve({ csrf, padding: 'x'.repeat(300_000) }, { cookie })).toBe(413);
    expect((await fetch(`${asked.approvalUrl}/approve?csrf=${csrf}`, { headers: { cookie } })).url).toBe(
      asked.approvalUrl,
    );
    expect(shop.refundsOf(order)).toEqual([]);
  });

  it('refuses a name that was rebound to loopback', async () => {
    const { statusCode, body } = await request(asked.approvalUrl, {
      headers: { host: 'shop.test', cookie: session.cookie },
    });
    expect([statusCode, (await body.text()).includes(order)]).toEqual([403, false]);
  });

  it('forbids other scripts, frames, caches and referrers, and hides its cookie', async () => {
    const { headers } = await fetch(asked.approvalUrl, { headers: { cookie: session.cookie } });
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-security-policy': expect.stringMatching(/^default-src 'none';(?!.*unsafe).*frame-ancestors 'none'/),
      'cache-control': 'no-store',
      'referrer-policy': 'same-origin',
    });
    expect(session.response.headers.get('set-cookie')).toMatch(/Path=\/approvals; HttpOnly; SameSite=Lax/);
  });

  it('takes a ticket once, never as a session, and returns only to its own pages', async () => {
    const link = new URL(await printedLink(store));
    const asSession = `${session.cookie.split('=')[0]}=${link.searchParams.get('ticket')}`;
    expect((await fetch(asked.approvalUrl, { headers: { cookie: asSession } })).status).toBe(401);
    link.searchParams.set('next', '//shop.test/');
    const answers = await Promise.all([1, 2, 3].map(() => fetch(link, { redirect: 'manual' })));
    expect(answers.map(({ status }) => status).sort()).toEqual([303, 401, 401]);
    expect(answers.find(({ status }) => status === 303)?.headers.get('location')).toBe('/approvals');
  });

  it('sends once for many clicks, and a repeat only from a page that showed its warning', async () => {
    const { cookie } = session;
    const form = await session.formOn(asked.approvalUrl);
    await Promise.all([1, 2, 3, 4].map(() => post(`${asked.approvalUrl}/approve`, form, { cookie })));
    expect(shop.refundsOf(order)).toHaveLength(1);

    const again = await client.call('refund_order', { id: order, confirm: true });
    await post(`${again.approvalUrl}/approve`, form, { cookie });
    expect(shop.refundsOf(order)).toHaveLength(1);
    await post(`${again.approvalUrl}/approve`, await session.formOn(again.approvalUrl), { cookie });
    expect(shop.refundsOf(order)).toHaveLength(2);
  });
});

onEachStore('a ticket or a session', (newStore) => {
  it('is spent once among the replicas', async () => {
    const store = await newStore();
    const journals = [await Journal.open(store), await Journal.open(store)];
    const firsts = await Promise.all(journals.map((journal) => spendToken(journal, 'ticket')));
    const known = await Promise.all(['ticket', 'other'].map((id) => isTokenSpent(journals[1], id)));
    await Promise.all(journals.map((journal) => journal.close()));
    expect(firsts.sort()).toEqual([false, true]);
    expect(known).toEqual([true, false]);
  });
});

it('opens three windows for a burst of writes, and more once the person decides', async () => {
  const browser = recordingBrowser();
  const client = await connect({ folder, args: shop.args, env: { ...OPERATOR, ...browser.env } });
  const refund = (id: string) => client.call('refund_order', { id, confirm: true });
  const { approvalUrl } = await refund('burst');
  for (let order = 0; order < 7; order++) await refund(`burst-${order}`);
  const { cookie, csrfOn } = await signInByFetch(await browser.nth(3));
  await post(`${approvalUrl}/reject`, { csrf: await csrfOn(approvalUrl) }, { cookie });
  const { operationId } = await refund('after');
  expect(await browser.nth(4)).toContain(operationId);
  expect(browser.opened()).toHaveLength(4);
});

it('ends with its input, though a browser is connected and BROWSER names no program', async () => {
  const { command, args, env } = serveCommand({
    folder,
    args: shop.args,
    env: { ...OPERATOR, BROWSER: '/no/browser' },
  });
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'pipe'] });
  const warning = once(child.stderr, 'data');
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function ask(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`);
    return JSON.parse((await answers.next()).value).result;
  }
  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  const { content } = await ask('tools/call', { name: 'refund_order', arguments: { id: 'exit', confirm: true } });
  expect(String(await warning)).toMatch(/^(?!.*ticket).*cannot open a browser/);
  await (await fetch(JSON.parse(content[0].text).approvalUrl)).text();
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});
