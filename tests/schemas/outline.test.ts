import { describe, expect, it } from 'vitest';
import { outline } from '../../runtime/schema/outline.js';
import { normalise, object, ref } from './support.js';

const text = { type: 'string' };
const fields = (count: number, schema: object) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`field${at}`, schema]));

function outlineOf(schema: object, components = {}, budget = 2000) {
  const { root, schemas } = normalise(schema, components);
  return outline(root, schemas, budget);
}

describe('an outline', () => {
  it.each([
    [{ const: 'a' }, { ...text, enum: ['a'] }],
    [{ type: ['string', 'null'] }, { anyOf: [text, { type: 'null' }] }],
    [{ oneOf: [{ const: 'a' }, { const: 'b' }] }, { ...text, enum: ['a', 'b'] }],
    [
      { type: 'array', items: text, maxItems: 9, uniqueItems: true },
      { type: 'array', items: text },
    ],
    [{ allOf: [object({ a: text }), object({ b: text }, 'b')] }, object({ a: text, b: text }, 'b')],
    [
      { ...object({ a: text }), oneOf: [{ required: ['a'] }, { required: ['b'] }], propertyNames: text },
      object({ a: text }),
    ],
    [{ ...text, pattern: '^(a+)+$' }, text],
    [
      { ...text, description: 'See [the guide](https://example.com).\n\nMore.' },
      { ...text, description: 'See the guide.' },
    ],
  ])('of %j', (schema, expected) => {
    expect(outlineOf(schema)).toEqual(expected);
  });

  it('cuts a cycle', () => {
    const Node = object({ name: text, parent: ref('Node') });
    expect(outlineOf(ref('Node'), { Node })).toEqual(object({ name: text, parent: { type: 'object' } }));
  });

  it('keeps to its budget on a graph where everything refers to everything', () => {
    const names = Object.keys(fields(12, {}));
    const node = object(Object.fromEntries(names.map((name) => [name, { anyOf: [text, ref(name)] }])));
    const drawn = outlineOf(ref('field0'), Object.fromEntries(names.map((name) => [name, node])), 6000);
    expect(Object.keys(drawn.properties)).toEqual(names);
    expect(JSON.stringify(drawn).length).toBeLessThan(4 * 6000);
  });

  it('opens required objects before it describes, and describes before it opens optional ones', () => {
    const inner = { ...object(fields(5, text)), description: 'Why.' };
    const { properties } = outlineOf(object({ body: object({ extra: inner, needed: inner }, 'needed') }), {}, 380)
      .properties.body;
    expect(properties).toEqual({ extra: { type: 'object', description: 'Why.' }, needed: inner });
  });

  it('gains only the new field when a field is added to a body that is over its budget', () => {
    const body = fields(20, { ...object(fields(8, text)), description: 'A part of the whole.' });
    const lines = (schema) => JSON.stringify(outlineOf(object({ body: object(schema) })), null, 1).split('\n').length;
    expect(lines({ added: text, ...body }) - lines(body)).toBe(3);
  });
});
