// Chooses an operation's media type, and the schema that a caller fills in for it.
import { isDeepStrictEqual } from 'node:util';
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import type { BodyMapping, PartEncoding } from '../../runtime/core/declaration/request.js';
import { isContainer, isObject } from '../../runtime/core/json.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { acceptsAnything, branchesOf, propertiesOf, typesOf } from '../../runtime/schema/keywords.js';
import type { Operation } from '../contract/operations.js';
import { asText, defined, isTrue, type Node, unlessEmpty } from '../contract/reader.js';
import type { Context } from './context.js';
import { statedEncoding } from './encoding.js';
import { asFilePart, fileSchema, isBinary, JSON_OR_FILE, orFile, withFiles } from './files.js';
import { essenceOf, formatOf, isWildcard } from './media.js';
import { type Offer, offeredBodies } from './offered-bodies.js';
import { annotate } from './parameters.js';
import type { Shape } from './shapes.js';
import { readXml } from './xml.js';

/** Bounds the search where every schema of a contract leads to every other. */
const MAX_OPEN_DEPTH = 3;

export interface Body {
  mapping: BodyMapping;
  schema: JsonSchema;
  required: boolean;
}

type Choice = Omit<Body, 'required'>;

const PREFERENCE = ['json', 'form', 'multipart', 'text', 'binary'];

const isJsonPatch = (mediaType: string): boolean => essenceOf(mediaType).endsWith('json-patch+json');

/** Lower is better. A type with no schema gives way to a form or JSON that has one. */
function rank([mediaType, { value }]: Offer): number {
  const essence = essenceOf(mediaType);
  const bare = value.schema === undefined ? 2.5 : 0;
  if (essence === 'application/json') return bare - 1;
  if (essence === 'application/merge-patch+json') return bare - 0.5;
  if (isJsonPatch(mediaType)) return bare + 0.25;
  if (mediaType.includes('*'))
    return isWildcard(mediaType) || formatOf(mediaType) === 'json' ? bare + 0.5 : PREFERENCE.length;
  const order = PREFERENCE.indexOf(formatOf(mediaType));
  return order < 2 ? bare + order : order;
}

const partEncoding = (node: Node | undefined, { reader }: Context): PartEncoding =>
  node ? defined({ ...statedEncoding(node, 'query', reader), mediaType: asText(node.value.contentType) }) : {};

const isSentAsBinary = (encoding: PartEncoding | undefined): boolean =>
  formatOf(encoding?.mediaType ?? 'text/plain') === 'binary';

function fieldsChoice(mediaType: string, media: Node, given: JsonSchema, context: Context): Choice {
  const { reader, table } = context;
  const format = formatOf(mediaType);
  const encodings = reader.child(media, 'encoding');
  const names = Object.keys(encodings?.value ?? {});
  const fields = new Map(names.map((name) => [name, partEncoding(reader.child(encodings, name), context)]));
  function noteFile([name = '', ...inside]: string[]): void {
    const { mediaType, style, filesAt = [] } = fields.get(name) ?? {};
    if (inside.length === 0) fields.set(name, defined({ mediaType, file: true }));
    else if (!filesAt.some((place) => String(place) === String(inside)))
      fields.set(name, defined({ style, filesAt: [...filesAt, inside] }));
  }
  const schema =
    format === 'multipart'
      ? withFiles(given, (name) => isSentAsBinary(fields.get(name)), table.schemas, noteFile)
      : given;
  const stated = unlessEmpty(Object.fromEntries([...fields].filter(([, encoding]) => unlessEmpty(encoding))));
  return { schema, mapping: defined({ mediaType, format, fields: stated }) };
}

/** OpenAPI 3.2 describes parts that have no names as an array. */
function partsChoice(mediaType: string, media: Node, flat: JsonSchemaObject, context: Context): Choice {
  const { reader, table } = context;
  const { itemSchema } = media.value;
  const item = itemSchema ? table.add(itemSchema, `${media.pointer}/itemSchema`, 'request') : (flat.items ?? {});
  function partOf(schema: JsonSchema, node: Node | undefined): [JsonSchema, PartEncoding] {
    const { mediaType } = partEncoding(node, context);
    const file = asFilePart(schema, isSentAsBinary({ mediaType }), table.schemas);
    return [file ?? schema, defined({ mediaType, file: file ? true : undefined })];
  }
  const encodings = reader.list(media, 'prefixEncoding');
  const itemEncoding = reader.child(media, 'itemEncoding');
  const length = Math.max(encodings.length, flat.prefixItems?.length ?? 0);
  const first = Array.from({ length }, (_, index) =>
    partOf(flat.prefixItems?.[index] ?? item, encodings[index] ?? itemEncoding),
  );
  const [items, others] = partOf(item, itemEncoding);
  return {
    schema: defined({ ...flat, type: 'array', prefixItems: unlessEmpty(first.map(([schema]) => schema)), items }),
    mapping: { mediaType, format: 'multipart', parts: { first: first.map(([, encoding]) => encoding), others } },
  };
}

