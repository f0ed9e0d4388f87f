// Swagger 2.0 to OpenAPI 3.0, by swagger2openapi. The steps around it keep what the converter would lose.
import { convertObj } from 'swagger2openapi';
import { messageOf } from '../../runtime/errors.js';
import { isObject, type JsonObject } from '../../runtime/json.js';
import { fatal, type Report } from '../diagnostics.js';
import { METHODS } from '../normalise/operations.js';
import { asList, asText, type Node, Reader } from '../normalise/reader.js';
import { valueAtPointer } from './pointer.js';

const DELIMITED: Record<string, string> = { ssv: 'spaceDelimited', pipes: 'pipeDelimited', tsv: 'tabDelimited' };

function styleOf({ type, collectionFormat, in: location }: JsonObject): JsonObject | undefined {
  if (type !== 'array') return undefined;
  const plain = location === 'path' || location === 'header' ? 'simple' : 'form';
  const format = String(collectionFormat);
  return { style: Object.hasOwn(DELIMITED, format) ? DELIMITED[format] : plain, explode: format === 'multi' };
}

/** The converter misses a path's body parameters, every array style of a form, and replies with no schema. */
function prepareOperation(operation: Node, item: Node, reader: Reader): JsonObject {
  const declared = [item, operation].flatMap((owner) => reader.list(owner, 'parameters')).map(({ value }) => value);
  const identity = (parameter: JsonObject): string =>
    parameter.in === 'body' ? 'body' : `${parameter.in} ${parameter.name}`;
  const parameters = [...new Map(declared.map((parameter) => [identity(parameter), parameter])).values()];
  const fields = parameters.filter((parameter) => parameter.in === 'formData');
  const produces = asList(operation.value.produces ?? reader.document.produces);
  return {
    ...operation.value,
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
  const reader = new Reader(swagger, report);
  const schemes = asList(swagger.schemes);
  const prepared = {
    ...swagger,
    swagger: '2.0',
    schemes: schemes.length === 0 || schemes.includes('https') ? ['https'] : schemes,
    basePath: asText(swagger.basePath)?.replace(/^\/?/, '/'),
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
    for (const item of Object.values(openapi.paths) as JsonObject[])
      for (const method of methodsOf(item)) finishOperation(item[method] as JsonObject);
    return openapi as unknown as JsonObject;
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
