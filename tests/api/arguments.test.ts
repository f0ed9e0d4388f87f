import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { MAX_ARGUMENT_BYTES, MAX_ARGUMENT_DEPTH } from '../../runtime/api/limits.js';
import { offline, refusal, tool } from './harness.js';

const client = offline();
const post = (body) => tool('POST /a', { body });
const sent = (schema, body) => `${client.prepare(post(schema), { body }).request.body}`;
const complaint = (declaration, args) => refusal(() => client.prepare(declaration, args)).message;

describe('what is sent', () => {
  it("is the caller's own value", () => {
    const schema = z.object({ a: z.string().default('x'), b: z.null() });
    expect(sent(schema, JSON.parse('{"b":null,"__proto__":1,"c":2}'))).toBe('{"b":null,"__proto__":1,"c":2}');
  });

  it('has JSON text parsed only where a string is not valid, with its digits kept', () => {
    const schema = z.object({ list: z.array(z.number()), either: z.union([z.string(), z.object({})]) });
    expect(sent(schema, '{"list":"[10.50]","either":"{}"}')).toBe('{"list":[10.50],"either":"{}"}');
    expect(sent(z.union([z.enum(['']), z.array(z.string())]), '["a"]')).toBe('["a"]');
    expect(sent(z.union([z.string().max(2), z.array(z.string())]), '["a"]')).toBe('["a"]');
  });

  it('has a large integer that came as digits as a number, and leaves the arguments as they were', () => {
    const body = { id: '9223372036854775807', ref: '9223372036854775807' };
    expect(sent(z.object({ id: z.number(), ref: z.string() }), body)).toBe(
      '{"id":9223372036854775807,"ref":"9223372036854775807"}',
    );
    expect(body.id).toBe('9223372036854775807');
  });

  it.each([
    [z.int(), '7', '7'],
    [z.string(), 7, '7'],
    [z.literal([7, 8]), '7', '7'],
    [z.enum(['7']), 7, '7'],
    [z.number(), '9007199254740993', '9007199254740993'],
  ])('takes a path id in either form (%#)', (schema, id, text) => {
    const { request } = client.prepare(tool('GET /a/{id}', { path: { id: schema } }), { path: { id } });
    expect(request.url).toBe(`http://127.0.0.1:1/a/${text}`);
  });

  it('takes header names in any case, parts as JSON text, and empty parts that the operation lacks', () => {
    const declaration = tool('GET /a', { headers: { 'X-Shop': z.string() } });
    const call = client.prepare(declaration, { headers: '{"x-SHOP":"n"}', query: {}, path: null, body: {} });
    expect(call.args).toEqual({ headers: { 'X-Shop': 'n' } });
    expect(complaint(declaration, { headers: { 'X-Shop': 'a', 'x-shop': 'b' } })).toContain('headers.x-shop');
  });
});

describe('a refusal', () => {
  const list = tool('GET /a', { query: { status: z.enum(['paid']).optional(), limit: z.int().max(100).optional() } });

  it('names every field at fault, and says that nothing was sent', () => {
    expect(refusal(() => client.prepare(list, { query: { status: 'x', limit: 101, stauts: 'paid' } }))).toMatchObject({
      kind: 'validation',
      fatal: false,
      message:
        'Invalid arguments. query.status: must be one of "paid"; query.limit: must be <= 100; query.stauts: is not declared by this operation (did you mean status?)',
      next_step: expect.stringMatching(/^Nothing was sent/),
    });
  });

  it('names a parameter of a part that the operation lacks, and a missing one', () => {
    expect(complaint(tool('GET /a'), { query: { page: 2 } })).toContain('query.page: is not declared');
    expect(complaint(tool('GET /a/{id}', { path: { id: z.string() } }), {})).toContain('path.id: is required');
  });

  it('digs into the closest branch of a union', () => {
    const pix = z.object({ rail: z.literal('pix'), alias: z.string() });
    const slip = z.object({ rail: z.literal('slip'), code: z.string(), due: z.string() });
    const pay = post(z.union([pix, slip, z.null()]));
    expect(complaint(pay, { body: { rail: 'slip', alias: 'a' } })).toMatch(
      /body.code: is required; body.due: is required$/,
    );
    expect(complaint(pay, { body: { rail: 'cash' } })).toMatch(/body.rail: must be one of "pix", "slip"$/);
    expect(complaint(pay, { body: 1 })).toMatch(/body: expected object or null, got number$/);
  });

  it("explains the caller's own value when no other reading fits", () => {
    expect(complaint(post(z.string().max(2)), { body: '["a"]' })).toMatch(/body: must have <= 2 characters$/);
    expect(complaint(tool('GET /{id}', { path: { id: z.int().min(1) } }), { path: { id: 0 } })).toMatch(
      /must be >= 1$/,
    );
    expect(complaint(tool('GET /{id}', { path: { id: z.int().min(1) } }), { path: { id: '0' } })).toMatch(
      /must be >= 1$/,
    );
  });

  it('does not take a small number as text in a body', () => {
    expect(complaint(post(z.object({ n: z.int() })), { body: { n: '5' } })).toContain(
      'body.n: expected number, got string',
    );
  });

  it("is in the API's language, and quotes no value", () => {
    const declaration = post(z.object({ card: z.string().max(4), items: z.array(z.object({ id: z.string() })) }));
    const { message } = refusal(() =>
      offline({ language: 'pt-BR' }).prepare(declaration, { body: { card: '41111', items: [{}] } }),
    );
    expect(message).toBe('Argumentos inválidos. body.card: deve ter <= 4 caracteres; body.items[0].id: é obrigatório');
  });

  it('meets an integer that has lost digits', () => {
    expect(complaint(post(z.any()), { body: { ids: [2 ** 53] } })).toMatch(/body.ids\[0\]: .* string of digits/);
  });

  it('meets arguments past the limits, also inside JSON text', () => {
    const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
    expect(sent(z.array(z.any()), nested(MAX_ARGUMENT_DEPTH))).toBe(nested(MAX_ARGUMENT_DEPTH));
    expect(complaint(post(z.array(z.any())), { body: nested(100_000) })).toContain('64 levels');
    expect(complaint(post(z.any()), { body: 'x'.repeat(MAX_ARGUMENT_BYTES) })).toContain('8 MiB');
  });

  it('stays short when thousands of items are wrong', () => {
    expect(complaint(post(z.array(z.string())), { body: Array(5000).fill(1) })).toMatch(/^.{0,1000}and 4980 more$/);
  });
});
