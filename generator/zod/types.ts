// TypeScript cannot infer the type of a constant that refers to itself, so a recursive schema's type is written out.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { acceptsAnything, branchesOf, typesOf, valuesOf } from '../../runtime/schema/keywords.js';
import { partsOf } from './forms.js';
import { fieldNames, fieldSchema } from './objects.js';
import { block, commentOn } from './print.js';
import { stringLiteral, valueLiteral } from './text.js';

export interface Type {
  code: string;
  /** The shared schemas that it names. */
  refs: string[];
  /** A union or an intersection, which needs brackets as an operand. */
  isCompound?: boolean;
}

const plain = (code: string): Type => ({ code, refs: [] });
const UNKNOWN = plain('unknown');
const refsOf = (types: Type[]): string[] => types.flatMap(({ refs }) => refs);
const operand = ({ code, isCompound }: Type): string => (isCompound ? `(${code})` : code);

function union(members: Type[]): Type {
  if (members.includes(UNKNOWN)) return UNKNOWN;
  const distinct = [...new Map(members.map((member) => [member.code, member])).values()];
  if (distinct.length < 2) return distinct[0] ?? plain('never');
  return { code: distinct.map(({ code }) => code).join(' | '), refs: refsOf(distinct), isCompound: true };
}

function objectType(schema: JsonSchemaObject): Type {
  const names = fieldNames(schema);
  const others = schema.patternProperties ? true : (schema.additionalProperties ?? true);
  if (names.length === 0) {
    const { code, refs } = typeOf(others);
    return { code: `{ [key: string]: ${code} }`, refs };
  }
  const fields = names.map((name) => {
    const property = fieldSchema(schema, name);
    const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : stringLiteral(name);
    const { code, refs } = typeOf(property);
    return { code: `${commentOn(property)}${key}${schema.required?.includes(name) ? '' : '?'}: ${code}`, refs };
  });
  const lines = [...fields.map(({ code }) => code), ...(others === false ? [] : ['[key: string]: unknown'])];
  return { code: block('{', lines, '}', ';'), refs: refsOf(fields) };
}

function ownTypes(schema: JsonSchemaObject): Type[] {
  const values = valuesOf(schema);
  if (values) return values.map((value) => (value && typeof value === 'object' ? UNKNOWN : plain(valueLiteral(value))));
  const types = typesOf(schema) ?? (schema.properties ? ['object'] : undefined);
  if (!types) return [UNKNOWN];
  return types.map((type) => {
    if (type === 'object') return objectType(schema);
    if (type !== 'array') return plain(type === 'integer' ? 'number' : type);
    const item = typeOf(schema.prefixItems ? true : (schema.items ?? true));
    return { code: `${operand(item)}[]`, refs: item.refs };
  });
}

export function typeOf(schema: JsonSchema): Type {
  if (typeof schema === 'boolean' || acceptsAnything(schema)) return schema ? UNKNOWN : union([]);
  const { own, bases } = partsOf(schema);
  const factors = [
    ...bases.map((name) => ({ code: name, refs: [name] })),
    union(ownTypes(own)),
    union(branchesOf(own)?.map(typeOf) ?? [UNKNOWN]),
  ].filter((factor) => factor !== UNKNOWN);
  if (factors.length < 2) return factors[0] ?? UNKNOWN;
  return { code: factors.map(operand).join(' & '), refs: refsOf(factors), isCompound: true };
}
