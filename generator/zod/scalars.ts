import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { linearPattern } from '../schema/pattern/speed.js';
import { checkedFormat } from '../schema/plain-keywords.js';
import type { Writer } from './emitter.js';
import { list, record } from './print.js';
import { stringLiteral, valueLiteral } from './text.js';

/** A method for each keyword that the schema has. */
export function methods(schema: JsonSchemaObject, byKeyword: Record<string, string>): string {
  let code = '';
  for (const keyword in byKeyword)
    if (keyword in schema) code += `.${byKeyword[keyword]}(${valueLiteral(schema[keyword])})`;
  return code;
}

/** Printable, and free of what linters take for a mistake in a literal: control escapes, doubled spaces, empty classes. */
const FIT_FOR_LITERAL = /^(?!.*(\\[xuc0]| {2}|\[\^?\]))[ -~\u00c0-\u024f]+$/;

export function writeString(schema: JsonSchemaObject, writer: Writer): string {
  const format = checkedFormat(schema);
  const base = format ? writer.helper('formatted', stringLiteral(format)) : writer.zod('string');
  const code = base + methods(schema, { minLength: 'min', maxLength: 'max' });
  if (!schema.pattern) return code;
  const literal = FIT_FOR_LITERAL.test(schema.pattern) && linearPattern(schema.pattern);
  return literal ? `${code}.regex(${literal})` : writer.helper('matching', stringLiteral(schema.pattern), code);
}

const NUMBER_METHODS = {
  minimum: 'min',
  exclusiveMinimum: 'gt',
  maximum: 'max',
  exclusiveMaximum: 'lt',
  multipleOf: 'multipleOf',
};

export function writeNumber(schema: JsonSchemaObject, isInteger: boolean, writer: Writer): string {
  const isSmall = Number.isSafeInteger(schema.minimum) && Number.isSafeInteger(schema.maximum);
  const base = !isInteger ? writer.zod('number') : isSmall ? writer.zod('int') : writer.helper('integer');
  return base + methods(schema, NUMBER_METHODS);
}

export function writeValues(values: unknown[], writer: Writer): string {
  const literals = [...new Set(values.filter((value) => value !== null).map(valueLiteral))];
  const [only] = literals;
  if (only === undefined) return values.length > 0 ? writer.zod('null') : writer.zod('never');
  if (values.some((value) => value && typeof value === 'object'))
    return writer.helper(
      'equalsOneOf',
      list(values.map((value) => `JSON.parse(${stringLiteral(JSON.stringify(value))})`)),
    );
  const isText = values.every((value) => value === null || typeof value === 'string');
  const code =
    literals.length === 1 ? writer.zod('literal', only) : writer.zod(isText ? 'enum' : 'literal', list(literals));
  return values.includes(null) ? `${code}.nullable()` : code;
}

export const writeRange = (min?: number, max?: number): string =>
  record([
    ['min', min?.toString()],
    ['max', max?.toString()],
  ]);

/** The array, then the rules that it must meet too. */
export function writeArray(schema: JsonSchemaObject, writer: Writer): string[] {
  const { items, prefixItems, minContains, maxContains } = schema;
  const element = writer.write(prefixItems ? true : (items ?? true));
  const pieces = [writer.zod('array', element) + methods(schema, { minItems: 'min', maxItems: 'max' })];
  if (prefixItems) {
    const first = list(prefixItems.map((item: JsonSchema) => writer.write(item)));
    pieces.push(writer.helper('prefixItems', first, ...(items === undefined ? [] : [writer.write(items)])));
  }
  if (schema.uniqueItems) pieces.push(writer.helper('uniqueItems'));
  if ('contains' in schema) {
    const range = (minContains ?? maxContains) === undefined ? [] : [writeRange(minContains, maxContains)];
    pieces.push(writer.helper('contains', writer.write(schema.contains), ...range));
  }
  return pieces;
}
