// Writes "all of these schemas" as one schema. What one object cannot say stays behind in `allOf`.

import type { JsonSchema, JsonSchemaObject } from '../core/declaration/catalog.js';
import { canonicalJson } from '../core/json.js';
import { ANNOTATIONS, acceptsAnything, commonTypes, pick, propertiesOf, propertyOf, typeKeyword } from './keywords.js';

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
