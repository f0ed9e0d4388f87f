import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import type { BodyMapping, PartEncoding } from '../../runtime/core/declaration/request.js';
import { isObject } from '../../runtime/core/json.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { acceptsAnything, propertiesOf, typesOf } from '../../runtime/schema/keywords.js';
import type { Operation } from '../contract/operations.js';
import { asText, defined, isTrue, type Node, unlessEmpty } from '../contract/reader.js';
import type { Context } from './context.js';
import { statedEncoding } from './encoding.js';
import { fileSchema, isBinary, JSON_OR_FILE, orFile, withFileParts } from './files.js';
import { essenceOf, formatOf, isWildcard } from './media.js';
import { type Offer, offeredBodies } from './offered-bodies.js';
import { annotate } from './parameters.js';

export interface Body {
  mapping: BodyMapping;
  schema: JsonSchema;
  required: boolean;
}

type Choice = Omit<Body, 'required'>;

const PREFERENCE = ['json', 'form', 'multipart', 'text', 'binary'];

function rank(mediaType: string): number {
  if (essenceOf(mediaType) === 'application/json') return -1;
  if (mediaType.includes('*')) return isWildcard(mediaType) || formatOf(mediaType) === 'json' ? 0.5 : PREFERENCE.length;
  return PREFERENCE.indexOf(formatOf(mediaType));
}

function fieldsChoice(mediaType: string, media: Node, given: JsonSchema, { reader, table }: Context): Choice {
  const format = formatOf(mediaType);
  const encodings = reader.child(media, 'encoding');
  const fields = new Map<string, PartEncoding>();
  for (const name of Object.keys(encodings?.value ?? {})) {
    const node = reader.child(encodings, name);
    if (node)
      fields.set(
        name,
        defined({ ...statedEncoding(node, 'query', reader), mediaType: asText(node.value.contentType) }),
      );
  }
  const sentAsBinary = (name: string): boolean => formatOf(fields.get(name)?.mediaType ?? 'text/plain') === 'binary';
  const { schema, files } =
    format === 'multipart' ? withFileParts(given, sentAsBinary, table.schemas) : { schema: given, files: [] };
  for (const name of files) fields.set(name, defined({ mediaType: fields.get(name)?.mediaType, file: true }));
  const stated = unlessEmpty(Object.fromEntries([...fields].filter(([, encoding]) => unlessEmpty(encoding))));
  return { schema, mapping: defined({ mediaType, format, fields: stated }) };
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
  if (isStructured(flat)) {
    const message = `The ${mediaType} body is taken as text, and is not checked against its schema.`;
    reader.warn('text-body', media.pointer, message, 'If the API also takes JSON, add that media type in an overlay.');
  }
  const isUsable = !isStructured(flat) && !isBinary(flat) && !acceptsAnything(flat);
  return { mapping, schema: isUsable ? schema : { type: 'string', description: `The body, as ${mediaType}.` } };
}

function readChoice([mediaType, media]: Offer, context: Context): Choice {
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
    return { schema, mapping: { mediaType: isConcrete ? mediaType : 'application/json', format } };
  }
  if (format === 'text') return textChoice(mediaType, media, schema, context);
  if (format !== 'binary' && !isBinary(flat)) return fieldsChoice(mediaType, media, schema, context);
  return { schema: fileSchema(flat), mapping: { mediaType, format: 'binary' } };
}

/** JSON where it is offered, then a form, multipart, text and bytes. Only multipart can carry a file. */
function choose(offered: Offer[], context: Context): Choice | undefined {
  const [best] = offered.toSorted(([a], [b]) => rank(a) - rank(b));
  const choice = best && readChoice(best, context);
  const multipart = offered.find(([mediaType]) => formatOf(mediaType) === 'multipart');
  if (!choice || !multipart || multipart === best) return choice;
  const { fields } = context.shapes.of(choice.schema);
  const hasFile = [...fields.values()].flat().some((field) => context.shapes.of(field).parts.some(isBinary));
  return hasFile ? readChoice(multipart, context) : choice;
}

export function readBody(operation: Operation, context: Context): Body | undefined {
  const { reader, table } = context;
  const { method } = operation;
  const { body, offered = [] } = offeredBodies(operation, reader) ?? {};
  const choice = choose(offered, context);
  if (!body || !choice) return undefined;
  const flat = flatten(choice.schema, table.schemas);
  const required = isTrue(body.value.required);
  // Stripe gives every read and delete an optional form with no fields.
  const isEmpty = flat.additionalProperties === false && propertiesOf(flat).length === 0 && !flat.patternProperties;
  if (isEmpty && !required && ['GET', 'HEAD', 'DELETE'].includes(method)) return undefined;
  return { mapping: choice.mapping, schema: annotate(choice.schema, body), required };
}
