// A script's `api` and `plan`, for a hand-written tool, which runs in the host itself.
import { type JsonObject, parseClientJson } from '../core/json.js';
import { Refusal, type Success } from '../core/result.js';
import { type CallOptions, pastLimit, ScriptContext, type Services, type Write } from './context.js';
import { LIMITS } from './protocol.js';

type Reader = ((args?: object) => Promise<unknown>) & { all(args?: object): AsyncIterable<unknown> };

export interface Bindings {
  api: Record<string, Reader>;
  plan: { add(tool: string, args?: object): void };
}

/** A copy, as a client would have sent it: later changes do not reach it, and it has no `undefined`. */
const asSent = (args: object): JsonObject => parseClientJson(JSON.stringify(args)) as JsonObject;

/** Code that catches a failed read finds its `kind` on the error. */
function withKind(error: unknown): never {
  throw error instanceof Refusal ? Object.assign(error, error.result) : error;
}

/** Runs `work`, and gives its value as a script's result. Throws a `Refusal`, or whatever `work` throws. */
export async function withBindings(
  services: Services,
  options: CallOptions,
  work: (bindings: Bindings) => unknown,
): Promise<Success> {
  const context = new ScriptContext(services, options);
  const writes: Write[] = [];
  let openListings = 0;

  async function* itemsOf(name: string, args: object): AsyncGenerator<unknown> {
    openListings++;
    try {
      for await (const { data } of context.pages(name, asSent(args))) yield* data as unknown[];
    } catch (error) {
      withKind(error);
    }
    openListings--;
  }
  const readerOf = (name: string): Reader =>
    Object.assign((args = {}) => context.read(name, asSent(args)).then(({ data }) => data, withKind), {
      all: (args = {}) => itemsOf(name, args),
    });

  const result = await work({
    api: new Proxy(
      {},
      { get: (_, name) => (typeof name === 'string' && name !== 'then' ? readerOf(name) : undefined) },
    ),
    plan: { add: (tool, args = {}) => void writes.push({ tool, arguments: asSent(args) }) },
  });
  if (Buffer.byteLength(JSON.stringify(result ?? null)) > LIMITS.resultBytes)
    throw pastLimit(context.say, 'resultBytes');
  return { ok: true, result: result ?? null, ...(await context.summary(openListings === 0, writes)) };
}
