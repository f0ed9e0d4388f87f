import { Refusal } from '../../core/result.js';
import { integer, key, requestIdOf, texts } from '../arguments.js';
import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

/** A read-only server has it too, for its scripts. */
export function operationTool({ api, operations, writes, plans, scripts }: Services): Tool {
  const { messages } = operations;
  const words = descriptionsOf(api);
  const id = key.optional();
  return builtinTool(api, {
    name: 'mcp_operation',
    description: words.tools.operation,
    input: {
      operationId: id,
      requestId: id,
      idempotency_key: id,
      wait_seconds: integer(0).optional(),
      fields: texts.optional(),
    },
    notes: words.operation,
    unlisted: ['idempotency_key'],
    async run({ operationId, wait_seconds: waitSeconds, fields, ...keys }, context) {
      if (operationId?.startsWith('script_')) return (await scripts()).follow(operationId, waitSeconds ?? 0, context);
      operations.refuseWhenReadOnly('mcp_operation');
      const requestId = requestIdOf(keys, messages);
      if (!operationId && !requestId) throw new Refusal('validation', ...messages.noWriteNamed);
      const query = { operationId, requestId, waitSeconds, fields };
      return (await (await plans()).operation(query, context)) ?? (await writes()).operation(query, context);
    },
  });
}
