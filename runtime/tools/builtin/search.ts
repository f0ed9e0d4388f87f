import { integer, text } from '../arguments.js';
import { outlineOf } from '../operations.js';
import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

const DEFAULT_LIMIT = 8;

/** In characters. The first few results are the likeliest to be called. */
const signatureLength = (rank: number): number => (rank < 3 ? 900 : 300);

export function searchTool({ api, operations }: Services): Tool {
  const { messages } = operations;
  // Printing them costs more than the search.
  const signatures = new Map<string, string>();
  return builtinTool(api, {
    name: `${api.name}_search_api`,
    description: descriptionsOf(api).tools.search_api,
    input: { query: text, limit: integer(1, 25).optional() },
    async run({ query, limit = DEFAULT_LIMIT }, { caller }) {
      const [found, reference, { signatureOf }] = await Promise.all([
        operations.search(query, limit, caller),
        operations.reference(),
        import('../../scripts/signature.js'),
      ]);
      const results = found.map((tool, rank) => {
        const length = signatureLength(rank);
        const key = `${length} ${tool.name}`;
        const signature =
          signatures.get(key) ?? signatureOf(tool, reference.tools[tool.name]?.paging, reference, length);
        signatures.set(key, signature);
        return { ...outlineOf(tool), signature };
      });
      // A client starts with the fewest scopes, and asks for more only when a call needs them.
      const lacking = caller.scopes
        ? (await operations.search(query, limit)).filter((tool) => !operations.allows(caller, tool))
        : [];
      if (lacking.length > 0)
        return { ok: true, results, needs_scopes: lacking.map(outlineOf), next_step: messages.outOfScope };
      return { ok: true, results, next_step: results.length > 0 ? undefined : messages.noResults(api.name) };
    },
  });
}
