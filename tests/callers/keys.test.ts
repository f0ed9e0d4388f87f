// Callers who bring their own API key over HTTP.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { hasChromium, newTab, post, press, textOf } from '../approvals/browser.js';
import { generateShop, keyOf, OPERATOR, SCHEMES, type Shop, startShop } from '../approvals/shop.js';
import { scratch } from '../support/cli.js';
import { connect, type HttpServer, startHttp } from '../support/clients.js';

const data = scratch();
const store = ['--store', join(data, 'journal.db')];
let folder: string;
let shop: Shop;
let server: HttpServer;

beforeAll(async () => {
  [folder, shop] = await Promise.all([generateShop(), startShop()]);
  server = await startHttp({ folder, args: [...shop.args, ...store] });
});

const as = (headers: Record<string, string>, { url } = server) => connect({ url, headers });
const lastAuthorization = () => shop.api.requests.at(-1)?.headers.authorization;

it('lets anyone discover, and names the headers that a call needs', async () => {
  const nobody = await as({});
  expect((await nobody.call('shop_search_api', { query: 'refund' })).results[0].operation_id).toBe('refundOrder');
  for (const refused of [
    await nobody.call('get_order', { id: '1' }),
    await nobody.call('mcp_operation', { requestId: 'x' }),
  ]) {
    expect(refused).toMatchObject({
      kind: 'auth',
      next_step: expect.stringContaining('X-Shop-Client-Id, X-Shop-Client-Secret'),
    });
  }
});

it('answers from the journal only to the caller who proves that it is theirs', async () => {
  const write = { body: { text: 'private' }, confirm: true, requestId: 'note-1' };
  const { operationId } = await (await as(keyOf('ana'))).call('create_note', write);
  expect(lastAuthorization()).toBe('Bearer token-of-ana');

  for (const headers of [keyOf('ana', 'wrong'), { 'X-Shop-Client-Id': 'ana' }]) {
    const impostor = await as(headers);
    for (const answer of [
      await impostor.call('mcp_operation', { operationId }),
      await impostor.call('create_note', write),
    ]) {
      expect(answer.kind).toBe('auth');
      expect(answer).not.toHaveProperty('operationId');
    }
  }
  expect((await (await as(keyOf('bia'))).call('mcp_operation', { operationId })).kind).toBe('not_found');
  const rotated = await as(keyOf('ana', 'new-secret-of-ana'));
  expect(await rotated.call('create_note', write)).toMatchObject({ operationId, replayed: true });
});

it('logs a client id only once the API has vouched for it', async () => {
  const write = { body: { text: 'logged' }, confirm: true };
  await (await as(keyOf('secret-of-dora', 'dora'))).call('create_note', write);
  await (await as(keyOf('dora'))).call('create_note', write);
  await expect.poll(server.stderr, { timeout: 20_000 }).toContain('"outcome":"succeeded","caller":"dora"');
  expect(server.stderr()).not.toContain('secret-of-dora');
});

it('never lends the operator’s credential, nor a caller’s rate to someone who knows their id', async () => {
  const [keysOnly, operators] = await Promise.all([
    startHttp({ folder, args: [...shop.args, '--callers', 'keys', '--rate-limit', '8'], env: OPERATOR }),
    startHttp({ folder, args: shop.args, env: OPERATOR }),
  ]);
  const read = async (headers, at) => (await as(headers, at)).call('get_order', { id: '1' });
  expect((await read({}, keysOnly)).kind).toBe('auth');
  expect((await read({ 'X-Shop-Client-Id': 'operator' }, keysOnly)).kind).toBe('auth');
  expect((await read({ 'X-Shop-Client-Id': 'operator' }, operators)).kind).toBe('auth');
  expect((await read(keyOf('', ''), operators)).kind).toBe('auth');
  await read(keyOf('bia'), operators);
  expect(lastAuthorization()).toBe('Bearer token-of-bia');

  const flood = Array.from({ length: 30 }, () => post(keysOnly.url, {}, keyOf('ana', 'wrong')));
  expect((await Promise.all(flood)).map(({ status }) => status)).toContain(429);
  expect((await read(keyOf('ana'), keysOnly)).ok).toBe(true);
});

it.each([
  [SCHEMES.bearer, { 'X-Shop-Token': 'tok-1' }, { 'x-shop-token': 'tok-2' }, 'Bearer tok-1'],
  [
    SCHEMES.basic,
    { 'X-Shop-Username': 'u', 'X-Shop-Password': 'p' },
    { 'x-shop-username': 'u', 'x-shop-password': 'q' },
    `Basic ${btoa('u:p')}`,
  ],
])('takes the key of a %j API', async (scheme, key, otherKey, authorization) => {
  const other = await startHttp({ folder: await generateShop(scheme), args: shop.args });
  const { operationId } = await (await as(key, other)).call('create_note', { body: {}, confirm: true });
  expect(lastAuthorization()).toBe(authorization);
  expect((await (await as(otherKey, other)).call('mcp_operation', { operationId })).kind).toBe('not_found');
  expect((await post(`${other.origin}/approvals/sign-in/key`, { next: operationId, ...otherKey })).status).toBe(401);
});

describe.skipIf(!hasChromium)('in a browser', () => {
  it('runs the write with the key that signs in, if it is the key that asked, and stores it nowhere', async () => {
    const { approvalUrl } = await (await as(keyOf('carla'))).call('refund_order', { id: 'own', confirm: true });
    const tab = await newTab();
    await tab.goto(approvalUrl);
    async function signIn(key: Record<string, string>) {
      for (const [header, value] of Object.entries(key))
        await tab.locator(`[name=${header.toLowerCase()}]`).fill(value);
      await press(tab, 'Sign in');
      return textOf(tab);
    }
    expect(await signIn(keyOf('carla', 'wrong'))).toContain('That key was refused');
    expect(await signIn(keyOf('bia'))).toContain('That key was refused');
    expect(await signIn(keyOf('carla'))).toContain('Refund order own');
    await press(tab, 'Approve');
    expect(shop.refundsOf('own').map(({ headers }) => headers.authorization)).toEqual(['Bearer token-of-carla']);

    const files = readdirSync(data).map((name) => readFileSync(join(data, name), 'latin1'));
    const cookies = JSON.stringify(await tab.context().cookies());
    for (const kept of [...files, server.stderr(), cookies, await tab.content()])
      expect(kept).not.toMatch(/(secret|token)-of-/);
  });
});
