// The one way into `running`, for a call, an approval, a plan and a resend alike.
import type { PreparedCall } from '../api/client.js';
import { lazy } from '../core/async.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { Refusal } from '../core/result.js';
import type { Transaction } from '../journal/store.js';
import type { Cause, WriteRow } from '../journal/tables.js';
import { gateOf } from '../risk/gate.js';
import type { Verdict } from '../rules/rules.js';
import { findDuplicate, findIdentical, seenOf } from './guard.js';
import { handleOf } from './identity.js';
import { apply, type Change, DAY_MS, findWrite, isInDoubt, isWaiting, type NewWrite } from './machine.js';
import type { Facts } from './record.js';
import { amountOf, seal, type Write } from './stored.js';
import type { Deps, PreviewDeps } from './types.js';

/** For an API that honours keys but whose overlay does not say for how long. */
const ASSUMED_RETENTION_SECONDS = 600;
/** The rest of the retention is left for the resend to arrive in. */
const USABLE_SHARE = 0.9;

export function mayResend(tool: ToolDeclaration | undefined, { sent_at }: WriteRow, now: number): boolean {
  const { honoured = false, retentionSeconds = ASSUMED_RETENTION_SECONDS } = tool?.safety.idempotency ?? {};
  return honoured && now - (sent_at ?? 0) < retentionSeconds * 1000 * USABLE_SHARE;
}

/** Whether a person must approve a call. One that is asked only for its tool's gate can be spared by a rule. */
export function asksFor({ approvals, rules }: PreviewDeps, { tool, args }: PreparedCall): 'no' | 'by_gate' | 'always' {
  if (rules?.alwaysAsks(tool.name)) return 'always';
  const { gate, reason } = gateOf(tool, args);
  if (gate !== 'approval' || approvals === 'client') return 'no';
  return reason ? 'always' : 'by_gate';
}

/** What the owner's hook says of a write. One that fails refuses it. */
export async function hookVerdict(
  deps: PreviewDeps,
  { tool, args }: PreparedCall,
  facts: Facts,
): Promise<{ ask?: string; refusal?: Refusal }> {
  const { say } = deps;
  const { ask, refuse } =
    (await deps.beforeWrite?.({ tool: tool.name, args, amount: facts.effect.amount, record: facts.record })) ?? {};
  return refuse === undefined
    ? { ask }
    : { refusal: new Refusal('scope', say.refusedByHook(refuse), say.refusedByHookNext, { code: 'refused' }) };
}

/** Who wants the write sent. */
export type Consent =
  /** `obstacle` is why it cannot go, unless the journal has more to say. `identical` has just been looked up. */
  | { by: 'client'; asks: ReturnType<typeof asksFor>; repeatOf?: string; obstacle?: Refusal; identical: WriteRow[] }
  | { by: 'person'; cause: Cause; actor: string; seen: string }
  /** Its row names the only duplicate that the approval covers. */
  | { by: 'plan'; byPerson: boolean; warns: boolean }
  | { by: 'resend' };

export interface Claimed {
  kind: 'claimed';
  row: WriteRow;
  /** On this process's clock. */
  at: number;
}

export type Claim =
  | Claimed
  /** A person must be asked, or asked again, and warned of `earlier`. */
  | { kind: 'ask'; earlier?: WriteRow; repeats?: WriteRow }
  /** `repeatOf` must name `newest` to go on. */
  | { kind: 'held'; earlier: WriteRow; newest: WriteRow }
  | { kind: 'refused'; refusal: Refusal }
  /** It is no longer in the state that the consent was for. */
  | { kind: 'moved_on' };

type Ruling = Exclude<Claim, Claimed> | { kind: 'go'; change: Change };

async function ruleOnCall(
  tx: Transaction,
  deps: Deps,
  write: Write,
  row: WriteRow | NewWrite,
  consent: Consent & { by: 'client' },
  verdict: Verdict,
): Promise<Ruling> {
  const { identical, repeatOf, obstacle } = consent;
  const { tool, args } = write.call;
  const wouldAsk = consent.asks !== 'no' || verdict.gate === 'approval';
  const duplicate = await findDuplicate(tx, deps, write, row, { identical, warns: wouldAsk });
  const isSpared = consent.asks === 'by_gate' && verdict.gate === 'confirm' && !duplicate;
  const asks = wouldAsk && !isSpared;

  // Only the newest can be repeated, however long ago, so that a blind retry of a repeat makes no third.
  const [newest] = [...identical, ...(duplicate ? [duplicate.row] : [])].sort((a, b) => b.created_at - a.created_at);
  const repeats = newest && repeatOf === handleOf(deps, newest, write.keys) ? newest : undefined;
  const isStale = repeatOf !== undefined && !tool.safety.repeatable;
  const earlier = duplicate?.row ?? (isStale ? identical.find((other) => !isWaiting(other)) : undefined);
  if (earlier && newest && !repeats && !asks) return { kind: 'held', earlier, newest };

  const refusal = obstacle ?? verdict.refusal;
  if (refusal) return { kind: 'refused', refusal };
  if (asks || (duplicate && isInDoubt(duplicate.row))) {
    return { kind: 'ask', earlier: asks ? duplicate?.row : earlier, repeats };
  }
  const approved_by = gateOf(tool, args).gate !== 'approval' ? null : isSpared ? 'rules' : 'client';
  return { kind: 'go', change: { cause: 'call', duplicate_of: repeats?.id ?? null, approved_by } };
}

