// Where a schema keeps other schemas.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { asObject, refName, type Schemas } from '../../runtime/schema/keywords.js';

export const HOLDS: ReadonlyMap<string, 'one' | 'list' | 'map'> = new Map([
  ['properties', 'map'],
  ['patternProperties', 'map'],
  ['dependentSchemas', 'map'],
  ['allOf', 'list'],
  ['anyOf', 'list'],
  ['oneOf', 'list'],
  ['prefixItems', 'list'],
  ['items', 'one'],
  ['contains', 'one'],
  ['additionalProperties', 'one'],
  ['propertyNames', 'one'],
  ['unevaluatedItems', 'one'],
  ['unevaluatedProperties', 'one'],
  ['not', 'one'],
  ['if', 'one'],
  ['then', 'one'],
  ['else', 'one'],
]);

/** Keywords whose schemas apply to the value itself, and not to a part of it. */
export const IN_PLACE: ReadonlySet<string> = new Set([
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
]);

export function forEachChild(schema: JsonSchemaObject, visit: (child: JsonSchema, keyword: string) => void): void {
  for (const keyword in schema) {
    const holds = HOLDS.get(keyword);
    if (holds === 'one') visit(schema[keyword], keyword);
    else if (holds) for (const child of Object.values<JsonSchema>(schema[keyword])) visit(child, keyword);
  }
}

/** A copy with each direct subschema replaced. */
export function mapChildren(
  schema: JsonSchemaObject,
  change: (child: JsonSchema, keyword: string) => JsonSchema,
): JsonSchemaObject {
  const copy = { ...schema };
  for (const keyword in schema) {
    const holds = HOLDS.get(keyword);
    const held = schema[keyword];
    if (holds === 'one') copy[keyword] = change(held, keyword);
    else if (holds === 'list') copy[keyword] = held.map((child: JsonSchema) => change(child, keyword));
    else if (holds === 'map') {
      // A spread makes even `__proto__` an own key, so that assigning to it is safe.
      copy[keyword] = { ...held };
      for (const name in held) copy[keyword][name] = change(held[name], keyword);
    }
  }
  return copy;
}

/** The names that a schema refers to, through the keywords in `through` or else through all. */
export function referencesOf(
  schema: JsonSchema,
  through?: ReadonlySet<string>,
  found = new Set<string>(),
): Set<string> {
  if (typeof schema === 'boolean') return found;
  if (schema.$ref) found.add(refName(schema.$ref));
  forEachChild(schema, (child, keyword) => {
    if (!through || through.has(keyword)) referencesOf(child, through, found);
  });
  return found;
}

type Summary<Facts> = (schema: JsonSchema, schemas: Schemas) => Facts;

/**
 * Sums up a schema with all that it takes in by `$ref` and `allOf`. Each is summed up once, from the summaries of
 * its bases, so a chain costs linear time where listing every link's conjuncts would cost quadratic.
 */
export function summarise<Facts>(
  sum: (part: JsonSchemaObject, bases: Facts[], schemas: Schemas) => Facts,
): Summary<Facts> {
  const known = new WeakMap<JsonSchemaObject, Facts>();
  return (schema, schemas) => {
    const root = asObject(schema);
    if (!root.$ref && !root.allOf) return sum(root, [], schemas);
    const opened = new Map<JsonSchemaObject, JsonSchemaObject[]>();
    const pending = [root];
    for (let part = pending.pop(); part; part = pending.pop()) {
      if (known.has(part)) continue;
      const bases = opened.get(part);
      if (bases) {
        known.set(
          part,
          sum(
            part,
            bases.map((base) => known.get(base) as Facts),
            schemas,
          ),
        );
        continue;
      }
      const members = [...(part.$ref ? [schemas[refName(part.$ref)] ?? true] : []), ...(part.allOf ?? [])].map(
        asObject,
      );
      opened.set(part, members);
      pending.push(part, ...members);
    }
    return known.get(root) as Facts;
  };
}

/** Whether any part of a schema meets a test. */
export const anyPart = (test: (part: JsonSchemaObject) => unknown): Summary<boolean> =>
  summarise((part, bases) => bases.includes(true) || Boolean(test(part)));
