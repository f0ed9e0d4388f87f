import { MESSAGES } from '../../i18n/index.js';
import { integer, key } from '../arguments.js';
import { builtinTool, type Services, type Tool } from '../tool.js';

const MAX_LIMIT = 1000;

export function historyTool({ api, operations, history }: Services): Tool {
  const { description, since } = MESSAGES[api.language].history;
  return builtinTool(api, {
    name: 'mcp_history',
    description,
    input: { since: key.optional(), tool: key.optional(), limit: integer(1, MAX_LIMIT).optional() },
    notes: { since },
    forWrites: true,
    // A misspelt tool is refused, or its empty history would read as "never sent".
    run: async ({ tool, ...query }, { caller }) =>
      (await history()).list(
        { ...query, tool: tool && (operations.named(tool) ?? (await operations.find(tool, caller))).name },
        caller,
      ),
  });
}
