// Carries across the conversion of Swagger 2.0 what the converter would lose from its schemas.
import { isContainer, isObject, type JsonObject } from '../../runtime/core/json.js';
import { fragmentPointer, keysOf, valueAtPointer } from '../contract/pointer.js';
import { type Position, positionOf } from './position.js';

/** The converter deletes a boolean `required` in silence. */
const KEPT_REQUIRED = 'x-boolean-required';

/** The converter moves the schemas of replies and bodies, and not the references into them. */
const INTO_MOVED_SCHEMA = /^(#\/(?:responses|parameters|paths)\/.*?\/schema)(\/.*)?$/;

function eachSchema(value: unknown, position: Position, visit: (schema: JsonObject) => void): void {
  if (!isContainer(value) || position === 'unused') return;
  if (position === 'schema' && isObject(value)) visit(value);
  for (const [key, member] of Object.entries(value)) eachSchema(member, positionOf(position, key), visit);
}

export function protectSchemas(swagger: JsonObject): void {
  const named: JsonObject = {};
  eachSchema(swagger, 'object', (schema) => {
    if (typeof schema.required === 'boolean') schema[KEPT_REQUIRED] = schema.required;
    const [, moved, rest = ''] = INTO_MOVED_SCHEMA.exec(String(schema.$ref)) ?? [];
    const target = moved && valueAtPointer(swagger, fragmentPointer(moved));
    if (!target) return;
    const name = keysOf(fragmentPointer(moved))
      .join('.')
      .replace(/[^\w.]/g, (character) => `-${character.charCodeAt(0)}`);
    named[name] = target;
    schema.$ref = `#/definitions/${name}${rest}`;
  });
  swagger.definitions = { ...named, ...(swagger.definitions as JsonObject | undefined) };
}

export function restoreSchemas(openapi: JsonObject): void {
  eachSchema(openapi, 'object', (schema) => {
    if (KEPT_REQUIRED in schema) schema.required = schema[KEPT_REQUIRED];
  });
}
