import { isHttpToken } from '../../runtime/api/request/styles.js';
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import type { Encoding, ParameterLocation } from '../../runtime/core/declaration/request.js';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { asObject, pick, propertiesOf } from '../../runtime/schema/keywords.js';
import type { Operation } from '../contract/operations.js';
import { pathVariables } from '../contract/path-template.js';
import { pointerTo } from '../contract/pointer.js';
import { asText, defined, isTrue, type Node, unlessEmpty } from '../contract/reader.js';
import type { Context } from './context.js';
import { parameterEncoding } from './encoding.js';
import { formatOf } from './media.js';

export interface Parameter {
  location: ParameterLocation;
  name: string;
  required: boolean;
  schema: JsonSchema;
  encoding: Encoding;
  /** The contract says that its value may have slashes. */
  spans?: boolean;
  pointer: string;
}

const LOCATIONS = new Map<string, ParameterLocation>([
  ['path', 'path'],
  ['query', 'query'],
  ['querystring', 'query'],
  ['header', 'headers'],
  ['cookie', 'cookies'],
]);

/** The specification has the first three ignored. The HTTP client owns the rest. */
const IGNORED_HEADERS = /^(accept|content-type|authorization|content-length|host|connection|transfer-encoding)$/i;

export const locationOf = (given: unknown): ParameterLocation | undefined =>
  LOCATIONS.get(String(given).trim().toLowerCase());

export const parameterKey = (location: ParameterLocation | undefined, name: string): string =>
  `${location} ${location === 'headers' ? name.toLowerCase() : name}`;

/** Puts a parameter's or a body's own description and example on its schema. */
export function annotate(schema: JsonSchema, { value }: Node): JsonSchema {
  const [named] = isObject(value.examples) ? Object.values(value.examples) : [];
  const example = value.example ?? (isObject(named) ? (named.dataValue ?? named.value) : undefined);
  const notes: JsonSchemaObject = defined({
    description: asText(value.description),
    deprecated: isTrue(value.deprecated) || undefined,
    examples: example === undefined || typeof example === 'object' ? undefined : [example],
  });
  return Object.keys(notes).length === 0 ? schema : { ...asObject(schema), ...notes };
}

export const isBodyParameter = ({ value }: Node): boolean => value.in === 'body' || value.in === 'formData';

const INLINE_KEYWORDS = /^(type|items|format|enum|default|pattern|(min|max)(imum|Length|Items))$/;

/** Swagger 2.0 put a schema's keywords on the parameter itself, and the habit lives on. */
export const parameterSchema = (parameter: JsonObject): unknown =>
  parameter.schema ?? unlessEmpty(pick(parameter, (keyword) => INLINE_KEYWORDS.test(keyword)));

function schemaOf({ value, pointer }: Node, { table }: Context): JsonSchema {
  const schema = parameterSchema(value);
  return schema === undefined
    ? {}
    : table.add(schema, schema === value.schema ? `${pointer}/schema` : pointer, 'request');
}

/** In OpenAPI 3.2, one parameter may be the whole query. Where that is a form, each field is a query parameter. */
function spreadQuery(whole: Parameter, media: Node, context: Context): Parameter[] {
  const form = flatten(whole.schema, context.table.schemas);
  if (formatOf(whole.encoding.mediaType ?? '') !== 'form' || propertiesOf(form).length === 0)
    return [{ ...whole, encoding: { ...whole.encoding, style: 'querystring' } }];
  return propertiesOf(form).map(([name, schema]) => {
    const stated = context.reader.child(context.reader.child(media, 'encoding'), name);
    const isStyled = ['style', 'explode', 'allowReserved'].some((key) => stated && key in stated.value);
    const asJson = flatten(schema, context.table.schemas).type === 'object' ? { mediaType: 'application/json' } : {};
    const encoding = stated && isStyled ? parameterEncoding(stated, 'query', context.reader) : asJson;
    return { ...whole, name, schema, encoding, required: form.required?.includes(name) ?? false };
  });
}

