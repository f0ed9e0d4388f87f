// A call to a write: its preview or, once confirmed, its way through the journal to the API.
import { randomUUID } from 'node:crypto';
import type { PreparedCall } from '../api/client.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { needsRecord } from '../effects/describe.js';
import { pointRequestId, waitingLoad } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { WriteRow } from '../journal/tables.js';
import { approve, askedIn, questionFor } from './approve.js';
import { type Claim, claim, findIdentical, findRequestId } from './guard.js';
import { idempotencyKeyOf, requestIdKeys } from './identity.js';
import { apply, findWrite, hadNoEffect, isWaiting, type NewWrite, withPayload } from './machine.js';
import { factsOf, uncheckable, versionConflict, versionOf } from './record.js';
import { idempotencyWarning, report, reportConflict, reportHeld, reportReplay, withWarning } from './report.js';
import { reconcile, reload, resend, send, standingOf } from './send.js';
import { newRow, seal, storable, unseal, type Write, writeOf } from './stored.js';
import type { CallContext, Controls, Deps, PreviewDeps, Question } from './types.js';

const MAX_WAITING = 100;

const needsApproval = ({ approvals }: PreviewDeps, { tool }: PreparedCall): boolean =>
  tool.safety.gate === 'approval' && approvals !== 'client';

export async function preview(
  deps: PreviewDeps,
  call: PreparedCall,
  { caller, signal }: CallContext,
): Promise<ToolResult> {
  const { say } = deps;
  const facts = await factsOf(deps, call, caller, signal);
  return {
    ok: true,
    status: 'preview',
    ...deps.client.show(call),
    effect: withWarning(deps, facts.effect.sentence),
    version: versionOf(deps, call, facts),
    ...(facts.failure && { warning: say.recordUnread(facts.failure.message) }),
    ...idempotencyWarning(deps, call.tool),
    next_step: needsApproval(deps, call) ? `${say.previewNext} ${say.previewApproval}` : say.previewNext,
  };
}

type Admission =
  /** The `requestId` names this write, with the same request or another; or an identical write waits already. */
  { kind: 'replay' | 'taken' | 'joined' | 'asked'; row: WriteRow } | Exclude<Claim, { kind: 'ask' }>;

/** One confirmed call. */
export class Submission {
  readonly #write: Write;
  readonly #requestId: string;
  readonly #requestKeys: [string, ...string[]];

  constructor(
    private readonly deps: Deps,
    call: PreparedCall,
    private readonly controls: Controls,
    private readonly context: CallContext,
  ) {
    this.#write = writeOf(deps, call, controls, context.caller);
    this.#requestId = controls.requestId || randomUUID();
    this.#requestKeys = requestIdKeys(deps, context.caller, this.#requestId);
  }

