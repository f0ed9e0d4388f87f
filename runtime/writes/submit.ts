// A call to a write: its preview or, once confirmed, its way through the journal to the API.
import { randomUUID } from 'node:crypto';
import type { PreparedCall } from '../api/client.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { needsRecord } from '../effects/describe.js';
import { LEASE_MS } from '../journal/housekeeper.js';
import { pointRequestId } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { holdsMask } from '../masking/mask.js';
import { approve, askedIn, notify, questionFor, tooMuchWaiting } from './approve.js';
import { asksFor, type Claim, claim, claiming, hookVerdict } from './claim.js';
import { findIdentical, findRequestId } from './guard.js';
import { idempotencyKeyOf, requestIdKeys } from './identity.js';
import { apply, findWrite, hadNoEffect, isWaiting, type NewWrite, withPayload } from './machine.js';
import { mayLeaveSigns } from './outcome.js';
import { type Facts, factsOf, isWrongId, uncheckable, versionConflict, versionOf } from './record.js';
import { idempotencyWarning, report, reportConflict, reportHeld, reportReplay, withWarning } from './report.js';
import { reconcile, reload, resend, send, standingOf, waitFor } from './send.js';
import { newRow, priorColumns, seal, storable, unseal, type Write, writeOf } from './stored.js';
import type { CallContext, Controls, Deps, PreviewDeps, Question } from './types.js';

export async function preview(
  deps: PreviewDeps,
  call: PreparedCall,
  { caller, signal }: CallContext,
): Promise<ToolResult> {
  const { say } = deps;
  const facts = await factsOf(deps, call, { caller, signal });
  const {
    effect: { sentence, amount, changes },
    problem,
    failure,
  } = facts;
  return {
    ok: true,
    status: 'preview',
    ...deps.client.show(call),
    effect: withWarning(deps, sentence),
    version: versionOf(deps, call, facts),
    ...(amount && { amount }),
    ...(changes.length > 0 && { changes }),
    ...(failure && { warning: problem === 'missing' ? say.recordMissing : say.recordUnread(failure.message) }),
    ...idempotencyWarning(deps, call.tool),
    next_step: asksFor(deps, call) === 'no' ? say.previewNext : `${say.previewNext} ${say.previewApproval}`,
  };
}

