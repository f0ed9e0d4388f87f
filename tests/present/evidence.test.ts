import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { tool, useApi } from '../api/harness.js';
import { json, record, text, toolOf } from '../support/contracts.js';

const world = useApi();
const body = z.any().optional();
const write = (reply = {}, route = 'POST /a') => tool(route, { body }, { reply });
const keyed = tool('POST /a', { body }, { safety: { idempotency: { header: 'Idempotency-Key', honoured: true } } });
const plain = (content, status = 200) => ({ status, headers: { 'content-type': 'text/plain' }, body: content });
const to = (location, status = 303) => ({ status, headers: { location }, body: '' });

async function outcome(reply, declaration, args = {}, api = {}) {
  world.script(reply);
  const { effect, result } = await world.open(api).call(declaration, args);
  expect(result.ok).toBe(effect === 'applied');
  if (effect === 'unknown' && declaration.safety.risk !== 'read')
    expect(result.next_step).toMatch(/may have taken effect/);
  return effect;
}

describe("a write's effect", () => {
  const expectsJson = write({ expects: 'json' });
  it.each([
    ['an undeclared 303', to('/done'), write(), 'unknown'],
    ['an undeclared 304', { status: 304 }, write(), 'unknown'],
    ['a declared 303', to('/done'), write({ redirects: [303] }), 'applied'],
    ['a declared 302 to a sign-in', to('/users/sign_in', 302), write({ redirects: [302] }), 'unknown'],
    ['text where JSON is declared', plain('Down for maintenance'), expectsJson, 'unknown'],
    ['XML where JSON is declared', { headers: { 'content-type': 'text/xml' }, body: '<a/>' }, expectsJson, 'unknown'],
    ['an empty 200 where JSON is declared', plain(''), expectsJson, 'unknown'],
    ['a 204 where JSON is declared', plain('', 204), expectsJson, 'applied'],
    ["a 201 with its status's name", plain('Created', 201), expectsJson, 'applied'],
    ['text where nothing is declared', plain('OK'), write(), 'applied'],
    ['ok: false', { body: { ok: false, error: 'not_a_member' } }, write(), 'none'],
    ['ok: false for an error inside', { body: { ok: false, error: 'internal_error' } }, write(), 'unknown'],
    ['success: false', { status: 201, body: { success: false } }, write(), 'none'],
    ['success: false that the overlay allows', { body: { success: false } }, write({ errorWhen: [] }), 'applied'],
    ["GraphQL's errors", { body: { errors: [{ message: 'No' }], data: null } }, write(), 'none'],
    ['a GraphQL field that failed', { body: { errors: [{ message: 'No' }], data: { pay: null } } }, write(), 'unknown'],
    ["GraphQL's errors beside data", { body: { errors: [{ message: 'No' }], data: { pay: 1 } } }, write(), 'applied'],
    ['a record with errors of its own', { body: { id: 1, errors: ['line 2'] } }, write(), 'applied'],
    ["JSON-RPC's error", { body: { jsonrpc: '2.0', error: { code: 1 } } }, write(), 'none'],
    [
      "the overlay's rule",
      { body: { r: { state: 'ERRO' } } },
      write({ errorWhen: [{ value: 'r.state', in: ['erro'] }] }),
      'none',
    ],
    [
      'a declared 5xx refusal',
      { status: 500, body: { message: 'No funds' } },
      write({ refusalStatuses: [500] }),
      'none',
    ],
    [
      "a gateway's page under that status",
      { status: 500, body: '<html>' },
      write({ refusalStatuses: [500] }),
      'unknown',
    ],
    ...[
      { status: 'error', message: 'No' },
      { status: 'fail', data: { title: 'is required' } },
      { status: false, message: 'No' },
      { status: 'REQUEST_DENIED', error_message: 'No', results: [] },
      { error: 'invalid_grant' },
      { error: { code: 7 }, data: null, request_id: 'r' },
      { errcode: 40013, errmsg: 'No' },
      { stat: 'fail', code: 1, message: 'No' },
      { statusCode: 401, message: 'No' },
      { isSuccess: false },
      [{ success: false, errors: ['No'] }],
    ].map((body) => [JSON.stringify(body), { body }, write(), 'none']),
    ...[
      { id: 1, status: 'error' },
      { sid: 'SM1', status: 'failed', error_code: 30003 },
      { status: 'pending', error: 'Not yet' },
      { success: true, error: 'A warning' },
      { errcode: 0, errmsg: 'ok' },
      { error: null, message: 'Done' },
      { code: 500, name: 'Coupon' },
      { status: false },
      [{ success: false }, { success: true }],
    ].map((body) => [JSON.stringify(body), { body }, write(), 'applied']),
    ['a SOAP fault', plain('<s:Body> <s:Fault>No</s:Fault></s:Body>'), write(), 'none'],
    ['a bare error, for a read too', { body: { error: 'Quota' } }, tool('GET /a'), 'none'],
    ["a job's status, which is read", { body: { status: 'failed' } }, tool('GET /exports/status'), 'applied'],
    ['a key in use', { status: 400, body: { message: 'Idempotency key already used' } }, keyed, 'unknown'],
    [
      'a key in use, in Portuguese',
      { status: 422, body: { detail: 'Chave de idempotência em uso.' } },
      keyed,
      'unknown',
    ],
    ['a bare 409 under a key', { status: 409 }, keyed, 'unknown'],
    ['a missing key', { status: 400, body: { message: 'Idempotency-Key is required' } }, keyed, 'none'],
    [
      'a business conflict under a key',
      { status: 409, body: { message: 'Already refunded', request_id: 'r' } },
      keyed,
      'none',
    ],
    ['a refusal that tells of work done', { status: 422, body: { created: 2, failed: 1 } }, write(), 'unknown'],
    [
      'a refusal that shows the record',
      { status: 400, body: { error: { intent: { status: 'succeeded' } } } },
      write(),
      'none',
    ],
    [
      'a refusal that repeats the key',
      { status: 409, body: { message: 'Already paid', idempotency_key: 'k' } },
      keyed,
      'none',
    ],
    [
      'results of which one succeeded',
      { status: 400, body: { results: [{ status: 201 }, { status: 400 }] } },
      write(),
      'unknown',
    ],
    ['a refusal of a field called created', { status: 400, body: { created: ['is not a date'] } }, write(), 'none'],
  ])('after %s', async (_, reply, declaration, effect) => expect(await outcome(reply, declaration)).toBe(effect));

  it.each([
    ['POST /a', [1, 2], 400, 'unknown'],
    ['POST /a/bulk', { items: [1, 2] }, 422, 'unknown'],
    ['POST /a/bulk', { items: [1, 2] }, 403, 'none'],
    ['POST /a/bulk', { items: [1] }, 422, 'none'],
    ['POST /a', { lines: [1, 2] }, 422, 'none'],
  ])('after %s of %j is refused with %i', async (route, items, status, effect) => {
    expect(await outcome({ status }, write({}, route), { body: items })).toBe(effect);
  });

  it("is called a replay by the API's mark", async () => {
    world.script({ headers: { 'idempotent-replayed': 'true' } }, { headers: { 'idempotent-replayed': 'false' } });
    const { call } = world.open();
    expect([(await call(keyed)).result.replayed, (await call(keyed)).result.replayed]).toEqual([true, undefined]);
  });
});

