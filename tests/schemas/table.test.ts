import { describe, expect, it } from 'vitest';
import { exampleOf } from '../../generator/schema/example.js';
import { createSchemaTable } from '../../generator/schema/table.js';
import { ZodEmitter } from '../../generator/zod/emitter.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { outline } from '../../runtime/schema/outline.js';
import { compile, normalise, object, ref } from './support.js';

const text = { type: 'string' };
const Text = { $ref: '#/$defs/Text' };
const orNull = (schema: object) => ({ anyOf: [schema, { type: 'null' }] });

describe('dialects', () => {
  it.each([
    ['nullable', { ...text, nullable: true }, { type: ['string', 'null'] }],
    ['x-nullable', { ...text, 'x-nullable': true }, { type: ['string', 'null'] }],
    ['a nullable enum', { enum: ['a'], nullable: true }, { enum: ['a', null] }],
    ['null among the values', { ...text, enum: ['a', null] }, { type: ['string', 'null'], enum: ['a', null] }],
    ['a nullable reference', { ...ref('Text'), nullable: true }, orNull(Text)],
    ['a nullable allOf', { allOf: [ref('Text')], nullable: true }, orNull({ allOf: [Text] })],
    ['nullable within allOf', { allOf: [ref('Text'), { nullable: true }] }, orNull({ allOf: [Text, {}] })],
    [
      'exclusive bounds',
      { minimum: 0, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false },
      { exclusiveMinimum: 0, maximum: 5 },
    ],
    [
      'a tuple',
      { items: [text, text], additionalItems: false, type: 'array' },
      { type: 'array', prefixItems: [text, text], items: false },
    ],
    [
      'dependencies',
      { dependencies: { a: ['b'], c: text } },
      { dependentRequired: { a: ['b'] }, dependentSchemas: { c: text } },
    ],
    ['an unstated type', { properties: { a: text } }, object({ a: text })],
    ["a reference's siblings", { ...ref('Text'), maxLength: 1, description: 'd' }, { ...Text, description: 'd' }],
    ['extensions', { ...text, 'x-tag': 1, xml: {}, example: 'e' }, { ...text, examples: ['e'] }],
  ])('reads %s in 3.0', (_name, raw, expected) => {
    const { root, codes } = normalise(raw, { Text: text }, '3.0.3');
    expect([root, codes]).toEqual([expected, []]);
  });

  it("keeps a reference's siblings and an unstated type in 3.1", () => {
    expect(normalise({ ...ref('Text'), maxLength: 1 }, { Text: text }).root).toEqual({ ...Text, maxLength: 1 });
    expect(normalise({ properties: { a: text } }).root).toEqual({ properties: { a: text } });
  });
});

describe('flaws', () => {
  it.each([
    ['format-dropped', { ...text, format: 'date', default: 'today' }, { ...text, default: 'today' }],
    ['long-integer', { enum: [2 ** 53] }, { enum: [2 ** 53] }],
    [
      'boolean-required',
      object({ a: { ...text, required: true }, b: { ...text, required: false } }),
      object({ a: text, b: text }, 'a'),
    ],
    ['unknown-type', { type: 'file' }, { ...text, format: 'binary' }],
    ['unknown-type', { type: 'Int' }, { type: 'integer' }],
    ['unknown-type', { type: 'money' }, {}],
    ['enum-type-mismatch', { type: 'integer', enum: ['1'] }, { type: ['integer', 'string'], enum: [1, '1'] }],
    ['enum-type-mismatch', { type: 'array', enum: ['a'] }, { type: 'array', items: { enum: ['a'] } }],
    ['invalid-keyword', { ...text, maxLength: -1, minLength: '2' }, { ...text, minLength: 2 }],
    ['invalid-keyword', { oneOf: [] }, {}],
    ['empty-enum', { ...text, enum: [] }, text],
    ['invalid-schema', object({ a: 'string' }), object({ a: {} })],
    ['pattern-dropped', { ...text, pattern: '(a' }, text],
  ])('warns of %s and compiles', (code, raw, expected) => {
    const { root, diagnostics } = normalise(raw);
    expect(root).toEqual(expected);
    expect(new Set(diagnostics.map((one) => `${one.severity} ${one.code}`))).toEqual(new Set([`warning ${code}`]));
  });

  it('refuses a dangling reference, at its place', () => {
    const { diagnostics } = normalise(ref('A'), { A: object({ 'a/b': ref('Gone') }) });
    const pointer = '/components/schemas/A/properties/a~1b/$ref';
    expect(diagnostics).toMatchObject([{ severity: 'error', code: 'dangling-ref', pointer }]);
  });

  it.each([[{ A: ref('A') }], [{ A: { not: ref('B') }, B: { anyOf: [text, ref('A')] } }]])(
    'refuses a schema that is defined by itself',
    (schemas) => {
      expect(normalise(ref('A'), schemas).diagnostics).toMatchObject([{ severity: 'error', code: 'ref-loop' }]);
    },
  );

  it('lets a required field extend a closed object', () => {
    const Closed = { ...object({ a: text }), additionalProperties: false };
    const { accepts } = compile({ allOf: [ref('Closed'), object({ b: text }, 'b')] }, { Closed });
    expect([{ a: '', b: '' }, { a: '' }, { b: '', c: '' }].map(accepts)).toEqual([true, false, false]);
  });
});