async function rule(
  tx: Transaction,
  deps: Deps,
  write: Write,
  row: WriteRow | NewWrite,
  consent: Consent,
): Promise<Ruling> {
  const { tool } = write.call;
  const judge = async (): Promise<Verdict> =>
    (await deps.rules?.judge(tx, write.keys.account, [{ tool: tool.name, amount: amountOf(row) }])) ?? {};
  if (consent.by === 'resend') {
    if (row.state !== 'unknown' || !mayResend(tool, row, tx.now)) return { kind: 'moved_on' };
    // Its amount counts anew, once the day of its last attempt has passed.
    if ((row.claimed_at ?? 0) < tx.now - DAY_MS && (await judge()).refusal) return { kind: 'moved_on' };
    // If the first attempt never arrived, the key protects nothing against a repeat that a person has released.
    const later = await findDuplicate(tx, deps, write, row, { identical: await findIdentical(tx, write), warns: true });
    return later?.row.duplicate_of === row.id ? { kind: 'moved_on' } : { kind: 'go', change: { cause: 'resend' } };
  }
  const verdict = await judge();
  if (consent.by === 'client') return ruleOnCall(tx, deps, write, row, consent, verdict);

  if (row.state !== (consent.by === 'plan' ? 'queued' : 'awaiting_approval')) return { kind: 'moved_on' };
  if (verdict.refusal) return { kind: 'refused', refusal: verdict.refusal };
  const warns = consent.by === 'person' || consent.warns;
  const earlier = (await findDuplicate(tx, deps, write, row, { identical: await findIdentical(tx, write), warns }))
    ?.row;
  if (consent.by === 'plan') {
    const isCovered =
      (!earlier || earlier.id === row.duplicate_of) && (consent.byPerson || verdict.gate !== 'approval');
    return isCovered ? { kind: 'go', change: { cause: 'plan' } } : { kind: 'ask', earlier };
  }
  const { cause, actor, seen } = consent;
  return seen === seenOf(row, earlier)
    ? { kind: 'go', change: { cause, actor, approved_by: actor } }
    : { kind: 'ask', earlier };
}

/** Takes the right to send a write, in the transaction that checks all that could forbid it. */
export async function claim(
  tx: Transaction,
  deps: Deps,
  write: Write,
  row: WriteRow | NewWrite,
  consent: Consent,
  columns?: Partial<Change>,
): Promise<Claim> {
  const at = Date.now();
  const ruling = await rule(tx, deps, write, row, consent);
  if (ruling.kind !== 'go') return ruling;
  const claimed = await apply(tx, row, 'claim', { ...columns, ...ruling.change });
  return claimed ? { kind: 'claimed', row: claimed, at } : { kind: 'moved_on' };
}

/** Runs a transaction that may claim a write. If its commit is not acknowledged, the write is not sent, and we know it. */
export async function claiming<T extends { kind: string }>(
  deps: Deps,
  work: (tx: Transaction) => Promise<T | Claimed>,
): Promise<T | Claimed> {
  const { journal, say, owed } = deps;
  let answer: T | Claimed | undefined;
  try {
    return await journal.transact(async (tx) => {
      answer = await work(tx);
      // The next claim in this commit must already see it as this process's own.
      if (answer.kind === 'claimed') deps.sending.add((answer as Claimed).row.id);
      return answer;
    });
  } catch (error) {
    if (answer?.kind !== 'claimed') throw error;
    const { id, attempt, claimed_at } = (answer as Claimed).row;
    deps.sending.delete(id);
    const result = seal(journal.cipher, id, 'result', {
      result: new Refusal('server', say.claimLost, say.askAgain).result,
    });
    const release = lazy(async () => {
      await journal.transact(async (tx) => {
        const row = await findWrite(tx, id);
        if (!row || row.claimed_at !== claimed_at || row.attempt !== attempt) return;
        await (attempt === 1
          ? apply(tx, row, 'fail', { cause: 'not_sent', result })
          : apply(tx, row, 'doubt', { cause: 'not_sent' }));
      });
      owed.delete(release);
    });
    owed.add(release);
    deps.housekeeper.retry(release);
    throw error;
  }
}
