// "Accepted" is not "done": what a successful reply means, by the states that the overlay declares or else by its status.

import type { PreparedCall, Sent } from '../api/port.js';
import type { Outcome } from '../core/declaration/safety.js';
import { valueAt } from '../core/field-path.js';
import { stringifyJson } from '../core/json.js';
import { Refusal, type ToolResult } from '../core/result.js';
import type { OutcomeState } from '../journal/tables.js';
import type { StoredResult } from './entry.js';
import { fillLookup, type Read } from './lookup.js';
import type { Setting } from './setting.js';

export interface Judged extends StoredResult {
  outcome: OutcomeState | null;
}

function declined({ say }: Setting, outcome: Outcome, state: string, { result, data }: Sent): ToolResult {
  const reason = outcome.reason && valueAt(data, outcome.reason);
  const because = reason ? ` ${typeof reason === 'string' ? reason : stringifyJson(reason)}` : '';
  return new Refusal('conflict', say.declined(state) + because, say.declinedNext, {
    status: 'declined',
    code: 'unprocessable',
    outcome: 'failed',
    http_status: result.http_status,
    data: result.data,
  }).result;
}

function pending({ result }: Sent, read: Read | undefined, next_step: string): ToolResult {
  const read_back = read && { tool: read.tool, arguments: { ...read.path, ...(read.query && { query: read.query }) } };
  return { ...result, outcome: 'pending', read_back, next_step };
}

/** Reads the state in a write's reply, or in its record read back. A state that is not declared final is pending. */
export function judge(setting: Setting, outcome: Outcome, reply: Sent, poll: Read | undefined): Judged {
  const state = String(valueAt(reply.data, outcome.field));
  if (outcome.failed.includes(state)) return { outcome: 'failed', result: declined(setting, outcome, state, reply) };
  if (outcome.succeeded.includes(state))
    return { outcome: 'succeeded', result: { ...reply.result, outcome: 'succeeded' } };
  return { outcome: 'pending', poll, result: pending(reply, poll, setting.say.pendingNext(poll?.tool)) };
}

export function judgeReply(setting: Setting, { tool, args }: PreparedCall, reply: Sent): Judged {
  const { outcome, readBack } = tool.followUp ?? {};
  const { effect, result, data } = reply;
  if (effect !== 'applied' || !result.ok || !(outcome || result.http_status === 202)) return { outcome: null, result };
  const read = fillLookup(outcome?.poll ?? readBack, { ...args, reply: data });
  if (outcome) return judge(setting, outcome, reply, read);
  // With no states declared, a poll could not tell when it is done.
  return { outcome: 'pending', result: pending(reply, read, setting.say.acceptedNext(read?.tool)) };
}
