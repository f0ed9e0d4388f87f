// Sends a claimed write, records what came of it, and follows it until it is final.
import type { Reply } from '../api/reply/reply.js';
import type { Caller } from '../core/caller.js';
import { messageOf } from '../core/errors.js';
import { Refusal } from '../core/result.js';
import type { Transaction } from '../journal/store.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { claim } from './guard.js';
import { apply, type Change, findWrite, loadWhole, TRANSITIONS, type WriteEvent } from './machine.js';
import { findByExternalId, judge, judgeReply, lookUp } from './record.js';
import { restore, type StoredResult, seal, unseal, type Write } from './stored.js';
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

export const reload = ({ journal }: Pick<Deps, 'journal'>, seen: WriteRow): Promise<WholeWrite> =>
  journal.transact((tx) => loadWhole(tx, seen));

export function noteSettled({ log, onSettled }: Deps, { id, tool, state }: WriteRow): void {
  if (state === 'unknown') log.warn({ operationId: id, tool }, 'the result of a write is unknown');
  onSettled?.({ tool, state });
}

type Ending = keyof typeof TRANSITIONS.running;

/** The refusal of a resend says nothing about the attempt before it. */
const endingOf = ({ effect }: Reply, { attempt }: WriteRow): Ending =>
  effect === 'applied' ? 'succeed' : effect === 'none' && attempt === 1 ? 'fail' : 'doubt';

async function settle(
  tx: Transaction,
  claimed: WriteRow,
  event: WriteEvent,
  change: Change,
): Promise<WriteRow | undefined> {
  const settled = await apply(tx, claimed, event, change);
  if (settled) return settled;
  // The lease ran out. The API's word that it acted still beats anyone's guess; anything less is fenced off.
  const row = await findWrite(tx, claimed.id);
  return row && (event === 'succeed' || row.attempt === claimed.attempt) ? apply(tx, row, event, change) : undefined;
}

async function sendAndSettle(deps: Deps, claimed: WriteRow, { call, caller, stored }: Write): Promise<Standing> {
  const { journal, client } = deps;
  // No signal: to abandon a request that has left would turn a result that we could know into an unknown.
  const reply = await client.send(call, { caller, idempotencyKey: stored.idempotencyKey });
  const { outcome, ...told } = judgeReply(deps, call, reply, stored.fields);
  const event = endingOf(reply, claimed);
  const change: Change = { cause: 'reply', outcome, result: seal(journal.cipher, claimed.id, 'result', told) };
  const save = (): Promise<WriteRow | undefined> => journal.transact((tx) => settle(tx, claimed, event, change));
  const unrecorded = { ...claimed, outcome, state: TRANSITIONS.running[event] };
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

export async function send(deps: Deps, claimed: WriteRow, write: Write): Promise<Standing> {
  const sent = await deps.housekeeper.whileLeased(claimed, sendAndSettle(deps, claimed, write));
  noteSettled(deps, sent.row);
  return sent;
}

const restored = (deps: Deps, row: WholeWrite, caller: Caller): Promise<Write | undefined> =>
  restore(deps, row, caller).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));

/** Sends an unknown write again, with the same key and bytes, where the API will not act on it twice. */
export async function resend(deps: Deps, row: WholeWrite, caller: Caller): Promise<Standing | undefined> {
  const write = row.state === 'unknown' ? await restored(deps, row, caller) : undefined;
  const claimed = write && (await deps.journal.transact((tx) => claim(tx, write, row, { by: 'resend' })));
  return write && claimed?.kind === 'claimed' ? send(deps, claimed.row, write) : undefined;
}

/** Settles an unknown write by what the API now shows, where it can. */
export async function reconcile(deps: Deps, row: WholeWrite, caller: Caller): Promise<WholeWrite> {
  // What shows could be the work of the write that this one repeats.
  const write = row.state === 'unknown' && row.duplicate_of === null ? await restored(deps, row, caller) : undefined;
  const data = write && (await findByExternalId(deps, write.call, write.caller));
  if (!write || data === undefined) return row;

  const reply: Reply = { effect: 'applied', status: null, headers: {}, data, size: Number.POSITIVE_INFINITY };
  const { outcome, ...told } = judgeReply(deps, write.call, reply);
  told.result.settled_by = 'lookup';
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
  const { row, told } = standingOf(deps, await reconcile(deps, found, caller));
  const { outcome: declared, reconcile: finder } = (await deps.declaration(row.tool))?.followUp ?? {};
  if (row.state === 'unknown') return { row, told, open: finder !== undefined };
  if (!told?.poll || !declared)
    return { row, told, open: ['awaiting_approval', 'queued', 'running'].includes(row.state) };

  const { data, failure } = await lookUp(deps, told.poll, caller);
  if (failure) return { row, told, open: !failure.fatal, warning: failure.message };
  // The write keeps its own reply, which may hold what the record does not: a payment code, say.
  const { outcome, result, poll } = judge(deps, declared, { ...told.result, record: data }, data, told.poll);
  const latest = { ...told, result, poll };
  const change: Change = { cause: 'poll', outcome, result: seal(deps.journal.cipher, row.id, 'result', latest) };
  if (outcome !== 'pending') await deps.journal.transact((tx) => apply(tx, row, 'amend', change));
  return { row: { ...row, outcome }, told: latest, open: outcome === 'pending' };
}
