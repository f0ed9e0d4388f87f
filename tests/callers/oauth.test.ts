import { join } from 'node:path';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { generateKeyPair, UnsecuredJWT } from 'jose';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { hasChromium, newTab, press, textOf } from '../approvals/browser.js';
import { generateShop, keyOf, OPERATOR, type Shop, startShop } from '../approvals/shop.js';
import { messageIn, send, toolCall } from '../http/raw.js';
import { runCli, scratch } from '../support/cli.js';
import { connect, type HttpServer, type Json, startHttp } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { mounted, ORIGIN } from '../tools/in-process.js';
import { PAGE_CLIENT, startProvider } from './provider.js';

let provider: Awaited<ReturnType<typeof startProvider>>;
let folder: string;
let shop: Shop;
let server: HttpServer;
/** It has an audience of its own, and has not yet heard from the provider. */
let fresh: HttpServer;

beforeAll(async () => {
  folder = await generateShop();
  [provider, shop] = await Promise.all([startProvider(), startShop()]);
  const args = [...shop.args, '--oidc-issuer', provider.issuer, '--oidc-client-id', PAGE_CLIENT.id];
  const env = { ...OPERATOR, OPUNTIA_OIDC_CLIENT_SECRET: PAGE_CLIENT.secret };
  // One is a build, as it would be deployed.
  const built = scratch();
  expect(await runCli(['build', folder, '--out', built])).toMatchObject({ status: 0 });
  [server, fresh] = await Promise.all([
    startHttp({ command: [join(built, 'server.mjs')], args, env }),
    startHttp({
      folder,
      args: [...args, '--oidc-audience', 'api://shop', '--oidc-scopes', 'orders:refund,shop:write'],
      env,
    }),
  ]);
  await provider.serve([server.origin]);
});
afterAll(() => provider.close());

const ping = (token?: string, { url } = server, headers = {}) =>
  fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `bearer ${token}` }),
      ...headers,
    },
    body: '{"jsonrpc":"2.0","id":1,"method":"ping"}',
  });

