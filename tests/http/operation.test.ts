import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { createLog } from '../../runtime/core/log.js';
import { RateLimit } from '../../runtime/hosting/limits.js';
import { createJournalProbe } from '../../runtime/hosting/metrics.js';
import type { ServerOptions } from '../../runtime/server.js';
import { scratch } from '../support/cli.js';
import { startHttp } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { mounted } from '../tools/in-process.js';
import { deferred, generateShop, served, TOKEN } from '../tools/shop.js';
import { resultIn, send, toolCall } from './raw.js';

const folder = await generateShop();
const shop = loadFolder(folder);
const api = await mockApi();
afterAll(api.close);
beforeEach(() => {
  api.requests = [];
  api.reply = () => ({});
});

const READ = toolCall('modern', 'list_orders');
const WRITE = toolCall('modern', 'create_order', { body: { item: 'private-item' }, confirm: true });
const KEYS = { callers: 'keys', env: {} } as const;

async function listening(options: ServerOptions = {}): Promise<string> {
  const server = mounted(shop, { baseUrl: api.url, publicUrl: undefined, ...options });
  onTestFinished(server.close);
  return new URL((await server.listen(0)).url).origin;
}

describe('who may reach it', () => {
  it.each([
    [{ host: 'other.example' }, 403],
    [{ host: '0.0.0.0' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'x-forwarded-for': '192.0.2.1' }, 403],
    [{ host: 'localhost:3333', origin: 'http://localhost:6274' }, 200],
  ])('on loopback, %j gets %i', async (headers, status) => {
    const origin = await listening();
    expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect((await send(`${origin}/mcp`, READ, headers)).status).toBe(status);
    expect(api.requests).toHaveLength(status === 200 ? 1 : 0);
  });

  it('takes the public name and the allowed ones, and probes by any name', async () => {
    const origin = await listening({
      ...KEYS,
      publicUrl: 'https://mcp.example/mcp',
      allowedHosts: ['Inner.Example:8080'],
    });
    const statusOf = async (path: string, host: string) =>
      (await send(origin + path, path === '/mcp' ? READ : {}, { host, 'x-forwarded-for': '192.0.2.1' })).status;
    expect(await statusOf('/mcp', 'mcp.example')).toBe(200);
    expect(await statusOf('/mcp', 'inner.example')).toBe(200);
    expect(await statusOf('/mcp', '192.0.2.7')).toBe(403);
    expect(await statusOf('/approvals', 'other.example')).toBe(403);
    expect(await statusOf('/metrics', 'other.example')).toBe(403);
    expect(await statusOf('/metrics', '192.0.2.7:3333')).toBe(200);
    expect(await statusOf('/readyz', 'other.example')).toBe(200);
  });

  it.each([
    { host: '0.0.0.0' },
    { host: '::' },
    { publicUrl: 'https://mcp.example' },
    { allowedHosts: ['mcp.example'] },
  ])("refuses to publish the operator's credential with %j", async (options) => {
    await expect(listening(options)).rejects.toThrow(/--callers/);
  });

  it('names a port that is taken', async () => {
    const port = Number(new URL(api.url).port);
    await expect(mounted(shop).listen(port)).rejects.toThrow(`Cannot listen on 127.0.0.1, port ${port}`);
  });
});

