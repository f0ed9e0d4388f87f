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

const MAX_NESTING = 4;

export const fileSchema = (flat: JsonSchemaObject): JsonSchemaObject => ({
  ...pick(flat, (keyword) => keyword === 'description' || keyword === 'deprecated'),
  ...FILE,
});

export function isBinary({ format, contentMediaType, contentEncoding }: JsonSchemaObject): boolean {
  if (format === 'binary' || format === 'file' || contentEncoding === 'binary') return true;
  return contentMediaType !== undefined && !contentEncoding && formatOf(contentMediaType) === 'binary';
}

/** The input schema of a part that is a file or a list of files, or `undefined` for any other part. */
function asFilePart(schema: JsonSchema, sentAsBinary: boolean, schemas: Schemas, depth = 0): JsonSchema | undefined {
  if (depth > MAX_NESTING) return undefined;
  const flat = flatten(schema, schemas);
  const isRaw = acceptsAnything(flat) || (flat.type === 'string' && !flat.format && !flat.contentEncoding);
  if (isBinary(flat) || (sentAsBinary && isRaw)) return fileSchema(flat);
  const items = flat.items === undefined ? undefined : asFilePart(flat.items, sentAsBinary, schemas, depth + 1);
  if (items) return { ...flat, items };
  const files = branchesOf(flat)?.flatMap((branch) => asFilePart(branch, sentAsBinary, schemas, depth + 1) ?? []) ?? [];
  return files.length > 0 ? { ...fileSchema(flat), anyOf: files } : undefined;
}

/** A multipart body with each file part taking base64, and the names of those parts. */
export function withFileParts(
  body: JsonSchema,
  sentAsBinary: (name: string) => boolean,
  schemas: Schemas,
): { schema: JsonSchema; files: Set<string> } {
  const files = new Set<string>();

  function rewrite(schema: JsonSchema, depth: number): JsonSchema {
    const flat = flatten(schema, schemas);
    const changes: JsonSchemaObject = {};
    for (const [name, property] of propertiesOf(flat)) {
      const part = asFilePart(property, sentAsBinary(name), schemas);
      if (!part) continue;
      files.add(name);
      changes.properties = { ...(changes.properties ?? flat.properties), [name]: part };
    }
    for (const keyword of depth < MAX_NESTING ? ['oneOf', 'anyOf'] : []) {
      const branches: JsonSchema[] = flat[keyword]?.map((branch: JsonSchema) => rewrite(branch, depth + 1)) ?? [];
      if (branches.some((branch, index) => branch !== flat[keyword][index])) changes[keyword] = branches;
    }
    return Object.keys(changes).length > 0 ? { ...flat, ...changes } : schema;
  }

  return { schema: rewrite(body, 0), files };
}
