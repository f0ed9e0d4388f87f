// The guard against repeats, and `claim`: the one way into `running`, for a call, an approval and a resend alike.
import { digest } from '../core/caller.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import type { Refusal } from '../core/result.js';
import { idByRequestId, identicalWrites } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { Cause, WriteRow } from '../journal/tables.js';
import {
  apply,
  type Change,
  current,
  DAY_MS,
  findWrite,
  hadNoEffect,
  isInDoubt,
  isWaiting,
  type NewWrite,
} from './machine.js';
import type { Write } from './stored.js';

/** For an API that honours keys but whose overlay does not say for how long. */
const ASSUMED_RETENTION_SECONDS = 600;
/** The rest of the retention is left for the resend to arrive in. */
const USABLE_SHARE = 0.9;

/** The id of the write or plan that a `requestId` names. */
export async function findRequestId(tx: Transaction, keys: string[]): Promise<string | undefined> {
  for (const key of keys) for (const { write_id } of await idByRequestId(tx, { key })) return write_id;
  return undefined;
}

/** The identical writes that wait, or that had or may have had an effect. The newest is first. */
export async function findIdentical(tx: Transaction, { keys }: Write): Promise<WriteRow[]> {
  const rows: WriteRow[] = [];
  for (const fingerprint of keys.fingerprints) {
    rows.push(...(await identicalWrites(tx, { fingerprint, account: keys.account, since: tx.now - DAY_MS })));
  }
  return (await current(tx, rows)).filter((row) => !hadNoEffect(row)).sort((a, b) => b.created_at - a.created_at);
}

/** An earlier write that had, or may have had, the same effect. */
export interface Earlier {
  row: WriteRow;
  /** It stops a write that no person approves. Otherwise it is only worth a warning. */
  holds: boolean;
}

function findDuplicate(tx: Transaction, { call }: Write, sent: WriteRow[]): Earlier | undefined {
  const { repeatable, repeatableDeclared, repeatWindowSeconds = DAY_MS / 1000 } = call.tool.safety;
  const holding =
    (repeatableDeclared ? undefined : sent.find(isInDoubt)) ??
    sent.find(({ effect_at }) => !repeatable && effect_at > tx.now - repeatWindowSeconds * 1000);
  const row = holding ?? sent[0];
  return row && { row, holds: row === holding };
}

export function mayResend(
  tool: ToolDeclaration | undefined,
  { sent_at }: Pick<WriteRow, 'sent_at'>,
  now: number,
): boolean {
  const { honoured = false, retentionSeconds = ASSUMED_RETENTION_SECONDS } = tool?.safety.idempotency ?? {};
  return honoured && now - (sent_at ?? 0) < retentionSeconds * 1000 * USABLE_SHARE;
}

/** Stands for all that a person is told of a waiting write: its facts, and the write that it may duplicate. */
export const seenOf = ({ summary }: Pick<WriteRow, 'summary'>, earlier: WriteRow | undefined): string =>
  digest(summary, earlier?.id, earlier?.state === 'succeeded');

/** Who wants the write sent. */
export type Consent =
  /** `asks` when the gate wants a person. `obstacle` is why it cannot go, unless the journal has more to say. */
  | { by: 'client'; asks: boolean; repeatOf?: string; obstacle?: Refusal }
  | { by: 'person'; cause: Cause; actor: string; seen: string }
  | { by: 'resend' };

export type Claim =
  | { kind: 'claimed'; row: WriteRow }
  /** A person must be asked, or asked again, and warned of `earlier`. */
  | { kind: 'ask'; earlier?: WriteRow }
  | { kind: 'held'; earlier: WriteRow }
  | { kind: 'refused'; refusal: Refusal }
  /** It is no longer in the state that the consent was for. */
  | { kind: 'moved_on' };

/** Takes the right to send a write, in the transaction that checks all that could forbid it. */
export async function claim(
  tx: Transaction,
  write: Write,
  row: WriteRow | NewWrite,
  consent: Consent,
  identical?: WriteRow[],
): Promise<Claim> {
  const { safety } = write.call.tool;
  const others = (identical ?? (await findIdentical(tx, write))).filter(({ id }) => id !== row.id);
  const sent = others.filter((other) => !isWaiting(other));
  const duplicate = findDuplicate(tx, write, sent);
  let change: Change;

  if (consent.by === 'resend') {
    // If the first attempt never arrived, the key protects nothing against a repeat that a person has released.
    const repeat = sent.find(({ duplicate_of }) => duplicate_of === row.id);
    if (repeat || row.state !== 'unknown' || !mayResend(write.call.tool, row, tx.now)) return { kind: 'moved_on' };
    change = { cause: 'resend' };
  } else if (consent.by === 'person') {
    const { cause, actor, seen } = consent;
    if (row.state !== 'awaiting_approval') return { kind: 'moved_on' };
    if (seen !== seenOf(row, duplicate?.row)) return { kind: 'ask', earlier: duplicate?.row };
    change = { cause, actor, approved_by: actor };
  } else {
    const { asks, repeatOf, obstacle } = consent;
    // Only the newest can be repeated, however long ago, so that a blind retry of a repeat makes no third.
    const [newest] = others;
    const onPurpose = repeatOf !== undefined && repeatOf === newest?.id;
    const stale = repeatOf !== undefined && !safety.repeatable ? sent[0] : undefined;
    const earlier = duplicate?.holds ? duplicate.row : undefined;
    const holding = onPurpose ? undefined : (stale ?? earlier);
    if (holding && !asks) return { kind: 'held', earlier: holding };
    if (obstacle) return { kind: 'refused', refusal: obstacle };
    if (asks || (earlier && isInDoubt(earlier))) return { kind: 'ask', earlier: duplicate?.row };
    const duplicate_of = onPurpose ? newest?.id : null;
    change = { cause: 'call', duplicate_of, approved_by: safety.gate === 'approval' ? 'client' : null };
  }
  const claimed = await apply(tx, row, 'claim', change);
  return claimed ? { kind: 'claimed', row: claimed } : { kind: 'moved_on' };
}

/** The write that a waiting one was found to duplicate, unless it has turned out to have had no effect. */
export async function earlierOf(tx: Transaction, { duplicate_of }: WriteRow): Promise<WriteRow | undefined> {
  const earlier = duplicate_of ? await findWrite(tx, duplicate_of) : undefined;
  return earlier && !hadNoEffect(earlier) && !isWaiting(earlier) ? earlier : undefined;
}