describe('the resource server', () => {
  it('challenges a request with no token, API key or not, and points to its metadata', async () => {
    const response = await ping(undefined, server, keyOf('ana'));
    const metadata = `${server.origin}/.well-known/oauth-protected-resource/mcp`;
    expect([response.status, response.headers.get('www-authenticate')]).toEqual([
      401,
      `Bearer scope="orders:read shop:read", resource_metadata="${metadata}"`,
    ]);
    expect(await (await fetch(metadata)).json()).toMatchObject({
      resource: server.url,
      authorization_servers: [provider.issuer],
      scopes_supported: ['orders:read', 'shop:read'],
    });
  });

  it('advertises the scopes that the operator names', async () => {
    expect((await ping(undefined, fresh)).headers.get('www-authenticate')).toContain(
      'scope="orders:refund shop:write"',
    );
  });

  it('refuses every token that is not the provider’s, for this server, now', async () => {
    const aud = server.url;
    const now = Math.floor(Date.now() / 1000);
    const tokens = {
      'another audience': provider.mint({ aud: `${aud}/x` }),
      'no audience': provider.mint({}),
      'another issuer': provider.mint({ aud, iss: shop.api.url }),
      expired: provider.mint({ aud, exp: now - 1 }),
      'no expiry': provider.mint({ aud, exp: undefined }),
      'not valid yet': provider.mint({ aud, nbf: now + 300 }),
      'no account': provider.mint({ aud, sub: undefined }),
      'bound to a key': provider.mint({ aud, cnf: { jkt: 'x' } }),
      'another key': provider.mint({ aud }, (await generateKeyPair('RS256')).privateKey),
      'a shared secret': provider.mint({ aud }, new Uint8Array(32), 'HS256'),
      unsigned: new UnsecuredJWT({ aud, iss: provider.issuer, sub: 'ana', exp: now + 60 }).encode(),
      'not a JWT': 'a.b.c',
      'unknown to the provider': 'opaque',
    };
    for (const [fault, token] of Object.entries(tokens)) {
      const { status, headers } = await ping(await token);
      expect([fault, status, headers.get('www-authenticate')]).toEqual([
        fault,
        401,
        expect.stringContaining('error="invalid_token"'),
      ]);
    }
    expect((await ping(await provider.mint({ aud: ['other', aud] }))).status).toBe(200);
  });

  it('stops taking a token that it has cached when that expires', async () => {
    const oidc = { oidcIssuer: provider.issuer, oidcClientId: PAGE_CLIENT.id };
    const inProcess = mounted(loadFolder(folder), { ...oidc, baseUrl: shop.api.url });
    const headers = { authorization: `Bearer ${await provider.mint({ aud: `${ORIGIN}/mcp` })}` };
    const status = async () => (await inProcess.fetch(new Request(`${ORIGIN}/mcp`, { headers }))).status;
    expect(await status()).toBe(405);
    onTestFinished(() => void vi.useRealTimers());
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 601_000 });
    expect(await status()).toBe(401);
    await inProcess.close();
  });

  it('answers 503 while the provider is down, and recovers', async () => {
    const token = await provider.mint({ aud: 'api://shop' });
    provider.state.isDown = true;
    const [call, signIn] = [
      await ping(token, fresh),
      await fetch(`${fresh.origin}/approvals/sign-in/provider`, { redirect: 'manual' }),
    ];
    provider.state.isDown = false;
    expect([call.status, call.headers.has('www-authenticate'), signIn.status]).toEqual([503, false, 503]);
    expect((await ping(token, fresh)).status).toBe(200);
  });

  it('answers 403 with the scopes to ask for, whichever tool carries the call', async () => {
    const headers = { authorization: `Bearer ${await provider.mint({ aud: server.url, scope: 'orders:read' })}` };
    const before = shop.api.requests.length;
    for (const [tool, args] of [
      ['refund_order', { id: '1', confirm: true }],
      ['shop_call', { operation_id: 'refundOrder', path_params: { id: '1' }, confirm: true }],
      ['mcp_preview', { tool: 'refund_order', arguments: { id: '1' } }],
    ] as const) {
      const answer = await send(server.url, toolCall('modern', tool, args), headers);
      expect([answer.status, messageIn(answer.text).id]).toEqual([403, 1]);
      expect(answer.headers['www-authenticate']).toMatch(
        /^Bearer error="insufficient_scope", scope="orders:read orders:refund", resource_metadata=/,
      );
    }
    const mcp = await connect({ url: server.url, headers });
    const writes = [{ tool: 'refund_order', arguments: { id: '1' } }];
    expect(await mcp.call('mcp_plan', { writes })).toMatchObject({ kind: 'scope', missing_scopes: ['orders:refund'] });
    expect(await mcp.call('shop_script', { code: 'return api.list_notes()' })).toMatchObject({ kind: 'scope' });
    expect((await mcp.call('shop_search_api', { query: 'refund an order' })).needs_scopes[0].operation_id).toBe(
      'refundOrder',
    );
    expect(shop.api.requests).toHaveLength(before);
  });

  it('reads scopes from scp too, and gives a token with none no operation', async () => {
    const typedTools = async (claims: object) => {
      const headers = { authorization: `Bearer ${await provider.mint({ aud: server.url, ...claims })}` };
      const tools = await (await connect({ url: server.url, client: 'modern', headers })).list();
      return tools.map(({ name }) => name).filter((name) => !/^(shop|mcp)_/.test(name));
    };
    expect(await typedTools({ scp: ['shop:write'] })).toEqual(['create_note']);
    expect(await typedTools({})).toEqual([]);
  });
});

