// Reads a call to a typed tool, or to `<name>_call`, into the one form that the pipeline takes.
import type { CatalogTool } from '../core/declaration/catalog.js';
import type { CallArguments } from '../core/declaration/tool.js';
import type { JsonObject } from '../core/json.js';
import type { Controls } from '../writes/port.js';
import { type ArgumentReader, anything, readArguments, refuseArguments, type Values } from './arguments.js';
import { OPERATION_ARGUMENTS } from './generic-tools.js';
import type { Messages } from './messages.js';

export interface Intent {
  tool: CatalogTool;
  args: CallArguments;
  controls: Controls;
}

type OperationValues = Values<typeof OPERATION_ARGUMENTS>;

/** `idempotency_key` and `requestId` are one value under two names. */
export function requestIdOf(
  { requestId, idempotency_key }: Pick<OperationValues, 'requestId' | 'idempotency_key'>,
  reader: ArgumentReader,
): string | undefined {
  if (requestId && idempotency_key && requestId !== idempotency_key) refuseArguments([reader.messages.twoKeys], reader);
  return requestId ?? idempotency_key;
}

export function intentOf(
  tool: CatalogTool,
  path: JsonObject | undefined,
  values: OperationValues,
  reader: ArgumentReader,
): Intent {
  const { query, headers, cookies, body, confirm, expectedVersion, repeatOf, fields } = values;
  const args: CallArguments = {};
  if (path) args.path = path;
  if (query) args.query = query;
  if (headers) args.headers = headers;
  if (cookies) args.cookies = cookies;
  if (body !== undefined && (body !== null || tool.inputSchema.properties?.body)) args.body = body;
  const requestId = requestIdOf(values, reader);
  return { tool, args, controls: { confirmed: confirm, requestId, expectedVersion, repeatOf, fields } };
}

const PARTS = ['query', 'headers', 'cookies', 'body'];

/** Gives a reader of one typed tool's arguments, where path parameters stand at the top level. */
export function typedReader(tool: CatalogTool, messages: Messages): (given: JsonObject) => Intent {
  const { properties = {} } = tool.inputSchema;
  const renamed = new Map(Object.entries(tool.renamed ?? {}));
  const advertised = Object.keys(properties);
  const pathNames = advertised.filter(
    (name) => renamed.has(name) || name === 'idempotency_key' || !Object.hasOwn(OPERATION_ARGUMENTS, name),
  );
  const shape = { ...OPERATION_ARGUMENTS, ...Object.fromEntries(pathNames.map((name) => [name, anything])) };
  const partOf = (name: string): string | undefined =>
    PARTS.find((part) => Object.hasOwn(properties[part]?.properties ?? {}, name));
  const reader = { messages, advertised, partOf };

  return (given) => {
    const values = readArguments(shape, given, reader);
    const path: [string, unknown][] = [];
    for (const name of pathNames) {
      if (Object.hasOwn(given, name)) path.push([renamed.get(name) ?? name, given[name]]);
      Reflect.deleteProperty(values, name);
    }
    const intent = intentOf(tool, pathNames.length > 0 ? Object.fromEntries(path) : undefined, values, reader);
    // Only a preview gives a version, so on a typed tool it stands for the confirmation.
    if (values.expectedVersion !== undefined) intent.controls.confirmed ??= true;
    return intent;
  };
}
