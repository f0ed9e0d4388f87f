import { Refusal } from '../../core/result.js';
import { integer, key, requestIdOf } from '../arguments.js';
import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

export function operationTool({ api, operations: { messages }, writes }: Services): Tool {
  const words = descriptionsOf(api);
  const id = key.optional();
  return builtinTool(api, {
    name: 'mcp_operation',
    description: words.tools.operation,
    input: { operationId: id, requestId: id, idempotency_key: id, wait_seconds: integer(0).optional() },
    notes: words.arguments,
    unlisted: ['idempotency_key'],
    forWrites: true,
    async run({ operationId, wait_seconds: waitSeconds, ...keys }, context) {
      const requestId = requestIdOf(keys, messages);
      if (!operationId && !requestId) throw new Refusal('validation', ...messages.noWriteNamed);
      return (await writes()).operation({ operationId, requestId, waitSeconds }, context);
    },
  });
}
