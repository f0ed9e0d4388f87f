import type { CatalogTool } from '../../core/declaration/catalog.js';
import { looseName } from '../../core/nearest.js';
import { Refusal } from '../../core/result.js';
import { excerpt, integer, text } from '../arguments.js';
import { outlineOf } from '../operations.js';
import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

const PAGE_SIZE = 100;

function groupsOf(tools: CatalogTool[]): { group: string; operations: number }[] {
  const counts = new Map<string, number>();
  for (const { group } of tools) counts.set(group, (counts.get(group) ?? 0) + 1);
  return Array.from(counts, ([group, operations]) => ({ group, operations }));
}

export const listEndpointsTool = ({ api, operations }: Services): Tool =>
  builtinTool(api, {
    name: `${api.name}_list_endpoints`,
    description: descriptionsOf(api).tools.list_endpoints,
    input: { group: text.optional(), page: integer(1).optional() },
    run({ group, page = 1 }, { caller }) {
      const allowed = operations
        .allowedFor(caller)
        .sort((a, b) => Number(a.group > b.group) - Number(a.group < b.group));
      const wanted = group && looseName(group);
      const tools = group ? allowed.filter((tool) => looseName(tool.group) === wanted) : allowed;
      if (group && tools.length === 0) {
        throw new Refusal('not_found', ...operations.messages.unknownGroup(excerpt(group)), {
          groups: groupsOf(allowed),
        });
      }
      const shown = tools.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
      const has_more = page * PAGE_SIZE < tools.length;
      return {
        ok: true,
        groups: group || page > 1 ? undefined : groupsOf(allowed),
        endpoints: shown.map((tool) => ({ ...outlineOf(tool), group: group ? undefined : tool.group })),
        pagination: { total: tools.length, page_size: shown.length, has_more, next_page: has_more ? page + 1 : null },
      };
    },
  });