  async run(): Promise<ToolResult | { question: Question }> {
    const { deps, context } = this;
    const answered = context.answer && (await this.#takeAnswer());
    if (answered) return answered;

    const admission = await this.#admit();
    switch (admission.kind) {
      case 'claimed':
        return report(deps, await send(deps, admission.row, this.#write), { sentAs: this.#requestId });
      case 'asked':
        if (!context.canElicit || deps.approvals === 'page') return this.#report(admission.row);
        return { question: await questionFor(deps, admission.row, this.#formKey()) };
      // Never a second form: a client that showed none the first time reaches the link this way.
      case 'joined':
        return this.#report(admission.row);
      case 'replay':
        return this.#replay(admission.row);
      case 'held':
        return reportHeld(deps, await this.#reconciled(admission.earlier), this.#write);
      case 'taken':
        return reportConflict(deps, admission.row);
      case 'refused':
        throw admission.refusal;
      case 'moved_on':
        throw new Error('A new write was not recorded');
    }
  }

  #formKey(): string[] {
    const { requestId = '', expectedVersion = '' } = this.controls;
    return [this.#write.keys.partition, this.#write.stored.digest, requestId, expectedVersion];
  }

  async #report(seen: WriteRow): Promise<ToolResult> {
    const { deps } = this;
    const isRelease = !needsApproval(deps, this.#write.call);
    return report(deps, standingOf(deps, await reload(deps, seen)), { askedAs: this.#requestId, isRelease });
  }

  async #reconciled(row: WriteRow): Promise<WriteRow> {
    const isOurs = row.state === 'unknown' && row.account === this.#write.keys.account;
    return isOurs ? reconcile(this.deps, await reload(this.deps, row), this.context.caller) : row;
  }

  /** Gives `undefined` for an answer that counts for nothing, and the call is then taken as if it had none. */
  async #takeAnswer(): Promise<ToolResult | { question: Question } | undefined> {
    const { deps } = this;
    const { answer, caller } = this.context;
    const asked = askedIn(deps, answer?.state, this.#formKey());
    const found = asked && (await deps.journal.transact((tx) => findWrite(tx, asked.id)));
    if (!found || !(isWaiting(found) || found.state === 'rejected' || found.state === 'expired')) return undefined;
    if (!isWaiting(found) || found.revision !== asked.revision || answer?.action === 'unanswered')
      return this.#report(found);
    if (answer?.action === 'decline') {
      // Some clients decline every form by themselves, so this is no person's rejection, and the write still waits.
      await deps.journal.transact((tx) => apply(tx, found, 'amend', { cause: 'form_declined' }));
      return report(deps, { row: found }, { declined: true });
    }
    const consent = { by: 'person', cause: 'form', actor: storable(caller.label), seen: asked.seen } as const;
    const sent = await approve(deps, await reload(deps, found), caller, consent);
    if (sent) return report(deps, sent);
    const row = await reload(deps, found);
    return isWaiting(row) ? { question: await questionFor(deps, row, this.#formKey()) } : undefined;
  }

  async #replay(known: WriteRow): Promise<ToolResult> {
    const { deps } = this;
    const { caller } = this.context;
    if (isWaiting(known)) return { ...(await this.#report(known)), replayed: true };
    const row = await reconcile(deps, await reload(deps, known), caller);
    const resent = await resend(deps, row, caller);
    const result = await report(deps, resent ?? standingOf(deps, row), { askedAs: this.#requestId });
    return reportReplay(deps, row, result, resent !== undefined);
  }

  /** What the journal has of this call already. A write that has run has changed its record, so this comes first. */
  async #findKnown(tx: Transaction): Promise<Admission | { kind: 'new'; identical: WriteRow[]; failed?: string }> {
    const { keys } = this.#write;
    const { requestId, repeatOf } = this.controls;
    const id = requestId ? await findRequestId(tx, this.#requestKeys) : undefined;
    const known = id ? await findWrite(tx, id) : undefined;
    if (known && !keys.fingerprints.includes(known.fingerprint)) return { kind: 'taken', row: known };
    // An id that only joined another's write may ask for one of its own.
    const leaves =
      known?.id === repeatOf && known && unseal(this.deps.journal.cipher, known, 'summary').requestId !== requestId;
    if (known && !hadNoEffect(known) && !leaves) return { kind: 'replay', row: await this.#addVersion(tx, known) };

    const identical = await findIdentical(tx, this.#write);
    const waiting = identical.find((row) => isWaiting(row) && row.partition === keys.partition);
    if (!waiting || waiting.id === repeatOf) return { kind: 'new', identical, failed: id };
    // From now on this id names that write too, so a retry with it replays the result.
    if (requestId) await pointRequestId(tx, { key: this.#requestKeys[0], write_id: waiting.id });
    return { kind: 'joined', row: await this.#addVersion(tx, waiting) };
  }

  /** A call that joins a waiting write brings its `expectedVersion` to it. One that is there is never replaced. */
  async #addVersion(tx: Transaction, row: WriteRow): Promise<WriteRow> {
    const { cipher } = this.deps.journal;
    const { expectedVersion } = this.controls;
    const stored = expectedVersion && isWaiting(row) && unseal(cipher, await withPayload(tx, row), 'request');
    if (!stored || stored.expectedVersion !== undefined) return row;
    const request = seal(cipher, row.id, 'request', { ...stored, expectedVersion });
    return (await apply(tx, row, 'amend', { cause: 'call', request })) ?? row;
  }

  async #admit(): Promise<Admission> {
    const { deps } = this;
    const { call, caller, keys, stored } = this.#write;
    const { signal } = this.context;
    const { expectedVersion, repeatOf, idempotencyKey } = this.controls;
    const asks = needsApproval(deps, call);
    const reads =
      call.tool.followUp?.readBack && (asks || repeatOf || expectedVersion !== undefined || needsRecord(call.tool));
    if (reads) {
      const known = await deps.journal.transact((tx) => this.#findKnown(tx));
      if (known.kind !== 'new') return known;
    }
    const facts = await factsOf(deps, call, reads ? caller : undefined);
    const obstacle =
      expectedVersion === undefined
        ? undefined
        : (uncheckable(deps, facts) ?? versionConflict(deps, call, facts, expectedVersion));
    const row = newRow(deps, this.#write, facts, this.#requestId);

    return deps.journal.transact(async (tx) => {
      const known = await this.#findKnown(tx);
      if (known.kind !== 'new') return known;
      if (signal?.aborted)
        return { kind: 'refused', refusal: new Refusal('network', deps.say.cancelled, deps.say.nothingSent) };
      // An API may store a refusal under its key, so the attempt after a failed one needs another.
      const attempt = [this.#requestId, keys.identity, known.failed, repeatOf];
      stored.idempotencyKey = idempotencyKeyOf(idempotencyKey, caller, attempt);
      // The request has secrets, so it is kept only if it may wait for a person, be sent again or be looked up.
      const keep = (): string => seal(deps.journal.cipher, row.id, 'request', stored);
      if (call.tool.safety.idempotency?.honoured || call.tool.followUp) row.request = keep();
      const answer = await claim(tx, this.#write, row, { by: 'client', asks, repeatOf, obstacle }, known.identical);
      if (answer.kind === 'ask') row.request ??= keep();
      const admission = answer.kind === 'ask' ? await this.#ask(tx, row, answer.earlier) : answer;
      if ('row' in admission) await pointRequestId(tx, { key: this.#requestKeys[0], write_id: row.id });
      return admission;
    });
  }

  async #ask(tx: Transaction, write: NewWrite, earlier: WriteRow | undefined): Promise<Admission> {
    const { say } = this.deps;
    const [load] = await waitingLoad(tx, { partition: write.partition, state: 'waiting', expires_at: tx.now });
    if (load && load.count >= MAX_WAITING) {
      const refusal = new Refusal('rate_limit', say.tooManyWaiting(MAX_WAITING), say.tooManyWaitingNext);
      return { kind: 'refused', refusal };
    }
    const row = await apply(tx, write, 'ask', { cause: 'call', duplicate_of: earlier?.id ?? null });
    return row ? { kind: 'asked', row } : { kind: 'moved_on' };
  }
}