describe('references', () => {
  it.each([
    '#/components/schemas/A/properties/a%20b',
    '#/components/schemas/A/properties/a b',
    '#word',
    'https://example.com/word',
  ])('follows %s', ($ref) => {
    const A = object({ 'a b': text, c: { $anchor: 'word', ...text }, d: { $id: 'https://example.com/word', ...text } });
    const { root, schemas, codes } = normalise({ $ref }, { A });
    expect([flatten(root, schemas), codes]).toEqual([text, []]);
  });

  it('follows the pointers of a schema that was pasted in with its own $defs', () => {
    const { accepts, codes } = compile({
      ...object({ a: { $ref: '#/$defs/N' }, next: { $ref: '#' } }),
      $defs: { N: text },
    });
    expect([codes, accepts({ next: { a: '' } }), accepts({ next: { a: 1 } })]).toEqual([[], true, false]);
  });

  it.each([
    [5000, 'aliases', (next) => next],
    [5000, 'required properties', (next) => object({ next }, 'next')],
    [5000, 'choices', (next) => ({ oneOf: [next, { type: 'null' }] })],
    [500, 'extensions', (next) => ({ allOf: [next, { minLength: 1 }] })],
  ])('takes a chain of %i %s through every stage', (length, _kind, link) => {
    const chain = Array.from({ length }, (_, index) => [`S${index}`, link(ref(`S${index + 1}`))]);
    const { root, schemas, codes } = normalise(ref('S0'), { ...Object.fromEntries(chain), [`S${length}`]: text });
    const emitter = new ZodEmitter(schemas);
    expect(Object.keys(schemas).map((name) => emitter.declaration(name))).toHaveLength(length + 1);
    expect(exampleOf(root, schemas)).toBeDefined();
    expect(JSON.stringify(outline(root, schemas, 2000)).length).toBeLessThan(2500);
    expect(codes).toEqual([]);
  });
});

describe('names', () => {
  const namesOf = (keys: string[], order = keys) => {
    const document = { openapi: '3.1.0', components: { schemas: Object.fromEntries(keys.map((key) => [key, text])) } };
    const table = createSchemaTable(document, () => {});
    return Object.fromEntries(
      order.map((key) => [key, table.add(ref(key), '', 'reply').$ref.slice('#/$defs/'.length)]),
    );
  };

  it.each([
    ['cobrança-pix', 'CobrancaPix'],
    ['class', 'Class'],
    ['Error', 'ErrorSchema'],
    ['record', 'RecordSchema'],
    ['Input', 'InputSchema'],
    ['nul', 'NulSchema'],
    ['2fa', 'Schema2fa'],
    ['__proto__', 'Proto'],
  ])('calls %s %s', (key, name) => {
    expect(namesOf([key])).toEqual({ [key]: name });
  });

  it('are identifiers that differ in more than case, in whatever order they are met', () => {
    const keys = ['user', 'User', 'uSER', 'u-ser', '用户', '订单', 'x'.repeat(300), `${'x'.repeat(300)}y`];
    const names = namesOf(keys);
    expect(names.User).toBe('User');
    expect(new Set(Object.values(names).map((name) => name.toLowerCase())).size).toBe(keys.length);
    for (const name of Object.values(names)) expect(name).toMatch(/^[A-Z]\w{0,90}$/);
    expect(namesOf(keys.toReversed())).toEqual(names);
  });
});

describe('directions', () => {
  const id = { ...text, readOnly: true };
  const schemas = {
    Id: id,
    Address: object({ city: text, pin: { ...text, writeOnly: true } }),
    Member: object({ id: ref('Id'), invite: { ...text, writeOnly: true }, home: ref('Address') }, 'id', 'invite'),
    Team: object({ members: { type: 'array', items: ref('Member') } }),
  };

  function tableAfter(...directions) {
    const table = createSchemaTable({ openapi: '3.0.3', components: { schemas } }, () => {});
    for (const direction of directions) table.add(ref('Team'), '', direction);
    return table.schemas;
  }

  it('gives a schema a form for requests only where it differs', () => {
    const table = tableAfter('request', 'reply');
    expect(Object.keys(table).sort()).toEqual(['Address', 'Id', 'Member', 'MemberInput', 'Team', 'TeamInput']);
    expect([table.Member.required, table.MemberInput.required]).toEqual([['id'], ['invite']]);
    expect(Object.keys(table.MemberInput.properties)).toEqual(['invite', 'home']);
    expect(tableAfter('reply', 'request')).toEqual(table);
  });

  it.each([
    ['a base', { allOf: [ref('HasId'), { required: ['id', 'name'] }] }],
    ['an extension', { allOf: [ref('NeedsId'), object({ id })] }],
    ['a closed object', { ...object({ id, name: text }, 'id', 'name'), additionalProperties: false }],
  ])('neither asks for nor refuses what %s marks readOnly', (_where, schema) => {
    const { accepts } = compile(schema, { HasId: object({ id }), NeedsId: object({ name: text }, 'id', 'name') });
    expect([{ name: '' }, { name: '', id: '1' }, {}].map(accepts)).toEqual([true, true, false]);
  });
});
