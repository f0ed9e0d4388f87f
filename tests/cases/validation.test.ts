import { fails, json, list, object, passes, ref, table, text, whole } from './table.js';

let count = 0;

/** A body whose field `v` has this schema. */
const field = (about, schema, valid, invalid = []) => [
  about,
  `POST /r${count++}`,
  json(object({ v: schema })),
  passes(...valid.map((v) => ({ v }))),
  fails('body.v', ...invalid.map((v) => ({ v }))),
];

const format = (name, valid, invalid) => field(`format ${name}`, { ...text, format: name }, valid, invalid);

const schemas = {
  Name: { ...text, maxLength: 5 },
  Colour: { ...text, enum: ['red'] },
  Address: object({ city: text }, 'city'),
  Card: object({ kind: text, number: text }, 'kind', 'number'),
  Pix: object({ kind: text, key: text }, 'kind', 'key'),
  Pet: { ...object({ kind: text }, 'kind'), discriminator: { propertyName: 'kind' } },
  Cat: { allOf: [ref('Pet'), object({ lives: whole }, 'lives')] },
  Stamp: { ...text, readOnly: true },
  Closed: { ...object({ a: text }), additionalProperties: false },
  Record: object({ id: { ...whole, readOnly: true }, name: text }, 'id', 'name'),
};

table(
  'validation in 3.1',
  [
    field(
      'a list of types',
      { type: ['string', 'integer', 'null'], minLength: 2, minimum: 5 },
      ['ab', 5, null],
      ['a', 4, true],
    ),
    field('const', { const: false }, [false], [0, null]),
    field('an enum of numbers', { ...whole, enum: [0, -1] }, [0, -1], ['0', 1]),
    field('an enum of mixed values', { enum: ['a', 1, true, null, [1]] }, ['a', 1, true, null, [1]], ['1']),
    field('cents', { type: 'number', multipleOf: 0.01 }, [0.07, 19.99, 1.1, 4.35, 123456789.12], [0.001, 19.995]),
    field('exclusive bounds', { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 }, [0.5], [0, 1]),
    field('a double beyond any id', { type: 'number' }, [1e300]),
    field('length counts characters', { ...text, minLength: 2, maxLength: 2 }, ['😀😀'], ['😀', 'abc']),
    field('a sibling of a reference', { ...ref('Name'), minLength: 2 }, ['ab'], ['a', 'abcdef']),
    field(
      'a tuple',
      { type: 'array', prefixItems: [whole, text], items: false },
      [[1, 'a'], [1]],
      [['a'], [1, 'a', 2]],
    ),
    field(
      'unique items',
      { ...list({}), uniqueItems: true },
      [[1, '1']],
      [
        [
          { a: 1, b: 2 },
          { b: 2, a: 1 },
        ],
      ],
    ),
    field('an array with no items', { type: 'array' }, [[1, {}]], [{}]),
    field('a required key that is not declared', { type: 'object', required: ['a'] }, [{ a: null }], [{}]),
    field('a required key of any type', object({ a: {} }, 'a'), [{ a: null }], [{}]),
    field(
      'one of two keys',
      { ...object({ a: text, b: text }), oneOf: [{ required: ['a'] }, { required: ['b'] }] },
      [{ a: '' }, { b: '' }],
      [{}, { a: '', b: '' }],
    ),
    field(
      'one of two objects that overlap',
      { oneOf: [object({ a: text }, 'a'), object({ b: text }, 'b')] },
      [{ a: '' }],
      [{}, { a: '', b: '' }],
    ),
    field(
      'a condition',
      JSON.parse('{"if":{"properties":{"k":{"const":1}}},"then":{"required":["a"]},"else":{"required":["b"]}}'),
      [
        { k: 1, a: 1 },
        { k: 2, b: 1 },
      ],
      [{ k: 1, b: 1 }],
    ),
    field(
      'closed over its parts',
      { allOf: [ref('Address'), object({ zip: text })], unevaluatedProperties: false },
      [{ city: '', zip: '' }],
      [{ city: '', other: 1 }],
    ),
    field(
      'keys by pattern',
      { type: 'object', patternProperties: { '^x-': whole }, additionalProperties: false },
      [{ 'x-a': 1 }],
      [{ 'x-a': '' }, { a: 1 }],
    ),
    field(
      'keys named like keywords',
      object({ type: whole, required: text, properties: text, $ref: text, nullable: text }, 'type'),
      [{ type: 1, required: '', properties: '', $ref: '#/a', nullable: '' }],
      [{ type: 1, $ref: 1 }],
    ),
    field(
      'a discriminator with a mapping',
      {
        oneOf: [ref('Card'), ref('Pix')],
        discriminator: { propertyName: 'kind', mapping: { c: 'Card', p: ref('Pix').$ref } },
      },
      [{ kind: 'c', number: '1', key: 'k' }],
      [{ kind: 'p', number: '1' }],
    ),
    field('a record that was read goes back whole', ref('Record'), [{ name: '' }, { id: 1, name: '' }], [{ id: 1 }]),
    field('a pattern that backtracks', { ...text, pattern: '^(a+)+$' }, ['aaa'], [`${'a'.repeat(60)}!`]),
    format(
      'date-time',
      ['2030-01-15T09:30:00-03:00', '2030-01-15t09:30:00.123456789z'],
      ['tomorrow', '2030-13-01T00:00:00Z'],
    ),
    format('date', ['2028-02-29'], ['15/01/2030', '2030-02-30']),
    format('uuid', ['00000000-0000-0000-0000-000000000001', '3F2B8C1E-5A4D-7E6F-FB7A-0C1D2E3F4A5B'], ['7']),
    format('email', ['joão+a@localhost'], ['nobody']),
    format('uri', ['urn:a:b', 'https://example.com/{ID}']),
    format('made-up', ['anything']),
  ],
  { components: { schemas } },
);

