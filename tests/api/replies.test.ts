import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { contentOf } from '../../runtime/core/result.js';
import { tool, useApi } from './harness.js';

const world = useApi();
const read = tool('GET /a');
const typed = (type, body, status = 200) => ({ status, headers: { 'content-type': type }, body });

async function resultOf(reply, declaration = read, options = {}) {
  world.script(reply);
  return (await world.open().call(declaration, {}, options)).result;
}

describe('a success', () => {
  it.each([
    [{ status: 204 }, null],
    [{ body: '\ufeff{"a":1}' }, { a: 1 }],
    [typed('application/vnd.api+json; charset=utf-8', '"a"'), 'a'],
    [typed('text/html', '{"a":1}'), { a: 1 }],
    [typed('text/plain', '007'), '007'],
    [typed('text/csv; charset=ISO-8859-1', Buffer.from('ação', 'latin1')), 'ação'],
    [typed('application/pdf', Buffer.from([0, 255])), { content_type: 'application/pdf', bytes: 2, base64: 'AP8=' }],
  ])('is decoded (%#)', async (reply, data) => {
    expect(await resultOf(reply)).toEqual({ ok: true, http_status: reply.status ?? 200, data });
  });

  it.each([
    [{ body: '{"a":1}\r\n{"a":2}\r\n' }, [{ a: 1 }, { a: 2 }]],
    [typed('application/x-ndjson', '{"a":1}\n'), [{ a: 1 }]],
    [typed('application/json-seq', '\x1e{\n"a":1}\n\x1e2\n'), [{ a: 1 }, 2]],
    [
      typed('text/event-stream', ': hi\n\nevent: log\ndata: {"token":"made-up-1"}\n\ndata: done'),
      [{ event: 'log', data: { token: '********' } }, { data: 'done' }],
    ],
  ])('of lines or events is a list (%#)', async (reply, data) => expect((await resultOf(reply)).data).toEqual(data));

  it('shows the headers that the contract declares', async () => {
    const declaration = tool('GET /a', {}, { reply: { headers: ['etag', 'location'] } });
    expect((await resultOf({ headers: { etag: '"7"', age: '1' } }, declaration)).headers).toEqual({ etag: '"7"' });
  });

  it('keeps every digit', async () => {
    const body = '{"id":9223372036854775807,"amount":10.50}';
    expect(contentOf(await resultOf({ body }))).toEqual([
      { type: 'text', text: `{"ok":true,"http_status":200,"data":${body}}` },
    ]);
  });

  it('brings an image as image content, and a large file as a resource', async () => {
    const [, image] = contentOf(await resultOf(typed('image/png', Buffer.from([0, 255]))));
    expect(image).toEqual({ type: 'image', mimeType: 'image/png', data: 'AP8=' });
    const file = Buffer.alloc(50_000, 255);
    const [, { resource }] = contentOf(await resultOf(typed('application/zip', file)));
    expect(resource.blob).toBe(file.toString('base64'));
  });

  it.each([
    [typed('text/html', '<html><title>Sign in</title>'), /HTML page.*Sign in/],
    [{ body: '<!DOCTYPE html>' }, /HTML page/],
    [{ body: '{"a":' }, /broken JSON/],
    [{ body: '{"a":1}\n{"a":' }, /broken JSON/],
    [{ body: `[${'{},'.repeat(2e6)}{}]` }, /2000000 objects/],
    [{ body: '['.repeat(20_000) + ']'.repeat(20_000) }, /256 levels/],
  ])('that cannot be read is an error (%#)', async (reply, message) => {
    expect(await resultOf(reply)).toMatchObject({ ok: false, kind: 'server', message: expect.stringMatching(message) });
  });

  it.each([
    ['<html><title>Sign in</title>', 'unknown'],
    ['{"a":', 'unknown'],
  ])('of %s leaves a write %s', async (body, effect) => {
    world.script({ body });
    expect(await world.open().call(tool('POST /a'))).toMatchObject({ effect, result: { ok: false } });
  });

  it('may be HTML where the operation says so', async () => {
    const page = tool('GET /a', {}, { request: { accept: 'text/html' } });
    expect((await resultOf(typed('text/html', '<html>'), page)).data).toBe('<html>');
  });
});