/** How long a call may wait its turn behind similar writes that are running. */
const SIMILAR_WAIT_MS = 20_000;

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

    const admission = await this.#admitAfterSimilar();
    switch (admission.kind) {
      case 'claimed':
        return report(deps, await send(deps, admission, this.#write), { sentAs: this.#requestId });
      case 'asked':
        await notify(deps, admission.row.id, unseal(deps.journal.cipher, admission.row, 'summary').effect);
        if (!context.canElicit || deps.approvals === 'page') return this.#report(admission.row);
        return { question: await questionFor(deps, admission.row, this.#formKey()) };
      // Never a second form: a client that showed none the first time reaches the link this way.
      case 'joined':
        return this.#report(admission.row, this.#requestId);
      case 'replay':
        return this.#replay(admission.row);
      case 'held':
        return reportHeld(deps, admission, this.#write);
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

  async #report(seen: WriteRow, askedAs = this.controls.requestId): Promise<ToolResult> {
    const { deps } = this;
    const isRelease = asksFor(deps, this.#write.call) === 'no';
    return report(deps, standingOf(deps, await reload(deps, seen)), { askedAs, isRelease });
  }

  /** A doubt that holds this call may be about to end, or may be one that a look at the API can end. */
  async #admitAfterSimilar(deadline = performance.now() + SIMILAR_WAIT_MS): Promise<Admission> {
    const { deps } = this;
    const { keys, caller } = this.#write;
    const admission = await this.#admit();
    if (admission.kind !== 'held' || admission.earlier.account !== keys.account) return admission;
    const { earlier } = admission;
    const look = async (): Promise<{ row: WholeWrite; open: boolean }> => {
      const row = await reload(deps, earlier);
      return { row, open: row.state === 'running' };
    };
    if (earlier.state === 'unknown') {
      const { state } = await reconcile(deps, (await look()).row, caller);
      return state === 'unknown' ? admission : this.#admit();
    }
    // A similar write that has been running for longer is one that this client may have given up on.
    const isBrief = earlier.state === 'running' && Date.now() - (earlier.claimed_at ?? 0) < LEASE_MS;
    if (!isBrief || keys.fingerprints.includes(earlier.fingerprint)) return admission;
    await waitFor(look, LEASE_MS / 1000, deps.closing);
    // Another that waited with this one may have gone first.
    return performance.now() < deadline && !deps.closing.aborted ? this.#admitAfterSimilar(deadline) : this.#admit();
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
    if (!isWaiting(row)) return undefined;
    return this.context.canElicit ? { question: await questionFor(deps, row, this.#formKey()) } : this.#report(row);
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
    if (id && !known)
      return {
        kind: 'refused',
        refusal: new Refusal('conflict', this.deps.say.requestIdOfPlan, this.deps.say.nothingSent),
      };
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

  /** Whether anything depends on the record. A create usually has none, and then costs no read. */
  #needsRecord(): boolean {
    const { rules, beforeWrite } = this.deps;
    const { call } = this.#write;
    const { expectedVersion, repeatOf } = this.controls;
    if (!call.tool.followUp?.readBack && !call.tool.followUp?.outcome?.poll) return false;
    const mayAsk = asksFor(this.deps, call) !== 'no' || repeatOf || beforeWrite || rules?.needsAmount(call.tool.name);
    return (
      Boolean(mayAsk) ||
      expectedVersion !== undefined ||
      needsRecord(call.tool) ||
      mayLeaveSigns(call) ||
      holdsMask(call.args)
    );
  }

  #obstacleIn(facts: Facts): Refusal | undefined {
    const { expectedVersion } = this.controls;
    if (expectedVersion === undefined) return undefined;
    return uncheckable(this.deps, facts) ?? versionConflict(this.deps, this.#write.call, facts, expectedVersion);
  }

  async #admit(): Promise<Admission> {
    const { deps } = this;
    const { cipher } = deps.journal;
    const { call, caller, keys, stored } = this.#write;
    const { requestId, repeatOf, idempotencyKey } = this.controls;
    const reads = this.#needsRecord();
    if (reads || deps.beforeWrite) {
      const known = await deps.journal.transact((tx) => this.#findKnown(tx));
      if (known.kind !== 'new') return known;
    }
    const facts = await factsOf(deps, call, reads ? { caller } : undefined);
    const hook = await hookVerdict(deps, call, facts);
    const asks = hook.ask === undefined ? asksFor(deps, call) : 'always';
    const obstacle = hook.refusal ?? this.#obstacleIn(facts);
    const row = newRow(deps, this.#write, facts, { requestId: this.#requestId, reason: hook.ask });
    if (requestId) row.request_key = cipher.digest('request id', keys.account, requestId);
    const before = reads ? (await priorColumns(deps, row.id, this.#write, facts)).before : undefined;

    return claiming(deps, async (tx): Promise<Admission> => {
      const known = await this.#findKnown(tx);
      if (known.kind !== 'new') return known;
      if (this.context.signal?.aborted)
        return { kind: 'refused', refusal: new Refusal('network', deps.say.cancelled, deps.say.nothingSent) };
      // An API may store a refusal under its key, so the attempt after a failed one needs another.
      const attempt = [this.#requestId, keys.identity, known.failed, repeatOf];
      stored.idempotencyKey = idempotencyKeyOf(idempotencyKey, caller, attempt);
      // The request has secrets, so it is kept only if it may wait for a person, be sent again or be looked up.
      const keep = (): string => seal(cipher, row.id, 'request', stored);
      if (call.tool.safety.idempotency?.honoured || call.tool.followUp) row.request = keep();
      const consent = { by: 'client', asks, repeatOf, obstacle, identical: known.identical } as const;
      const answer = await claim(tx, deps, this.#write, row, consent, before ? { before } : {});
      if (answer.kind === 'ask') row.request ??= keep();
      const admission = answer.kind === 'ask' ? await this.#ask(tx, row, facts, answer) : answer;
      if ('row' in admission) await pointRequestId(tx, { key: this.#requestKeys[0], write_id: row.id });
      return admission;
    });
  }

  async #ask(
    tx: Transaction,
    write: NewWrite,
    facts: Facts,
    { earlier, repeats }: Claim & { kind: 'ask' },
  ): Promise<Admission> {
    const { say } = this.deps;
    // A caller who brings a version has seen in the preview that there is no record.
    const isMeant = earlier || this.controls.expectedVersion !== undefined;
    const refusal =
      !isMeant && (await isWrongId(this.deps, this.#write.call, facts))
        ? new Refusal('not_found', say.recordMissing, say.recordMissingNext, { http_status: 404 })
        : await tooMuchWaiting(tx, this.deps, write.partition, 'waiting', write.request?.length ?? 0);
    if (refusal) return { kind: 'refused', refusal };
    const row = await apply(tx, write, 'ask', { cause: 'call', duplicate_of: (earlier ?? repeats)?.id ?? null });
    return row ? { kind: 'asked', row } : { kind: 'moved_on' };
  }
}
