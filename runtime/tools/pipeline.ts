// The one road from an intent to the API, whichever tool carried it.

import type { PreparedCall, Upstream } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import type { Safety } from '../core/declaration/safety.js';
import { Refusal, type ToolResult } from '../core/result.js';
import type { CallContext, Question, Writes } from '../writes/port.js';
import type { Intent } from './intent.js';
import type { Operations } from './operations.js';

export type Outcome = ToolResult | { question: Question };

export interface Parts {
  operations: Operations;
  upstream: Upstream;
  /** Loaded on the first write, so that a read never opens the journal. */
  writes(): Promise<Writes>;
}

export const isPlainRead = ({ risk, gate }: Pick<Safety, 'risk' | 'gate'>): boolean =>
  risk === 'read' && gate === 'none';

/** Bad arguments are reported before a missing credential, and both before any network. */
async function prepare({ operations, upstream }: Parts, { tool, args }: Intent, caller: Caller): Promise<PreparedCall> {
  const declaration = await operations.declaration(tool);
  operations.requireAllowed(caller, tool.operationId, declaration.safety);
  const call = upstream.prepare(declaration, args);
  upstream.requireCredential(declaration, caller.credential);
  return call;
}

export async function run(parts: Parts, intent: Intent, context: CallContext): Promise<Outcome> {
  const { caller, signal } = context;
  const call = await prepare(parts, intent, caller);
  if (!isPlainRead(call.tool.safety)) return (await parts.writes()).submit(call, intent.controls, context);
  const sent = await parts.upstream.send(call, {
    credential: caller.credential,
    signal,
    fields: intent.controls.fields,
  });
  return sent.result;
}

export async function preview(parts: Parts, intent: Intent, context: CallContext): Promise<ToolResult> {
  if (isPlainRead(intent.tool)) {
    throw new Refusal('validation', ...parts.operations.messages.nothingToPreview(intent.tool.name));
  }
  const call = await prepare(parts, intent, context.caller);
  return (await parts.writes()).preview(call, context);
}
