import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { MAX_REPLY_BYTES } from '../../runtime/api/limits.js';
import { mockApi } from '../support/mock-api.js';
import { tool, useApi } from './harness.js';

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
    ['a write', write, [{ status: 201, body: '{"id":' }], 1, 'applied'],
    ['a GET that acts', tool('GET /a', {}, { safety: { risk: 'write' } }), ['drop'], 1, 'unknown'],
    ['a keyed write', keyed, ['drop', status(409), status(201)], 3, 'applied'],
    ['a keyed write', keyed, [status(429)], 3, 'none'],
    ['a keyed write', keyed, [status(409)], 1, 'none'],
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
    const steps = fc.array(fc.constantFrom(...acts, status(400), status(409), status(429)), {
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

  it('counts a success whose body is cut off as applied', async () => {
    world.api.reply = (_, response) => {
      response.writeHead(201, { 'content-length': 100 }).write('{', () => response.destroy());
      return 'hang';
    };
    expect(await world.open().call(write)).toMatchObject({
      effect: 'applied',
      result: { ok: false, http_status: 201 },
    });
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
    [write, 303, 1, 'applied'],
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

  it('end when they go round', async () => {
    world.script(status(302, { location: '/a' }));
    expect((await world.open().call(read)).result).toMatchObject({ kind: 'server', http_status: 302 });
    expect(world.api.requests).toHaveLength(6);
  });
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
