// The tools that run an operation: its own typed tool, `<name>_read`, `<name>_call`, and `mcp_preview`, which stops before sending.
import type { PreparedCall } from '../../api/client.js';
import { lazy } from '../../core/async.js';
import type { Caller } from '../../core/caller.js';
import type { CatalogTool } from '../../core/declaration/catalog.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { Refusal } from '../../core/result.js';
import { isReadCall } from '../../risk/gate.js';
import type { CallContext } from '../../writes/types.js';
import {
  argumentParser,
  OPERATION_ARGUMENTS,
  type OperationCall,
  object,
  operationCall,
  text,
  type Values,
} from '../arguments.js';
import type { Operations } from '../operations.js';
import { builtinTool, descriptionsOf, type Services, type Tool, type ToolAnswer } from '../tool.js';

const CALL_ARGUMENTS = { operation_id: text, path_params: object.optional(), ...OPERATION_ARGUMENTS };
const WRITE_CONTROLS = ['confirm', 'requestId', 'idempotency_key', 'expectedVersion', 'repeatOf'];

const loadPresent = lazy(() => import('../../present/present.js'));

async function answerRead(
  { api, client }: Services,
  call: PreparedCall,
  fields: string[] | undefined,
  { caller, signal }: CallContext,
): Promise<ToolAnswer> {
  const { present } = await loadPresent();
  return present(await client.send(call, { caller, signal }), call, { language: api.language, fields });
}

/** A read goes straight to the API, and anything else to the write service. */
async function run(
  services: Services,
  { tool, args, controls }: OperationCall,
  context: CallContext,
): Promise<ToolAnswer> {
  const call = await services.operations.prepare(tool.name, args, context.caller);
  if (isReadCall(call.tool, call.args)) return answerRead(services, call, controls.fields, context);
  return (await services.writes()).submit(call, controls, context);
}

async function callOf(
  operations: Operations,
  values: Values<typeof CALL_ARGUMENTS>,
  caller: Caller,
): Promise<OperationCall> {
  return operationCall(
    await operations.find(values.operation_id, caller),
    values.path_params,
    values,
    operations.messages,
  );
}

export const mayAsk = ({ rules }: Services, tool: CatalogTool): boolean =>
  tool.gate === 'approval' || Boolean(tool.mayAsk ?? (tool.risk !== 'read' && rules?.alwaysAsks(tool.name)));

export const typedTool = (services: Services, tool: CatalogTool): Tool => ({
  listed: tool,
  operationIn: () => tool.operationId,
  run: (given, context) => run(services, services.operations.parse(tool, given), context),
});

const operationIn = ({ operation_id }: JsonObject): unknown => operation_id;

const unusedArguments = ({ catalog }: Operations): string[] =>
  catalog.tools.some(({ takesCookies }) => takesCookies) ? [] : ['cookies'];

/** Annotated as read-only, so that a client need not prompt for it. */
export function readTool(services: Services): Tool {
  const { api, operations } = services;
  const words = descriptionsOf(api);
  return builtinTool(api, {
    name: `${api.name}_read`,
    description: words.tools.read,
    input: CALL_ARGUMENTS,
    notes: words.arguments,
    unlisted: [...unusedArguments(operations), ...WRITE_CONTROLS],
    operationIn,
    async run(values, context) {
      const { tool, args } = await callOf(operations, values, context.caller);
      return answerRead(
        services,
        await operations.prepareRead(tool.name, args, context.caller),
        values.fields,
        context,
      );
    },
  });
}

export function callTool(services: Services): Tool {
  const { api, operations } = services;
  const words = descriptionsOf(api);
  const allowed = operations.readOnly ? [] : operations.allowedFor();
  const destructiveHint = allowed.some((tool) => tool.risk === 'destructive' || mayAsk(services, tool));
  const writes = destructiveHint || allowed.some(({ risk }) => risk !== 'read');
  return builtinTool(api, {
    name: `${api.name}_call`,
    description: operations.readOnly ? words.tools.readOnlyCall : words.tools.call,
    input: CALL_ARGUMENTS,
    notes: words.arguments,
    unlisted: [...unusedArguments(operations), ...(operations.readOnly ? WRITE_CONTROLS : [])],
    annotations: writes ? { readOnlyHint: false, destructiveHint, idempotentHint: false } : undefined,
    operationIn,
    mayAsk: destructiveHint,
    run: async (values, context) => run(services, await callOf(operations, values, context.caller), context),
  });
}

export function previewTool({ api, operations, writes }: Services): Tool {
  const { messages } = operations;
  const words = descriptionsOf(api);
  const parseCall = argumentParser(CALL_ARGUMENTS, { messages, advertised: Object.keys(CALL_ARGUMENTS) });
  return builtinTool(api, {
    name: 'mcp_preview',
    description: words.tools.preview,
    input: { tool: text, arguments: object.optional() },
    forWrites: true,
    operationIn: ({ tool, arguments: given }) =>
      tool === `${api.name}_call` && isObject(given) ? operationIn(given) : tool,
    async run({ tool: name, arguments: given = {} }, context) {
      const { caller } = context;
      const { tool, args } =
        name === `${api.name}_call`
          ? await callOf(operations, parseCall(given), caller)
          : operations.parse(operations.named(name) ?? (await operations.find(name, caller)), given);
      const call = await operations.prepare(tool.name, args, caller);
      if (isReadCall(call.tool, call.args)) throw new Refusal('validation', ...messages.nothingToPreview(tool.name));
      return (await writes()).preview(call, context);
    },
  });
}
