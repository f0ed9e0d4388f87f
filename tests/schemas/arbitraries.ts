// Random schemas and values over one small vocabulary, so that the two often meet.
import fc from 'fast-check';

const key = fc.constantFrom('a', 'b', 'c', 'ab');
const keys = fc.uniqueArray(key, { minLength: 1, maxLength: 2 });
const count = fc.integer({ min: 0, max: 3 });
const type = fc.constantFrom('object', 'array', 'string', 'number', 'integer', 'boolean', 'null');
const pattern = fc.constantFrom('^a', 'b$', '^(a|ab)+$', '^.$');
const scalar = fc.constantFrom(null, true, false, 0, 1, 2, 1.5, -3, '', 'a', 'ab', 'abc', '💩');

export const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

/** `whole` may be referred to anywhere, and `part` only for a property or an item, which keeps loops productive. */
export function schemaOver(whole: string[], part: string[]) {
  const refs = (names: string[]) => names.map((name) => fc.constant({ $ref: `#/components/schemas/${name}` }));
  const plain = fc.oneof(
    type.map((name) => ({ type: name })),
    fc.uniqueArray(type, { minLength: 2, maxLength: 3 }).map((names) => ({ type: names })),
    fc.record({ enum: fc.uniqueArray(value, { minLength: 1, maxLength: 3, selector: (v) => JSON.stringify(v) }) }),
    fc.record({ const: scalar }),
    fc.record({ required: keys }),
    fc.record({ pattern }),
    fc.record({ uniqueItems: fc.boolean() }),
    fc.record({ multipleOf: fc.constantFrom(0.5, 2) }),
    fc.record({ dependentRequired: fc.dictionary(key, keys, { maxKeys: 2 }) }),
    fc
      .tuple(fc.constantFrom('min', 'max'), fc.constantFrom('Length', 'Items', 'Properties', 'imum'), count)
      .map(([end, measure, bound]) => ({ [end + measure]: bound })),
    fc.record({ exclusiveMinimum: count }),
    ...refs(whole),
  );
  return fc.letrec((tie) => {
    const inner = fc.oneof(
      { weight: 6, arbitrary: tie('schema') },
      ...refs(part).map((arbitrary) => ({ weight: 1, arbitrary })),
    );
    const several = fc.array(tie('schema'), { minLength: 1, maxLength: 3 });
    const holding = (child, ...keywords: string[]) => keywords.map((keyword) => fc.record({ [keyword]: child }));
    const properties = fc.dictionary(key, inner, { minKeys: 1, maxKeys: 3 });
    const nested = fc.oneof(
      ...holding(several, 'allOf', 'anyOf', 'oneOf'),
      ...holding(inner, 'items', 'additionalProperties', 'unevaluatedProperties'),
      ...holding(tie('schema'), 'not', 'propertyNames'),
      ...holding(properties, 'properties'),
      fc.record({ type: fc.constant('object'), properties, required: keys }),
      fc.record({ type: fc.constant('object'), properties }),
      fc.record({ prefixItems: fc.array(inner, { minLength: 1, maxLength: 2 }) }),
      fc.record({ contains: inner, minContains: count }),
      fc.record({ patternProperties: fc.dictionary(pattern, inner, { maxKeys: 2 }) }),
      fc.record({ dependentSchemas: fc.dictionary(key, tie('schema'), { maxKeys: 1 }) }),
      fc
        .tuple(tie('schema'), tie('schema'), tie('schema'))
        .map((parts) => Object.fromEntries(['if', 'then', 'else'].map((keyword, index) => [keyword, parts[index]]))),
    );
    const keyword = fc.oneof({ maxDepth: 3, depthSize: 'medium' }, plain, nested);
    const joined = fc.array(keyword, { minLength: 1, maxLength: 3 }).map((parts) => Object.assign({}, ...parts));
    return { schema: fc.oneof({ weight: 12, arbitrary: joined }, { weight: 1, arbitrary: fc.boolean() }) };
  }).schema;
}

export const contract = fc.record({
  schema: schemaOver(['A', 'B'], ['A', 'B']),
  schemas: fc.record({ A: schemaOver(['B'], ['A', 'B']), B: schemaOver([], []) }),
});

const TRAPS = [
  '*/',
  '/*',
  '*',
  '/',
  '//',
  "'",
  '"',
  '`',
  '$',
  '{',
  '}',
  '\\',
  '\n',
  '\r',
  '\u2028',
  '\u2029',
  '\u202e',
  '\0',
  '\ud800',
  ' ',
];
const WORDS = [
  '__proto__',
  'constructor',
  'then',
  '@ts-ignore',
  '@ts-nocheck',
  '@license',
  'biome-ignore',
  ';throw 1;',
  '.nullable()',
];
/** Text that tries to leave a string or a comment. */
export const hostile = fc
  .array(fc.constantFrom(...TRAPS, ...WORDS, 'a', '💩'), { maxLength: 6 })
  .map((parts) => parts.join(''));
