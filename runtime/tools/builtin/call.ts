// The tools that run an operation: its own typed tool, `<name>_call`, and `mcp_preview`, which stops before sending.
import { lazy } from '../../core/async.js';
import type { Caller } from '../../core/caller.js';
import type { CatalogTool } from '../../core/declaration/catalog.js';
import { Refusal } from '../../core/result.js';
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
import { isPlainRead, type Operations } from '../operations.js';
import { builtinTool, descriptionsOf, type Services, type Tool, type ToolAnswer } from '../tool.js';

const CALL_ARGUMENTS = { operation_id: text, path_params: object.optional(), ...OPERATION_ARGUMENTS };
const WRITE_CONTROLS = ['confirm', 'idempotency_key', 'expectedVersion', 'repeatOf'];

const loadPresent = lazy(() => import('../../present/present.js'));

/** A read goes straight to the API, and anything else to the write service. */
async function run(
  services: Services,
  { tool, args, controls }: OperationCall,
  context: CallContext,
): Promise<ToolAnswer> {
  const { operations, writes } = services;
  const { caller, signal } = context;
  const call = await operations.prepare(tool.name, args, caller);
  if (!isPlainRead(call.tool.safety)) return (await writes()).submit(call, controls, context);
  const [reply, { present }] = await Promise.all([operations.send(call, { caller, signal }), loadPresent()]);
  return present(reply, call, { language: services.api.language, fields: controls.fields });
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

export const typedTool = (services: Services, tool: CatalogTool): Tool => ({
  listed: tool,
  run: (given, context) => run(services, services.operations.parse(tool, given), context),
});

export function callTool(services: Services): Tool {
  const { api, operations } = services;
  const { readOnly, catalog } = operations;
  const words = descriptionsOf(api);
  const writes = readOnly ? [] : catalog.tools.filter(({ risk }) => risk !== 'read');
  const destructiveHint = writes.some(({ risk }) => risk === 'destructive');
  const hasCookies = catalog.tools.some(({ takesCookies }) => takesCookies);
  return builtinTool(api, {
    name: `${api.name}_call`,
    description: readOnly ? words.tools.readOnlyCall : words.tools.call,
    input: CALL_ARGUMENTS,
    notes: words.arguments,
    unlisted: ['requestId', ...(hasCookies ? [] : ['cookies']), ...(readOnly ? WRITE_CONTROLS : [])],
    annotations: writes.length > 0 ? { readOnlyHint: false, destructiveHint, idempotentHint: false } : undefined,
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
    notes: words.arguments,
    forWrites: true,
    async run({ tool: name, arguments: given = {} }, context) {
      const { caller } = context;
      const { tool, args } =
        name === `${api.name}_call`
          ? await callOf(operations, parseCall(given), caller)
          : operations.parse(operations.named(name) ?? (await operations.find(name, caller)), given);
      if (isPlainRead(tool)) throw new Refusal('validation', ...messages.nothingToPreview(tool.name));
      return (await writes()).preview(await operations.prepare(tool.name, args, caller), context);
    },
  });
}
