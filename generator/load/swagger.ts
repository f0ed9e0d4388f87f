// Swagger 2.0 to OpenAPI 3.0, by swagger2openapi. The steps around it keep what the converter would lose.
import { convertObj } from 'swagger2openapi';
import { messageOf } from '../../runtime/core/errors.js';
import { isContainer, isObject, type JsonObject } from '../../runtime/core/json.js';
import { METHODS } from '../contract/operations.js';
import { fragmentPointer, keysOf, valueAtPointer } from '../contract/pointer.js';
import { asList, asText, type Node, Reader } from '../contract/reader.js';
import { fatal, type Report } from '../diagnostics.js';
import { type Position, positionOf } from './position.js';

const DELIMITED: Record<string, string> = { ssv: 'spaceDelimited', pipes: 'pipeDelimited', tsv: 'tabDelimited' };

function styleOf({ type, collectionFormat, in: location }: JsonObject): JsonObject | undefined {
  if (type !== 'array') return undefined;
  const plain = location === 'path' || location === 'header' ? 'simple' : 'form';
  const format = String(collectionFormat);
  return { style: Object.hasOwn(DELIMITED, format) ? DELIMITED[format] : plain, explode: format === 'multi' };
}

/** HTTPS where it is offered. The converter would make up a host for a variable that has no default. */
function serversOf(swagger: JsonObject, offered: unknown): JsonObject[] {
  const template = swagger['x-ms-parameterized-host'];
  const { hostTemplate, parameters } = isObject(template) ? template : ({} as JsonObject);
  const host = asText(hostTemplate ?? swagger.host)?.replace(/\/+$/, '');
  const basePath = asText(swagger.basePath)?.replace(/^\/?/, '/') ?? '';
  const schemes = asList(offered).map((scheme) => String(scheme).toLowerCase());
  const scheme = schemes.includes('http') && !schemes.includes('https') ? 'http' : 'https';
  const origin = !host || host.includes('://') ? (host ?? '') : `${scheme}://${host}`;
  const variables = asList(parameters).filter(isObject);
  return [{ url: origin + basePath, variables: Object.fromEntries(variables.map((each) => [each.name, each])) }];
}

/** Some contracts give a query parameter the `schema` of OpenAPI 3. */
const withOwnType = ({ schema, ...parameter }: JsonObject): JsonObject =>
  isObject(schema) && !schema.$ref
    ? { ...schema, ...parameter }
    : { ...parameter, ...(isObject(schema) && { schema }) };

function reportLostBodies(operation: Node, reader: Reader): void {
  const places = reader.list(operation, 'parameters').map(({ value }) => value.in);
  if (places.filter((place) => place === 'body').length + Number(places.includes('formData')) < 2) return;
  const message = `The operation has several bodies, and only ${places.includes('formData') ? 'its form' : 'the last'} is sent.`;
  reader.warn('bad-parameter', `${operation.pointer}/parameters`, message, 'Join them into one in an overlay.');
}

/** The converter gives a shared reply the contract's media types, and not those of the operation that uses it. */
function withOwnReplies(operation: Node, reader: Reader): unknown {
  const { produces, responses } = operation.value;
  if (!produces || !isObject(responses)) return responses;
  const own = Object.entries(responses).map(([status, reply]) => [
    status,
    structuredClone(reader.silent().resolve(reply, '')?.value ?? reply),
  ]);
  return Object.fromEntries(own);
}

/** The converter misses a path's body parameters, every array style of a form, and replies with no schema. */
function prepareOperation(operation: Node, item: Node, reader: Reader): JsonObject {
  const declared = [item, operation]
    .flatMap((owner) => reader.list(owner, 'parameters'))
    .map(({ value }) => (value.in === 'body' ? value : withOwnType(value)));
  reportLostBodies(operation, reader);
  const identity = (parameter: JsonObject): string =>
    parameter.in === 'body' ? 'body' : `${parameter.in} ${parameter.name}`;
  const parameters = [...new Map(declared.map((parameter) => [identity(parameter), parameter])).values()];
  const fields = parameters.filter((parameter) => parameter.in === 'formData');
  const produces = asList(operation.value.produces ?? reader.document.produces);
  return {
    ...operation.value,
    schemes: undefined,
    responses: withOwnReplies(operation, reader),
    'x-own-servers': operation.value.schemes && serversOf(reader.document, operation.value.schemes),
    ...(fields.some(({ type }) => type === 'file') && { consumes: ['multipart/form-data'] }),
    parameters: parameters.map(({ collectionFormat, ...parameter }) => ({
      ...parameter,
      'x-style': styleOf({ ...parameter, collectionFormat }),
    })),
    'x-encoding': Object.fromEntries(fields.map((field) => [field.name, styleOf(field)])),
    'x-produces': produces,
  };
}