describe('a read', () => {
  const read = tool('GET /a');

  it('fails when its 200 says so, by the kind of its code', async () => {
    world.script({ body: { ok: false, error: 'invalid_auth' } });
    expect((await world.open().call(read)).result).toMatchObject({ ok: false, kind: 'auth', http_status: 200 });
    const errors = { when: [{ value: 'reply.code', notIn: [0] }] };
    expect(await outcome({ body: { code: 7 } }, read, {}, { errors })).toBe('none');
    expect(await outcome({ body: { code: 0 } }, read, {}, { errors })).toBe('applied');
  });

  it('of the record of a failure succeeds', async () => {
    expect(await outcome({ body: { id: 'delivery-1', success: false } }, read)).toBe('applied');
  });

  it('names no system code, and no tool that is not listed', async () => {
    world.script('drop');
    expect((await world.open().call(read)).result.message).not.toMatch(/[A-Z]+_[A-Z]+|ECONN/);
    world.script({ status: 403 });
    expect((await world.open().call(read)).result.next_step).not.toContain('whoami');
    expect((await world.open({}, { whoami: 'shop_whoami' }).call(read)).result.next_step).toContain('shop_whoami');
  });
});

describe('what the compiler declares of a reply', () => {
  const headers = { ETag: { schema: text }, 'X-RateLimit-Limit': { schema: text } };
  it.each([
    [
      { 200: { ...json(record({ id: text })), headers }, 303: {} },
      { expects: 'json', redirects: [303], headers: ['etag'] },
    ],
    [{ 200: json({ type: 'object' }) }, { expects: 'json-or-empty' }],
    [{ 204: {} }, { expects: 'json-or-empty' }],
    [{ 200: json(text) }, undefined],
    [{ 200: json(record({ id: text })), 202: {} }, undefined],
  ])('%j', async (responses, reply) => expect((await toolOf('POST /notes', { responses })).reply).toEqual(reply));

  it('a version to ask for, and the items of a stream', async () => {
    const answering = (content) => toolOf('GET /a', { responses: { 200: { content } } });
    expect((await answering({ 'application/json;v=2': {} })).request.accept).toBe('application/json;v=2');
    expect((await answering({ 'application/json; charset=utf-8': {} })).request.accept).toBeUndefined();
    const { output } = await answering({ 'application/jsonl': { itemSchema: record({ id: text }) } });
    expect(output).toMatchObject({ type: 'array', items: { properties: { id: text } } });
  });
});
