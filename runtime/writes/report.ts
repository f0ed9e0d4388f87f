// A journaled write as its caller is told of it, and as a person sees it.
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { messageOf } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { ATTACHMENT, type Failure, Refusal, type ToolResult } from '../core/result.js';
import { type Duplicate, duplicateWarning } from '../effects/form.js';
import type { Cipher } from '../journal/cipher.js';
import type { Journal } from '../journal/journal.js';
import { openWrites } from '../journal/queries.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { present } from '../present/present.js';
import { type Claim, mayResend } from './claim.js';
import { earlierOf, isDeclined, seenOf } from './guard.js';
import { handleOf } from './identity.js';
import { current, isInDoubt, loadWhole } from './machine.js';
import { asReply } from './outcome.js';
import type { Standing } from './send.js';
import { amountOf, type StoredResult, shownOf, unseal, type Write } from './stored.js';
import type { Deps, PreviewDeps, WriteListing, WriteView } from './types.js';

const sentAt = (row: WriteRow): Date => new Date(row.sent_at ?? row.created_at);

function duplicateOf(row: WriteRow, earlier: WriteRow): Duplicate {
  const isSimilar = earlier.fingerprint !== row.fingerprint && earlier.similar_key !== null && row.similar_key !== null;
  const operationId = earlier.partition === row.partition ? earlier.id : undefined;
  return { kind: isSimilar ? 'similar' : 'identical', operationId, state: earlier.state, at: sentAt(earlier) };
}

export function listingOf(cipher: Cipher, row: WriteRow, earlier?: WriteRow): WriteListing {
  const { requestId, request, ...summary } = unseal(cipher, row, 'summary');
  return {
    ...summary,
    operationId: row.id,
    planId: (row.position !== null && row.approval_id) || undefined,
    api: row.api,
    callerLabel: row.caller,
    tool: row.tool,
    state: row.state,
    outcome: row.outcome ?? undefined,
    environment: row.environment,
    amount: amountOf(row),
    duplicate: earlier && duplicateOf(row, earlier),
    createdAt: new Date(row.created_at),
    expiresAt: row.state === 'awaiting_approval' && row.due_at !== null ? new Date(row.due_at) : undefined,
    approvedBy: row.approved_by ?? undefined,
  };
}

export function viewOf(cipher: Cipher, row: WholeWrite, earlier?: WriteRow): WriteView {
  const result = unseal(cipher, row, 'result')?.result;
  const isByHand = !result && (row.state === 'succeeded' || row.state === 'failed');
  const settledBy = isByHand ? 'person' : (result?.settled_by as 'lookup' | undefined);
  return { ...listingOf(cipher, row, earlier), ...shownOf(cipher, row), seen: seenOf(row, earlier), result, settledBy };
}

/** The write as it now stands. */
export async function loadView(journal: Journal, seen: WriteRow): Promise<WriteView> {
  const [row, earlier] = await journal.transact(async (tx) => {
    const whole = await loadWhole(tx, seen);
    return [whole, await earlierOf(tx, whole)] as const;
  });
  return viewOf(journal.cipher, row, earlier);
}

/** The writes of a partition that wait for a person to approve or to settle them, newest first. */
export async function listUndecided(journal: Journal, partition: string): Promise<WriteListing[]> {
  const found: [WriteRow, WriteRow | undefined][] = [];
  await journal.transact(async (tx) => {
    // A running write whose lease has lapsed becomes unknown here.
    await current(tx, await openWrites(tx, { partition, state: 'running' }));
    for (const state of ['unknown', 'awaiting_approval'] as const) {
      const rows = await current(tx, await openWrites(tx, { partition, state }));
      for (const row of rows) if (row.state === state) found.push([row, await earlierOf(tx, row)]);
    }
  });
  return found.sort(([a], [b]) => b.created_at - a.created_at).map((rows) => listingOf(journal.cipher, ...rows));
}

const conflict = (message: string, nextStep: string): Failure => new Refusal('conflict', message, nextStep).result;