function finishOperation(operation: JsonObject): void {
  for (const parameter of asList(operation.parameters).filter(isObject)) Object.assign(parameter, parameter['x-style']);
  operation.servers = operation['x-own-servers'];
  const body = valueAtPointer(operation, '/requestBody/content');
  for (const media of isObject(body) ? Object.values(body).filter(isObject) : [])
    media.encoding = operation['x-encoding'];
  const success = valueAtPointer(operation, '/responses/200');
  if (isObject(success) && !success.$ref)
    success.content ??= Object.fromEntries(asList(operation['x-produces']).map((type) => [type, {}]));
}

const methodsOf = (item: JsonObject): string[] =>
  Object.keys(item).filter((key) => METHODS.has(key.toLowerCase()) && isObject(item[key]));

function preparePaths(reader: Reader, key: string): JsonObject {
  const items = reader.entries(reader.child(reader.root, key)).map(([path, item]): [string, JsonObject] => {
    const { parameters: _, ...prepared } = item.value;
    for (const method of methodsOf(prepared)) {
      const operation = reader.child(item, method);
      delete prepared[method];
      if (operation) prepared[method.toLowerCase()] = prepareOperation(operation, item, reader);
    }
    return [path, prepared];
  });
  return Object.fromEntries(items);
}

export async function convertSwagger(swagger: JsonObject, file: string, report: Report): Promise<JsonObject> {
  protectSchemas(swagger);
  const reader = new Reader(swagger, report);
  const prepared = {
    ...swagger,
    swagger: '2.0',
    host: undefined,
    basePath: undefined,
    'x-ms-parameterized-host': undefined,
    paths: { ...preparePaths(reader, 'paths'), ...preparePaths(reader, 'x-ms-paths') },
    'x-ms-paths': undefined,
  };
  // `text` spares a YAML dump of the whole contract, and `resolveInternal` leaves each body in its operation.
  const options = {
    patch: true,
    warnOnly: true,
    anchors: true,
    resolveInternal: true,
    refSiblings: 'preserve',
    text: '-',
  };
  try {
    const { openapi } = await convertObj(prepared as never, options as never);
    restoreSchemas(openapi as never);
    for (const item of Object.values(openapi.paths) as JsonObject[])
      for (const method of methodsOf(item)) finishOperation(item[method] as JsonObject);
    return { ...openapi, servers: serversOf(swagger, swagger.schemes) };
  } catch (error) {
    const message = `The Swagger 2.0 contract cannot be converted: ${messageOf(error)}.`;
    throw fatal('bad-swagger', { file }, message, 'Run with --strict to find the place, and mend it in an overlay.');
  }
}

/** Where a pointer into the converted document leads in the Swagger one. */
export const swaggerPointer = (pointer: string): string =>
  pointer
    .replace(/^\/components\/schemas/, '/definitions')
    .replace(/^\/components\/securitySchemes/, '/securityDefinitions')
    .replace(/^\/components/, '')
    .replace(/^\/servers.*/, '/host')
    .replace(/^(\/paths\/[^/]+\/\w+)\/(?:requestBody|parameters).*/, '$1/parameters')
    .replace(/(\/responses\/[^/]+)\/content\/[^/]+/, '$1');

// Carries across the conversion of Swagger 2.0 what the converter would lose from its schemas.

/** The converter deletes a boolean `required` in silence. */
const KEPT_REQUIRED = 'x-boolean-required';

/** The converter moves the schemas of replies and bodies, and not the references into them. */
const INTO_MOVED_SCHEMA = /^(#\/(?:responses|parameters|paths)\/.*?\/schema)(\/.*)?$/;

function eachSchema(value: unknown, position: Position, visit: (schema: JsonObject) => void): void {
  if (!isContainer(value) || position === 'unused') return;
  if (position === 'schema' && isObject(value)) visit(value);
  for (const [key, member] of Object.entries(value)) eachSchema(member, positionOf(position, key), visit);
}

function protectSchemas(swagger: JsonObject): void {
  const named: JsonObject = {};
  eachSchema(swagger, 'object', (schema) => {
    if (typeof schema.required === 'boolean') schema[KEPT_REQUIRED] = schema.required;
    const [, moved, rest = ''] = INTO_MOVED_SCHEMA.exec(String(schema.$ref)) ?? [];
    const target = moved && valueAtPointer(swagger, fragmentPointer(moved));
    if (!target) return;
    const name = keysOf(fragmentPointer(moved))
      .join('.')
      .replace(/[^\w.]/g, (character) => `-${character.charCodeAt(0)}`);
    named[name] = target;
    schema.$ref = `#/definitions/${name}${rest}`;
  });
  swagger.definitions = { ...named, ...(swagger.definitions as JsonObject | undefined) };
}

function restoreSchemas(openapi: JsonObject): void {
  eachSchema(openapi, 'object', (schema) => {
    if (KEPT_REQUIRED in schema) schema.required = schema[KEPT_REQUIRED];
  });
}