describe('an error', () => {
  const write = tool('POST /a', { body: z.any().optional() }, { safety: { scopes: ['orders'] } });
  const errors = { message: 'detail', refusalStatuses: [400] };

  it.each([
    [400, { detail: 'Already refunded.' }, 'conflict', 'Already refunded.'],
    [400, { customer: { email: ['Invalid.'] } }, 'validation', 'customer.email: Invalid.'],
    [400, { error: { message: 'Too low', param: 'amount' } }, 'validation', 'amount: Too low'],
    [401, { error: 'expired' }, 'auth', 'expired'],
    [402, { error: { message: 'Card declined', param: 'card' } }, 'conflict', 'Card declined'],
    [403, { detail: 'No.' }, 'scope', 'Needed: orders'],
    [404, {}, 'not_found', 'did not find'],
    [409, ['Closed'], 'conflict', 'Closed'],
    [422, { errors: [{ title: 'Cannot be canceled' }] }, 'conflict', 'Cannot be canceled'],
    [422, { errors: { base: ['Already paid'] } }, 'conflict', 'Already paid'],
    [422, { errors: { amount: ['is blank'] } }, 'validation', 'amount: is blank'],
    [422, { detail: [{ loc: ['body', 'n'], msg: 'Field required' }] }, 'validation', 'body.n: Field required'],
    [429, {}, 'rate_limit', 'rate limit'],
    [502, '<html>Bad gateway</html>', 'server', 'HTML page'],
  ])('%i %j is %s', async (status, body, kind, text) => {
    world.script({ status, body });
    const { result } = await world.open({ errors }).call(write, { body: { n: 1 } });
    expect(result).toMatchObject({ ok: false, kind, http_status: status, fatal: status === 401 || status === 403 });
    expect(result.message).toContain(text);
    expect(result.code).toBe(kind === 'conflict' ? 'unprocessable' : undefined);
    expect(result.next_step).toMatch(/^The request was sent.* It was not retried automatically\. ./);
    if (typeof body === 'object') expect(result.details).toEqual(body);
  });

  it('that blames a field of a call with none is a refusal', async () => {
    const result = await resultOf({ status: 422, body: { errors: { status: ['cannot be canceled'] } } }, write);
    expect(result).toMatchObject({ kind: 'conflict', next_step: expect.stringContaining('Do not repeat') });
  });

  it('from a firewall is no missing scope', async () => {
    const result = await resultOf(typed('text/html', '<!DOCTYPE html>', 403));
    expect(result).toMatchObject({ kind: 'server', message: expect.stringContaining('firewall') });
  });

  it("says how long to wait, in the API's language", async () => {
    world.script({ status: 429, headers: { 'retry-after': '120' } });
    expect((await world.open({ language: 'pt-BR' }).call(read)).result).toMatchObject({
      retry_after_seconds: 120,
      next_step:
        'A requisição foi enviada. Não houve nova tentativa automática. Aguarde 120 s antes de chamar de novo.',
    });
  });

  it('stays small when the API says a lot', async () => {
    const result = await resultOf({ status: 400, body: { detail: 'x'.repeat(1e6) } });
    expect(JSON.stringify(result).length).toBeLessThan(6000);
  });
});

describe('fields', () => {
  const order = { id: 1, 'a.b': 2, customer: { name: 'n', email: 'e' }, lines: [{ sku: 's', n: 1 }, { n: 2 }] };

  it('keep nested paths', async () => {
    const result = await resultOf({ body: order }, read, { fields: ['a.b', 'customer.email', 'lines[].sku'] });
    expect(result).toEqual({
      ok: true,
      http_status: 200,
      data: { 'a.b': 2, customer: { email: 'e' }, lines: [{ sku: 's' }, {}] },
    });
  });

  it('apply to each item, and say what matches nothing', async () => {
    const result = await resultOf({ body: [order] }, read, { fields: ['id', 'customer.phone', 'constructor'] });
    expect(result).toMatchObject({
      unmatched_fields: ['customer.phone', 'constructor'],
      warning: expect.stringContaining('lines'),
    });
    expect(result.data).toEqual([{ id: 1, customer: {} }]);
  });

  it("never cost a write's whole reply", async () => {
    expect(await resultOf({ body: order }, tool('POST /a'), { fields: ['idd'] })).toMatchObject({
      data: order,
      unmatched_fields: ['idd'],
    });
  });
});