table(
  'validation in 3.0',
  [
    field('nullable beside allOf', { nullable: true, allOf: [ref('Address')] }, [null, { city: '' }], [{}]),
    field('nullable beside oneOf', { nullable: true, oneOf: [text, whole] }, [null, 1], [true]),
    field('nullable beside a reference', { ...ref('Colour'), nullable: true }, [null, 'red'], ['blue']),
    field('nullable items', list({ ...whole, nullable: true }), [[1, null]], [null]),
    field('other siblings of a reference are ignored', { ...ref('Name'), minLength: 2 }, ['a']),
    field(
      'a blank or null choice',
      { oneOf: [ref('Colour'), { enum: [''] }, { enum: [null] }] },
      ['red', '', null],
      ['x'],
    ),
    field('a whole number or any number', { oneOf: [whole, { type: 'number' }] }, [1.5]),
    field('a parent stands for its children', ref('Pet'), [{ kind: 'Cat', lives: 9 }], [{ kind: 'Cat' }]),
    field('a child by itself', ref('Cat'), [{ kind: 'Cat', lives: 9 }], [{ lives: 9 }]),
    field('readOnly behind a reference', object({ at: ref('Stamp'), a: text }, 'at', 'a'), [{ a: '' }], [{}]),
    field('readOnly in items and parts', list({ allOf: [ref('Record'), { required: ['id'] }] }), [[{ name: '' }]]),
    field('a closed object by allOf', { allOf: [ref('Closed')], description: 'd' }, [{ a: '' }], [{ b: '' }]),
    field('a default does not stand in for a required field', object({ a: { ...text, default: 'x' } }, 'a'), [], [{}]),
    field('a default of another type', object({ a: { ...whole, default: 'none' } }), [{}, { a: 1 }]),
    field(
      'a map of unions',
      { type: 'object', additionalProperties: { oneOf: [text, list(text)] } },
      [{ a: [''] }],
      [{ a: 1 }],
    ),
    field('an enum of booleans', { type: 'boolean', enum: [true] }, [true], [false]),
    field('an enum with repeats', { ...text, enum: ['a', 'a', 'A', ''] }, ['A', ''], ['b']),
    field('an enum of decimals', { type: 'number', enum: [0.1, -2.5] }, [0.1], [0.2]),
    field('a bound of zero', { ...whole, minimum: 0, maximum: 0 }, [0], [-1, 1]),
    field('a length of zero', { ...list({}), maxItems: 0 }, [[]], [[1]]),
    field('a whole number', whole, [-1, 2 ** 53 - 1], [1.5, '1']),
    field('keywords of another type', { ...text, minimum: 5, maxItems: 0 }, ['1']),
    field('no type', { description: 'Any value.' }, [null, 1, 'a', [], {}]),
    field('not', { ...text, not: { enum: ['root'] } }, ['a'], ['root']),
    field('counts of keys', { type: 'object', minProperties: 1, maxProperties: 1 }, [{ a: 1 }], [{}, { a: 1, b: 1 }]),
    field('the tighter of two bounds', { allOf: [{ ...whole, maximum: 9 }, { maximum: 5 }] }, [5], [6]),
  ],
  { openapi: '3.0.3', components: { schemas } },
);