export const withWarning = ({ say, client }: PreviewDeps, effect: string): string =>
  client.target.production ? `${say.production} ${effect}` : effect;

export const idempotencyWarning = ({ say }: PreviewDeps, tool: ToolDeclaration | undefined): Record<string, string> =>
  tool?.safety.idempotency?.honoured ? {} : { [say.idempotencyKey]: say.idempotency };

/** The page on which an unknown write is settled. Its state matters more than its link, so this never fails. */
async function settlingLink(deps: Deps, { id, state }: WriteRow): Promise<{ approvalUrl?: string }> {
  try {
    return state === 'unknown' ? { approvalUrl: await deps.callPerson(id, state) } : {};
  } catch (error) {
    deps.log.warn({ operationId: id, error: messageOf(error) }, 'the approval page is unavailable');
    return {};
  }
}

export interface Occasion {
  /** This call sent the write, under this `requestId`. */
  sentAs?: string;
  /** The `requestId` that the caller knows it by. */
  askedAs?: string;
  /** It waits only because it may be a duplicate. */
  isRelease?: boolean;
  /** The client has just declined its form. */
  declined?: boolean;
  /** The paths to give of its reply. */
  fields?: string[];
}

async function awaiting(
  deps: Deps,
  row: WriteRow,
  { isRelease, declined }: Occasion,
  joined: boolean,
): Promise<ToolResult> {
  const { say, journal } = deps;
  const page = row.approval_id ?? row.id;
  const approvalUrl = await (declined ? deps.links.urlFor(page) : deps.callPerson(page, row.state));
  const { effect, amount, duplicate, recordProblem, recordChanged, reason, expiresAt } = listingOf(
    journal.cipher,
    row,
    await journal.transact((tx) => earlierOf(tx, row)),
  );
  if (isRelease && !declined && (duplicate?.state === 'unknown' || duplicate?.state === 'running')) {
    const { operationId } = duplicate;
    return {
      ...conflict(say.heldInDoubt(duplicate.kind === 'similar'), say.releaseNext),
      status: 'held',
      operationId,
      releaseOperationId: row.id,
      approvalUrl,
    };
  }
  const notes = [
    duplicate && duplicateWarning(duplicate, deps.locale),
    recordChanged && say.recordChanged,
    recordProblem && say.recordProblems[recordProblem],
  ];
  const warning = notes.filter(Boolean).join(' ');
  return {
    ok: true,
    approvalUrl,
    expiresAt: expiresAt?.toISOString(),
    effect: withWarning(deps, effect),
    amount,
    reason,
    ...(warning && { warning }),
    ...(declined && { declined_by: 'client' }),
    next_step: declined
      ? say.declinedFormNext
      : joined
        ? `${say.awaitingNext} ${say.joinedNext(row.id)}`
        : say.awaitingNext,
  };
}

function bodyOf({ say }: Deps, { row, told }: Standing, tool: ToolDeclaration | undefined): ToolResult {
  const result = told?.result.ok && told.attachment ? { ...told.result, [ATTACHMENT]: told.attachment } : told?.result;
  switch (row.state) {
    case 'succeeded':
      return result ?? { ok: true, settled_by: 'person' };
    case 'failed':
      return result ?? { ...conflict(say.settledFailed, say.settledFailedNext), settled_by: 'person' };
    case 'skipped':
      return result ?? conflict(say.leftOut, say.rejectedNext);
    case 'rejected':
      return conflict(say.rejected, say.rejectedNext);
    case 'expired':
      return conflict(say.expired, say.askAgain);
    case 'unknown': {
      const failure = result?.ok === false ? result : new Refusal('server', say.unknown, '').result;
      // The advice on a refused resend would say that nothing took effect.
      const history = (row.attempt === 1 && failure.next_step) || say.mayHaveActed;
      const resend = mayResend(tool, row, Date.now()) ? say.resendNext : '';
      return { ...failure, next_step: [history, resend, say.unknownNext].filter(Boolean).join(' ') };
    }
    default:
      return { ok: true, next_step: say.runningNext };
  }
}

