// Sends a claimed write, records what came of it, and follows it until it is final.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '../api/reply/reply.js';
import type { Caller } from '../core/caller.js';
import { messageOf } from '../core/errors.js';
import { valueAt } from '../core/field-path.js';
import { type Failure, Refusal } from '../core/result.js';
import { LEASE_MS } from '../journal/housekeeper.js';
import type { Transaction } from '../journal/store.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { holdsMask } from '../masking/mask.js';
import { scrub } from '../masking/scrub.js';
import { type Claimed, claim, claiming } from './claim.js';
import { earlierOf } from './guard.js';
import { apply, type Change, DAY_MS, findWrite, isWaiting, loadWhole, TRANSITIONS } from './machine.js';
import { type Clues, findEvidence, judge, judgeEvidence, judgeReply } from './outcome.js';
import { lookUp, recordReader, shortRecord } from './record.js';
import { restore, type StoredResult, seal, shownOf, unseal, type Write } from './stored.js';
import type { Deps } from './types.js';

/** A write as it stands, with the API's last word on it. That may be newer than the journal's. */
export interface Standing {
  row: WriteRow;
  told?: StoredResult;
}

export const standingOf = ({ journal }: Deps, row: WholeWrite): Standing => ({
  row,
  told: unseal(journal.cipher, row, 'result'),
});

export const reload = ({ journal }: Deps, seen: WriteRow): Promise<WholeWrite> =>
  journal.transact((tx) => loadWhole(tx, seen));

export function noteSettled({ log, onSettled }: Deps, { id, tool, state }: WriteRow): void {
  if (state === 'unknown') log.warn({ operationId: id, tool }, 'the result of a write is unknown');
  if (state !== 'queued') onSettled?.({ tool, state });
}

export interface Sending {
  /** How long it may wait for the API's rate limit. */
  patienceMs?: number;
  /** Whether a failure that had no effect puts the write back in its plan's queue. */
  requeues?(failure: Failure): boolean;
  /** The API has taken the write. Its result is next in line for the journal. */
  onApplied?(): void;
}

type Ending = keyof typeof TRANSITIONS.running;

function endingOf({ effect, failure }: Reply, { attempt }: WriteRow, { requeues }: Sending): Ending {
  if (effect === 'applied') return 'succeed';
  // The refusal of a resend says nothing about the attempt before it.
  if (effect === 'unknown' || attempt > 1) return 'doubt';
  return failure && requeues?.(failure) ? 'queue' : 'fail';
}

async function settle(
  tx: Transaction,
  claimed: WriteRow,
  event: Ending,
  change: Change,
): Promise<WriteRow | undefined> {
  const settled = await apply(tx, claimed, event, event === 'queue' ? { cause: change.cause } : change);
  if (settled) return settled;
  // The lease ran out. The API's word that it acted still beats anyone's guess; anything less is fenced off.
  const row = await findWrite(tx, claimed.id);
  if (!row || (event !== 'succeed' && row.attempt !== claimed.attempt)) return undefined;
  return apply(tx, row, event === 'queue' ? 'fail' : event, change);
}

/** A process that stalls past its lease may have been replaced, so only a fresh claim is taken on trust. */
async function requireLease({ journal, say }: Deps, { row, at }: Claimed): Promise<void> {
  if (Math.abs(Date.now() - at) < LEASE_MS / 3) return;
  const latest = await journal.transact((tx) => findWrite(tx, row.id)).catch(() => undefined);
  if (latest?.revision !== row.revision) throw new Refusal('server', say.claimLost, say.askAgain);
}

async function sendAndSettle(
  deps: Deps,
  lease: Claimed,
  { call, caller, stored }: Write,
  sending: Sending,
): Promise<Standing> {
  const { journal, client } = deps;
  const claimed = lease.row;
  // No signal: to abandon a request that has left would turn a result that we could know into an unknown.
  const reply = await client.send(call, {
    caller,
    idempotencyKey: stored.idempotencyKey,
    patienceMs: sending.patienceMs,
    readRecord: recordReader(deps, call, { caller }),
    beforeSend: () => requireLease(deps, lease),
  });
  const { outcome, ...told } = judgeReply(deps, call, reply, stored.fields);
  const event = endingOf(reply, claimed, sending);
  const change: Change = { cause: 'reply', outcome, result: seal(journal.cipher, claimed.id, 'result', told) };
  if (reply.createdSecrets) {
    change.secrets = seal(journal.cipher, claimed.id, 'secrets', reply.createdSecrets);
    change.secrets_until = (claimed.claimed_at ?? 0) + DAY_MS;
  }
  const save = (): Promise<WriteRow | undefined> => journal.transact((tx) => settle(tx, claimed, event, change));
  const unrecorded = { ...claimed, outcome, state: TRANSITIONS.running[event] };
  if (event === 'succeed') sending.onApplied?.();
  try {
    const row = await save();
    if (row || event === 'succeed') return { row: row ?? unrecorded, told };
    return standingOf(deps, await reload(deps, claimed));
  } catch (error) {
    deps.log.error({ operationId: claimed.id, error: messageOf(error) }, 'the result of a write is not recorded yet');
    deps.housekeeper.retry(save);
    return { row: unrecorded, told: { ...told, result: { ...told.result, journal_warning: deps.say.unrecorded } } };
  }
}

