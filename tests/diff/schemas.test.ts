import Ajv from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RULES } from '../../generator/diff/rules.js';
import { schemaChanges } from '../../generator/diff/schema-walk.js';
import { compare, edited, ref, rulesOf, shop } from './shop.js';

const withText = (schema) =>
  edited((contract) => {
    contract.components.schemas.Draft.properties.text = schema;
    contract.components.schemas.Word = { type: 'string' };
  });
const [text, count] = [{ type: 'string' }, { type: 'integer' }];
const tagged = (kind, more = {}) => ({
  type: 'object',
  required: ['kind'],
  properties: { kind: { const: kind }, ...more },
});

test.each([
  ['a value leaves an enum', { enum: ['a', 'b'] }, { enum: ['a'] }, ['input-narrowed']],
  ['an enum is reordered', { enum: ['a', 'b'] }, { enum: ['b', 'a'] }, []],
  ['an integer becomes a number', count, { type: 'number' }, ['input-widened']],
  ['a pattern arrives', text, { ...text, pattern: '^a' }, ['input-narrowed']],
  ['a step is halved', { ...count, multipleOf: 10 }, { ...count, multipleOf: 5 }, ['input-widened']],
  ['null is spelt another way', { type: ['string', 'null'] }, { anyOf: [text, { type: 'null' }] }, []],
  ['types become a union', { type: ['string', 'integer'] }, { anyOf: [count, text] }, []],
  ['a schema gets a name', text, ref('Word'), []],
  ['a union loses a branch', { oneOf: [text, count] }, text, ['input-narrowed']],
  ['an object is closed', tagged('a'), { ...tagged('a'), additionalProperties: false }, ['input-narrowed']],
  [
    'an object is split by allOf',
    tagged('a', { n: count }),
    { allOf: [tagged('a'), { properties: { n: count } }] },
    [],
  ],
  ['items accept less', { type: 'array', items: {} }, { type: 'array', items: text }, ['input-narrowed']],
  [
    'a branch moves and gains a field',
    { oneOf: [tagged('a'), tagged('b')] },
    { oneOf: [tagged('b', { n: count }), tagged('a')] },
    ['input-field-added'],
  ],
])('%s', async (_, before, after, rules) => {
  expect(await rulesOf(withText(before), withText(after))).toEqual(rules);
});

test('a change to a shared, recursive schema is given once, with every tool that reaches it', async () => {
  const after = edited((contract) => Reflect.deleteProperty(contract.components.schemas.Note.properties, 'text'));
  expect((await compare(shop(), after)).changes).toMatchObject([
    { rule: 'reply-field-removed', fields: ['Note.text'], tools: ['add_note', 'get_note', 'list_notes'] },
  ]);
});

test('an input that refuses what it once took is always breaking', () => {
  const small = fc.integer({ min: 0, max: 2 });
  const { schema, value } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.record(
        { type: fc.constantFrom('integer', 'number', ['integer', 'null']), minimum: small, maximum: small },
        { requiredKeys: [] },
      ),
      fc.record({ enum: fc.subarray([0, 1, 'a', null], { minLength: 1 }) }),
      fc.record({ type: fc.constant('array'), items: tie('schema'), maxItems: small }, { requiredKeys: ['type'] }),
      fc.record({ anyOf: fc.array(tie('schema'), { minLength: 1, maxLength: 3 }) }),
      fc.record(
        {
          type: fc.constant('object'),
          properties: fc.record({ a: tie('schema') }),
          required: fc.subarray(['a']),
          additionalProperties: fc.boolean(),
        },
        { requiredKeys: ['type', 'properties'] },
      ),
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(-1, 0, 1, 1.5, 3, 'a', null),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.record({ a: tie('value'), b: tie('value') }, { requiredKeys: [] }),
    ),
  }));
  const ajv = new Ajv({ strict: false });
  let losses = 0;
  const property = fc.property(
    schema,
    schema,
    fc.array(value, { minLength: 30, maxLength: 30 }),
    (before, after, values) => {
      const [took, takes] = [ajv.compile(before), ajv.compile(after)];
      if (!values.some((one) => took(one) && !takes(one))) return;
      losses++;
      const found = schemaChanges([{ tool: 'tool', before, after }], 'input', [{}, {}]);
      expect(found.map(({ finding }) => RULES[finding.rule].severity)).toContain('breaking');
    },
  );
  fc.assert(property, { seed: 6, numRuns: 800 });
  expect(losses).toBeGreaterThan(300);
});
