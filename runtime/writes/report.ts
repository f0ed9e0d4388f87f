// Turns a journaled write into what its caller is told.
import { messageOf } from '../core/errors.js';
import { type Failure, Refusal, type ToolResult } from '../core/result.js';
import type { WriteRow } from '../journal/tables.js';
import { idempotencyWarning, withWarning } from './effect.js';
import { unseal, unsealResult } from './entry.js';
import type { Messages } from './messages.js';
import { mayResend } from './recovery.js';
import type { Road } from './road.js';
import { describe, type Warnings } from './view.js';

const conflict = (message: string, nextStep: string): Failure => new Refusal('conflict', message, nextStep).result;

export function warningLines(say: Messages, { duplicateOf, approvalUsed }: Warnings): string[] {
  const lines = approvalUsed ? [say.approvalUsed] : [];
  if (!duplicateOf) return lines;
  const duplicate = duplicateOf.state === 'succeeded' ? say.duplicateOfSuccess : say.duplicateInDoubt;
  return [duplicate(duplicateOf.operationId, duplicateOf.at.toISOString()), ...lines];
}

async function callPerson({ links, announced }: Road, { id, state }: WriteRow): Promise<string> {
  const url = await links.urlFor(id);
  if (!announced.has(state + id)) links.announce(id);
  announced.set(state + id, true);
  return url;
}

/** The page on which an unknown write is settled. Its state matters more than its link, so this never fails. */
async function settlingLink(road: Road, row: WriteRow): Promise<{ approvalUrl?: string }> {
  if (row.state !== 'unknown') return {};
  try {
    return { approvalUrl: await callPerson(road, row) };
  } catch (error) {
    road.log.warn({ operationId: row.id, error: messageOf(error) }, 'the approval page is unavailable');
    return {};
  }
}

async function awaiting(road: Road, row: WriteRow): Promise<ToolResult> {
  const view = await describe(road.journal, row);
  const warning = warningLines(road.say, view).join(' ');
  return {
    ok: true,
    approvalUrl: await callPerson(road, row),
    expiresAt: view.expiresAt?.toISOString(),
    effect: withWarning(road, view.effect),
    ...(warning && { warning }),
    next_step: road.say.awaitingNext,
  };
}

/** `told` is the last word on the write from the API or from a look-up, where there is one. */
async function bodyOf(road: Road, row: WriteRow, told: ToolResult | undefined): Promise<ToolResult> {
  const { say } = road;
  switch (row.state) {
    case 'awaiting_approval':
      return awaiting(road, row);
    case 'running':
      return { ok: true, next_step: say.runningNext };
    case 'succeeded':
      return told ?? { ok: true, settled_by: 'person' };
    case 'failed':
      return told ?? { ...conflict(say.settledFailed, say.settledFailedNext), settled_by: 'person' };
    case 'rejected':
      return conflict(say.rejected, say.rejectedNext);
    case 'expired':
      return conflict(say.expired, say.askAgain);
    case 'unknown': {
      const failure = told?.ok === false ? told : new Refusal('server', say.unknown, '').result;
      const resend = mayResend(await road.toolNamed(row.tool), row, Date.now()) ? say.resendNext : '';
      // The advice on a refused resend would say that nothing took effect.
      const history = (row.attempt === 1 && failure.next_step) || say.mayHaveActed;
      return { ...failure, next_step: [history, resend, say.unknownNext].filter(Boolean).join(' ') };
    }
  }
}

/** Reports a write that this call sent, with nothing to decrypt. */
export async function reportFresh(
  road: Road,
  row: WriteRow,
  requestId: string,
  told: ToolResult | undefined,
): Promise<ToolResult> {
  const body = await bodyOf(road, row, told);
  const warning = row.sent_at === null ? {} : idempotencyWarning(road, await road.toolNamed(row.tool));
  const head = { ok: body.ok, status: row.state, operationId: row.id, requestId };
  return Object.assign(head, body, warning);
}

/** Reports a write from the journal. `fresh` is a result that has only just come, and may not be recorded. */
export async function report(road: Road, row: WriteRow, fresh?: ToolResult): Promise<ToolResult> {
  const { cipher } = road.journal;
  const { requestId } = unseal(cipher, row, 'summary');
  const result = await reportFresh(road, row, requestId, fresh ?? unsealResult(cipher, row));
  return { ...result, ...(await settlingLink(road, row)) };
}

export async function reportHeld(road: Road, earlier: WriteRow): Promise<ToolResult> {
  const { say } = road;
  const { id, state, outcome } = earlier;
  const answered = outcome === 'failed' ? say.heldAfterDecline : say.heldAfterSuccess;
  const held =
    state === 'succeeded'
      ? conflict(answered(id), say.heldAfterSuccessNext(id))
      : conflict(say.heldInDoubt(id), say.heldInDoubtNext(id));
  return { ...held, status: 'held', operationId: id, earlier_status: state, ...(await settlingLink(road, earlier)) };
}

/** A duplicate stays held while it waits for a person to release it. */
export async function reportRelease(road: Road, release: WriteRow, earlierId: string): Promise<ToolResult> {
  return {
    ...conflict(road.say.heldInDoubt(earlierId), road.say.releaseNext),
    status: 'held',
    operationId: earlierId,
    releaseOperationId: release.id,
    approvalUrl: await callPerson(road, release),
  };
}
