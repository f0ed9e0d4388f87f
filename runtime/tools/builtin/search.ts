import { integer, text } from '../arguments.js';
import { outlineOf } from '../operations.js';
import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

const DEFAULT_LIMIT = 8;

export function searchTool({ api, operations }: Services): Tool {
  const words = descriptionsOf(api);
  return builtinTool(api, {
    name: `${api.name}_search_api`,
    description: words.tools.search_api,
    input: { query: text, limit: integer(1, 25).optional() },
    notes: { query: words.arguments.intent },
    async run({ query, limit = DEFAULT_LIMIT }, { caller }) {
      const results = (await operations.search(query, limit, caller)).map(outlineOf);
      return { ok: true, results, next_step: results.length > 0 ? undefined : operations.messages.noResults(api.name) };
    },
  });
}
