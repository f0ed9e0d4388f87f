// Writes "all of these schemas" as one schema. What one object cannot say stays behind in `allOf`.
import type { JsonSchema, JsonSchemaObject } from '../core/declaration/catalog.js';
import { canonicalJson } from '../core/json.js';
import {
  ANNOTATIONS,
  acceptsAnything,
  asObject,
  branchesOf,
  commonTypes,
  constraintsOf,
  pick,
  propertiesOf,
  propertyOf,
  refName,
  type Schemas,
  typeKeyword,
  typesOf,
} from './keywords.js';

export function both(left: JsonSchema, right: JsonSchema): JsonSchema {
  if (left === false || right === false) return false;
  if (left === true || left === right) return right;
  if (right === true) return left;
  return acceptsAnything(left) || acceptsAnything(right) ? { ...left, ...right } : { allOf: [left, right] };
}

function commonValues(left: unknown[], right: unknown[]): unknown[] {
  const allowed = new Set(right.map(canonicalJson));
  return left.filter((value) => allowed.has(canonicalJson(value)));
}

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];

const COMBINE: Record<string, (left: never, right: never) => unknown> = {
  ...Object.fromEntries(LOWER_BOUNDS.map((keyword) => [keyword, Math.max])),
  ...Object.fromEntries(UPPER_BOUNDS.map((keyword) => [keyword, Math.min])),
  type: (left: string | string[], right: string | string[]) => typeKeyword(commonTypes([left].flat(), [right].flat())),
  required: (left: string[], right: string[]) => [...new Set([...left, ...right])],
  enum: commonValues,
  items: both,
  additionalProperties: both,
  propertyNames: both,
  format: (_left: string, right: string) => right,
};

/** Keywords whose meaning depends on each other, under the one that leads them. */
const GROUPS: [leader: string, members: string[]][] = [
  ['if', ['if', 'then', 'else']],
  ['contains', ['contains', 'minContains', 'maxContains']],
  ['prefixItems', ['prefixItems', 'items']],
  ['patternProperties', ['patternProperties', 'additionalProperties']],
];

/** Takes out the groups that several parts speak of, each part's as a schema of its own. */
function separateGroups(parts: JsonSchemaObject[], rest: JsonSchemaObject[]): Set<string> {
  const separated = new Set<string>();
  for (const [leader, members] of GROUPS) {
    if (!parts.some((part) => leader in part)) continue;
    const holders = parts.filter((part) => members.some((keyword) => keyword in part));
    if (holders.length === 1 && leader !== 'patternProperties') continue;
    for (const keyword of members) separated.add(keyword);
    for (const holder of holders) {
      const group = pick(holder, (keyword) => members.includes(keyword));
      if ('additionalProperties' in group)
        group.properties = Object.fromEntries(propertiesOf(holder).map(([name]) => [name, true]));
      rest.push(group);
    }
  }
  return separated;
}

function mergeProperties(parts: JsonSchemaObject[], withAdditional: boolean): Record<string, JsonSchema> {
  const merged = new Map<string, JsonSchema>();
  for (const [name, schema] of parts.flatMap(propertiesOf)) merged.set(name, both(merged.get(name) ?? true, schema));
  for (const part of parts) {
    if (!withAdditional || part.additionalProperties === undefined) continue;
    for (const [name, schema] of merged)
      if (propertyOf(part, name) === undefined) merged.set(name, both(schema, part.additionalProperties));
  }
  return Object.fromEntries(merged);
}

/** Reads neither `$ref` nor `allOf` of a part. The later part's annotations win. */
export function merge(parts: JsonSchemaObject[]): JsonSchemaObject {
  const merged: JsonSchemaObject = {};
  const rest: JsonSchemaObject[] = [];
  const separated = separateGroups(parts, rest);
  for (const part of parts) {
    for (const [keyword, value] of Object.entries(part)) {
      if (keyword === '$ref' || keyword === 'allOf' || separated.has(keyword)) continue;
      const combine = COMBINE[keyword];
      if (!(keyword in merged) || ANNOTATIONS.has(keyword) || keyword === 'properties') merged[keyword] = value;
      else if (combine) merged[keyword] = combine(merged[keyword] as never, value as never);
      else if (merged[keyword] !== value) rest.push({ [keyword]: value });
    }
  }
  if (merged.properties) merged.properties = mergeProperties(parts, !separated.has('additionalProperties'));
  if (rest.length > 0) merged.allOf = rest;
  return merged;
}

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
