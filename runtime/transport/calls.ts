// One `tools/call` from start to end, with whatever the person at the client is asked on the way: a form, or a link.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  CallToolResult,
  ClientCapabilities,
  ElicitRequestParams,
  InputRequiredResult,
} from '@modelcontextprotocol/server';
import type { Caller } from '../core/caller.js';
import type { JsonObject } from '../core/json.js';
import { contentOf, type ToolResult } from '../core/result.js';
import type { TraceHeaders } from '../core/trace.js';
import type { Registry } from '../tools/registry.js';
import type { Answer, CallContext, Question } from '../writes/types.js';

export type Era = 'legacy' | 'modern';

export interface Elicited {
  action: string;
  content?: Record<string, unknown>;
}

/** A client's answer, with the `state` of what it was asked. */
export interface Earlier extends Partial<Elicited> {
  state?: string;
}

/** A tool call, and what its connection can do. */
export interface ToolCall {
  era: Era;
  name: string;
  given: JsonObject;
  meta?: TraceHeaders & { progressToken?: string | number };
  caller: Caller;
  signal: AbortSignal;
  capabilities?: ClientCapabilities;
  /** From 2026-07-28, a question is the call's result, and the client calls again with this. */
  earlier?: Earlier;
  notify?(notification: { method: 'notifications/progress'; params: JsonObject }): Promise<void>;
  /** Before 2026-07-28, the server asks in the middle of the call, which only stdio allows. */
  elicit?(params: ElicitRequestParams, timeout: number): Promise<Elicited>;
}

interface Ask {
  params: ElicitRequestParams;
  state: string;
}

export const QUESTION_KEY = 'approval';

/** Most clients give up on a call after 60 seconds, and the link must reach them before that. */
const DEFAULT_PATIENCE_MS = 45_000;
/** A second form follows only when the first went stale while it was open. */
const MAX_FORMS = 3;
const SIGN_IN_POLL_MS = 2_000;

/** A form's own state is base64url, so it opens with neither of these. */
const AT_PAGE = 'page ';
const AT_SIGN_IN = 'sign in';

/** Some clients tick a box that has no default, so that one key would approve. */
const formOf = ({ message, label, state }: Question): Ask => ({
  state,
  params: {
    message,
    requestedSchema: {
      type: 'object',
      properties: { confirm: { type: 'boolean', title: label, default: false } },
      required: ['confirm'],
    },
  },
});

/** Only a ticked box agrees. A client that accepts with the box missing has not shown the form to anyone. */
function actionOf({ action, content }: Earlier): Answer['action'] {
  if (action === 'accept' && content?.confirm === true) return 'accept';
  return action === 'decline' || (action === 'accept' && content?.confirm === false) ? 'decline' : 'unanswered';
}

/** The link that a result wants a person to open. It signs nobody in. */
function linkIn({ messages }: Registry, { status, approvalUrl, operationId, loginUrl }: ToolResult): Ask | undefined {
  const link = (url: string, message: string, state: string): Ask => ({
    state,
    params: { mode: 'url', elicitationId: randomUUID(), url, message },
  });
  if (typeof loginUrl === 'string') return link(loginUrl, messages.openToSignIn, AT_SIGN_IN);
  const isWaiting =
    status === 'awaiting_approval' && typeof approvalUrl === 'string' && typeof operationId === 'string';
  return isWaiting ? link(approvalUrl, messages.openToApprove, AT_PAGE + operationId) : undefined;
}

function progressOf({ meta, notify }: ToolCall): CallContext['progress'] {
  const progressToken = meta?.progressToken;
  if (progressToken === undefined || !notify) return undefined;
  let progress = 0;
  return (message) => {
    // A client that has gone is no reason to fail a write.
    notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } }).catch(
      () => {},
    );
  };
}

/** To accept a link is only to open it. What the person then does is on the page, so the call waits for that. */
async function afterLink(
  registry: Registry,
  call: ToolCall,
  context: CallContext,
  earlier: Earlier,
  deadline: number,
): Promise<ToolResult> {
  const left = (): number => (earlier.action === 'accept' ? Math.max(deadline - performance.now(), 0) : 0);
  const invoke = (name: string, given: JsonObject): Promise<ToolResult> =>
    registry.invoke(name, given, { ...context, canElicit: false, answer: undefined }, call.meta) as Promise<ToolResult>;
  if (earlier.state !== AT_SIGN_IN) {
    const operationId = earlier.state?.slice(AT_PAGE.length);
    return invoke('mcp_operation', { operationId, fields: call.given.fields, wait_seconds: Math.floor(left() / 1000) });
  }
  // A call that lacks its grant has sent nothing, so it can be made again.
  for (;;) {
    const result = await invoke(call.name, call.given);
    if (!result.loginUrl || left() < SIGN_IN_POLL_MS) return result;
    await sleep(SIGN_IN_POLL_MS, undefined, { signal: call.signal });
  }
}

const toolResult = (result: ToolResult): CallToolResult => ({ content: contentOf(result), isError: !result.ok });

/** Rejects only when the call was cancelled. `patienceMs` is how long it stays open for a person. */
export async function answerCall(
  registry: Registry,
  call: ToolCall,
  patienceMs = DEFAULT_PATIENCE_MS,
): Promise<CallToolResult | InputRequiredResult> {
  const { name, given, caller, signal, elicit } = call;
  const deadline = performance.now() + patienceMs;
  const offers = call.era === 'modern' || elicit ? call.capabilities?.elicitation : undefined;
  // An empty `elicitation` means forms: it is how clients said so before there were links.
  const canElicit = offers !== undefined && (offers.form !== undefined || offers.url === undefined);
  const context: CallContext = { caller, signal, progress: progressOf(call), canElicit };

  for (let { earlier } = call, forms = 1; ; forms++) {
    if (earlier?.state === AT_SIGN_IN || earlier?.state?.startsWith(AT_PAGE))
      return toolResult(await afterLink(registry, call, context, earlier, deadline));
    context.answer = earlier && { state: earlier.state, action: actionOf(earlier) };
    if (context.answer?.action === 'unanswered' || forms > MAX_FORMS) context.canElicit = false;

    const answer = await registry.invoke(name, given, context, call.meta);
    // A model that polls for a write must not open its page again each time.
    const mayOpen = offers?.url !== undefined && !earlier && name !== 'mcp_operation';
    const ask = 'ok' in answer ? (mayOpen ? linkIn(registry, answer) : undefined) : formOf(answer.question);
    if (!ask) return toolResult(answer as ToolResult);
    if (!('ok' in answer) && !context.canElicit) throw new Error('A form was asked for where none can be shown.');
    if (!elicit) {
      const inputRequests = { [QUESTION_KEY]: { method: 'elicitation/create' as const, params: ask.params } };
      return { resultType: 'input_required', inputRequests, requestState: ask.state };
    }
    // The SDK can ask by itself, but it fails the call when the client errs or stays silent, and those must get the link.
    const elicited = await elicit(ask.params, Math.max(deadline - performance.now(), 1)).catch(() => undefined);
    signal.throwIfAborted();
    earlier = { action: elicited?.action, content: elicited?.content, state: ask.state };
  }
}
