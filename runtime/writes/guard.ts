// The guard against repeats: finds the earlier write that had, or may have had, the effect of a new one.
import { digest } from '../core/caller.js';
import { IN_DOUBT, idByRequestId, identicalWrites, removals, similarWrites } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import type { WriteRow } from '../journal/tables.js';
import { removalKey } from './identity.js';
import {
  current,
  DAY_MS,
  findWrite,
  hadNoEffect,
  isInDoubt,
  isWaiting,
  type NewWrite,
  withPayload,
} from './machine.js';
import { isDelete, Made } from './removal.js';
import { shownOf, unseal, type Write } from './stored.js';
import type { Deps } from './types.js';

/** A similar write that this process sent less than this long ago is work done in parallel, and no retry. */
const PARALLEL_MS = 1000;

/** The id of the write or plan that a `requestId` names. */
export async function findRequestId(tx: Transaction, keys: string[]): Promise<string | undefined> {
  for (const key of keys) for (const { write_id } of await idByRequestId(tx, { key })) return write_id;
  return undefined;
}

const newestFirst = (rows: WriteRow[]): WriteRow[] =>
  rows.filter((row) => !hadNoEffect(row)).sort((a, b) => b.created_at - a.created_at);

/** The identical writes that wait, or that had or may have had an effect. The newest is first. */
export async function findIdentical(tx: Transaction, { keys }: Write): Promise<WriteRow[]> {
  const rows: WriteRow[] = [];
  for (const fingerprint of keys.fingerprints) {
    rows.push(...(await identicalWrites(tx, { fingerprint, account: keys.account, since: tx.now - DAY_MS })));
  }
  // A row of format 1 has no account until its caller returns, and with a new token the caller never does.
  const counts = (row: WriteRow): boolean => row.account !== '' || keys.isShared || isInDoubt(row);
  return newestFirst(await current(tx, rows)).filter(counts);
}

/** Whether a later write has removed what a write made. */
async function isUndone(tx: Transaction, deps: Deps, { call, keys }: Write, row: WriteRow): Promise<boolean> {
  if (row.state !== 'succeeded' || isDelete(call.request)) return false;
  const { cipher } = deps.journal;
  const result = unseal(cipher, await withPayload(tx, row), 'result');
  const made = new Made(call, result?.data ?? result?.result.data, result?.result.location);
  const since = (row.sent_at ?? 0) + 1;
  for (const name of made.names) {
    for (const later of await removals(tx, { key: removalKey(deps, keys, name), since, plan: '' })) {
      const isDone = later.state === 'succeeded' && !isDeclined(later);
      if (isDone && made.isDeletedBy(shownOf(cipher, await withPayload(tx, later)).request)) return true;
    }
  }
  return false;
}

export const isDeclined = ({ outcome }: WriteRow): boolean => outcome === 'failed';

export interface Duplicate {
  row: WriteRow;
  /** It stops a write that no person approves. Otherwise it is only worth a warning. */
  holds: boolean;
}

export interface Search {
  /** From `findIdentical`. */
  identical: WriteRow[];
  /** A person will be asked, and so is warned of any earlier effect, however old and whether identical or similar. */
  warns: boolean;
}

/** The other write that matters most: one sent since this was recorded, then one that holds, then one that only warns. */
export async function findDuplicate(
  tx: Transaction,
  deps: Deps,
  write: Write,
  self: Pick<NewWrite, 'id' | 'partition' | 'approval_id' | 'request_key' | 'created_at'>,
  { identical, warns }: Search,
): Promise<Duplicate | undefined> {
  const { repeatable, repeatableDeclared, repeatWindowSeconds = DAY_MS / 1000 } = write.call.tool.safety;
  const { similar: key } = write.keys;
  const similar = key
    ? newestFirst(
        await current(tx, await similarWrites(tx, { key, since: warns ? 1 : IN_DOUBT, plan: self.approval_id ?? '' })),
      )
    : [];
  // The writes of one plan were judged together. A declined write had no effect that a person could double.
  const counts = (row: WriteRow): boolean =>
    !isWaiting(row) &&
    row.id !== self.id &&
    (!self.approval_id || row.approval_id !== self.approval_id) &&
    !(warns && isDeclined(row));
  const [same, alike] = [identical.filter(counts), similar.filter(counts)];

  const age = (row: WriteRow): number => tx.now - (row.claimed_at ?? row.created_at);
  const isRecent = (row: WriteRow): boolean => !repeatable && row.effect_at > tx.now - repeatWindowSeconds * 1000;
  // Under a new token the `requestId` cannot replay, but it still says that this is the same write.
  const hasSameId = (row: WriteRow): boolean =>
    row.request_key !== null && row.request_key === self.request_key && row.partition !== self.partition;
  const isParallel = (row: WriteRow): boolean => deps.sending.has(row.id) && age(row) < PARALLEL_MS;
  const holding = [
    ...same.filter((row) => isInDoubt(row) && !repeatableDeclared),
    ...same.filter((row) => isRecent(row) || hasSameId(row)),
    ...alike.filter((row) => isInDoubt(row) && !repeatableDeclared && age(row) < DAY_MS && !isParallel(row)),
  ];
  const found = [...holding, ...(warns ? [...same, ...alike] : [])];
  const isNews = ({ sent_at }: WriteRow): boolean => (sent_at ?? 0) > (self.created_at ?? tx.now);
  for (const row of new Set([...found.filter(isNews), ...found])) {
    if (!(await isUndone(tx, deps, write, row))) return { row, holds: holding.includes(row) };
  }
  return undefined;
}

/** The write that a waiting one was found to duplicate, if it has left or is in the same plan. */
export async function earlierOf(
  tx: Transaction,
  { duplicate_of, approval_id }: WriteRow,
): Promise<WriteRow | undefined> {
  const earlier = duplicate_of ? await findWrite(tx, duplicate_of) : undefined;
  if (!earlier || hadNoEffect(earlier) || isDeclined(earlier)) return undefined;
  return isWaiting(earlier) && earlier.approval_id !== approval_id ? undefined : earlier;
}

/** Stands for all that a person is told of a waiting write: its facts, and the write that it may duplicate. */
export const seenOf = ({ summary }: Pick<WriteRow, 'summary'>, earlier: WriteRow | undefined): string =>
  digest(summary, earlier?.id, earlier?.state === 'succeeded');
