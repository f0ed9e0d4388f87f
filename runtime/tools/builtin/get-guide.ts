import { looseName } from '../../core/nearest.js';
import { Refusal } from '../../core/result.js';
import { excerpt, text } from '../arguments.js';
import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

export function getGuideTool({ api, operations }: Services): Tool | undefined {
  const { guides } = operations.catalog;
  if (guides.length === 0) return undefined;
  return builtinTool(api, {
    name: `${api.name}_get_guide`,
    description: descriptionsOf(api).tools.get_guide,
    input: { topic: text.optional() },
    notes: { topic: guides.map(({ topic }) => topic).join(', ') },
    async run({ topic }) {
      if (topic === undefined) return { ok: true, guides };
      const wanted = looseName(topic);
      const guide = guides.find((guide) => [guide.topic, guide.title].some((name) => looseName(name) === wanted));
      if (!guide) throw new Refusal('not_found', ...operations.messages.unknownGuide(excerpt(topic)), { guides });
      return { ok: true, ...guide, text: (await operations.reference()).guides[guide.topic] };
    },
  });
}
