// The road of a confirmed write: look in the journal, approve, claim, send.

import type { PreparedCall } from '../api/port.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { findWrite } from '../journal/ledger.js';
import type { WriteRow } from '../journal/tables.js';
import { type Admission, admit, MAX_PENDING } from './admission.js';
import { addVersion, approve } from './approval.js';
import { reject } from './decisions.js';
import { type Intent, intentOf, storable } from './intent.js';
import type { CallContext, Controls, Question } from './port.js';
import { needsApproval } from './preview.js';
import { askedAbout, questionFor } from './question.js';
import { reconcile, resend } from './recovery.js';
import { report, reportFresh, reportHeld, reportRelease } from './report.js';
import type { Road } from './road.js';
import { deliver, noteSettled } from './send.js';
import { versionConflict } from './version.js';

function reportAwaiting(road: Road, row: WriteRow, { call }: Intent): Promise<ToolResult> {
  const isRelease = row.state === 'awaiting_approval' && !needsApproval(road, call);
  return isRelease && row.duplicate_of ? reportRelease(road, row, row.duplicate_of) : report(road, row);
}

/** Gives `undefined` for an answer that counts for nothing, and the call is then taken as if it had none. */
async function takeAnswer(
  road: Road,
  intent: Intent,
  { answer, caller }: CallContext,
): Promise<ToolResult | undefined> {
  const id = askedAbout(road, intent, answer?.state);
  const { partition } = intent.write;
  const row = id && (await road.journal.transact(partition, (tx) => findWrite(tx, partition, id)));
  if (!row) return undefined;

  const reason = { cause: 'form', actor: storable(caller.label) } as const;
  if (answer?.action === 'unanswered') return reportAwaiting(road, row, intent);
  if (answer?.action === 'decline') {
    const rejected = await reject(road.journal, row, reason);
    if (rejected.changed) noteSettled(road, rejected.row);
    return report(road, rejected.row);
  }
  const approved = await approve(road, row, caller, reason);
  if (approved.result) return report(road, approved.row, approved.result);
  const isRefused = approved.row.state === 'rejected' || approved.row.state === 'expired';
  return approved.changed || isRefused ? reportAwaiting(road, approved.row, intent) : undefined;
}

async function replay(road: Road, known: WriteRow, intent: Intent, context: CallContext): Promise<ToolResult> {
  const row = await reconcile(road, known, context);
  const resent = row.state === 'unknown' ? await resend(road, row, context.caller) : undefined;
  const result = await (resent ? report(road, resent.row, resent.result) : reportAwaiting(road, row, intent));
  return { ...result, replayed: true };
}

async function enterJournal(road: Road, intent: Intent, { caller, signal }: CallContext): Promise<Admission> {
  const { call, controls, write } = intent;
  const look = (commit: boolean): Promise<Admission> =>
    road.journal.transact(write.partition, (tx) =>
      admit(tx, intent, { needsApproval: needsApproval(road, call), commit: commit && !signal?.aborted }),
    );
  if (controls.expectedVersion === undefined) return look(true);

  // The journal comes first: a write that has run has itself changed the record, and its retry is no conflict.
  const first = await look(false);
  if (first.kind !== 'clear') return first;
  const conflict = await versionConflict(road, call, controls.expectedVersion, caller, signal);
  const second = await look(!conflict);
  if (conflict && second.kind === 'clear') throw conflict;
  return second;
}

export async function submit(
  road: Road,
  call: PreparedCall,
  controls: Controls,
  context: CallContext,
): Promise<ToolResult | { question: Question }> {
  const { say } = road;
  const intent = intentOf(road, call, controls, context.caller);
  const answered = context.answer && (await takeAnswer(road, intent, context));
  if (answered) return answered;

  const admission = await enterJournal(road, intent, context);
  const isJoining = admission.kind === 'pending' || admission.kind === 'replay';
  if (isJoining && admission.row.state === 'awaiting_approval' && controls.expectedVersion !== undefined) {
    admission.row = await addVersion(road, admission.row, controls.expectedVersion);
  }
  switch (admission.kind) {
    case 'claimed': {
      const { row, result } = await deliver(road, admission.row, intent, context.caller);
      return reportFresh(road, row, intent.requestId, result);
    }
    case 'asked':
      if (context.canElicit) return { question: await questionFor(road, admission.row, intent, context.caller) };
      return reportAwaiting(road, admission.row, intent);
    case 'pending':
      // Never a second form: a client that showed none the first time reaches the link this way.
      return reportAwaiting(road, admission.row, intent);
    case 'replay':
      return replay(road, admission.row, intent, context);
    case 'held':
      return reportHeld(road, await reconcile(road, admission.row, context));
    case 'taken':
      throw new Refusal('conflict', say.requestIdTaken, say.requestIdTakenNext, { operationId: admission.row.id });
    case 'too_many':
      throw new Refusal('rate_limit', say.tooManyPending(MAX_PENDING), say.tooManyPendingNext);
    case 'clear':
      throw new Refusal('network', say.cancelled, say.nothingSent);
  }
}