export async function send(deps: Deps, claimed: Claimed, write: Write, sending: Sending = {}): Promise<Standing> {
  const { id } = claimed.row;
  const work = sendAndSettle(deps, claimed, write, sending).finally(() => deps.sending.delete(id));
  const sent = await deps.housekeeper.whileLeased(claimed.row, work);
  noteSettled(deps, sent.row);
  return sent;
}

const restored = async (deps: Deps, row: WholeWrite, caller: Caller): Promise<Write | undefined> =>
  row.state === 'unknown' && row.request
    ? restore(deps, row, caller).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)))
    : undefined;

/** Sends an unknown write again, with the same key and bytes, where the API will not act on it twice. */
export async function resend(deps: Deps, row: WholeWrite, caller: Caller): Promise<Standing | undefined> {
  const write = await restored(deps, row, caller);
  if (!write?.call.tool.safety.idempotency?.honoured) return undefined;
  const answer = await claiming(deps, (tx) => claim(tx, deps, write, row, { by: 'resend' }));
  return answer.kind === 'claimed' ? send(deps, answer, write) : undefined;
}

/** What could show that this write acted, and could not be the work of the one that it repeats. */
async function cluesOf(deps: Deps, row: WriteRow, { call, stored }: Write): Promise<Clues> {
  const found = await deps.journal.transact((tx) => earlierOf(tx, row));
  if (!found) return { ...stored.signs, externalId: true };
  const ref = call.tool.followUp?.reconcile?.externalId ?? '';
  const theirs = valueAt(shownOf(deps.journal.cipher, await reload(deps, found)).request, ref);
  const externalId = theirs !== undefined && !holdsMask(theirs) && String(theirs) !== String(valueAt(call.args, ref));
  return { ...(found.effect_at <= (row.sent_at ?? 0) && stored.signs), externalId };
}

/** Settles an unknown write by what the API now shows, where it can. */
export async function reconcile(deps: Deps, row: WholeWrite, caller: Caller): Promise<WholeWrite> {
  const write = await restored(deps, row, caller);
  const data = write && (await findEvidence(deps, write.call, write.caller, await cluesOf(deps, row, write)));
  if (!write || data === undefined) return row;

  const { outcome, ...told } = judgeEvidence(deps, write.call, data);
  const change: Change = { cause: 'lookup', outcome, result: seal(deps.journal.cipher, row.id, 'result', told) };
  const settled = await deps.journal.transact((tx) => apply(tx, row, 'succeed', change));
  if (settled) noteSettled(deps, settled);
  return reload(deps, row);
}

export interface Followed extends Standing {
  /** Another look may find more. */
  open: boolean;
  /** Why the record could not be read. */
  warning?: string;
}

/** Takes one look at a write that is not final. It reads, and never sends a write. */
export async function follow(deps: Deps, found: WholeWrite, caller: Caller): Promise<Followed> {
  const { cipher } = deps.journal;
  const row = await reconcile(deps, found, caller);
  const told = unseal(cipher, row, 'result');
  const { outcome: declared, reconcile: finder } = (await deps.declaration(row.tool))?.followUp ?? {};
  if (row.state === 'unknown')
    return { row, told, open: !row.duplicate_of && Boolean(finder ?? unseal(cipher, row, 'request')?.signs) };
  if (!told?.poll || !declared) return { row, told, open: isWaiting(row) || row.state === 'running' };

  const reply = await lookUp(deps, told.poll, { caller });
  const { data, failure } = scrub({ data: reply.data, failure: reply.failure }, told.secrets ?? []);
  if (failure) return { row, told, open: !failure.fatal, warning: failure.message };
  // The write keeps its own reply, which may hold what the record does not: a payment code, say.
  const { outcome, result, poll } = judge(
    deps,
    declared,
    { ...told.result, record: shortRecord(data) },
    data,
    told.poll,
  );
  const latest = { ...told, result, poll, secrets: poll && told.secrets };
  if (outcome !== 'pending') {
    const change: Change = { cause: 'poll', outcome, result: seal(cipher, row.id, 'result', latest) };
    await deps.journal.transact((tx) => apply(tx, row, 'amend', change));
  }
  return { row: { ...row, outcome }, told: latest, open: outcome === 'pending' };
}

const MAX_WAIT_SECONDS = 300;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** Looks again and again, until what it finds is final, the time is up or the call is cancelled. */
export async function waitFor<T extends { open: boolean }>(
  look: () => Promise<T>,
  seconds: number,
  signal: AbortSignal,
  onWait?: (found: T) => void,
): Promise<T> {
  const deadline = performance.now() + Math.min(seconds, MAX_WAIT_SECONDS) * 1000;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    const found = await look();
    const left = deadline - performance.now();
    if (!found.open || left <= 0 || signal.aborted) return found;
    onWait?.(found);
    await sleep(Math.min(pause, left), undefined, { signal }).catch(() => {});
  }
}
