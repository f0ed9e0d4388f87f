// Binds a registry to the SDK's `Server`.
import {
  type CallToolResult,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Caller } from '../core/caller.js';
import type { JsonObject } from '../core/json.js';
import { contentOf, type ToolResult } from '../core/result.js';
import type { Registry } from '../tools/registry.js';
import type { CallContext } from '../writes/types.js';
import { answerIn, askByRequest, askByResult, capabilitiesOf, offersForms } from './forms.js';
import type { InFlight } from './json-rpc.js';

export type Era = 'legacy' | 'modern';

export interface Binding {
  registry: Registry;
  callerOf(context: ServerContext): Caller;
  /** How long a client from before 2026-07-28 has to answer a form. Absent where it cannot be asked. */
  formTimeoutMs?: number;
  /** Where a shutdown finds the calls that are under way. */
  calls?: InFlight<unknown>;
}

/** A second form follows only when the first went stale while it was open. */
const MAX_FORMS = 3;

const toolResult = (result: ToolResult): CallToolResult => ({ content: contentOf(result), isError: !result.ok });

function progressOf({ mcpReq }: ServerContext): CallContext['progress'] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return (message) => {
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone is no reason to fail a write.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}

/** The low-level `Server` takes a ready tool list, where `McpServer` would build one from zod at every start. */
export class ToolServer extends Server {
  readonly #binding: Binding;

  constructor(binding: Binding, era: Era) {
    const { registry, callerOf } = binding;
    super(registry.info, { capabilities: { tools: {} }, instructions: registry.instructions });
    this.#binding = binding;
    this.setRequestHandler('tools/list', (_, context) => ({ tools: registry.list(callerOf(context)) }));
    this.setRequestHandler('tools/call', ({ params: { name, arguments: given = {} } }, context) => {
      const caller = callerOf(context);
      if (!registry.has(name))
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, registry.describeUnknown(name, caller));
      const call = { caller, signal: context.mcpReq.signal, progress: progressOf(context), canElicit: false };
      const answer = (): Promise<CallToolResult | InputRequiredResult> =>
        era === 'modern' ? this.#callModern(name, given, call, context) : this.#callLegacy(name, given, call, context);
      return binding.calls ? binding.calls.during(call, answer) : answer();
    });
  }

  /** For a transport that carries requests of one revision and has no handshake. */
  speak(revision: string): this {
    this._negotiatedProtocolVersion = revision;
    return this;
  }

  async #callModern(name: string, given: JsonObject, call: CallContext, context: ServerContext) {
    call.canElicit = offersForms(capabilitiesOf(context));
    call.answer = answerIn(context);
    const outcome = await this.#binding.registry.invoke(name, given, call);
    return 'ok' in outcome ? toolResult(outcome) : askByResult(outcome.question);
  }

  async #callLegacy(name: string, given: JsonObject, call: CallContext, context: ServerContext) {
    const { registry, formTimeoutMs = 0 } = this.#binding;
    const deadline = performance.now() + formTimeoutMs;
    call.canElicit = formTimeoutMs > 0 && offersForms(this.getClientCapabilities());
    for (let forms = 1; ; forms++) {
      const outcome = await registry.invoke(name, given, call);
      if ('ok' in outcome) return toolResult(outcome);
      if (!call.canElicit) throw new Error('A form was asked for where none can be shown.');
      call.answer = await askByRequest(outcome.question, context, Math.max(deadline - performance.now(), 1));
      context.mcpReq.signal.throwIfAborted();
      call.canElicit = call.answer.action !== 'unanswered' && forms < MAX_FORMS;
    }
  }
}
