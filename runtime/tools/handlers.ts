// What each tool does with its arguments.
import type { Caller } from '../core/caller.js';
import type { CatalogTool, Reference } from '../core/declaration/catalog.js';
import type { JsonObject } from '../core/json.js';
import type { CallContext } from '../writes/port.js';
import { type ArgumentReader, readArguments, refuseArguments } from './arguments.js';
import { getEndpoint, getGuide, listEndpoints, searchApi } from './discovery.js';
import { ARGUMENTS, type GenericKind, type GenericTool } from './generic-tools.js';
import { type Intent, intentOf, requestIdOf, typedReader } from './intent.js';
import { type Outcome, type Parts, preview, run } from './pipeline.js';
import { whoami } from './whoami.js';

export type Handler = (given: JsonObject, context: CallContext) => Outcome | Promise<Outcome>;

export function typedHandler(parts: Parts, tool: CatalogTool): Handler {
  const read = typedReader(tool, parts.operations.messages);
  return (given, context) => run(parts, read(given), context);
}

export function genericHandlers(
  parts: Parts,
  tools: GenericTool[],
  loadReference: () => Promise<Reference>,
): Record<GenericKind, Handler> {
  const { operations, upstream } = parts;
  const { messages, catalog } = operations;
  const readers = Object.fromEntries(
    tools.map(({ kind, listed }) => [kind, { messages, advertised: Object.keys(listed.inputSchema.properties) }]),
  ) as Partial<Record<GenericKind, ArgumentReader>> as Record<GenericKind, ArgumentReader>;
  const read = <Kind extends GenericKind>(kind: Kind, given: JsonObject) =>
    readArguments(ARGUMENTS[kind], given, readers[kind]);

  async function readCall(given: JsonObject, caller: Caller): Promise<Intent> {
    const values = read('call', given);
    return intentOf(await operations.find(values.operation_id, caller), values.path_params, values, readers.call);
  }

  async function readPreviewed(name: string, given: JsonObject, caller: Caller): Promise<Intent> {
    if (name === `${catalog.api.name}_call`) return readCall(given, caller);
    return typedReader(operations.named(name) ?? (await operations.find(name, caller)), messages)(given);
  }

  return {
    search_api: (given, { caller }) => searchApi(operations, caller, read('search_api', given)),
    list_endpoints: (given, { caller }) => listEndpoints(operations, caller, read('list_endpoints', given)),
    get_endpoint: (given, { caller }) =>
      getEndpoint(operations, caller, read('get_endpoint', given).operation_id, loadReference),
    get_guide: (given) => getGuide(operations, read('get_guide', given).topic, loadReference),
    whoami(given, { caller }) {
      read('whoami', given);
      return whoami(operations, upstream, caller);
    },
    call: async (given, context) => run(parts, await readCall(given, context.caller), context),
    async preview(given, context) {
      operations.refuseWhenReadOnly('mcp_preview');
      const values = read('preview', given);
      return preview(parts, await readPreviewed(values.tool, values.arguments ?? {}, context.caller), context);
    },
    async operation(given, context) {
      operations.refuseWhenReadOnly('mcp_operation');
      const values = read('operation', given);
      const { operationId, wait_seconds: waitSeconds } = values;
      const requestId = requestIdOf(values, readers.operation);
      if (!operationId && !requestId) refuseArguments([messages.noWriteNamed], readers.operation);
      return (await parts.writes()).operation({ operationId, requestId, waitSeconds }, context);
    },
  };
}
