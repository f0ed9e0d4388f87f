import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { call, list, record } from './layout.js';
import { methods } from './scalars.js';
import type { Writer } from './writer.js';

export const writeRange = (min?: number, max?: number): string =>
  record([
    ['min', min?.toString()],
    ['max', max?.toString()],
  ]);

/** The array, then the rules that it must meet too. */
export function writeArray(schema: JsonSchemaObject, writer: Writer): string[] {
  const { items, prefixItems, minContains, maxContains } = schema;
  const element = writer.write(prefixItems ? true : (items ?? true));
  const pieces = [call('z.array', element) + methods(schema, { minItems: 'min', maxItems: 'max' })];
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