const JSON_PATCH = {
  type: 'array',
  description: 'A JSON Patch (RFC 6902).',
  items: {
    type: 'object',
    properties: {
      op: { enum: ['add', 'remove', 'replace', 'move', 'copy', 'test'] },
      path: { type: 'string' },
      from: { type: 'string' },
      value: {},
    },
    required: ['op', 'path'],
  },
};

const PATCH_INTERNALS = /^(operations|contractResolver|serializerOptions|op|operationType|path|from|value)$/i;

/** A JSON Patch is an array, which many contracts type as an object: one with no fields, or with those of its class. */
function isMistypedPatch(flat: JsonSchemaObject): boolean {
  if (flat.type === 'array' || branchesOf(flat)) return false;
  return propertiesOf(flat).every(([name]) => PATCH_INTERNALS.test(name));
}

/** Converters of Postman collections type a raw JSON body as a string. */
function holdsJsonText([mediaType, { value }]: Offer, flat: JsonSchemaObject): boolean {
  if (flat.type !== 'string' || flat.enum) return false;
  const examples = [value.example, ...(flat.examples ?? [])];
  if (examples.some((example) => isContainer(example) || /^"?\s*[[{](\s|\\[rn])*\\?["{[]/.test(String(example))))
    return isWildcard(mediaType) || formatOf(mediaType) === 'json';
  return isBinary(flat)
    ? formatOf(mediaType) === 'json'
    : isWildcard(mediaType) ||
        (/json/i.test(`${flat.format} ${flat.contentMediaType}`) && formatOf(mediaType) === 'json');
}

const isStructured = (flat: JsonSchemaObject): boolean =>
  typesOf(flat)?.some((type) => type === 'object' || type === 'array') ?? 'properties' in flat;

function textChoice(mediaType: string, media: Node, schema: JsonSchema, { reader, table }: Context): Choice {
  const mapping: BodyMapping = { mediaType: mediaType.includes('*') ? 'text/plain' : mediaType, format: 'text' };
  const flat = flatten(schema, table.schemas);
  if (/ndjson|jsonl/.test(mediaType) && (media.value.itemSchema || isStructured(flat))) {
    if (flat.type === 'array') return { mapping, schema };
    const { itemSchema } = media.value;
    const items = itemSchema ? table.add(itemSchema, `${media.pointer}/itemSchema`, 'request') : schema;
    return { mapping, schema: { type: 'array', items } };
  }
  const xml = /xml/i.test(mediaType) && isStructured(flat) && readXml(media, reader);
  const text = { type: 'string', description: `The body, as ${mediaType}.` };
  if (xml) return { mapping: { ...mapping, xml }, schema: { anyOf: [schema, text] } };
  if (isStructured(flat)) {
    const message = `The ${mediaType} body is taken as text, and is not checked against its schema.`;
    reader.warn(
      'text-body',
      media.pointer,
      message,
      /xml/i.test(mediaType)
        ? 'Name its root element with xml.name.'
        : 'If the API also takes JSON, add that media type in an overlay.',
    );
  }
  const isUsable = !isStructured(flat) && !isBinary(flat) && !acceptsAnything(flat);
  return { mapping, schema: isUsable ? schema : text };
}

function readChoice(offer: Offer, context: Context): Choice {
  const [mediaType, media] = offer;
  const { table } = context;
  const schema = table.add(media.value.schema ?? {}, media.schemaPointer ?? `${media.pointer}/schema`, 'request');
  const flat = flatten(schema, table.schemas);
  // Any media type with no schema is how OpenAPI 3.1 spells a file, and how many contracts leave JSON undescribed.
  if (isWildcard(mediaType) && media.value.schema === undefined && !isObject(media.value.example))
    return { schema: JSON_OR_FILE, mapping: { mediaType, format: 'json', orFile: true } };
  if (essenceOf(mediaType) === 'application/octet-stream' && propertiesOf(flat).length > 0)
    return { schema: orFile(schema), mapping: { mediaType, format: 'json', orFile: true } };
  const format = isWildcard(mediaType) && !isBinary(flat) ? 'json' : formatOf(mediaType);
  if (format === 'json') {
    const isConcrete = mediaType.includes('/') && !mediaType.includes('*');
    const mapping: BodyMapping = { mediaType: isConcrete ? mediaType : 'application/json', format };
    if (!holdsJsonText(offer, flat)) return { schema, mapping };
    return {
      schema: { anyOf: [{ type: 'object' }, { type: 'array' }, { type: 'string' }] },
      mapping: { ...mapping, jsonText: true },
    };
  }
  if (format === 'text') return textChoice(mediaType, media, schema, context);
  if (
    format === 'multipart' &&
    (flat.type === 'array' || flat.prefixItems || media.value.itemSchema || media.value.prefixEncoding)
  )
    return partsChoice(mediaType, media, flat, context);
  if (format !== 'binary' && !isBinary(flat)) return fieldsChoice(mediaType, media, schema, context);
  return { schema: fileSchema(flat), mapping: { mediaType, format: 'binary' } };
}

/** An array goes as a JSON Patch, and an object in the better media type, where the operation offers one. */
function withJsonPatch(choice: Choice, patch: Offer, context: Context): Choice {
  const { schemas } = context.table;
  const [mediaType] = patch;
  const { schema } = readChoice(patch, context);
  const flat = flatten(schema, schemas);
  const isMistyped = isMistypedPatch(flat);
  // .NET lists this media type for any body.
  if (!isMistyped && flat.type !== 'array') return choice;
  const array = isMistyped ? JSON_PATCH : schema;
  const other = flatten(choice.schema, schemas);
  const isPatchToo = other.type === 'array' || (propertiesOf(other).length > 0 && isMistypedPatch(other));
  if (choice.mapping.mediaType === mediaType || isPatchToo)
    return { schema: array, mapping: { mediaType, format: 'json' } };
  if (choice.mapping.format !== 'json') return choice;
  return { schema: { anyOf: [choice.schema, array] }, mapping: { ...choice.mapping, arrayMediaType: mediaType } };
}

/** Only multipart can carry a file, and only JSON a null or an empty list, so each call goes in the one that it needs. */
function withMultipart(choice: Choice, multipart: Offer, context: Context, isSameSchema: boolean): Choice {
  const { schemas } = context.table;
  const upload = readChoice(multipart, context);
  const files = Object.entries(upload.mapping.fields ?? {}).filter(([, { file, filesAt }]) => file || filesAt);
  const fields = new Map(propertiesOf(flatten(choice.schema, schemas)));
  const shared = files.flatMap(([name]) => fields.get(name) ?? []);
  if (files.length === 0) return choice;
  if (choice.mapping.format === 'json' && !choice.mapping.orFile && (isSameSchema || shared.length === 0)) {
    const schema = isSameSchema ? upload.schema : { anyOf: [choice.schema, upload.schema] };
    return { schema, mapping: { ...upload.mapping, withoutFiles: choice.mapping.mediaType } };
  }
  // A field that is a file in one media type may be an address in the other.
  return isSameSchema || shared.some((field) => asFilePart(field, false, schemas)) ? upload : choice;
}

/** JSON where it is offered, then a form, multipart, text and bytes. */
function choose(offered: Offer[], method: string, context: Context): Choice | undefined {
  const [best] = offered.toSorted((a, b) => rank(a) - rank(b));
  if (!best) return undefined;
  const choice = readChoice(best, context);
  const patch = offered.find(([mediaType]) => isJsonPatch(mediaType));
  if (patch && (method === 'PATCH' || offered.length === 1)) return withJsonPatch(choice, patch, context);
  const multipart = offered.find(([mediaType]) => formatOf(mediaType) === 'multipart');
  if (!multipart || multipart === best) return choice;
  return withMultipart(choice, multipart, context, isDeepStrictEqual(best[1].value.schema, multipart[1].value.schema));
}

/** Most schemas allow any field by saying nothing. These have fields of their own, and say that they allow others. */
function openFieldsOf(body: JsonSchema, { shapes }: Context): string[] {
  const open = new Set<string>();
  const seen = new Set<Shape>();
  const pending: [name: string, schema: JsonSchema, depth: number][] = [['', body, 0]];
  for (const [name, schema, depth] of pending) {
    const shape = shapes.of(schema);
    const isOpen = shape.parts.some(({ additionalProperties: others = false }) => acceptsAnything(others));
    if (isOpen && shape.fields.size > 0) open.add(name);
    if (depth === MAX_OPEN_DEPTH || seen.has(shape)) continue;
    seen.add(shape);
    for (const [key, members] of shape.fields) for (const member of members) pending.push([key, member, depth + 1]);
  }
  return [...open];
}

export function readBody(operation: Operation, context: Context): Body | undefined {
  const { reader, table } = context;
  const { method } = operation;
  const { body, offered = [] } = offeredBodies(operation, reader) ?? {};
  const choice = choose(offered, method, context);
  if (!body || !choice) return undefined;
  const flat = flatten(choice.schema, table.schemas);
  const required = isTrue(body.value.required);
  // Stripe gives every read and delete an optional form with no fields.
  const isEmpty = flat.additionalProperties === false && propertiesOf(flat).length === 0 && !flat.patternProperties;
  if (isEmpty && !required && ['GET', 'HEAD', 'DELETE'].includes(method)) return undefined;
  const open = openFieldsOf(choice.schema, context);
  const mapping = open.length > 0 ? { ...choice.mapping, open } : choice.mapping;
  return { mapping, schema: annotate(choice.schema, body), required };
}
