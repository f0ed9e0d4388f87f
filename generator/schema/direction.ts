// A request leaves out what is `readOnly`, and a reply need not have what is `writeOnly`.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { conjuncts } from '../../runtime/schema/flatten.js';
import { asObject, branchesOf, omit, propertiesOf, refName, type Schemas } from '../../runtime/schema/keywords.js';
import { forEachChild } from './walk.js';

export type Direction = 'request' | 'reply';

const MARKS = { request: 'readOnly', reply: 'writeOnly' } as const;

function isMarked(schema: JsonSchema, mark: string, schemas: Schemas): boolean {
  const node = asObject(schema);
  if (node[mark]) return true;
  const [first, second] = branchesOf(node) ?? [];
  if (first && asObject(second ?? true).type === 'null') return isMarked(first, mark, schemas);
  return Boolean(node.$ref || node.allOf) && conjuncts(node, schemas).some((part) => part[mark]);
}

/** The properties that do not travel in a direction, wherever among an object's parts they are declared. */
export function absentNames(parts: JsonSchemaObject[], direction: Direction, schemas: Schemas): string[] {
  const names: string[] = [];
  for (const { properties } of parts)
    for (const name in properties) if (isMarked(properties[name], MARKS[direction], schemas)) names.push(name);
  return names;
}

/** Whether a schema reads differently in the two directions, leaving aside the schemas that it refers to. */
export function isDirectional(schema: JsonSchema, schemas: Schemas): boolean {
  if (typeof schema === 'boolean') return false;
  if (schema.properties && absentNames([schema], 'request', schemas).length > 0) return true;
  if (schema.required || schema.allOf || (schema.$ref && schema.properties)) {
    const parts = conjuncts(schema, schemas);
    const unsent = absentNames(parts, 'reply', schemas);
    if (unsent.some((name) => parts.some((part) => part.required?.includes(name)))) return true;
  }
  let found = false;
  forEachChild(schema, (child) => {
    found ||= isDirectional(child, schemas);
  });
  return found;
}

export function withoutAbsent(schema: JsonSchemaObject, absent: string[], direction: Direction): JsonSchemaObject {
  const required = schema.required?.filter((name: string) => !absent.includes(name)) ?? [];
  const trimmed = required.length > 0 ? { ...schema, required } : omit(schema, 'required');
  if (direction === 'reply' || !schema.properties) return trimmed;
  // A caller may send back a record that it has read, so a closed object still lets these keys through.
  const isClosed = (schema.additionalProperties ?? schema.unevaluatedProperties ?? true) !== true;
  const properties = propertiesOf(schema).flatMap(([name, property]) => {
    if (!absent.includes(name)) return [[name, property]];
    return isClosed ? [[name, { readOnly: true }]] : [];
  });
  return { ...trimmed, properties: Object.fromEntries(properties) };
}

/** Whether the schema behind `$ref` requires a name that only its surroundings mark as absent. */
export function requiresAbsent(ref: string, absent: string[], direction: Direction, schemas: Schemas): boolean {
  const parts = conjuncts(schemas[refName(ref)] ?? true, schemas);
  const own = absentNames(parts, direction, schemas);
  return absent.some((name) => !own.includes(name) && parts.some((part) => part.required?.includes(name)));
}
