// A person's part: the question, and the approval, rejection or verdict that answers it.
import { timingSafeEqual } from 'node:crypto';
import type { Caller } from '../core/caller.js';
import { Refusal } from '../core/result.js';
import { formText } from '../effects/form.js';
import { MESSAGES } from '../i18n/index.js';
import { waitingLoad } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { type Claim, type Consent, claim, claiming, hookVerdict } from './claim.js';
import { apply, type Change, findWrite } from './machine.js';
import { factsOf, hasChanged, uncheckable, versionConflict } from './record.js';
import { loadView } from './report.js';
import { noteSettled, type Standing, send } from './send.js';
import { describedColumns, priorColumns, restore, seal, unseal } from './stored.js';
import type { Deps, Question } from './types.js';

const MAX_WAITING = 100;
const MAX_WAITING_MIB = 64;

/** The refusal of one more approval or draft of this size, where a caller has too many or too much waiting. */
export async function tooMuchWaiting(
  tx: Transaction,
  { say }: Deps,
  partition: string,
  state: 'waiting' | 'draft',
  size: number,
): Promise<Refusal | undefined> {
  const [{ count, bytes } = { count: 0, bytes: 0 }] = await waitingLoad(tx, { partition, state, expires_at: tx.now });
  if (count < MAX_WAITING && bytes + size <= MAX_WAITING_MIB * 2 ** 20) return undefined;
  return new Refusal('rate_limit', say.tooMuchWaiting(MAX_WAITING, MAX_WAITING_MIB), say.tooMuchWaitingNext);
}

/** Tells the owner's hook that a write or a plan has begun to wait. */
export async function notify({ onApprovalRequested, links }: Deps, id: string, effect: string): Promise<void> {
  onApprovalRequested?.({ effect, approvalUrl: await links.urlFor(id) });
}

/** What a person can say without anything being sent. The last two are their verdict on an unknown write. */
const VERDICTS = { rejected: 'reject', succeeded: 'succeed', failed: 'fail' } as const;
export type Verdict = keyof typeof VERDICTS;

/** Gives the write, unless it no longer waits for this verdict. */
export async function decide(tx: Transaction, id: string, verdict: Verdict, by: Change): Promise<WriteRow | undefined> {
  const row = await findWrite(tx, id);
  const waits = row?.state === (verdict === 'rejected' ? 'awaiting_approval' : 'unknown');
  return waits ? apply(tx, row, VERDICTS[verdict], { ...by, result: '' }) : undefined;
}

async function refuse(deps: Deps, waiting: WriteRow, { result }: Refusal, by: Change): Promise<Standing | undefined> {
  const change = { ...by, result: seal(deps.journal.cipher, waiting.id, 'result', { result }) };
  const row = await deps.journal.transact((tx) => apply(tx, waiting, 'refuse', change));
  if (row) noteSettled(deps, row);
  return row && { row, told: { result } };
}

/**
 * Spends an approval and sends its write. Gives `undefined` when the approval does not count: it was spent or has
 * lapsed, or the write still waits, with a question that has changed. Throws a `Refusal` where there is no telling.
 */
export async function approve(
  deps: Deps,
  row: WholeWrite,
  caller: Caller,
  consent: Consent & { by: 'person' },
): Promise<Standing | undefined> {
  if (row.state !== 'awaiting_approval' || row.position !== null) return undefined;
  const { cipher } = deps.journal;
  const { actor } = consent;
  const write = await restore(deps, row, caller);
  const { expectedVersion } = write.stored;
  const { requestId, reason, recordProblem } = unseal(cipher, row, 'summary');
  const shown = unseal(cipher, row, 'shown')?.shown;

  const facts = await factsOf(deps, write.call, { caller: write.caller });
  const isRelied = expectedVersion !== undefined || (shown && !recordProblem);
  const unchecked = isRelied && uncheckable(deps, facts);
  if (unchecked) throw unchecked;
  const conflict = versionConflict(deps, write.call, facts, expectedVersion);
  if (conflict) return refuse(deps, row, conflict, { cause: 'record_changed', actor });
  const { refusal } = await hookVerdict(deps, write.call, facts);
  if (refusal) return refuse(deps, row, refusal, { cause: 'refused', actor });
  const prior = await priorColumns(deps, row.id, write, facts);

  const answer = await claiming(deps, async (tx): Promise<Claim> => {
    const latest = await findWrite(tx, row.id);
    // It may have gained a version since it was read, which has not been checked.
    if (latest?.revision !== row.revision) return { kind: 'moved_on' };
    const described = describedColumns(deps, row.id, write, facts, { requestId, reason, recordChanged: true });
    if (hasChanged(shown, recordProblem, facts)) {
      await apply(tx, latest, 'amend', { cause: 'record_changed', ...described });
      return { kind: 'ask' };
    }
    // A write of format 1 has no amount yet.
    const { amount, currency } = described;
    const claimed = await claim(tx, deps, write, { ...latest, amount, currency }, consent, prior);
    const duplicate_of = claimed.kind === 'ask' ? (claimed.earlier?.id ?? null) : row.duplicate_of;
    if (duplicate_of !== row.duplicate_of) await apply(tx, latest, 'amend', { cause: 'duplicate_found', duplicate_of });
    return claimed;
  });
  if (answer.kind === 'refused') return refuse(deps, row, answer.refusal, { cause: 'refused', actor });
  if (answer.kind !== 'claimed') return undefined;
  const sent = await send(deps, answer, write);
  deps.watch(sent.row, write.caller);
  return sent;
}

/** What a form was about. A change to the write, such as a decline, spends every form that was made before it. */
export interface Asked {
  id: string;
  revision: number;
  seen: string;
}

/** Binds a form to the call that it is for. No tool result holds it, and only the journal's key can make it. */
export function formState({ journal }: Deps, { id, revision, seen }: Asked, call: string[]): string {
  const asked = `${id}.${revision}.${seen}`;
  return `${asked}.${journal.cipher.digest('form', asked, ...call)}`;
}

/** Gives `undefined` unless the state was made for this very call. */
export function askedIn(deps: Deps, state: string | undefined, call: string[]): Asked | undefined {
  const [id = '', revision, seen = ''] = state?.split('.') ?? [];
  const asked = { id, revision: Number(revision), seen };
  const [given, expected] = [Buffer.from(state ?? ''), Buffer.from(formState(deps, asked, call))];
  return given.length === expected.length && timingSafeEqual(given, expected) ? asked : undefined;
}

export async function questionFor(deps: Deps, row: WriteRow, call: string[]): Promise<Question> {
  const { effect: sentence, amount, changes, shown, seen, ...view } = await loadView(deps.journal, row);
  return {
    message: formText({ ...view, effect: { sentence, amount, changes, shown } }, deps.locale),
    label: MESSAGES[deps.locale.language].effects.approveLabel,
    state: formState(deps, { id: row.id, revision: row.revision, seen }, call),
  };
}
