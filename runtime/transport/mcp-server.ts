// Binds a registry to the SDK's `Server`, which answers all that `direct.ts` does not.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Registry } from '../tools/registry.js';
import { answerCall, type Earlier, type Era, QUESTION_KEY, type ToolCall } from './calls.js';
import type { InFlight } from './json-rpc.js';

export { isJSONRPCRequest } from '@modelcontextprotocol/server';
export { serveStdio } from '@modelcontextprotocol/server/stdio';

/** Who sent a request, and the trace that its HTTP headers name. */
export interface Origin extends Pick<ToolCall, 'caller' | 'meta'> {
  /** Awaited before each call, where callers share the server. */
  turn?(): Promise<void> | undefined;
}

export interface Binding {
  registry: Registry;
  originOf(context: ServerContext): Origin;
  /** The server can send the client a request in the middle of a call. */
  isTwoWay?: boolean;
  patienceMs?: number;
  /** Where a shutdown finds the calls that are under way. */
  calls?: InFlight<unknown>;
}

function earlierIn({ mcpReq }: ServerContext): Earlier | undefined {
  const state = mcpReq.requestState<string>();
  if (state === undefined && mcpReq.inputResponses === undefined) return undefined;
  const response = inputResponse(mcpReq.inputResponses, QUESTION_KEY);
  return response.kind === 'elicit' ? { ...response, state } : { state };
}

/** The low-level `Server` takes a ready tool list, where `McpServer` would build one from zod at every start. */
export class ToolServer extends Server {
  constructor(
    binding: Binding,
    readonly era: Era,
  ) {
    const { registry, originOf, calls } = binding;
    super(registry.info, { capabilities: { tools: {} }, instructions: registry.instructions });
    this.setRequestHandler('tools/list', (_, context) => ({ tools: registry.list(originOf(context).caller) }));
    this.setRequestHandler('tools/call', ({ params: { name, arguments: given = {} } }, context) => {
      const { caller, meta, turn } = originOf(context);
      if (!registry.has(name))
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, registry.describeUnknown(name, caller));
      const { signal, notify, envelope, _meta } = context.mcpReq;
      const call: ToolCall = { era, name, given, caller, signal, notify, meta: { ...meta, ..._meta } };
      if (era === 'modern') {
        call.capabilities = (envelope as Record<string, ClientCapabilities> | undefined)?.[
          CLIENT_CAPABILITIES_META_KEY
        ];
        call.earlier = earlierIn(context);
      }
      if (era === 'legacy' && binding.isTwoWay) {
        call.capabilities = this.getClientCapabilities();
        call.elicit = (params, timeout) => this.request({ method: 'elicitation/create', params }, { timeout, signal });
      }
      const answer = async (): ReturnType<typeof answerCall> => {
        await turn?.();
        return answerCall(registry, call, binding.patienceMs);
      };
      return calls ? calls.during(call, answer) : answer();
    });
  }
}
