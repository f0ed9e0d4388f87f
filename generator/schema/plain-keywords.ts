// Reads the keywords that hold no schema, in every dialect's spelling, and mends flaws whose meaning is plain.
import type { JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { canonicalJson, isObject, isUnsafeInteger, type JsonObject } from '../../runtime/core/json.js';
import { allowsType, FORMATS, type Format, typeKeyword, typeOfValue, valuesOf } from '../../runtime/schema/keywords.js';
import { translatePattern } from './pattern/translate.js';

export const JSON_TYPES: readonly string[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

const isCheckedFormat = (format: unknown): format is Format =>
  typeof format === 'string' && Object.hasOwn(FORMATS, format);

export type Warn = (code: string, keyword: string, message: string, advice: string) => void;
type Reader = (value: unknown) => unknown;

const text: Reader = (value) => (typeof value === 'string' ? value : undefined);
const flag: Reader = (value) => (typeof value === 'boolean' ? value : undefined);

function number(value: unknown): number | undefined {
  const read = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof read === 'number' && Number.isFinite(read) ? read : undefined;
}

const numberWhere =
  (test: (value: number) => boolean): Reader =>
  (value) =>
    test(number(value) ?? Number.NaN) ? number(value) : undefined;

const count = numberWhere((value) => Number.isInteger(value) && value >= 0);

export const nameList = (value: unknown): string[] | undefined =>
  Array.isArray(value) ? [...new Set(value.map(String))] : undefined;

const readers = (keywords: string, reader: Reader): [string, Reader][] =>
  keywords.split(' ').map((keyword) => [keyword, reader]);

const READERS = new Map<string, Reader>([
  ...readers('title description format pattern contentMediaType contentEncoding', text),
  ...readers('deprecated readOnly writeOnly uniqueItems', flag),
  ...readers('minimum maximum exclusiveMinimum exclusiveMaximum', number),
  ...readers('minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains', count),
  ...readers('const default', (value) => value),
  ['multipleOf', numberWhere((value) => value > 0)],
  ['enum', (value) => (Array.isArray(value) ? value : undefined)],
  ['required', (value) => nameList(typeof value === 'string' ? [value] : value)],
]);

const TYPE_ALIASES: [RegExp, string][] = [
  [/^(int|long)(32|64)?$/, 'integer'],
  [/^(float|double|decimal)$/, 'number'],
  [/^bool$/, 'boolean'],
  [/^(str|text|date|date-?time|uuid|file)$/, 'string'],
  [/^list$/, 'array'],
  [/^(dict|hash|map)$/, 'object'],
];

function readType(raw: unknown, schema: JsonSchemaObject, warn: Warn): void {
  if (JSON_TYPES.includes(raw as string)) {
    schema.type = raw;
    return;
  }
  const given = [raw].flat().map(String);
  const types = given
    .map((type) => type.toLowerCase())
    .map((type) => TYPE_ALIASES.find(([alias]) => alias.test(type))?.[1] ?? type);
  const known = types.length > 0 && types.every((type) => JSON_TYPES.includes(type));
  if (known) schema.type = typeKeyword([...new Set(types)]);
  if (given.includes('file')) schema.format = 'binary';
  if (known && given.every((type) => JSON_TYPES.includes(type))) return;
  const reading = known ? types.join(' or ') : 'any value';
  warn('unknown-type', 'type', `"${given}" is no JSON type, and was read as ${reading}.`, 'Use a JSON type.');
}

/** Before 3.1, `exclusiveMinimum: true` changed the meaning of `minimum`. */
function readExclusive(raw: JsonObject, schema: JsonSchemaObject, bound: string, exclusive: string): void {
  if (raw[exclusive] !== true || !(bound in schema)) return;
  schema[exclusive] = schema[bound];
  delete schema[bound];
}

function asType(value: unknown, types: string[]): unknown[] {
  if (typeof value === 'object') return [];
  if (types.includes('string')) return [String(value)];
  const read = value === 'true' || value === 'false' ? value === 'true' : number(value);
  return read !== undefined && allowsType(types, typeOfValue(read)) ? [read] : [];
}

/** A listed value was meant to be allowed, so a stray one is taken both as written and in the stated type. */
export function reconcileEnum(schema: JsonSchemaObject, warn: Warn): void {
  if (!schema.enum || !schema.type) return;
  if (schema.enum.length === 0) {
    warn('empty-enum', 'enum', 'The enum has no values, so any value of its type passes.', 'List the values.');
    delete schema.enum;
    return;
  }
  const types: string[] = [schema.type].flat();
  const fits = (value: unknown): boolean => allowsType(types, typeOfValue(value));
  const strays: unknown[] = schema.enum.filter((value: unknown) => !fits(value));
  if (strays.length === 0) return;
  if (strays.some((value) => value !== null)) {
    const message = `The enum has values that are not of type ${types.join(' or ')}. They are accepted.`;
    warn('enum-type-mismatch', 'enum', message, 'Make the type and the values agree.');
    if (types.includes('array') && !schema.enum.some(Array.isArray)) {
      schema.items = { enum: schema.enum };
      delete schema.enum;
      return;
    }
  }
  const values = [
    ...schema.enum.flatMap((value: unknown) => (fits(value) ? [value] : asType(value, types))),
    ...strays,
  ];
  schema.enum = [...new Map(values.map((value) => [canonicalJson(value), value])).values()];
  schema.type = typeKeyword([...new Set([...types, ...strays.map(typeOfValue)])]);
}

export function readPattern(source: string, keyword: string, warn: Warn): string | undefined {
  const pattern = translatePattern(source);
  if (pattern === undefined) {
    const message = `The pattern ${JSON.stringify(source)} has no ECMA-262 form, so it is not checked.`;
    warn('pattern-dropped', keyword, message, 'Rewrite it as an ECMA-262 expression.');
  }
  return pattern;
}

function readExample(raw: JsonObject, schema: JsonSchemaObject): void {
  const example = raw.example ?? (Array.isArray(raw.examples) ? raw.examples[0] : undefined);
  // Whole sample records are large, and are where contracts leave real-looking secrets.
  if (example !== undefined && typeof example !== 'object') schema.examples = [example];
}

/** A format with no `type` is a note, as JSON Schema has it. Beside a pattern or a list of values, those say more. */
export const checkedFormat = (schema: JsonSchemaObject): Format | undefined =>
  isCheckedFormat(schema.format) && schema.type && !schema.pattern && !valuesOf(schema) ? schema.format : undefined;

/** Where the contract's own values are not in the format, the format is the mistake. */
function dropContradictedFormat(schema: JsonSchemaObject, warn: Warn): void {
  const { format } = schema;
  if (!isCheckedFormat(format)) return;
  const values = [schema.default, ...(schema.examples ?? [])];
  if (!values.some((value) => typeof value === 'string' && !FORMATS[format].test(value))) return;
  const message = `The example or default is not a ${format}, so the format is not checked.`;
  warn('format-dropped', 'format', message, 'Make the format and the value agree.');
  delete schema.format;
}

function warnOfRounding(schema: JsonSchemaObject, warn: Warn): void {
  if (!valuesOf(schema)?.some((value) => typeof value === 'number' && isUnsafeInteger(value))) return;
  const message = 'A listed integer is beyond 2^53, and may be shown to callers rounded.';
  warn('long-integer', schema.enum ? 'enum' : 'const', message, 'Give its digits in the description.');
}

/** `required: true` on a property, as in draft 3, belongs in its object's list. */
function hoistRequired({ properties }: JsonObject, schema: JsonSchemaObject): void {
  if (!isObject(properties)) return;
  const names = Object.keys(properties).filter((name) => (properties[name] as JsonObject | null)?.required === true);
  if (names.length > 0) schema.required = nameList([...(schema.required ?? []), ...names]);
}

function warnOfUnread(keyword: string, value: unknown, warn: Warn): void {
  if (value === null || (typeof value === 'boolean' && keyword.startsWith('exclusive'))) return;
  if (keyword === 'required' && typeof value === 'boolean') {
    const message = '`required` is a boolean, and was read as saying whether this property is required.';
    warn('boolean-required', keyword, message, "List the name in its object's `required`.");
  } else
    warn('invalid-keyword', keyword, `\`${keyword}\` cannot have this value, and is ignored.`, 'Mend or remove it.');
}

export function readPlainKeywords(raw: JsonObject, warn: Warn): JsonSchemaObject {
  const schema: JsonSchemaObject = {};
  if (raw.type !== undefined) readType(raw.type, schema, warn);
  for (const keyword in raw) {
    const reader = READERS.get(keyword);
    if (!reader) continue;
    const value = reader(raw[keyword]);
    if (value === undefined) warnOfUnread(keyword, raw[keyword], warn);
    else if (reader !== flag || value) schema[keyword] = value;
  }
  readExclusive(raw, schema, 'minimum', 'exclusiveMinimum');
  readExclusive(raw, schema, 'maximum', 'exclusiveMaximum');
  readExample(raw, schema);
  hoistRequired(raw, schema);
  dropContradictedFormat(schema, warn);
  warnOfRounding(schema, warn);
  if (schema.required?.length === 0) delete schema.required;

  if ('pattern' in schema) {
    schema.pattern = readPattern(schema.pattern, 'pattern', warn);
    if (!schema.pattern) delete schema.pattern;
  }
  return schema;
}
