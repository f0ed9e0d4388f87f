// Real processes behind one address, started together on an empty store.
import { request } from 'undici';
import { beforeAll, expect, it } from 'vitest';
import { post } from '../approvals/browser.js';
import { generateShop, keyOf, startShop } from '../approvals/shop.js';
import { onEachStore } from '../journal/stores.js';
import { ACCEPT, type HttpServer, startHttp } from '../support/clients.js';
import { messageIn, type RawCall, resultIn, send, toolCall } from './raw.js';

const PUBLIC_URL = 'https://mcp.shop.test';

const folder = await generateShop();

onEachStore('three replicas', (newStore) => {
  let shop: Awaited<ReturnType<typeof startShop>>;
  let replicas: HttpServer[];
  beforeAll(async () => {
    shop = await startShop();
    const args = [...shop.args, '--store', await newStore(), '--public-url', PUBLIC_URL];
    replicas = await Promise.all([1, 2, 3].map(() => startHttp({ folder, args })));
  });

  const ask = async ({ url }: HttpServer, call: RawCall) => (await send(url, call, keyOf('ana'))).text;

  it('send a write once when all of them get it', async () => {
    const write = toolCall('legacy', 'create_note', { body: {}, confirm: true, requestId: 'one' });
    const results = await Promise.all(replicas.map(async (replica) => resultIn(await ask(replica, write))));
    expect(results.map(({ operationId }) => operationId)).toEqual(replicas.map(() => results[0].operationId));
    expect(shop.api.requests.filter(({ path }) => path === '/notes')).toHaveLength(1);
    expect(replicas.map(({ stderr }) => stderr()).join('')).not.toContain('"level":"error"');
  });

  it("finish one another's forms, once", async () => {
    const call = toolCall('modern', 'refund_order', { id: 'form', confirm: true }, { elicitation: {} });
    const { requestState, inputRequests } = messageIn(await ask(replicas[0], call)).result;
    Object.assign(call.body.params, { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: ACCEPT } });
    await Promise.all(replicas.slice(1).map((replica) => ask(replica, call)));
    expect(shop.refundsOf('form')).toHaveLength(1);
  });

  it("finish one another's approvals, in one session", async () => {
    const [first, second, third] = replicas;
    const refund = toolCall('legacy', 'refund_order', { id: 'page', confirm: true });
    const { approvalUrl, operationId } = resultIn(await ask(first, refund));
    expect(approvalUrl).toBe(`${PUBLIC_URL}/approvals/${operationId}`);

    const key = { 'x-shop-client-id': 'ana', 'x-shop-client-secret': 'secret-of-ana' };
    const setCookie = (await post(`${second.origin}/approvals/sign-in/key`, key)).headers.get('set-cookie') ?? '';
    expect(setCookie).toMatch(/^__Host-.*; Secure/);
    const headers = { cookie: setCookie.split(';')[0], origin: PUBLIC_URL };
    const page = await (await request(`${first.origin}/approvals/${operationId}`, { headers })).body.text();
    const hidden = (name: string) => new RegExp(`name="${name}" value="([^"]+)"`).exec(page)?.[1] ?? '';
    await post(
      `${third.origin}/approvals/${operationId}/approve`,
      { csrf: hidden('csrf'), seen: hidden('seen') },
      headers,
    );
    expect(shop.refundsOf('page')).toHaveLength(1);
  });
});
