// A caller gives a file as base64, never as a path on the host. These are the schemas that say so.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { acceptsAnything, branchesOf, pick, propertiesOf, type Schemas } from '../../runtime/schema/keywords.js';
import { formatOf } from './media.js';

const BASE64 = { type: 'string', contentEncoding: 'base64', description: "The file's bytes in base64." };

const FILE = {
  anyOf: [
    { ...BASE64, examples: ['aGVsbG8='] },
    {
      type: 'object',
      properties: { base64: BASE64, filename: { type: 'string' }, contentType: { type: 'string' } },
      required: ['base64'],
      additionalProperties: false,
    },
  ],
};

export const JSON_OR_FILE: JsonSchemaObject = {
  description: 'An object or array is sent as JSON. Give a file as base64, or as { base64, filename?, contentType? }.',
  anyOf: [{ type: 'object' }, { type: 'array' }, BASE64],
};

/** For bytes that the contract describes by their fields. */
export const orFile = (schema: JsonSchema): JsonSchemaObject => ({ anyOf: [schema, ...FILE.anyOf] });

const MAX_NESTING = 5;

export const fileSchema = (flat: JsonSchemaObject): JsonSchemaObject => ({
  ...pick(flat, (keyword) => keyword === 'description' || keyword === 'deprecated'),
  ...FILE,
});

export function isBinary({ format, contentMediaType, contentEncoding }: JsonSchemaObject): boolean {
  if (format === 'binary' || format === 'file' || contentEncoding === 'binary') return true;
  return contentMediaType !== undefined && !contentEncoding && formatOf(contentMediaType) === 'binary';
}

/** The input schema of a part that is a file or a list of files, or `undefined` for any other part. */
export function asFilePart(
  schema: JsonSchema,
  sentAsBinary: boolean,
  schemas: Schemas,
  depth = 0,
): JsonSchema | undefined {
  if (depth > MAX_NESTING) return undefined;
  const flat = flatten(schema, schemas);
  const isRaw = acceptsAnything(flat) || (flat.type === 'string' && !flat.format && !flat.contentEncoding);
  if (isBinary(flat) || (sentAsBinary && isRaw)) return fileSchema(flat);
  const items = flat.items === undefined ? undefined : asFilePart(flat.items, sentAsBinary, schemas, depth + 1);
  if (items) return { ...flat, items };
  const files = branchesOf(flat)?.flatMap((branch) => asFilePart(branch, sentAsBinary, schemas, depth + 1) ?? []) ?? [];
  return files.length > 0 ? { ...fileSchema(flat), anyOf: files } : undefined;
}

/** A schema with each file in it taking base64. `found` is told each file's place, as a list of keys. */
export function withFiles(
  body: JsonSchema,
  sentAsBinary: (name: string) => boolean,
  schemas: Schemas,
  found: (place: string[]) => void,
): JsonSchema {
  const open = new Set<JsonSchemaObject>();
  /** The least depth at which each schema was found to hold no file, so that a shared one is searched once. */
  const plain = new Map<JsonSchemaObject, number>();

  function rewrite(schema: JsonSchema, place: string[], depth: number): JsonSchema {
    const flat = flatten(schema, schemas);
    if (depth > MAX_NESTING || open.has(flat) || depth >= (plain.get(flat) ?? Infinity)) return schema;
    open.add(flat);
    const changes: JsonSchemaObject = {};
    for (const [name, property] of propertiesOf(flat)) {
      const file = asFilePart(property, place.length === 0 && sentAsBinary(name), schemas);
      if (file) found([...place, name]);
      const part = file ?? rewrite(property, [...place, name], depth + 1);
      if (part !== property) changes.properties = { ...(changes.properties ?? flat.properties), [name]: part };
    }
    const items = flat.items === undefined ? undefined : rewrite(flat.items, place, depth + 1);
    if (items !== flat.items) changes.items = items;
    for (const keyword of ['oneOf', 'anyOf']) {
      const branches: JsonSchema[] =
        flat[keyword]?.map((branch: JsonSchema) => rewrite(branch, place, depth + 1)) ?? [];
      if (branches.some((branch, index) => branch !== flat[keyword][index])) changes[keyword] = branches;
    }
    open.delete(flat);
    if (Object.keys(changes).length > 0) return { ...flat, ...changes };
    plain.set(flat, depth);
    return schema;
  }

  return rewrite(body, [], 0);
}
