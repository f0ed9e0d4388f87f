// A request leaves out what is `readOnly`, and a reply need not have what is `writeOnly`.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { conjuncts } from '../../runtime/schema/flatten.js';
import { asObject, branchesOf, omit, propertiesOf, refName, type Schemas } from '../../runtime/schema/keywords.js';
import { anyPart, forEachChild, summarise } from './walk.js';

export type Direction = 'request' | 'reply';

const HAS_MARK = { request: anyPart((part) => part.readOnly), reply: anyPart((part) => part.writeOnly) };

function isMarked(schema: JsonSchema, direction: Direction, schemas: Schemas): boolean {
  if (HAS_MARK[direction](schema, schemas)) return true;
  const [first, second] = branchesOf(asObject(schema)) ?? [];
  return first !== undefined && asObject(second ?? true).type === 'null' && isMarked(first, direction, schemas);
}

function ownAbsent({ properties }: JsonSchemaObject, direction: Direction, schemas: Schemas): string[] {
  const names: string[] = [];
  for (const name in properties) if (isMarked(properties[name], direction, schemas)) names.push(name);
  return names;
}

const absentIn = (direction: Direction) =>
  summarise<string[]>((part, bases, schemas) => {
    const own = ownAbsent(part, direction, schemas);
    return bases.length === 0 ? own : [...new Set([...bases.flat(), ...own])];
  });

const ABSENT = { request: absentIn('request'), reply: absentIn('reply') };

/** The properties that do not travel in a direction, wherever among an object's parts they are declared. */
export const absentNames = (schema: JsonSchema, direction: Direction, schemas: Schemas): string[] =>
  ABSENT[direction](schema, schemas);

const requiresAny = (schema: JsonSchema, names: string[], schemas: Schemas): boolean =>
  names.length > 0 && conjuncts(schema, schemas).some(({ required }) => names.some((name) => required?.includes(name)));

/** Whether a schema reads differently in the two directions, leaving aside the schemas that it refers to. */
export function isDirectional(schema: JsonSchema, schemas: Schemas): boolean {
  if (typeof schema === 'boolean') return false;
  if (ownAbsent(schema, 'request', schemas).length > 0) return true;
  const isObject = schema.required || schema.allOf || (schema.$ref && schema.properties);
  if (isObject && requiresAny(schema, absentNames(schema, 'reply', schemas), schemas)) return true;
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
  const target = schemas[refName(ref)] ?? true;
  const own = new Set(absentNames(target, direction, schemas));
  return requiresAny(
    target,
    absent.filter((name) => !own.has(name)),
    schemas,
  );
}