describe('limits', () => {
  it.each([{}, { 'transfer-encoding': 'chunked' }])('refuses a body over 16 MiB (%j)', async (headers) => {
    const url = `${await listening()}/mcp`;
    const { status, text } = await send(url, { ...READ, body: ' '.repeat(16 * 1024 * 1024 + 1) }, headers);
    expect([status, text]).toEqual([413, expect.stringContaining('16 MiB')]);
    expect((await send(url, { ...READ, body: '{' })).status).toBe(400);
  });

  it("limits each caller's rate apart", async () => {
    const url = `${await listening({ ...KEYS, rateLimit: 2 })}/mcp`;
    const answers = [];
    for (const token of ['one', 'one', 'one', 'two']) answers.push(await send(url, READ, { 'x-api-token': token }));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
    expect(Number(answers[2].headers['retry-after'])).toBeGreaterThan(0);
  });

  it('counts each message of a batch', async () => {
    const url = `${await listening({ ...KEYS, rateLimit: 3 })}/mcp`;
    const { headers, body } = toolCall('legacy', 'list_orders');
    const batch = { headers, body: [1, 2, 3].map((id) => ({ ...body, id })) };
    expect((await send(url, batch, { 'x-api-token': 'one' })).status).toBe(200);
    expect(api.requests).toHaveLength(3);
    expect((await send(url, READ, { 'x-api-token': 'one' })).status).toBe(429);
  });

  const MIB = 1024 * 1024;

  /** Declares a body and sends none of it. Gives the status, if one comes. */
  function upload(origin: string, bytes: number, token?: string, path = '/mcp') {
    const socket = connect(Number(new URL(origin).port), '127.0.0.1').on('error', () => {});
    onTestFinished(() => void socket.destroy());
    const key = token ? `x-api-token: ${token}\r\n` : '';
    socket.write(`POST ${path} HTTP/1.1\r\nhost: localhost\r\n${key}content-length: ${bytes}\r\n\r\n`);
    return {
      socket,
      status: new Promise((answered) => socket.once('data', (head) => answered(Number(`${head}`.split(' ')[1])))),
    };
  }

  it.each([
    ['one caller', 3, 16 * MIB, () => 'one', 429],
    ['all callers', 4, 16 * MIB, (n) => `invented-${n}`, 503],
    ['callers with no key', 9, MIB, () => undefined, 429],
  ])(
    'bounds the bytes in flight of %s, serves others meanwhile, and frees them',
    async (_, count, bytes, tokenOf, status) => {
      const origin = await listening(KEYS);
      const uploads = Array.from({ length: count }, (_, n) => upload(origin, bytes, tokenOf(n)));
      expect(await Promise.race(uploads.map((it) => it.status))).toBe(status);
      expect(resultIn((await send(`${origin}/mcp`, READ, { 'x-api-token': 'other' })).text).ok).toBe(true);
      for (const { socket } of uploads) socket.destroy();
      const large = { ...READ, body: JSON.stringify(READ.body).padEnd(bytes) };
      const key = tokenOf(0) ? { 'x-api-token': tokenOf(0) } : {};
      await expect.poll(async () => (await send(`${origin}/mcp`, large, key)).status, { timeout: 20_000 }).toBe(200);
    },
  );

  it.each(['/mcp', '/approvals'])('takes only a small body with no key at %s', async (path) => {
    expect(await upload(await listening(KEYS), MIB + 1, undefined, path).status).toBe(413);
  });

  it('gives up on an upload that stalls', async () => {
    const server = mounted(shop, KEYS);
    onTestFinished(server.close);
    await server.fetch(new Request('http://localhost/healthz'));
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const answer = server.fetch(
      new Request('http://localhost/mcp', { method: 'POST', body: new ReadableStream(), duplex: 'half' }),
    );
    await vi.advanceTimersByTimeAsync(10_000);
    vi.useRealTimers();
    expect((await answer).status).toBe(408);
  });

  it("bounds one caller's open requests, and serves another", async () => {
    const server = mounted(shop, { ...KEYS, baseUrl: api.url });
    onTestFinished(server.close);
    const post = (token: string, body: BodyInit) =>
      server.fetch(
        new Request('http://localhost/mcp', {
          method: 'POST',
          headers: { ...READ.headers, 'x-api-token': token },
          body,
          duplex: 'half',
        }),
      );
    const ends: (() => void)[] = [];
    const open = Array.from({ length: 600 }, () =>
      post('greedy', new ReadableStream({ start: (it) => void ends.push(() => it.close()) })),
    );
    expect((await Promise.race(open)).status).toBe(429);
    expect((await post('other', JSON.stringify(READ.body))).status).toBe(200);
    for (const end of ends) end();
    await Promise.all(open);
  });

  it("does not put one caller's burst before another's call", async () => {
    const called: string[] = [];
    const log = { ...createLog('silent'), info: ({ tool }) => tool && called.push(tool) };
    const server = mounted(shop, { ...KEYS, log });
    onTestFinished(server.close);
    const post = async (token: string, tool: string, count: number) => {
      const { headers, body } = toolCall('legacy', tool);
      const batch = JSON.stringify(Array.from({ length: count }, (_, id) => ({ ...body, id })));
      const request = { method: 'POST', headers: { ...headers, 'x-api-token': token }, body: batch };
      await (await server.fetch(new Request('http://localhost/mcp', request))).text();
    };
    await Promise.all([post('greedy', 'api_list_endpoints', 100), post('other', 'api_search_api', 1)]);
    expect(called).toHaveLength(101);
    expect(called.slice(0, 50)).toContain('api_search_api');
  });

  it('refills a bucket with time, and never past its size', () => {
    let now = 0;
    const rate = new RateLimit(2, () => now);
    const wait = (key) => rate.take(key);
    expect([wait('a'), wait('a'), wait('a')]).toEqual([0, 0, 30]);
    now = 30_000;
    expect([wait('a'), wait('a')]).toEqual([0, 30]);
    now = 1e9;
    expect([wait('a'), wait('a'), wait('a')]).toEqual([0, 0, 30]);
  });
});

