import { describe, expect, it } from 'vitest';
import { exampleOf } from '../../generator/schema/example.js';
import { compile, object, ref } from './support.js';

const text = { type: 'string' };
const list = (items: object, more = {}) => ({ type: 'array', items, ...more });

function example(schema: object, components = {}) {
  const { root, schemas, accepts } = compile(schema, components);
  const value = exampleOf(root, schemas);
  expect(accepts(value), JSON.stringify(value)).toBe(true);
  return value;
}

describe('an example', () => {
  it.each([
    [{ type: 'integer', exclusiveMinimum: 10, multipleOf: 4 }, 12],
    [{ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 }, 0.5],
    [{ type: 'integer', maximum: -5 }, -5],
    [{ ...text, pattern: '^[A-Z]+-\\d+$', minLength: 5 }, 'AAA-1'],
    [{ type: ['null', 'string'], enum: [null, '', 'pix'] }, 'pix'],
    [list({ type: 'integer' }, { minItems: 3, uniqueItems: true }), [1, 0, 2]],
    [{ type: 'object', minProperties: 1, additionalProperties: { type: 'boolean' } }, { example: true }],
    [{ ...object({ a: text, b: text }), oneOf: [{ required: ['b'] }, { required: ['a'] }] }, { b: 'example' }],
    [
      { ...object({ a: text, b: text }, 'a'), dependentRequired: { a: ['b'] } },
      { a: 'example', b: 'example' },
    ],
    [object({ query: object({ q: text }), body: object({ a: text, b: text }) }), { body: { a: 'example' } }],
    [object({ body: object({ inner: object({ a: text }) }, 'inner') }), { body: { inner: { a: 'example' } } }],
  ])('of %j', (schema, expected) => {
    expect(example(schema)).toEqual(expected);
  });

  it('ends a recursion', () => {
    const Filter = { oneOf: [object({ not: ref('Filter') }, 'not'), object({ all: list(ref('Filter')) }, 'all')] };
    expect(JSON.stringify(example(ref('Filter'), { Filter })).length).toBeLessThan(40);
  });

  it("is the contract's own, if that is valid", () => {
    expect(example({ ...text, example: 'BRL' })).toBe('BRL');
    expect(example({ ...text, example: 'too long', maxLength: 3 })).toBe('exa');
  });

  it.each([
    ['password', 'hunter2'],
    ['key', 'sk_test_made_up'],
    ['value', 'A1'.repeat(16)],
    ['address', 'postgres://user:word@example.com'],
  ])('does not repeat what may be a credential in %s', (name, stated) => {
    expect(example(object({ [name]: { ...text, example: stated } }, name))).toEqual({ [name]: 'example' });
  });
});
