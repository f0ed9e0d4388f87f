import { describe, expect, it } from 'vitest';
import { ZodEmitter } from '../../generator/zod/emitter.js';
import { compile, normalise, object, ref } from './support.js';

const text = { type: 'string' };
const schemas = {
  Base: object({ cents: { type: 'integer' } }),
  Audit: object({ by: text }),
  Tree: {
    ...object({ name: { ...text, description: 'A label.' }, children: { type: 'array', items: ref('Tree') } }, 'name'),
    description: 'A node.',
  },
};

describe('common shapes are plain zod', () => {
  it.each([
    [{ ...text, minLength: 1, maxLength: 9, default: 'x' }, 'z.string().min(1).max(9)'],
    [{ type: 'integer', minimum: 1, maximum: 100 }, 'z.int().min(1).max(100)'],
    [{ type: 'number', exclusiveMinimum: 0, multipleOf: 0.01 }, 'z.number().gt(0).multipleOf(0.01)'],
    [{ type: ['string', 'null'], enum: ['a', 'b', null] }, "z.enum(['a', 'b']).nullable()"],
    [{ type: 'integer', format: 'int32', oneOf: [{ const: 1, title: 'One' }, { const: 2 }] }, 'z.literal([1, 2])'],
    [{ type: ['string', 'boolean'] }, 'z.union([z.string(), z.boolean()])'],
    [{ anyOf: [ref('Base'), { type: 'null' }] }, 'Base.nullable()'],
    [{ allOf: [ref('Base')], type: 'object', description: 'd' }, 'Base'],
    [{ allOf: [ref('Base'), ref('Audit')] }, 'Base.extend(Audit.shape)'],
    [{ allOf: [ref('Base'), { required: ['cents'] }] }, 'Base.extend({\n  cents: integer(),\n})'],
    [{ type: 'object', additionalProperties: text }, 'z.record(z.string(), z.string())'],
    [{ type: 'array', items: text, uniqueItems: true }, 'allOf(z.array(z.string()), uniqueItems())'],
    [
      { ...object({ 'a-b': { ...text, description: 'Why.' }, c: text }, 'c'), additionalProperties: false },
      "z.strictObject({\n  /** Why. */\n  'a-b': z.string().optional(),\n  c: z.string(),\n})",
    ],
  ])('%j', (schema, code) => {
    expect(compile(schema, schemas).code).toBe(code);
  });
});

it('declares a recursive schema with its type written out', () => {
  const emitter = new ZodEmitter(normalise(ref('Tree'), schemas).schemas);
  expect(emitter.declaration('Tree')).toMatchObject({ refs: ['Tree'], helpers: ['recursive'] });
  expect(emitter.declaration('Tree').code).toMatchInlineSnapshot(`
    "/** A node. */
    export const Tree: z.ZodType<Tree, Tree> = recursive(() => z.looseObject({
      /** A label. */
      name: z.string(),
      children: z.array(Tree).optional(),
    }));

    export type Tree = {
      /** A label. */
      name: string;
      children?: Tree[];
      [key: string]: unknown;
    };
    "
  `);
});

describe('formats', () => {
  it.each([
    [
      'date-time',
      ['2026-03-01T10:00:00-03:00', '2026-03-01t10:00:60.123456z', '2026-03-01 10:00', '2026-03-01'],
      ['01/03/2026', '2026-13-01T10:00:00Z'],
    ],
    ['date', ['2024-02-29'], ['tomorrow', '2026-03-01T10:00:00Z']],
    ['uuid', ['00000000-0000-0000-0000-000000000000', '018F4E2A-1B2C-7D3E-0F40-123456789ABC'], ['42']],
    ['email', ['joão+a@localhost', '"a b"@example.com', ''], ['nobody']],
    ['uri', ['/relative', 'https://example.com/{id}'], []],
  ])('%s takes all that an API might', (format, valid, invalid) => {
    const { accepts } = compile({ ...text, format });
    expect([valid.filter(accepts), invalid.filter(accepts)]).toEqual([valid, []]);
  });

  it("yield to the contract's own example", () => {
    expect(compile({ ...text, format: 'date', example: '31/12/2026' }).accepts('01/03/2026')).toBe(true);
  });
});

it('counts code points, divides decimals exactly and takes 64-bit integers', () => {
  expect(['💩', '💩💩'].map(compile({ ...text, maxLength: 1 }).accepts)).toEqual([true, false]);
  expect([19.99, 0.07, 1.005].map(compile({ type: 'number', multipleOf: 0.01 }).accepts)).toEqual([true, true, false]);
  expect([2 ** 62, 0.5].map(compile({ type: 'integer', format: 'int64' }).accepts)).toEqual([true, false]);
});

it('reports an object in JSON text where the schema has no type, so that the host parses it', () => {
  const { zod, accepts } = compile({ properties: { a: text } });
  expect(zod.safeParse('{"a":""}').error.issues).toMatchObject([{ code: 'invalid_type', expected: 'object' }]);
  expect(accepts('{a')).toBe(true);
});
