import { z } from 'zod';
import { MESSAGES } from '../../i18n/index.js';
import { flag, key, object, structured, text } from '../arguments.js';
import { builtinTool, type Services, type Tool } from '../tool.js';

const write = z.strictObject({ tool: text, arguments: object.optional() });

export function planTool({ api, plans, history }: Services): Tool {
  const say = MESSAGES[api.language].plans;
  const id = key.optional();
  return builtinTool(api, {
    name: 'mcp_plan',
    description: say.description,
    input: {
      writes: z.preprocess(structured, z.array(write)).optional(),
      planId: id,
      undoOf: id,
      confirm: flag.optional(),
      requestId: id,
    },
    notes: { writes: say.writesNote },
    // The history hands out the whole call.
    unlisted: ['undoOf'],
    annotations: { readOnlyHint: false, destructiveHint: true },
    forWrites: true,
    mayAsk: true,
    async run({ undoOf, ...call }, context) {
      const writes = undoOf ? await (await history()).undoWrites(undoOf, context.caller) : call.writes;
      return (await plans()).submit({ ...call, writes }, context);
    },
  });
}
