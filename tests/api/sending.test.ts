import { once } from 'node:events';
import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { MAX_REPLY_BYTES } from '../../runtime/api/limits.js';
import { Refusal } from '../../runtime/core/result.js';
import { mockApi } from '../support/mock-api.js';
import { callerWith, tool, useApi } from './harness.js';

const world = useApi();
const read = tool('GET /a');
const withKey = (honoured, more = {}) =>
  tool('POST /a', { body: z.any().optional() }, { safety: { idempotency: { header: 'X-Key', honoured, ...more } } });
const [write, keyed] = [withKey(false), withKey(true)];
const key = { idempotencyKey: 'k-1' };
const status = (code, headers = {}) => ({ status: code, headers });

describe('attempts and their effect', () => {
  it.each([
    ['a read', read, [status(503), 'drop', status(200)], 3, 'applied'],
    ['a read', read, [status(500)], 3, 'unknown'],
    ['a read', read, [status(404)], 1, 'none'],
    ['a read', read, [status(429, { 'retry-after': '3600' })], 1, 'none'],
    ['a write', write, [status(429)], 1, 'none'],
    ['a write', write, [status(400)], 1, 'none'],
    ['a write', write, [status(408)], 1, 'unknown'],
    ['a write', write, [status(503)], 1, 'unknown'],
    ['a write', write, ['drop'], 1, 'unknown'],
    ['a write', write, [{ status: 201, body: '{"id":' }], 1, 'unknown'],
    ['a GET that acts', tool('GET /a', {}, { safety: { risk: 'write' } }), ['drop'], 1, 'unknown'],
    ['a keyed write', keyed, ['drop', status(409), status(201)], 3, 'applied'],
    ['a keyed write', keyed, [status(429)], 3, 'none'],
    ['a keyed write', keyed, [status(409)], 1, 'unknown'],
    ['a keyed write', keyed, [status(500), status(400)], 2, 'unknown'],
    ['a write whose key has lapsed', withKey(true, { retentionSeconds: 0.0001 }), ['drop'], 1, 'unknown'],
  ])('%s (%#)', async (_, declaration, replies, attempts, effect) => {
    world.script(...replies);
    const sent = await world.open().call(declaration, {}, key);
    expect([world.api.requests.length, sent.effect]).toEqual([attempts, effect]);
  });

  it('never reports no effect for a write that had one, whatever the API does', async () => {
    const { call } = world.open();
    const acts = [status(201), status(500), status(302, { location: '/a' }), 'drop', { body: '<html>' }];
    const steps = fc.array(fc.constantFrom(...acts, status(400), status(404), status(429)), {
      minLength: 3,
      maxLength: 3,
    });
    const property = fc.asyncProperty(steps, fc.boolean(), async (replies, honoured) => {
      world.api.requests = [];
      world.script(...replies);
      const { effect, result } = await call(honoured ? keyed : write, { body: { n: 1 } }, key);
      const { requests } = world.api;
      const acted = replies.slice(0, requests.length).some((reply) => acts.includes(reply));
      expect(effect !== 'none').toBe(acted);
      expect(requests.length).toBeLessThanOrEqual(honoured ? 3 : 1);
      expect(requests).toMatchObject(requests.map(() => ({ headers: { 'x-key': 'k-1' }, body: '{"n":1}' })));
      if (acted && !result.ok) expect(result.next_step).toContain('Do not repeat it');
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('does not retry a write that went without its key', async () => {
    world.script(status(503));
    await world.open().call(keyed);
    expect(world.api.requests).toHaveLength(1);
  });

  it('waits as long as Retry-After asks', async () => {
    world.script(status(429, { 'retry-after': '1' }), status(200));
    const start = performance.now();
    await world.open().call(read);
    expect(performance.now() - start).toBeGreaterThan(990);
  });

  it('knows that a connection never made had no effect', async () => {
    const gone = await mockApi();
    await gone.close();
    const { call } = world.open({}, { target: { baseUrl: gone.url, overridden: true } });
    expect(await call(write)).toMatchObject({
      effect: 'none',
      result: { kind: 'network', next_step: expect.stringMatching(/^Nothing was sent. It was not retried/) },
    });
  });

  it('does not resend a write that a kept-alive connection drops', async () => {
    world.script(status(201), 'drop', status(201));
    const { call } = world.open();
    const effects = [await call(write), await call(write), await call(write)].map(({ effect }) => effect);
    expect([effects, world.api.requests.length]).toEqual([['applied', 'unknown', 'applied'], 3]);
  });

  it('gives up on an API that never answers', async () => {
    world.script('hang');
    const { result } = await world.open({}, { timeoutMs: 50 }).call(read);
    expect(result).toMatchObject({ kind: 'network', message: 'The API did not answer in time.', retries: 2 });
  });

  it('is cancelled before sending, or in flight', async () => {
    const { call } = world.open();
    expect((await call(keyed, {}, { ...key, signal: AbortSignal.abort() })).effect).toBe('none');
    const controller = new AbortController();
    world.api.reply = () => {
      controller.abort();
      return 'hang';
    };
    expect((await call(keyed, {}, { ...key, signal: controller.signal })).effect).toBe('unknown');
    expect(world.api.requests).toHaveLength(1);
  });

  it('leaves in doubt a success whose body is cut off', async () => {
    world.api.reply = (_, response) => {
      response.writeHead(201, { 'content-length': 100 }).write('{', () => response.destroy());
      return 'hang';
    };
    expect(await world.open().call(write)).toMatchObject({
      effect: 'unknown',
      result: { ok: false, http_status: 201 },
    });
  });
});

describe('beforeSend', () => {
  it('runs before each attempt, and stops one by throwing', async () => {
    const { call } = world.open();
    const stop = () => Promise.reject(new Refusal('conflict', 'Stopped.', 'Go on later.'));
    expect(await call(keyed, {}, { ...key, beforeSend: stop })).toMatchObject({
      effect: 'none',
      result: { message: 'Stopped.' },
    });
    world.script(status(503));
    const seen = [];
    const twice = () => (seen.push(world.api.requests.length) > 2 ? stop() : undefined);
    expect(await call(keyed, {}, { ...key, beforeSend: twice })).toMatchObject({ effect: 'unknown', status: 503 });
    expect(seen).toEqual([0, 1, 2]);
  });
});

describe('bulk work', () => {
  const patient = { patienceMs: 20_000 };

  it.each([
    (left, seconds) => ({ 'x-ratelimit-remaining': left, 'x-ratelimit-reset': seconds }),
    (left) => ({ ratelimit: `"default";r=${left};t=1` }),
  ])('keeps within the limit that the headers announce (%#)', async (headersOf) => {
    let [left, end, refused] = [0, 0, 0];
    world.api.reply = () => {
      if (performance.now() >= end) [left, end] = [6, performance.now() + 200];
      if (left === 0) return status(429, { 'retry-after': String(++refused / 100) });
      return status(201, headersOf(--left, ((end - performance.now()) / 1000 + 0.01).toFixed(3)));
    };
    const { call } = world.open();
    const worker = async () => {
      for (let count = 0; count < 4; count++) expect((await call(write, {}, patient)).effect).toBe('applied');
    };
    await Promise.all([worker(), worker(), worker()]);
    // Requests that the API takes out of order may cost one refusal. Without pacing there would be three at least.
    expect(world.api.requests.length - refused).toBe(12);
    expect(refused).toBeLessThan(2);
  });

  it.each([status(429, { 'retry-after': '0.05' }), status(403, { 'x-ratelimit-remaining': '0' })])(
    'waits out a refusal and sends a write again, since it had no effect: %j',
    async (refusal) => {
      world.script(refusal, status(201));
      expect((await world.open().call(write, {}, patient)).effect).toBe('applied');
      expect(world.api.requests).toHaveLength(2);
    },
  );

  it('gives up at once on a wait past its patience, and holds up no other call or caller', async () => {
    world.script(status(429, { 'x-ratelimit-reset': String(Math.round(Date.now() / 1000) + 3600) }), status(200));
    const { call, client } = world.open();
    expect(await call(write, {}, patient)).toMatchObject({ effect: 'none', result: { kind: 'rate_limit' } });
    expect((await call(read)).result.ok).toBe(true);
    await client.whenReady(callerWith({}, 'another'));
    const signal = AbortSignal.timeout(20);
    await client.whenReady(callerWith({}), signal);
    expect(signal.aborted).toBe(true);
  });
});

describe('redirects', () => {
  const api = {
    authSchemes: { header: { type: 'bearer' }, query: { type: 'apiKey', in: 'query', name: 'key' } },
    security: [['header', 'query']],
  };
  const options = { ...key, credential: { tokens: { header: 'h', query: 'q' } } };
  const seen = ({ requests }) => requests.map(({ url, headers }) => [url, headers.authorization]);

  it('keep the credential on the same origin, and lose it for good on another', async () => {
    const other = await mockApi(() => status(302, { location: `${world.api.url}/c` }));
    onTestFinished(other.close);
    world.script(
      status(301, { location: '/b?key=q' }),
      status(307, { location: `${other.url}/x?sig=a%2Fb&key=q` }),
      {},
    );
    expect((await world.open(api).call(read, {}, options)).result.ok).toBe(true);
    expect(seen(world.api)).toEqual([
      ['/a?key=q', 'Bearer h'],
      ['/b?key=q', 'Bearer h'],
      ['/c', undefined],
    ]);
    expect(seen(other)).toEqual([['/x?sig=a%2Fb', undefined]]);
  });

  it.each([
    [write, 302, 1, 'unknown'],
    [write, 307, 2, 'applied'],
    [write, 303, 1, 'unknown'],
    [keyed, 302, 1, 'unknown'],
    [keyed, 308, 2, 'applied'],
  ])(
    'resend a write only where they say that it was not carried out (%#)',
    async (declaration, code, attempts, effect) => {
      world.script(status(code, { location: '/b' }), {});
      const sent = await world.open().call(declaration, {}, key);
      expect([world.api.requests.length, sent.effect]).toEqual([attempts, effect]);
    },
  );

  it('never take a write to another origin', async () => {
    const other = await mockApi();
    onTestFinished(other.close);
    world.script(status(307, { location: `${other.url}/a` }));
    expect([(await world.open().call(write, { body: {} })).effect, other.requests]).toEqual(['unknown', []]);
  });

  it('end when they go round', async () => {
    world.script(status(302, { location: '/a' }));
    expect((await world.open().call(read)).result).toMatchObject({ kind: 'server', http_status: 302 });
    expect(world.api.requests).toHaveLength(6);
  });
});

it('keeps what an open stream gave, and does not open it again', async () => {
  world.api.reply = (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: started\n\n');
    return 'hang';
  };
  const stream = tool('GET /a', {}, { request: { accept: 'text/event-stream' } });
  const { result } = await world.open({}, { timeoutMs: 500 }).call(stream);
  expect([JSON.stringify(result.data), world.api.requests.length]).toEqual([expect.stringContaining('started'), 1]);
});

it("sends a method of the contract's own as it is spelled", async () => {
  // Node's HTTP server refuses such a method, so this one answers with the request's first word.
  const server = createServer((socket) =>
    socket.once('data', (bytes) =>
      socket.end(`HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n"${`${bytes}`.split(' ')[0]}"`),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const target = { baseUrl: `http://127.0.0.1:${server.address().port}`, overridden: true };
  expect((await world.open({}, { target }).call(tool('Purge /a'))).data).toContain('Purge');
});

describe('the size of a reply', () => {
  const zipped = (body) => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync(body, { level: 1 }) });

  it('may be compressed', async () => {
    world.script(zipped('{"a":1}'));
    expect((await world.open().call(read)).result.data).toEqual({ a: 1 });
  });

  it.each([(body) => ({ body }), zipped])('is limited, before and after decompression (%#)', async (replyOf) => {
    world.script(replyOf(Buffer.alloc(MAX_REPLY_BYTES + 1, ' ')));
    expect((await world.open().call(read)).result.message).toContain('32 MiB');
    expect(world.api.requests).toHaveLength(1);
  });
});
