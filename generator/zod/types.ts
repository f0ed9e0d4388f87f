// TypeScript cannot infer the type of a constant that refers to itself, so a recursive schema's type is written out.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { acceptsAnything, branchesOf, typesOf, valuesOf } from '../../runtime/schema/keywords.js';
import { block, commentOn } from './layout.js';
import { fieldNames, fieldSchema } from './objects.js';
import { partsOf } from './parts.js';
import { stringLiteral, valueLiteral } from './text.js';

/** The members of a union. */
type Type = string[];

const UNKNOWN: Type = ['unknown'];
const print = (type: Type): string =>
  type.includes('unknown') ? 'unknown' : [...new Set(type)].join(' | ') || 'never';
const operand = (type: Type): string =>
  print(type) === type[0] || type.includes('unknown') ? print(type) : `(${print(type)})`;

function objectType(schema: JsonSchemaObject): string {
  const names = fieldNames(schema);
  const others = schema.patternProperties ? true : (schema.additionalProperties ?? true);
  const lines = names.map((name) => {
    const property = fieldSchema(schema, name);
    const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : stringLiteral(name);
    return `${commentOn(property)}${key}${schema.required?.includes(name) ? '' : '?'}: ${typeOf(property)}`;
  });
  if (names.length === 0) return `{ [key: string]: ${typeOf(others)} }`;
  return block('{', others === false ? lines : [...lines, '[key: string]: unknown'], '}', ';');
}

function ownType(schema: JsonSchemaObject): Type {
  const values = valuesOf(schema);
  if (values) return values.map((value) => (value && typeof value === 'object' ? 'unknown' : valueLiteral(value)));
  return (typesOf(schema) ?? (schema.properties ? ['object'] : UNKNOWN)).map((type) => {
    if (type === 'object') return objectType(schema);
    if (type === 'array') return `${operand(membersOf(schema.prefixItems ? true : (schema.items ?? true)))}[]`;
    return type === 'integer' ? 'number' : type;
  });
}

function membersOf(schema: JsonSchema): Type {
  if (typeof schema === 'boolean' || acceptsAnything(schema)) return schema ? UNKNOWN : [];
  const { own, bases } = partsOf(schema);
  const factors = [
    ...bases.map((name) => [name]),
    ownType(own),
    branchesOf(own)?.flatMap((branch) => membersOf(branch)) ?? UNKNOWN,
  ].filter((factor) => !factor.includes('unknown'));
  return factors.length > 1 ? [factors.map(operand).join(' & ')] : (factors[0] ?? UNKNOWN);
}

export const typeOf = (schema: JsonSchema): string => print(membersOf(schema));
