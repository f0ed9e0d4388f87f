// Binds a registry to the SDK's `Server`. A well-formed tool call, which is nearly all traffic, can also go round it:
// the SDK checks each message against four schemas, and that costs more than the call.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  inputResponse,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  SERVER_INFO_META_KEY,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Caller } from '../core/caller.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { TraceHeaders } from '../core/trace.js';
import type { Registry } from '../tools/registry.js';
import { answerCall, type Earlier, type Era, QUESTION_KEY, type ToolCall } from './calls.js';
import type { InFlight } from './json-rpc.js';

export const MODERN_REVISION = '2026-07-28';

export interface Binding {
  registry: Registry;
  originOf(context: ServerContext): { caller: Caller; trace?: TraceHeaders };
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
    private readonly binding: Binding,
    readonly era: Era,
  ) {
    const { registry, originOf, calls } = binding;
    super(registry.info, { capabilities: { tools: {} }, instructions: registry.instructions });
    this.setRequestHandler('tools/list', (_, context) => ({ tools: registry.list(originOf(context).caller) }));
    this.setRequestHandler('tools/call', ({ params: { name, arguments: given = {} } }, context) => {
      const { caller, trace } = originOf(context);
      if (!registry.has(name))
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, registry.describeUnknown(name, caller));
      const { signal, notify, envelope, _meta } = context.mcpReq;
      const call: ToolCall = { era, name, given, caller, signal, notify, meta: { ...trace, ..._meta } };
      if (era === 'modern') {
        call.capabilities = (envelope as Record<string, ClientCapabilities> | undefined)?.[
          CLIENT_CAPABILITIES_META_KEY
        ];
        call.earlier = earlierIn(context);
      }
      const answer = (): ReturnType<typeof answerCall> =>
        answerCall(registry, this.withSession(call), binding.patienceMs);
      return calls ? calls.during(call, answer) : answer();
    });
  }

  /** Adds what an older client said in its handshake, and the way to ask it. */
  withSession(call: ToolCall): ToolCall {
    if (this.era === 'modern' || !this.binding.isTwoWay) return call;
    call.capabilities = this.getClientCapabilities();
    call.elicit = (params, timeout) =>
      this.request({ method: 'elicitation/create', params }, { timeout, signal: call.signal });
    return call;
  }
}

export type PlainCall = Pick<ToolCall, 'era' | 'name' | 'given' | 'meta' | 'capabilities'> & { id: RequestId };

export const isId = (value: unknown): value is RequestId => typeof value === 'string' || Number.isSafeInteger(value);

const hasOnly = (object: JsonObject, ...names: string[]): boolean =>
  Object.keys(object).every((name) => names.includes(name));

/** Gives a call to a known tool in which the SDK would find no fault, and `undefined` for all that is the SDK's to answer. */
export function plainCallIn(message: unknown, registry: Registry): PlainCall | undefined {
  if (!isObject(message) || message.method !== 'tools/call' || message.jsonrpc !== '2.0') return undefined;
  const { id, params } = message;
  if (!isId(id) || !isObject(params) || !hasOnly(message, 'jsonrpc', 'id', 'method', 'params')) return undefined;
  const { name, arguments: given = {}, _meta: meta = {} } = params;
  if (typeof name !== 'string' || !registry.has(name) || !isObject(given) || !isObject(meta)) return undefined;
  if (!hasOnly(params, 'name', 'arguments', '_meta') || !(meta.progressToken === undefined || isId(meta.progressToken)))
    return undefined;

  const envelope = Object.keys(meta).filter((key) => key.startsWith('io.modelcontextprotocol/'));
  if (envelope.length === 0) return { era: 'legacy', id, name, given, meta };
  const { [CLIENT_CAPABILITIES_META_KEY]: capabilities, [CLIENT_INFO_META_KEY]: client } = meta;
  const isNamed = isObject(client) && typeof client.name === 'string' && typeof client.version === 'string';
  const isSound =
    isObject(capabilities) && (capabilities.elicitation === undefined || isObject(capabilities.elicitation));
  return isSound && meta[PROTOCOL_VERSION_META_KEY] === MODERN_REVISION && envelope.length === (isNamed ? 3 : 2)
    ? { era: 'modern', id, name, given, meta, capabilities }
    : undefined;
}

/** The response to a `PlainCall`, as the SDK would word it. A call that was cancelled has none. */
export async function respondTo(
  id: RequestId,
  call: ToolCall,
  { registry, patienceMs }: Binding,
): Promise<string | undefined> {
  const answer = await answerCall(registry, call, patienceMs).then(
    (result) => ({
      result:
        call.era === 'legacy'
          ? result
          : { resultType: 'complete', ...result, _meta: { [SERVER_INFO_META_KEY]: registry.info } },
    }),
    () => ({ error: { code: ProtocolErrorCode.InternalError, message: 'Internal error' } }),
  );
  return call.signal.aborted ? undefined : JSON.stringify({ ...answer, jsonrpc: '2.0', id });
}
