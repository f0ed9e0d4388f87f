// Puts an API's `extend.ts` to work. It is loaded only where there is one.
import { z } from 'zod';
import type { ApiClientOptions } from '../api/client.js';
import { runHook } from '../api/hooks.js';
import { within } from '../core/async.js';
import type { Catalog } from '../core/declaration/catalog.js';
import { messageOf, UsageError } from '../core/errors.js';
import { ExactNumber, isContainer, isUnsafeInteger, type JsonObject, mapChildren } from '../core/json.js';
import { logFault } from '../core/log.js';
import { Refusal } from '../core/result.js';
import type { Extension, HandWrittenTool, ProposedWrite, ToolContext } from '../extend.js';
import type { WriteOptions } from '../writes/types.js';
import { argumentParser } from './arguments.js';
import { clip, inputSchemaOf, type Services, type Tool } from './tool.js';

/** Most clients give up on a call after 60 seconds. */
const TOOL_SECONDS = 50;
const MAX_REASON_LENGTH = 500;

const aFunction = z.custom((value) => typeof value === 'function', 'Expected a function');

const EXTENSION = z.strictObject({
  tools: z
    .record(
      z.string().regex(/^[a-zA-Z][\w-]{0,63}$/, 'A name has up to 64 letters, digits, _ and -'),
      z.strictObject({
        description: z.string().min(1),
        input: z.instanceof(z.ZodObject, { error: 'Expected z.object(...)' }),
        run: aFunction,
      }),
    )
    .optional(),
  credential: aFunction.optional(),
  signRequest: aFunction.optional(),
  beforeWrite: aFunction.optional(),
  onApprovalRequested: aFunction.optional(),
});

/** Any other answer, such as `false`, may have been meant to stop the write, so it does. */
const VERDICT = z.union([z.strictObject({ refuse: z.string() }), z.strictObject({ ask: z.string() })]).nullish();

/** Throws a `UsageError`. A misspelt hook would otherwise guard nothing, in silence. */
export async function loadExtension(load: () => Promise<unknown>): Promise<Extension> {
  const extension = await load().catch((error) => {
    throw error instanceof UsageError ? error : new UsageError(`extend.ts failed to load: ${messageOf(error)}`);
  });
  const { error } = EXTENSION.safeParse(extension);
  if (error) throw new UsageError(`extend.ts must export default defineExtension({ ... }):\n${z.prettifyError(error)}`);
  return extension as Extension;
}

/** A copy with ordinary numbers. As in a script, an integer beyond 2^53 is a string. */
function plain<T>(value: T): T {
  const convert = (it: unknown): unknown => {
    if (it instanceof ExactNumber) return isUnsafeInteger(Number(it.digits)) ? it.digits : Number(it.digits);
    return isContainer(it) ? mapChildren(it, convert) : it;
  };
  return structuredClone(convert(value)) as T;
}

/** The two hooks of the write service. `beforeWrite` fails with a `Refusal`, so nothing is sent. */
export function writeHooksOf(
  { beforeWrite, onApprovalRequested }: Extension,
  catalog: Catalog,
  options: ApiClientOptions,
): Pick<WriteOptions, 'beforeWrite' | 'onApprovalRequested'> {
  return {
    beforeWrite:
      beforeWrite &&
      (({ tool, args: { path = {}, ...parts }, amount, record }) => {
        const renamed = Object.entries(catalog.tools.find(({ name }) => name === tool)?.renamed ?? {});
        const named = Object.entries(path).map(([wire, value]) => [
          renamed.find(([, it]) => it === wire)?.[0] ?? wire,
          value,
        ]);
        const write = plain({
          tool,
          args: { ...Object.fromEntries(named), ...parts },
          amount,
          record,
        }) as ProposedWrite;
        return runHook('beforeWrite', async () => VERDICT.parse(await beforeWrite(write)) ?? undefined, options);
      }),
    // The write waits whether or not anyone was told, and `runHook` has logged why not.
    onApprovalRequested:
      onApprovalRequested &&
      ((request) => void runHook('onApprovalRequested', () => onApprovalRequested(request), options).catch(() => {})),
  };
}

function handWrittenTool(services: Services, name: string, { description, input, run }: HandWrittenTool): Tool {
  const { messages } = services.operations;
  const parse = argumentParser(
    input.shape,
    { messages, advertised: Object.keys(input.shape) },
    input.def.catchall ? input : input.strict(),
  );
  return {
    listed: { name, description, inputSchema: inputSchemaOf(input), annotations: { readOnlyHint: true } },
    async run(given: JsonObject, { caller, signal: cancelled, progress }) {
      const values = parse(plain(given));
      const { withBindings } = await import('../scripts/bindings.js');
      const ended = new AbortController();
      const signal = AbortSignal.any([ended.signal, ...(cancelled ? [cancelled] : [])]);
      const { id, label } = caller;
      try {
        return await withBindings(services, { caller, signal, progress }, async (bindings) => {
          const running = async (): Promise<unknown[]> => [
            await run(values, { ...bindings, caller: { id, label }, signal } as unknown as ToolContext),
          ];
          const done = await within(TOOL_SECONDS * 1000, running());
          if (!done) throw new Error(messages.toolLate(TOOL_SECONDS));
          return done[0];
        });
      } catch (error) {
        if (error instanceof Refusal) throw error;
        const reason = clip(messageOf(error), MAX_REASON_LENGTH);
        throw new Refusal('server', ...messages.toolFailed(name, reason), {
          event_id: logFault(services.log, error, { tool: name }),
        });
      } finally {
        ended.abort();
      }
    },
  };
}

export const handWrittenTools = (services: Services): Tool[] =>
  Object.entries(services.extension?.tools ?? {}).map(([name, tool]) => handWrittenTool(services, name, tool));
