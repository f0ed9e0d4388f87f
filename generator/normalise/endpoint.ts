import { isHeaderValue } from '../../runtime/api/request/styles.js';
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import type { ParameterLocation, RequestMapping, Security } from '../../runtime/core/declaration/request.js';
import type { Idempotency } from '../../runtime/core/declaration/safety.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { valuesOf } from '../../runtime/schema/keywords.js';
import type { Operation } from '../contract/operations.js';
import { defined, unlessEmpty } from '../contract/reader.js';

import type { OperationExtension } from '../x-mcp/schema.js';
import { type Body, readBody } from './body.js';
import type { Context } from './context.js';
import { locationOf, type Parameter, parameterKey, readParameters } from './parameters.js';
import { type Reply, readReply } from './reply.js';
import { operationSecurity } from './security.js';
import { ownServer } from './servers.js';
import type { Identity } from './tool-names.js';

/** An enabled operation, read but not yet judged. */
export interface Endpoint extends Operation, Identity {
  extension: OperationExtension;
  /** Those that a caller gives: no credential and no idempotency key. */
  parameters: Parameter[];
  /** Required headers that have only one possible value. */
  constants: Record<string, string>;
  body?: Body;
  reply: Reply;
  security: Security;
  scopes: string[];
  idempotency?: Idempotency;
}

const IDEMPOTENCY_HEADER = /^(x-)?([a-z]+-)?idempoten(cy|ce|t)([-_]?(key|token|id))?$|^paypal-request-id$/i;
/** The methods that HTTP defines as safe. */
export const isReadMethod = (method: string): boolean => /^(GET|HEAD|OPTIONS|QUERY)$/.test(method);

const LOCATIONS: ParameterLocation[] = ['path', 'query', 'headers', 'cookies'];

function idempotencyOf(
  parameters: Parameter[],
  extension: OperationExtension,
  { root }: Context,
): Idempotency | undefined {
  const { header: usual, retentionSeconds } = root.idempotency ?? {};
  const { idempotencyHeader: honoured } = extension;
  if (honoured) return defined({ header: honoured, honoured: true, retentionSeconds });
  const declared = parameters.find(({ location, name }) => location === 'headers' && IDEMPOTENCY_HEADER.test(name));
  const header = declared?.name ?? usual;
  return header ? { header, honoured: false } : undefined;
}

function constantOf({ location, name, required, schema }: Parameter, { table }: Context): [string, string][] {
  const values = location === 'headers' && required ? valuesOf(flatten(schema, table.schemas)) : undefined;
  const [only] = values?.length === 1 ? values : [];
  return ['string', 'number', 'boolean'].includes(typeof only) && isHeaderValue(String(only))
    ? [[name, String(only)]]
    : [];
}

export function readEndpoint(
  operation: Operation,
  identity: Identity,
  extension: OperationExtension,
  context: Context,
): Endpoint {
  const declared = readParameters(operation, extension.query, context);
  const { security, scopes } = operationSecurity(operation, context);
  const isWrite = extension.risk ? extension.risk !== 'read' : !isReadMethod(operation.method);
  const idempotency = isWrite ? idempotencyOf(declared, extension, context) : undefined;

  const filledIn = new Set(idempotency && [parameterKey('headers', idempotency.header)]);
  for (const name of Object.keys(context.api.headers ?? {})) filledIn.add(parameterKey('headers', name));
  for (const scheme of security.flat().map((name) => context.api.authSchemes[name]))
    if (scheme?.type === 'apiKey') filledIn.add(parameterKey(locationOf(scheme.in), scheme.name));
  const open = declared.filter(({ location, name }) => !filledIn.has(parameterKey(location, name)));
  const constants = new Map(open.flatMap((parameter) => constantOf(parameter, context)));
  const serverQuery = new URLSearchParams(context.api.environments.production?.baseUrl?.split('?')[1]);
  return {
    ...operation,
    ...identity,
    extension,
    parameters: open.filter(
      ({ location, name }) =>
        !(location === 'headers' ? constants.has(name) : location === 'query' && serverQuery.has(name)),
    ),
    constants: Object.fromEntries(constants),
    body: readBody(operation, context),
    reply: readReply(operation, context),
    security,
    scopes: extension.scopes ?? scopes,
    idempotency,
  };
}

interface Member {
  name: string;
  schema: JsonSchema;
  required: boolean;
}

const closedObject = (members: Member[]): JsonSchemaObject =>
  defined({
    type: 'object',
    properties: Object.fromEntries(members.map(({ name, schema }) => [name, schema])),
    required: unlessEmpty(members.filter(({ required }) => required).map(({ name }) => name)),
    additionalProperties: false,
  });

const byLocation = (parameters: Parameter[]): [ParameterLocation, Parameter[]][] =>
  LOCATIONS.flatMap((location): [ParameterLocation, Parameter[]][] => {
    const here = parameters.filter((parameter) => parameter.location === location);
    return here.length > 0 ? [[location, here]] : [];
  });

export function inputOf({ parameters, body }: Endpoint): JsonSchemaObject {
  const parts = byLocation(parameters).map(
    ([name, members]): Member => ({
      name,
      schema: closedObject(members),
      required: members.some(({ required }) => required),
    }),
  );
  return closedObject(body ? [...parts, { name: 'body', schema: body.schema, required: body.required }] : parts);
}

export function requestOf(endpoint: Endpoint, { reader, api }: Context): RequestMapping {
  const { method, path, parameters, body, reply, security } = endpoint;
  const encodings = byLocation(parameters.filter(({ encoding }) => unlessEmpty(encoding))).map(
    ([location, members]) => [location, Object.fromEntries(members.map(({ name, encoding }) => [name, encoding]))],
  );
  return defined({
    method,
    path,
    server: ownServer(endpoint, reader, api.environments.production?.baseUrl),
    encodings: unlessEmpty(Object.fromEntries(encodings)),
    headers: unlessEmpty(endpoint.constants),
    body: body?.mapping,
    accept: reply.accept,
    security: JSON.stringify(security.toSorted()) === JSON.stringify(api.security.toSorted()) ? undefined : security,
  });
}
