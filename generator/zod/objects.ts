import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { merge } from '../../runtime/schema/flatten.js';
import { acceptsAnything, constraintsOf, propertyOf } from '../../runtime/schema/keywords.js';
import type { Writer } from './emitter.js';
import { block, call, commentOn, field, list, record } from './print.js';
import { writeRange } from './scalars.js';
import { stringLiteral } from './text.js';
import { writeKeys } from './unevaluated.js';

export const fieldNames = (schema: JsonSchemaObject): string[] => [
  ...new Set([...Object.keys(schema.properties ?? {}), ...(schema.required ?? [])]),
];

const isInherited = (name: string): boolean => name in Object.prototype;

/** A name that is required and not declared is one of the additional properties. */
export const fieldSchema = (schema: JsonSchemaObject, name: string): JsonSchema =>
  propertyOf(schema, name) ?? (schema.patternProperties ? true : (schema.additionalProperties ?? true));

function writeShape(schema: JsonSchemaObject, names: string[], writer: Writer): string {
  const required = new Set(schema.required);
  const lines = names.map((name) => {
    const property = fieldSchema(schema, name);
    return commentOn(property) + field(name, writer.write(property) + (required.has(name) ? '' : '.optional()'));
  });
  return block('{', lines, '}');
}

function writeFields(schema: JsonSchemaObject, writer: Writer): string {
  const names = fieldNames(schema);
  const others = schema.patternProperties ? true : (schema.additionalProperties ?? true);
  if (names.length === 0 && others !== false)
    return writer.zod('record', `${writer.zod('string')}, ${writer.write(others)}`);
  const shape = writeShape(schema, names, writer);
  let code = writer.zod('looseObject', shape);
  if (others === false) code = writer.zod('strictObject', shape);
  else if (!acceptsAnything(others)) code = `${writer.zod('object', shape)}.catchall(${writer.write(others)})`;
  return names.some(isInherited) ? writer.helper('ownKeys', code) : code;
}

const writeEach = (schemas: Record<string, JsonSchema>, write: (schema: JsonSchema) => string): string =>
  record(Object.entries(schemas).map(([key, schema]) => [key, write(schema)]));

/** The object, then the rules that it must meet too. */
export function writeObject(schema: JsonSchemaObject, writer: Writer): string[] {
  const { patternProperties, additionalProperties = true, minProperties, maxProperties } = schema;
  const pieces = [writeFields(schema, writer)];
  if (patternProperties) {
    pieces.push(
      writer.helper(
        'patternProperties',
        writeEach(patternProperties, (child) => writer.write(child)),
      ),
    );
    if (!acceptsAnything(additionalProperties))
      pieces.push(
        writer.helper('unevaluatedProperties', writer.write(additionalProperties), list([record(writeKeys(schema))])),
      );
  }
  if ((minProperties ?? maxProperties) !== undefined)
    pieces.push(writer.helper('propertyCount', writeRange(minProperties, maxProperties)));
  if (schema.propertyNames !== undefined)
    pieces.push(writer.helper('propertyNames', writer.write(schema.propertyNames, ['string'])));
  if (schema.dependentRequired) {
    const needs = Object.entries<string[]>(schema.dependentRequired);
    pieces.push(
      writer.helper(
        'dependentRequired',
        record(needs.map(([name, others]) => [name, list(others.map(stringLiteral))])),
      ),
    );
  }
  if (schema.dependentSchemas) {
    const dependents = writeEach(schema.dependentSchemas, (dependent) => writer.write(dependent, ['object']));
    pieces.push(writer.helper('dependentSchemas', dependents));
  }
  return pieces;
}

const PLAIN_KEYWORDS = ['type', 'properties', 'required', 'additionalProperties'];

const hasOnlyFields = (schema: JsonSchemaObject): boolean =>
  (schema.type ?? 'object') === 'object' &&
  constraintsOf(schema).every((keyword) => PLAIN_KEYWORDS.includes(keyword)) &&
  !fieldNames(schema).some(isInherited);

const isOpen = (schema: JsonSchemaObject): boolean => acceptsAnything(schema.additionalProperties ?? true);

/** The keywords of `own` and its bases together, where one zod object can hold them. */
export function objectShape(
  own: JsonSchemaObject,
  bases: string[],
  writer: Pick<Writer, 'shapeOf'>,
): JsonSchemaObject | undefined {
  if (!hasOnlyFields(own)) return undefined;
  if (bases.length === 0) return own.type && fieldNames(own).length > 0 ? own : undefined;
  const shapes = bases.flatMap((name) => writer.shapeOf(name) ?? []);
  const [first, ...others] = shapes;
  if (!first || shapes.length < bases.length || ![own, ...others].every(isOpen)) return undefined;
  const merged = merge([...shapes, own]);
  // `.extend` would let a new field into a closed base.
  return isOpen(first) || fieldNames(merged).every((name) => propertyOf(first, name) !== undefined)
    ? merged
    : undefined;
}

/** `Base.extend({ ... })`, with the fields that are new or that differ from the base's. */
export function writeExtension(merged: JsonSchemaObject, bases: string[], writer: Writer): string {
  const shapes = bases.flatMap((name) => writer.shapeOf(name) ?? []);
  const changed = fieldNames(merged).filter((name) => {
    const base = shapes.findLast((shape) => propertyOf(shape, name) !== undefined || shape.required?.includes(name));
    const isRequired = (schema: JsonSchemaObject): boolean => schema.required?.includes(name) ?? false;
    return !base || propertyOf(base, name) !== propertyOf(merged, name) || isRequired(base) !== isRequired(merged);
  });
  const [first, ...others] = bases.map((name) => writer.ref(name));
  const additions = others.map((name) => `${name}.shape`);
  if (changed.length > 0) additions.push(writeShape(merged, changed, writer));
  return first + additions.map((addition) => call('.extend', addition)).join('');
}