it('stays ready, and reads, while the journal is down', async () => {
  const closed = await mockApi();
  await closed.close();
  const origin = await listening({ store: `postgres://nobody@${closed.host}/journal` });
  const ready = await send(`${origin}/readyz`);
  expect([ready.status, JSON.parse(ready.text)]).toEqual([200, { status: 'degraded', journal: 'down' }]);
  expect((await send(`${origin}/metrics`)).text).toContain('\nopuntia_journal_down 1');
  expect(resultIn((await send(`${origin}/mcp`, READ)).text).ok).toBe(true);
  expect(resultIn((await send(`${origin}/mcp`, WRITE)).text).ok).toBe(false);
  expect(api.requests.map(({ method }) => method)).toEqual(['GET']);
});

it.each([
  '',
  ':memory:',
  'file:journal.db',
  'postgress://me:private@127.0.0.1/journal',
  'postgres:/me:private@127.0.0.1/journal',
  '"postgres://me:private@127.0.0.1/journal"',
  'host=127.0.0.1 password=private',
])('does not take the store %j for a file', (store) => {
  expect(() => mounted(shop, { store })).toThrow(/^--store must be(?!.*private)/);
  expect(() => mounted(shop, { store: 'C:\\data\\journal.db' })).not.toThrow();
});

it('asks a journal that hangs one question, however many probes come', async () => {
  const answer = deferred();
  const ready = vi.fn(() => answer.promise);
  const probe = createJournalProbe(ready);
  expect(await Promise.all([probe(), probe(), probe()])).toEqual(['down', 'down', 'down']);
  expect(ready).toHaveBeenCalledOnce();
  answer.resolve();
  expect(await probe()).toBe('up');
});

it('says at the start of a deployment what will not work, without the password', async () => {
  const closed = await mockApi();
  await closed.close();
  const store = `postgres://nobody:private-password@${closed.host}/journal`;
  const flags = ['--store', store, '--callers', 'keys', '--allowed-hosts', 'mcp.example'];
  const server = await startHttp(served(folder, api, ...flags));
  await expect.poll(server.stderr, { timeout: 20_000 }).toContain('the write journal cannot be used');
  expect(server.stderr()).toContain('--public-url');
  expect(server.stderr()).not.toContain('private-password');
});

it('can be mounted in a Node server', async () => {
  const server = mounted(shop, { baseUrl: api.url });
  const outer = createServer(server.handle).listen(0, '127.0.0.1');
  onTestFinished(async () => {
    await server.close();
    outer.close();
  });
  await once(outer, 'listening');
  expect(resultIn((await send(`http://127.0.0.1:${outer.address().port}/mcp`, READ)).text).ok).toBe(true);
  await expect(server.listen(0)).rejects.toThrow(/already serving/);
});

it('counts and logs calls without their data, and drains a write on SIGTERM', async () => {
  const server = await startHttp(served(folder, api, '--store', join(scratch(), 'journal.db')));
  await send(server.url, READ);
  await send(server.url, toolCall('legacy', 'private-name'));
  await send(server.url, toolCall('modern', 'update_order', { id: 'private-id', body: {}, confirm: true }));
  const { text: metrics } = await send(`${server.origin}/metrics`);
  expect(metrics).toContain('opuntia_tool_calls_total{tool="list_orders",outcome="ok"} 1');
  expect(metrics).toContain('opuntia_writes_settled_total{state="succeeded"} 1');
  expect(metrics).toContain('opuntia_writes_settled_total{state="unknown"} 0');

  const ended = once(server.process, 'close');
  let during: unknown[] = [];
  api.reply = async () => {
    server.process.kill('SIGTERM');
    await expect.poll(server.stderr, { timeout: 20_000 }).toContain('shutting down');
    const answers = [send(`${server.origin}/readyz`), send(server.url, READ), send(`${server.origin}/healthz`)];
    during = (await Promise.all(answers)).map(({ status }) => status);
    // Past the grace that reads get.
    await new Promise((later) => setTimeout(later, 2500));
    return { status: 201, body: { note: 'private-reply' } };
  };
  expect(resultIn((await send(server.url, WRITE)).text).status).toBe('succeeded');
  expect(during).toEqual([503, 503, 200]);
  expect((await ended)[0]).toBe(0);

  const lines = server.stderr().trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: 'info', tool: 'create_order', outcome: 'succeeded' }),
  );
  expect(server.stderr() + metrics).not.toMatch(new RegExp(`private-|${TOKEN}`));
});