function readParameter(node: Node, context: Context): Parameter[] {
  if (isBodyParameter(node)) return [];
  const { reader } = context;
  const { value, pointer } = node;
  const name = asText(value.name);
  const location = locationOf(value.in);
  if (!name || !location || (location === 'headers' && !isHttpToken(name))) {
    const fault = !name ? 'has no name' : location ? 'is no valid header name' : `cannot be in "${value.in}"`;
    const advice = 'Give it a name, and put it in path, query, header or cookie. A body goes under requestBody.';
    const message = `The parameter ${name ? `"${name}" ` : ''}${fault}, so it cannot be sent.`;
    if (name && isTrue(value.required)) reader.error('bad-parameter', pointer, message, advice);
    else reader.warn('bad-parameter', pointer, message, advice);
    return [];
  }
  if (location === 'headers' && IGNORED_HEADERS.test(name)) return [];

  const [mediaType, media] = reader.entries(reader.child(node, 'content'))[0] ?? [];
  const parameter: Parameter = {
    location,
    name,
    required: location === 'path' || isTrue(value.required),
    schema: annotate(schemaOf(media ?? node, context), node),
    encoding: mediaType ? { mediaType } : parameterEncoding(node, location, reader),
    spans: isTrue(value['x-multi-segment']) || isTrue(value.allowReserved),
    pointer,
  };
  return media && value.in === 'querystring' ? spreadQuery(parameter, media, context) : [parameter];
}

/** The template decides which path parameters there are, and their order. */
function fitToPath(declared: Parameter[], { path, node }: Operation, { reader }: Context): Parameter[] {
  const variables = pathVariables(path);
  const inPath = declared.filter(({ location }) => location === 'path');
  const strays = new Set(inPath.filter(({ name }) => !variables.includes(name)));
  const missing = variables.filter((variable) => !inPath.some(({ name }) => name === variable));
  const others = new Set(declared.filter(({ location }) => location !== 'path'));
  const warn = (pointer: string, message: string): void =>
    reader.warn('path-parameter', pointer, message, 'Declare each name in braces as a parameter with "in: path".');

  const fitted = variables.map((name): Parameter => {
    const exact = inPath.find((parameter) => parameter.name === name);
    if (exact) return exact;
    const meant =
      [...strays].find((stray) => stray.name.toLowerCase() === name.toLowerCase()) ??
      [...others].find((other) => other.location === 'query' && other.name === name) ??
      (strays.size === 1 && missing.length === 1 ? [...strays][0] : undefined);
    const reading = meant ? `the ${meant.location} parameter "${meant.name}"` : 'a string';
    warn(meant?.pointer ?? node.pointer, `{${name}} in ${path} is not declared, and is read as ${reading}.`);
    if (meant && !strays.delete(meant)) others.delete(meant);
    const { schema = { type: 'string' }, pointer = node.pointer } = meant ?? {};
    return { location: 'path', name, required: true, schema, encoding: {}, pointer };
  });
  for (const { name, pointer } of strays) warn(pointer, `${path} has no {${name}}, so that parameter is left out.`);
  return [...fitted, ...others];
}

/** Between twin operations only a pattern says which one a value addresses, so without one it stays a single segment. */
function keepSlashes(parameters: Parameter[], { spanning, sharesRoute }: Operation, { table }: Context): Parameter[] {
  const last = parameters.findLast(
    ({ location, name, spans }) => location === 'path' && (spans || spanning.includes(name)),
  );
  if (!last || (sharesRoute && !flatten(last.schema, table.schemas).pattern)) return parameters;
  return parameters.with(parameters.indexOf(last), { ...last, encoding: { ...last.encoding, multiSegment: true } });
}

const known = new WeakMap<object, Parameter[]>();

/** `extraQuery` holds the overlay's query parameters, which yield to the contract's own. */
export function readParameters(operation: Operation, extraQuery: object | undefined, context: Context): Parameter[] {
  const parameters = new Map<string, Parameter>();
  for (const node of [operation.item, operation.node].flatMap((owner) => context.reader.list(owner, 'parameters'))) {
    const read = known.get(node.value) ?? readParameter(node, context);
    known.set(node.value, read);
    for (const parameter of read) parameters.set(parameterKey(parameter.location, parameter.name), parameter);
  }
  for (const [name, raw] of Object.entries(extraQuery ?? {})) {
    const key = parameterKey('query', name);
    if (parameters.has(key)) continue;
    const pointer = pointerTo(operation.node.pointer, 'x-mcp', 'query', name);
    const schema = context.table.add(raw, pointer, 'request');
    parameters.set(key, { location: 'query', name, required: false, schema, encoding: {}, pointer });
  }
  return keepSlashes(fitToPath([...parameters.values()], operation, context), operation, context);
}
