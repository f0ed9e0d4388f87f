import { describe, expect, it } from 'vitest';
import { compile, object, ref } from './support.js';

const text = { type: 'string' };
const integer = { type: 'integer' };
const child = (parent: string, name: string) => ({ allOf: [ref(parent), object({ [name]: integer }, name)] });
const pathsOf = (zod, value) => zod.safeParse(value).error?.issues.map(({ path }) => path.join('.'));

describe('a discriminator', () => {
  const Pet = object({ kind: text }, 'kind');
  const pets = { Pet, Cat: child('Pet', 'lives'), Dog: child('Pet', 'bones') };
  const oneOf = [ref('Cat'), ref('Dog')];

  it("chooses a branch by the schema's name", () => {
    const { zod, code } = compile({ oneOf, discriminator: { propertyName: 'kind' } }, pets);
    expect(code).toContain("z.discriminatedUnion('kind'");
    expect(pathsOf(zod, { kind: 'Cat', lives: 9, bones: 1 })).toBeUndefined();
    expect(pathsOf(zod, { kind: 'Dog', lives: 9 })).toEqual(['bones']);
    expect(pathsOf(zod, { kind: 'Fox', lives: 9 })).toEqual(['kind']);
  });

  it('chooses by its mapping, whether that has references or names', () => {
    const mapping = { cat: ref('Cat').$ref, kitten: 'Cat' };
    const { accepts } = compile({ oneOf, discriminator: { propertyName: 'kind', mapping } }, pets);
    const verdicts = ['cat', 'kitten', 'Cat', 'Dog'].map((kind) => accepts({ kind, lives: 9 }));
    expect([...verdicts, accepts({ kind: 'Dog', bones: 1 })]).toEqual([true, true, false, false, true]);
  });

  it("yields to a branch's own tags", () => {
    const schemas = { Cat: object({ kind: { const: 'c' } }, 'kind'), Dog: object({ kind: { enum: ['d'] } }, 'kind') };
    const { accepts } = compile({ oneOf, discriminator: { propertyName: 'kind' } }, schemas);
    expect(['c', 'd', 'Cat'].map((kind) => accepts({ kind }))).toEqual([true, true, false]);
  });

  it('sends other tags, and none, to the default mapping', () => {
    const discriminator = { propertyName: 'kind', defaultMapping: 'Other' };
    const { accepts } = compile(
      { oneOf: [ref('Cat'), ref('Other')], discriminator },
      { ...pets, Other: object({}) },
      '3.2.0',
    );
    expect([{ kind: 'Fox' }, {}, { kind: 'Cat' }].map(accepts)).toEqual([true, true, false]);
  });

  it('on a parent holds a value to the child that it names', () => {
    const schemas = { ...pets, Pet: { ...Pet, discriminator: { propertyName: 'kind' } }, Lion: child('Cat', 'mane') };
    const { accepts } = compile(ref('Pet'), schemas, '3.0.3');
    const valid = [{ kind: 'Cat', lives: 9 }, { kind: 'Lion', lives: 9, mane: 1 }, { kind: 'Fox' }];
    const invalid = [{ kind: 'Cat' }, { kind: 'Lion', lives: 9 }, {}];
    expect([valid.filter(accepts), invalid.filter(accepts)]).toEqual([valid, []]);
  });

  it('is no loop where the parent lists children that extend it', () => {
    const schemas = { ...pets, Pet: { ...Pet, oneOf, discriminator: { propertyName: 'kind' } } };
    const { accepts, codes } = compile(ref('Pet'), schemas, '3.0.3');
    expect([codes, accepts({ kind: 'Cat', lives: 9 }), accepts({ kind: 'Cat', bones: 1 })]).toEqual([[], true, false]);
  });
});

describe('oneOf', () => {
  it('is exact where each branch has values of its own, and names the fields', () => {
    const oneOf = [{ required: ['id'] }, { required: ['email'] }];
    const { accepts, zod } = compile({ ...object({ id: text, email: text }), oneOf });
    expect([{ id: '' }, { email: '' }, {}].map(accepts)).toEqual([true, true, false]);
    expect(zod.safeParse({ id: '', email: '' }).error.issues[0].message).toBe('must have only one of id, email');
  });

  it.each([
    ['objects that require nothing', [object({ a: text }), object({ b: text })], { a: '' }],
    [
      'an object that extends another',
      [object({ a: text }, 'a'), object({ a: text, b: text }, 'a', 'b')],
      { a: '', b: '' },
    ],
    [
      'objects that only readOnly fields tell apart',
      ['a', 'b'].map((name) => object({ [name]: { ...text, readOnly: true } }, name)),
      {},
    ],
    ['an integer and a number', [integer, { type: 'number' }], 1],
    ['a string and an enum', [text, { ...text, enum: ['auto'] }], 'auto'],
    [
      'two formats',
      [
        { ...text, format: 'uri' },
        { ...text, format: 'uuid' },
      ],
      '3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b',
    ],
    [
      'two arrays',
      [
        { type: 'array', items: text },
        { type: 'array', items: integer },
      ],
      [],
    ],
    [
      'two nullable branches',
      [
        { ...text, nullable: true },
        { ...integer, nullable: true },
      ],
      null,
    ],
  ])('takes a value that fits both of %s', (_name, oneOf, value) => {
    const { accepts } = compile({ oneOf });
    expect([accepts(value), accepts(true)]).toEqual([true, false]);
  });
});

describe('nested unions', () => {
  const branches = (next: object) => ({ anyOf: ['a', 'b', 'c'].map((name) => object({ next, [name]: text }, name)) });
  const levels = Array.from({ length: 40 }, (_, level) => [`L${level}`, branches(ref(`L${level + 1}`))]);

  /** Counts how often the innermost value is read. */
  function nest(leaf: unknown) {
    const counted = { reads: 0, value: {} };
    counted.value = Object.defineProperty({}, 'c', { enumerable: true, get: () => ++counted.reads && leaf });
    for (let level = 1; level < 40; level++) counted.value = { next: counted.value, c: '' };
    return counted;
  }

  it.each([
    ['recursive', { L0: branches(ref('L0')) }],
    ['layered', { ...Object.fromEntries(levels), L40: text }],
    ['intersected', { L0: { allOf: [ref('A'), ref('B')] }, A: branches(ref('L0')), B: branches(ref('L0')) }],
  ])('do not multiply the work or the issues when %s', (_kind, schemas) => {
    const { zod } = compile(ref('L0'), schemas);
    const [good, bad] = [nest(''), nest(1)];
    expect(zod.safeParse(good.value).success).toBe(true);
    const report = JSON.stringify(zod.safeParse(bad.value).error.issues);
    expect(report).toContain('expected string, received number');
    expect(report.length).toBeLessThan(1e6);
    expect(Math.max(good.reads, bad.reads)).toBeLessThan(1000);
  });
});
