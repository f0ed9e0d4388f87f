// The requests that are answered without the SDK: a well-formed tool call and, on stdio, the handshake and the list.
// The SDK takes a third of a start to load, and checks each message against four schemas, which costs more than a call.
// Anything unusual or faulty is left to it, and the tests check that both answer alike.
import type { ClientCapabilities, RequestId } from '@modelcontextprotocol/server';
import { isObject, type JsonObject } from '../core/json.js';
import type { Registry } from '../tools/registry.js';
import { answerCall, type Era, type ToolCall } from './calls.js';

export const MODERN_REVISION = '2026-07-28';
export const LEGACY_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26'];

const RESERVED = 'io.modelcontextprotocol/';

export interface PlainRequest extends Pick<ToolCall, 'era' | 'meta' | 'capabilities'> {
  id: RequestId;
  method: unknown;
  /** Without `_meta`. */
  params: JsonObject;
}

export const isId = (value: unknown): value is RequestId => typeof value === 'string' || Number.isSafeInteger(value);

const hasOnly = (object: JsonObject, ...names: string[]): boolean =>
  Object.keys(object).every((name) => names.includes(name));

const isClient = (client: unknown): boolean =>
  isObject(client) && typeof client.name === 'string' && typeof client.version === 'string';

/** Only `elicitation` is ever read. */
const isCapabilities = (given: unknown): given is ClientCapabilities =>
  isObject(given) && (given.elicitation === undefined || isObject(given.elicitation));

export function plainRequestIn(message: unknown): PlainRequest | undefined {
  if (!isObject(message) || message.jsonrpc !== '2.0' || !hasOnly(message, 'jsonrpc', 'id', 'method', 'params'))
    return undefined;
  const { id, method, params: all = {} } = message;
  if (!isId(id) || !isObject(all)) return undefined;
  const { _meta: meta = {}, ...params } = all;
  if (!isObject(meta) || !(meta.progressToken === undefined || isId(meta.progressToken))) return undefined;
  const envelope = Object.keys(meta).filter((key) => key.startsWith(RESERVED));
  if (envelope.length === 0) return { era: 'legacy', id, method, params, meta };
  const capabilities = meta[`${RESERVED}clientCapabilities`];
  const isWhole =
    meta[`${RESERVED}protocolVersion`] === MODERN_REVISION &&
    envelope.length === (isClient(meta[`${RESERVED}clientInfo`]) ? 3 : 2);
  return isWhole && isCapabilities(capabilities)
    ? { era: 'modern', id, method, params, meta, capabilities }
    : undefined;
}

export function toolCallIn(
  { method, params }: PlainRequest,
  registry: Registry,
): Pick<ToolCall, 'name' | 'given'> | undefined {
  const { name, arguments: given = {} } = params;
  const isCall = method === 'tools/call' && typeof name === 'string' && registry.has(name);
  return isCall && isObject(given) && hasOnly(params, 'name', 'arguments') ? { name, given } : undefined;
}

/** What an older client says of itself in its `initialize`, and the result to answer with. */
export function handshakeIn(
  { era, method, params }: PlainRequest,
  registry: Registry,
): { capabilities: ClientCapabilities; result: object } | undefined {
  const { protocolVersion, capabilities, clientInfo } = params;
  if (era !== 'legacy' || method !== 'initialize' || !LEGACY_REVISIONS.includes(protocolVersion as string))
    return undefined;
  const result = {
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: registry.info,
    instructions: registry.instructions,
  };
  return isClient(clientInfo) && isCapabilities(capabilities) ? { capabilities, result } : undefined;
}

function resultOf(era: Era, result: object, { info }: Registry): object {
  return era === 'legacy' ? result : { resultType: 'complete', ...result, _meta: { [`${RESERVED}serverInfo`]: info } };
}

/** The text of the response. A call that was cancelled has none. */
export async function respondTo(
  id: RequestId,
  call: ToolCall,
  registry: Registry,
  patienceMs?: number,
): Promise<string | undefined> {
  let response: object;
  try {
    response = {
      result: resultOf(call.era, await answerCall(registry, call, patienceMs), registry),
      jsonrpc: '2.0',
      id,
    };
  } catch {
    response = { jsonrpc: '2.0', id, error: { code: -32603, message: 'Internal error' } };
  }
  return call.signal.aborted ? undefined : JSON.stringify(response);
}
