import type { JsonSchema, JsonSchemaObject } from '../core/declaration/catalog.js';
import { ANNOTATIONS, asObject, branchesOf, constraintsOf, pick, refName, type Schemas, typesOf } from './keywords.js';
import { merge } from './merge.js';

/** A schema and all that it takes in by `$ref` and `allOf`, bases first. */
export function conjuncts(schema: JsonSchema, schemas: Schemas): JsonSchemaObject[] {
  const parts: JsonSchemaObject[] = [];
  const seen = new Set<JsonSchema>();
  const pending = [{ part: asObject(schema), opened: false }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { part, opened } = next;
    if (opened) parts.push(part);
    if (seen.has(part)) continue;
    seen.add(part);
    pending.push({ part, opened: true });
    for (const member of part.allOf?.toReversed() ?? []) pending.push({ part: asObject(member), opened: false });
    if (part.$ref) pending.push({ part: asObject(schemas[refName(part.$ref)] ?? true), opened: false });
  }
  return parts;
}

function mergeConjuncts(schema: JsonSchema, schemas: Schemas): JsonSchemaObject {
  const node = asObject(schema);
  if (!node.$ref && !node.allOf) return node;
  const parts = conjuncts(node, schemas).filter((part) => Object.keys(part).some(isOwnKeyword));
  const [first] = parts;
  return first && parts.length === 1 && !first.$ref && !first.allOf ? first : merge(parts);
}

const isOwnKeyword = (keyword: string): boolean => keyword !== '$ref' && keyword !== 'allOf';

export const isNullSchema = (schema: JsonSchema): boolean => asObject(schema).type === 'null';

/** Keywords that would go on refusing `null` after it was added to `type`. */
export const BLIND_TO_TYPE = ['$ref', 'allOf', 'anyOf', 'oneOf', 'not', 'if', 'const'];

/** Adds `null` to a schema that has none of `BLIND_TO_TYPE`. */
export function withNull(schema: JsonSchemaObject): JsonSchemaObject {
  const widened = { ...schema };
  if (schema.type && !typesOf(schema)?.includes('null')) widened.type = [schema.type, 'null'].flat();
  if (schema.enum && !schema.enum.includes(null)) widened.enum = [...schema.enum, null];
  return widened;
}

/**
 * One object to inspect: references at the top followed, `allOf` merged, and "this or null" written with `type`.
 * The result may be a part of the table, and must not be changed.
 */
export function flatten(schema: JsonSchema, schemas: Schemas): JsonSchemaObject {
  const flat = mergeConjuncts(schema, schemas);
  const branches = branchesOf(flat);
  if (!branches || branches.length > 2 || constraintsOf(flat).length > 1) return flat;
  const [only, another] = branches.filter((branch) => !isNullSchema(branch));
  if (only === undefined || another !== undefined) return flat;
  const inner = mergeConjuncts(only, schemas);
  const annotations = pick(flat, (keyword) => ANNOTATIONS.has(keyword));
  if (branches.length === 1) return { ...inner, ...annotations };
  return BLIND_TO_TYPE.some((keyword) => keyword in inner) ? flat : { ...withNull(inner), ...annotations };
}