/** A write's reply and its polled record, with only the fields that are asked for. */
export function selected(
  { locale }: PreviewDeps,
  { result, data = result.data }: StoredResult,
  tool: ToolDeclaration,
  fields: string[],
): JsonObject {
  const select = (value: unknown): Partial<ToolResult> =>
    present(asReply(value), { tool, args: {} }, { fields, language: locale.language });
  const { ok, http_status, ...own } = data === undefined ? {} : select(data);
  return { truncated: undefined, ...own, ...(result.record !== undefined && { record: select(result.record).data }) };
}

async function secretsLink({ links, say }: Deps, { id, secrets_until }: WriteRow): Promise<object> {
  if (secrets_until === null || secrets_until <= Date.now()) return {};
  // The result matters more than its link.
  const secretsUrl = await links.urlFor(id).catch(() => undefined);
  return { secretsUrl, secrets_notice: say.secretsOnPage(new Date(secrets_until).toISOString()) };
}

export async function report(deps: Deps, standing: Standing, occasion: Occasion = {}): Promise<ToolResult> {
  const { row, told } = standing;
  const requestId = occasion.sentAs ?? unseal(deps.journal.cipher, row, 'summary').requestId;
  const joined = (occasion.askedAs ?? requestId) !== requestId;
  const tool = await deps.declaration(row.tool);
  const body =
    row.state === 'awaiting_approval' ? await awaiting(deps, row, occasion, joined) : bodyOf(deps, standing, tool);
  const head = { ok: body.ok, status: row.state, operationId: row.id, requestId, ...(joined && { joined }) };
  const link = occasion.sentAs ? {} : await settlingLink(deps, row);
  const picked = occasion.fields && told && tool ? selected(deps, told, tool, occasion.fields) : {};
  const notice = row.sent_at === null ? {} : idempotencyWarning(deps, tool);
  return Object.assign(head, body, picked, notice, link, await secretsLink(deps, row));
}

/** Opens with what was done now, and when the original was sent. */
export function reportReplay({ say }: Deps, row: WriteRow, result: ToolResult, resent: boolean): ToolResult {
  const opening = (resent ? say.resent : say.replayed)(sentAt(row).toISOString());
  const message = result.message ? `${opening} ${result.message}` : opening;
  return Object.assign({ ok: result.ok, message, replayed: true }, result, { message });
}

export async function reportHeld(
  deps: Deps,
  { earlier, newest }: Claim & { kind: 'held' },
  { keys }: Write,
): Promise<ToolResult> {
  const { say } = deps;
  const repeatOf = handleOf(deps, newest, keys);
  const again = (isInDoubt(earlier) ? say.askToRelease : say.repeatOnPurpose)(repeatOf);
  if (earlier.partition !== keys.partition) {
    return { ...conflict(say.heldByAnother, `${say.heldByAnotherNext} ${again}`), status: 'held', repeatOf };
  }
  const at = sentAt(earlier).toISOString();
  const answered = isDeclined(earlier)
    ? say.heldAfterDecline
    : earlier.outcome === 'pending'
      ? say.heldWhilePending
      : say.heldAfterSuccess;
  const held = isInDoubt(earlier)
    ? conflict(say.heldInDoubt(!keys.fingerprints.includes(earlier.fingerprint)), `${say.heldInDoubtNext} ${again}`)
    : conflict(answered(at), `${say.heldAfterSuccessNext} ${again}`);
  const about = { status: 'held', operationId: earlier.id, earlier_status: earlier.state, repeatOf };
  return { ...held, ...about, ...(await settlingLink(deps, earlier)) };
}

/** The `requestId` names a write with other arguments. */
export function reportConflict({ say }: Deps, row: WriteRow): ToolResult {
  const next = isInDoubt(row) ? say.requestIdInDoubtNext : say.requestIdTakenNext;
  return { ...conflict(say.requestIdTaken(row.state), next), operationId: row.id, earlier_status: row.state };
}
