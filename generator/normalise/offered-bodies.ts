// Finds the media types that an operation takes, also where the contract puts them in the wrong place.
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import type { Operation } from '../contract/operations.js';
import { pointerTo } from '../contract/pointer.js';
import { isTrue, type Node, type Reader } from '../contract/reader.js';
import { isBodyParameter, parameterSchema } from './parameters.js';

export type Offer = [mediaType: string, media: Node & { schemaPointer?: string }];

interface Offers {
  body: Node;
  offered: Offer[];
}

const JSON_TYPE = 'application/json';
const SHORT_NAMES = new Map([
  ['', JSON_TYPE],
  ['json', JSON_TYPE],
  ['form-data', 'multipart/form-data'],
  ['x-www-form-urlencoded', 'application/x-www-form-urlencoded'],
]);

const isSchema = (value: JsonObject): boolean =>
  ['type', 'properties', 'allOf', 'oneOf', 'anyOf'].some((keyword) => keyword in value);

/** A schema that stands where its holder should. */
const asMedia = (node: Node): Offer[1] =>
  !node.value.schema && isSchema(node.value)
    ? { ...node, value: { schema: node.value }, schemaPointer: node.pointer }
    : node;

function fromContent(body: Node, reader: Reader): Offer[] {
  const content = reader.child(body, 'content');
  if (content?.value.schema || !Object.keys(content?.value ?? {}).length) {
    const media = asMedia(content?.value.schema ? content : body);
    if (!media.value.schema && !isTrue(body.value.required)) return [];
    const message = 'The body has no media type, and is sent as JSON.';
    reader.warn('no-media-type', body.pointer, message, 'Put its schema under content and application/json.');
    return [[JSON_TYPE, media]];
  }
  return Object.keys(content?.value ?? {})
    .filter((key) => !key.startsWith('x-') || key.includes('/') || SHORT_NAMES.has(key))
    .map((key) => {
      const media = reader.child(content, key) ?? { value: {}, pointer: pointerTo(body.pointer, 'content', key) };
      return [SHORT_NAMES.get(key) ?? key.replace(/^([^;,]*),.*/s, '$1'), asMedia(media)];
    });
}

/** Swagger 2.0's `in: body` and `in: formData` live on in many OpenAPI 3 contracts. */
function fromParameters(parameters: Node[], last: Node): Offers {
  if (last.value.in === 'body') return { body: last, offered: [[JSON_TYPE, asMedia(last)]] };
  const fields = parameters.map(({ value }) => value).filter((field) => field.in !== 'body');
  const properties = Object.fromEntries(fields.map((field) => [field.name, parameterSchema(field) ?? {}]));
  const required = fields.filter((field) => isTrue(field.required)).map(({ name }) => name);
  const hasFile = Object.values(properties).some(
    (schema) => isObject(schema) && (schema.type === 'file' || schema.format === 'binary'),
  );
  const { pointer } = last;
  const media = { value: { schema: { type: 'object', properties, required } }, pointer };
  return {
    body: { value: { required: required.length > 0 }, pointer },
    offered: [[hasFile ? 'multipart/form-data' : 'application/x-www-form-urlencoded', media]],
  };
}

/** Converters of Postman collections label any raw body as plain text, and keep its real type as a header. */
function withLabel(offered: Offer[], parameters: Node[]): Offer[] {
  const { value } =
    parameters.find(({ value }) => value.in === 'header' && /^content-type$/i.test(String(value.name))) ?? {};
  const schema = isObject(value?.schema) ? value.schema : {};
  const label = String(value?.example ?? schema.example ?? schema.default ?? schema.enum);
  const [[mediaType, media] = [], another] = offered;
  const isRaw = media && !another && mediaType === 'text/plain' && /^application\/([\w.]+\+)?json$/.test(label);
  return isRaw
    ? [[label, { ...media, value: { ...media.value, schema: { type: 'string', format: 'json' } } }]]
    : offered;
}

export function offeredBodies({ node, item }: Operation, reader: Reader): Offers | undefined {
  const body = reader.child(node, 'requestBody');
  const all = [item, node].flatMap((owner) => reader.list(owner, 'parameters'));
  const parameters = all.filter(isBodyParameter);
  for (const { value, pointer } of parameters) {
    const message = `"in: ${value.in}" belongs to Swagger 2.0, and ${body ? 'yields to requestBody' : 'is read as the body'}.`;
    reader.warn('body-parameter', pointer, message, 'Describe the body under requestBody.');
  }
  if (body) return { body, offered: withLabel(fromContent(body, reader), all) };
  const last = parameters.at(-1);
  return last && fromParameters(parameters, last);
}
