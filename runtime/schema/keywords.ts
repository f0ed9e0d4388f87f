// What every reader of a normalised schema needs to know about its keywords.
import type { JsonSchema, JsonSchemaObject } from '../core/declaration/catalog.js';

export type Schemas = Readonly<Record<string, JsonSchema>>;

const REF_PREFIX = '#/$defs/';
export const refTo = (name: string): string => REF_PREFIX + name;
export const refName = (ref: string): string => ref.slice(REF_PREFIX.length);

/** Keywords that say something about a value and refuse none. */
export const ANNOTATIONS: ReadonlySet<string> = new Set([
  'title',
  'description',
  'default',
  'examples',
  'deprecated',
  'readOnly',
  'writeOnly',
  'contentMediaType',
  'contentEncoding',
  'discriminator',
]);

export const constraintsOf = (schema: JsonSchemaObject): string[] =>
  Object.keys(schema).filter((keyword) => !ANNOTATIONS.has(keyword));

export const acceptsAnything = (schema: JsonSchema): boolean =>
  typeof schema === 'boolean' ? schema : constraintsOf(schema).length === 0;

export const asObject = (schema: JsonSchema): JsonSchemaObject =>
  typeof schema === 'boolean' ? (schema ? {} : { not: {} }) : schema;

export const pick = (schema: JsonSchemaObject, keep: (keyword: string) => boolean): JsonSchemaObject =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => keep(keyword)));

export const omit = (schema: JsonSchemaObject, ...keywords: string[]): JsonSchemaObject =>
  pick(schema, (keyword) => !keywords.includes(keyword));

export const propertiesOf = (schema: JsonSchemaObject): [string, JsonSchema][] =>
  Object.entries(schema.properties ?? {});

export const propertyOf = (schema: JsonSchemaObject, name: string): JsonSchema | undefined =>
  schema.properties && Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;

export const branchesOf = (schema: JsonSchemaObject): JsonSchema[] | undefined => schema.oneOf ?? schema.anyOf;

/** The only values that a schema allows, where it lists them. */
export const valuesOf = (schema: JsonSchemaObject): unknown[] | undefined =>
  'const' in schema ? [schema.const] : schema.enum;

export function typeOfValue(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

export const allowsType = (types: readonly string[], type: string): boolean =>
  types.includes(type) || (type === 'integer' && types.includes('number'));

export const commonTypes = (left: readonly string[], right: readonly string[]): string[] => [
  ...new Set([...left.filter((type) => allowsType(right, type)), ...right.filter((type) => allowsType(left, type))]),
];

/** The types that a schema states, or else those of its listed values. */
export function typesOf(schema: JsonSchemaObject): string[] | undefined {
  if (schema.type !== undefined) return typeof schema.type === 'string' ? [schema.type] : schema.type;
  const values = valuesOf(schema);
  return values && [...new Set(values.map(typeOfValue))];
}

export const typeKeyword = (types: string[]): string | string[] | undefined => (types.length === 1 ? types[0] : types);

// The formats that are checked. Each is wider than its RFC wherever real APIs are.

const DATE = /\d{4}-(?!02-3|(0[469]|11)-31)(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])/.source;
const TIME = /([01]\d|2[0-4]):[0-5]\d(:([0-5]\d|60)([.,]\d+)?)?/.source;
const OFFSET = / ?(Z|UTC|[+-]\d\d(:?\d\d)?)/.source;

export const FORMATS = {
  date: new RegExp(`^${DATE}$`),
  'date-time': new RegExp(`^${DATE}([T ]${TIME}(${OFFSET})?)?$`, 'i'),
  // Django and Rails clear an address with the empty string.
  email: /^$|^.[^@]*@./s,
  uuid: /^(urn:uuid:)?[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i,
};

export type Format = keyof typeof FORMATS;
