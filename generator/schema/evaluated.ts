// What `unevaluatedProperties` and `unevaluatedItems` must leave alone, worked out from the schema.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { conjuncts } from '../../runtime/schema/flatten.js';
import type { Schemas } from '../../runtime/schema/keywords.js';

export interface Contribution {
  /** The part counts only for a value that fits all of these. */
  when: JsonSchema[];
  part: JsonSchemaObject;
}

/** Nested choices multiply. Past this many parts, everything counts as evaluated. */
const MAX_CONTRIBUTIONS = 1000;
const EVERYTHING: Contribution = { when: [], part: { additionalProperties: true, items: true } };

function conditionalMembers(part: JsonSchemaObject): [condition: JsonSchema, member: JsonSchema][] {
  const members = [...(part.anyOf ?? []), ...(part.oneOf ?? [])].map((branch) => [branch, branch]);
  if ('if' in part)
    members.push([part.if, part.if], [part.if, part.then ?? true], [{ not: part.if }, part.else ?? true]);
  for (const [name, member] of Object.entries(part.dependentSchemas ?? {}))
    members.push([{ required: [name] }, member]);
  return members as [JsonSchema, JsonSchema][];
}

/** Every schema that applies to the same value as this one, itself included, but for its own `unevaluated` keywords. */
export function contributions(schema: JsonSchemaObject, schemas: Schemas): Contribution[] {
  const { unevaluatedProperties: _properties, unevaluatedItems: _items, ...own } = schema;
  const found = conjuncts(own, schemas).map((part): Contribution => ({ when: [], part }));
  for (const { when, part } of found) {
    if (found.length > MAX_CONTRIBUTIONS) return [EVERYTHING];
    for (const [condition, member] of conditionalMembers(part))
      for (const inner of conjuncts(member, schemas)) found.push({ when: [...when, condition], part: inner });
  }
  return found;
}

export const evaluatesAllKeys = (part: JsonSchemaObject): boolean =>
  'additionalProperties' in part || 'unevaluatedProperties' in part;

export const evaluatesAllItems = (part: JsonSchemaObject): boolean => 'items' in part || 'unevaluatedItems' in part;
