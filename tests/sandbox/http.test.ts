import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HOUR } from '../../sandbox/clock.js';
import { openSandbox, requestToken } from './client.js';

describe('tokens and scopes', () => {
  it('issues a token for an id and a secret alone', async () => {
    const { url, credential } = await openSandbox();
    const form = { client_id: credential.clientId, client_secret: credential.clientSecret };
    expect(await (await requestToken(url, form)).json()).toMatchObject({ expires_in: 36_000, token_type: 'Bearer' });
    expect((await requestToken(url, { ...form, client_secret: 'wrong' })).status).toBe(401);
    const standard = await requestToken(url, { ...form, grant_type: 'client_credentials' });
    expect(await standard.json()).toEqual({ error: 'unsupported_grant_type' });
  });

  it('refuses a missing token, and one that is ten hours old', async () => {
    const { url, send, account } = await openSandbox();
    expect((await fetch(`${url}/public_api/orders/`)).status).toBe(401);
    account.clock.advance(10 * HOUR - 60_000);
    expect((await send('GET', '/orders/')).status).toBe(200);
    account.clock.advance(60_000);
    expect((await send('GET', '/orders/')).status).toBe(401);
  });

  it('needs the level and the resource together', async () => {
    const { send } = await openSandbox({ scopes: ['read', 'orders'] });
    expect((await send('GET', '/orders/')).status).toBe(200);
    expect((await send('GET', '/products/')).status).toBe(403);
    expect((await send('POST', '/orders/x/refund/')).status).toBe(403);
  });
});

describe('listings', () => {
  it('gives each order once, whatever the page size', async () => {
    const { get, account } = await openSandbox();
    const everyPage = fc.asyncProperty(fc.integer({ min: 7, max: 150 }), async (limit) => {
      const pages = [await get(`/orders/?limit=${limit}`)];
      while (pages.at(-1).next) pages.push(await get(pages.at(-1).next.split('/public_api')[1]));
      expect(pages.flatMap(({ results }) => results.map(({ id }) => id))).toEqual(account.orders.map(({ id }) => id));
    });
    await fc.assert(everyPage, { seed: 1, numRuns: 8 });
    expect(account.orders.length).toBeGreaterThan(50);
    expect(await get('/orders/?page=99')).toEqual({ detail: 'Página inválida.' });
  });

  it('combines comma lists, comparisons and ordering', async () => {
    const { get, account } = await openSandbox();
    const { results } = await get('/orders/?status=paid,refunded&amount__gt=147&ordering=-amount&limit=100');
    const wanted = account.orders.filter(({ status, amount }) => /^(paid|refunded)$/.test(status) && amount > 147);
    expect(results.map(({ amount }) => amount)).toEqual(wanted.map(({ amount }) => amount).sort((a, b) => b - a));
    expect(new Set(results.map(({ amount }) => amount))).toEqual(new Set(['497.00', '197.00']));
  });

  it('takes a bare date as the whole day, and refuses what is not a date', async () => {
    const { get, account } = await openSandbox();
    const day = account.orders[5].paidAt.slice(0, 10);
    const { results } = await get(`/orders/?paidAt__gte=${day}&paidAt__lte=${day}`);
    expect(results).toEqual(account.orders.filter(({ paidAt }) => paidAt?.startsWith(day)));
    expect(await get('/orders/?paidAt__gte=ontem')).toEqual({ paidAt__gte: ['Valor inválido.'] });
  });

  it('has the same ids for the same seed', async () => {
    const sandboxes = await Promise.all([7, 7, 8].map((seed) => openSandbox({ seed })));
    const [first, same, other] = sandboxes.map(({ account }) => account.orders.map(({ id }) => id));
    expect(same).toEqual(first);
    expect(other).not.toEqual(first);
  });
});

describe('faults', () => {
  const product = { name: 'Novo', description: 'Teste' };

  it.each([
    ['server-error', 500, 0],
    ['rate-limit', 429, 0],
    ['html', 403, 0],
    ['expired-token', 401, 0],
    ['hang', 'TimeoutError', 0],
    ['error-after-effect', 500, 1],
    ['broken-json', 200, 1],
    ['lost-reply', 'TypeError', 1],
  ])('%s gives %s and creates %d products, once', async (kind, answer, created) => {
    const { raw, faults, account, signIn } = await openSandbox();
    const before = account.products.length;
    faults.add({ kind, method: 'POST', path: '/products/' });
    expect((await raw('GET', '/products/')).status).toBe(200);

    const signal = kind === 'hang' ? AbortSignal.timeout(300) : undefined;
    const reply = await raw('POST', '/products/', product, { signal }).catch((error) => error);
    expect(reply.status ?? reply.name).toBe(answer);
    expect(account.products.length - before).toBe(created);
    faults.clear();
    await signIn();
    expect((await raw('POST', '/products/', product)).status).toBe(201);
  });

  it('can be switched on over HTTP, for a number of requests', async () => {
    const { url, raw } = await openSandbox();
    const body = JSON.stringify({ kind: 'rate-limit', times: 2, retryAfter: 7 });
    await fetch(`${url}/sandbox/faults`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
    const waits = [];
    for (let call = 0; call < 3; call++) waits.push((await raw('GET', '/fees/')).headers.get('retry-after'));
    expect(waits).toEqual(['7', '7', null]);
  });
});
