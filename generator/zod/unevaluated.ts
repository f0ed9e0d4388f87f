import type { JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { acceptsAnything, omit } from '../../runtime/schema/keywords.js';
import { contributions, evaluatesAllItems, evaluatesAllKeys } from '../schema/evaluated.js';
import { IN_PLACE } from '../schema/walk.js';
import type { Writer } from './emitter.js';
import { list, record } from './print.js';
import { stringLiteral } from './text.js';

type Entries = [key: string, code: string | undefined][];

const ALL: Entries = [['all', 'true']];

function writeNames(map: object = {}): string | undefined {
  const names = Object.keys(map);
  return names.length > 0 ? list(names.map(stringLiteral)) : undefined;
}

export const writeKeys = (part: JsonSchemaObject): Entries => [
  ['names', writeNames(part.properties)],
  ['patterns', writeNames(part.patternProperties)],
];

const writeItems = (part: JsonSchemaObject, writer: Writer): Entries => [
  ['first', part.prefixItems?.length.toString()],
  ['matching', 'contains' in part ? writer.write(part.contains) : undefined],
];

export const hasUnevaluated = (schema: JsonSchemaObject): boolean =>
  'unevaluatedProperties' in schema || 'unevaluatedItems' in schema;

function writeRule(
  keyword: 'unevaluatedProperties' | 'unevaluatedItems',
  schema: JsonSchemaObject,
  writer: Writer,
): string[] {
  if (acceptsAnything(schema[keyword] ?? true)) return [];
  const entries = contributions(schema, writer.schemas).flatMap(({ when, part }) => {
    let covered: Entries;
    if (keyword === 'unevaluatedItems') covered = evaluatesAllItems(part) ? ALL : writeItems(part, writer);
    else covered = evaluatesAllKeys(part) ? ALL : writeKeys(part);
    if (covered.every(([, code]) => code === undefined)) return [];
    const conditions = when.length > 0 ? list(when.map((condition) => writer.write(condition))) : undefined;
    return record([['when', conditions], ...covered]);
  });
  return [writer.helper(keyword, writer.write(schema[keyword]), list(entries))];
}

export function writeUnevaluated(schema: JsonSchemaObject, known: string[] | undefined, writer: Writer): string {
  const rest = omit(schema, 'unevaluatedProperties', 'unevaluatedItems');
  const isAlone = !schema.$ref && !Object.keys(schema).some((keyword) => IN_PLACE.has(keyword));
  if (isAlone && !('unevaluatedItems' in schema))
    return writer.write({ additionalProperties: schema.unevaluatedProperties, ...rest }, known);
  // A condition that holds this very schema only decides which keys count, and need not check them again.
  if (writer.planning.has(schema)) return writer.write(rest, known);
  const code = writer.write(rest, known);
  writer.planning.add(schema);
  const rules = [
    ...writeRule('unevaluatedProperties', schema, writer),
    ...writeRule('unevaluatedItems', schema, writer),
  ];
  writer.planning.delete(schema);
  return rules.length > 0 ? writer.helper('allOf', code, ...rules) : code;
}