describe.skipIf(!hasChromium)('the whole flow', () => {
  async function signInAtProvider(tab: Page, account: string, landing: string) {
    await tab.getByLabel('Account').fill(account);
    await tab.getByRole('button', { name: 'Continue' }).click();
    await tab.waitForURL((url) => url.origin === landing);
  }

  /** The SDK's client finds the provider, registers, and sends the person to sign in, knowing only /mcp. */
  async function authorise(account: string, { isRegistered = false } = {}) {
    const [tab, landing] = await Promise.all([newTab(), mockApi()]);
    const kept: Json = {};
    const authProvider = {
      redirectUrl: `${landing.url}/done`,
      clientMetadata: { redirect_uris: [`${landing.url}/done`], token_endpoint_auth_method: 'none' },
      clientInformation: () => kept.client,
      saveClientInformation: (client) => void Object.assign(kept, { client }),
      tokens: () => kept.tokens,
      saveTokens: (tokens) => void Object.assign(kept, { tokens }),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: (verifier) => void Object.assign(kept, { verifier }),
      redirectToAuthorization: async (url: URL) => void (await tab.goto(url.href)),
    };
    // A client that registers itself names its first scopes, and this provider then holds it to them.
    if (isRegistered) {
      const body = JSON.stringify(authProvider.clientMetadata);
      const headers = { 'content-type': 'application/json' };
      kept.client = await (await fetch(`${provider.issuer}/reg`, { method: 'POST', headers, body })).json();
    }
    const transport = () => new StreamableHTTPClientTransport(new URL(server.url), { authProvider });
    const first = transport();
    await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);
    await signInAtProvider(tab, account, landing.url);
    await first.finishAuth(new URL(tab.url()).searchParams.get('code') ?? tab.url());
    onTestFinished(landing.close);

    const client = new Client({ name: 'test', version: '1' });
    const second = transport();
    await client.connect(second);
    return {
      get token(): string {
        return kept.tokens.access_token;
      },
      /** Makes a call that the token has no scope for, which sends the person to the provider again. */
      async stepUp(name: string, args: Json) {
        await expect(client.callTool({ name, arguments: args })).rejects.toThrow(UnauthorizedError);
        if (new URL(tab.url()).origin !== landing.url) await signInAtProvider(tab, account, landing.url);
        await second.finishAuth(new URL(tab.url()).searchParams.get('code') ?? tab.url());
      },
      tools: async () => (await client.listTools()).tools.map(({ name }) => name),
      call: async (name: string, args: Json) =>
        JSON.parse(((await client.callTool({ name, arguments: args })) as Json).content[0].text),
    };
  }

  it('lets scopes decide what is listed', async () => {
    const bia = await authorise('bia');
    expect((await bia.tools()).filter((name) => /order|note/.test(name)).sort()).toEqual(['get_order', 'list_notes']);
    expect((await bia.call('shop_call', { operation_id: 'getOrder', path_params: { id: '1' } })).ok).toBe(true);
  });

  it('lets only the account that asked approve, and never passes its token on', async () => {
    const ana = await authorise('ana', { isRegistered: true });
    expect(await ana.tools()).not.toContain('refund_order');
    await ana.stepUp('refund_order', { id: 'o1', confirm: true });
    const { approvalUrl, operationId } = await ana.call('refund_order', { id: 'o1', confirm: true });
    expect((await fetch(approvalUrl, { headers: { authorization: `Bearer ${ana.token}` } })).status).toBe(401);

    const tab = await newTab();
    await tab.goto(approvalUrl);
    await press(tab, 'Sign in', 'link');
    await signInAtProvider(tab, 'nobody', server.origin);
    expect(await textOf(tab)).toContain('The sign-in did not finish');
    await press(tab, 'Sign in', 'link');
    await signInAtProvider(tab, 'bia', server.origin);
    expect(await textOf(tab)).toContain('No such write for this account');

    await press(tab, 'Sign out');
    await press(tab, 'Use another account', 'link');
    await signInAtProvider(tab, 'ana', server.origin);
    expect(shop.refundsOf('o1')).toEqual([]);
    await press(tab, 'Approve');
    expect(await textOf(tab)).toMatch(/Approved by\s+ana/);
    expect((await ana.call('mcp_operation', { operationId })).status).toBe('succeeded');
    expect(shop.refundsOf('o1').map(({ headers }) => headers.authorization)).toEqual(['Bearer token-of-operator']);
    expect(JSON.stringify(shop.api.requests) + server.stderr()).not.toContain(ana.token);
  });

  it('refuses another account’s own well-formed approval', async () => {
    const ask = async (sub: string, id: string) => {
      const headers = {
        authorization: `Bearer ${await provider.mint({ aud: server.url, sub, scope: 'orders:refund orders:read' })}`,
      };
      return (await (await connect({ url: server.url, headers })).call('refund_order', { id, confirm: true }))
        .approvalUrl;
    };
    const [anas, bias] = [await ask('ana', 'o2'), await ask('bia', 'o3')];
    const tab = await newTab();
    await tab.goto(bias);
    await press(tab, 'Sign in', 'link');
    await signInAtProvider(tab, 'bia', server.origin);
    const csrf = await tab.locator('[name=csrf]').first().inputValue();
    expect((await tab.request.post(`${anas}/approve`, { form: { csrf } })).status()).toBe(404);
    expect(shop.refundsOf('o2')).toEqual([]);
  });

  it('gives the page no more than the scopes of the token that asked', async () => {
    const headers = { authorization: `Bearer ${await provider.mint({ aud: server.url, scope: 'orders:refund' })}` };
    const client = await connect({ url: server.url, headers });
    const { version } = await client.call('mcp_preview', { tool: 'refund_order', arguments: { id: 'o4' } });
    const tab = await newTab();
    await tab.goto((await client.call('refund_order', { id: 'o4', expectedVersion: version })).approvalUrl);
    await press(tab, 'Sign in', 'link');
    await signInAtProvider(tab, 'ana', server.origin);
    expect(await textOf(tab)).not.toContain('"paid"');
    await press(tab, 'Approve');
    expect(shop.refundsOf('o4')).toHaveLength(1);
  });

  it('asks the provider about an opaque token once, not on each call', async () => {
    provider.state.format = 'opaque';
    provider.state.requests.length = 0;
    const bia = await authorise('bia');
    provider.state.format = 'jwt';
    expect(bia.token).not.toContain('.');
    expect(await bia.tools()).toContain('get_order');
    expect(provider.state.requests.filter((path) => path === '/token/introspection')).toHaveLength(1);
    expect((await ping(bia.token, fresh)).status).toBe(401);
  });
});
