// The pieces of an outline that need no budget.
import type { JsonSchema, JsonSchemaObject } from '../core/declaration/catalog.js';
import { flatten } from './flatten.js';
import { allowsType, asObject, branchesOf, omit, type Schemas, typeOfValue, typesOf, valuesOf } from './keywords.js';

/** A schema of at most one type and no choice, with the reference that led to it. */
export type Alternative = [schema: JsonSchemaObject, ref?: string];

const MAX_BRANCHES = 500;

function byType(schema: JsonSchemaObject): JsonSchemaObject[] {
  const values = valuesOf(schema);
  if (typeof schema.type === 'string' && !values) return [schema];
  const types = typesOf(schema);
  if (!types?.length) return [omit(schema, 'type', 'enum')];
  return types.map((type) => {
    const own = values?.filter((value) => allowsType([type], typeOfValue(value)));
    return { ...schema, type, enum: type !== 'null' && own?.length ? own : undefined };
  });
}

/** Nested choices and lists of types, as one flat list. */
export function alternativesOf(flat: JsonSchemaObject, schemas: Schemas): Alternative[] {
  const found: Alternative[] = [];
  const pending: Alternative[] = [[flat]];
  let opened = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [schema, ref] = next;
    const branches = branchesOf(schema) ?? [];
    opened += branches.length;
    if (opened > MAX_BRANCHES) return byType(flat).map((typed) => [typed]);
    // Branches that only say which of an object's fields go together are not worth a copy of it each.
    const addsShape = (branch: JsonSchema): boolean => !schema.properties || 'properties' in flatten(branch, schemas);
    if (!branches.some(addsShape)) {
      for (const typed of byType(schema)) found.push([typed, ref]);
      continue;
    }
    const rest = omit(schema, schema.oneOf ? 'oneOf' : 'anyOf', 'discriminator', 'description', 'title');
    for (const branch of branches.toReversed()) {
      const joined = Object.keys(rest).length > 0 ? { allOf: [rest, branch] } : branch;
      pending.push([flatten(joined, schemas), asObject(branch).$ref ?? ref]);
    }
  }
  return found;
}

/** Above this, a bound is the size of a column or of a machine word, and tells a model nothing. */
const TELLING = { length: 1000, number: 1e9 };
/** Clients compile patterns too, in other dialects and with no deadline. */
const PORTABLE_PATTERN = /^(?!.*(\\[pPu]|\(\?[^:]|\)[*+{]|\\\d)).{1,80}$/;

/** What is said of a value without looking inside it. */
export function headOf(schema: JsonSchemaObject): JsonSchemaObject {
  const { type } = schema;
  const head: JsonSchemaObject = type ? { type } : {};
  if (type === 'string') {
    if (schema.format && !schema.enum) head.format = schema.format;
    if (schema.contentEncoding) head.contentEncoding = schema.contentEncoding;
    if (schema.minLength > 1) head.minLength = schema.minLength;
    if (schema.maxLength < TELLING.length && !schema.enum) head.maxLength = schema.maxLength;
    if (PORTABLE_PATTERN.test(schema.pattern ?? '')) head.pattern = schema.pattern;
  } else if (type === 'integer' || type === 'number') {
    for (const bound of ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'])
      if (Math.abs(schema[bound]) < TELLING.number) head[bound] = schema[bound];
  } else if (type === 'array') {
    head.items = {};
    if (schema.minItems) head.minItems = schema.minItems;
  }
  const isShort = typeof schema.default !== 'object' && String(schema.default).length <= 40;
  if (type && isShort && allowsType([type], typeOfValue(schema.default))) head.default = schema.default;
  return head;
}

/** Whole sentences of the first paragraph where they fit, without Markdown's link targets or HTML's tags. */
export function shorten(description: string, limit: number): string {
  const [paragraph = ''] = description
    .slice(0, limit * 4)
    .trim()
    .split(/\n\s*\n/, 1);
  const text = paragraph
    .replace(/\[([^[\]]*)\]\([^()]*\)|<\/?(?:a|p|br|b|code|em|strong)\b[^<>]*>/g, '$1')
    .replace(/\s+/g, ' ');
  if (text.length <= limit) return text.trim();
  const end = text.lastIndexOf('. ', limit);
  if (end > limit / 5) return text.slice(0, end + 1);
  return `${text.slice(0, Math.max(text.lastIndexOf(' ', limit), 0))}…`;
}

/** Joins alternatives that came out alike, or that only list values of one type. */
function distinct(alternatives: JsonSchemaObject[]): JsonSchemaObject[] {
  const kept = new Map<string, JsonSchemaObject>();
  for (const alternative of alternatives) {
    const key = JSON.stringify({ ...alternative, enum: Boolean(alternative.enum) });
    const twin = kept.get(key);
    kept.set(key, twin?.enum ? { ...twin, enum: [...new Set([...twin.enum, ...alternative.enum])] } : alternative);
  }
  return [...kept.values()];
}

export function tidy(sketch: JsonSchemaObject): JsonSchemaObject {
  for (const keyword of ['items', 'additionalProperties']) if (sketch[keyword]) sketch[keyword] = tidy(sketch[keyword]);
  for (const name in sketch.properties) sketch.properties[name] = tidy(sketch.properties[name]);
  if (!sketch.anyOf) return sketch;
  const { anyOf, ...notes } = sketch;
  const alternatives = distinct(anyOf.map(tidy));
  if (alternatives.some((alternative) => Object.keys(alternative).length === 0)) return notes;
  return alternatives.length === 1 ? { ...alternatives[0], ...notes } : { anyOf: alternatives, ...notes };
}
