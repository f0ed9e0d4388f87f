// Spends an approval, given in a form or on the page, and sends its write.
import type { Caller } from '../core/caller.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { requireScopes } from '../hosting/callers/scopes.js';
import type { Transaction } from '../journal/driver.js';
import { findTwins, findWrite, type Reason, transition } from '../journal/ledger.js';
import type { WriteRow } from '../journal/tables.js';
import { foremost } from './admission.js';
import { type Decided, decide } from './decisions.js';
import { seal, unseal } from './entry.js';
import type { Road } from './road.js';
import { deliver, noteSettled, restore } from './send.js';
import { versionConflict } from './version.js';

/** `changed` is false when the approval had been spent or had lapsed. */
export interface Approved extends Decided {
  result?: ToolResult;
}

/** A call that joins a waiting write brings its `expectedVersion` to it. One that is there already is never replaced. */
export function addVersion({ journal }: Road, seen: WriteRow, expectedVersion: string): Promise<WriteRow> {
  return journal.transact(seen.partition, async (tx) => {
    const row = (await findWrite(tx, seen.partition, seen.id)) ?? seen;
    const stored = row.state === 'awaiting_approval' && unseal(journal.cipher, row, 'request');
    if (!stored || stored.expectedVersion !== undefined) return row;
    const request = seal(journal.cipher, row.id, 'request', { ...stored, expectedVersion });
    return (await transition(tx, row, { state: row.state, request }, { cause: 'call' })) ?? row;
  });
}

async function claim(tx: Transaction, seen: WriteRow, reason: Required<Reason>): Promise<Decided> {
  const row = (await findWrite(tx, seen.partition, seen.id)) ?? seen;
  if (row.state !== 'awaiting_approval') return { row, changed: false };
  // A version was added after this approval looked for one, so it has not been checked.
  if (row.request !== seen.request) return { row, changed: false };
  // The person agreed without being warned of a twin that has appeared since, and so has to be asked again.
  const unwarned = seen.duplicate_of === null ? foremost(await findTwins(tx, row.fingerprint)) : undefined;
  const next = unwarned
    ? await transition(tx, row, { state: 'awaiting_approval', duplicate_of: unwarned.id }, { cause: 'duplicate_found' })
    : await transition(tx, row, { state: 'running', approved_by: reason.actor }, reason);
  return { row: next ?? row, changed: next !== undefined };
}

async function failUnsent(road: Road, row: WriteRow, { result }: Refusal, actor: string): Promise<Decided> {
  const change = { state: 'failed', result: seal(road.journal.cipher, row.id, 'result', { result }) } as const;
  const decided = await decide(road.journal, row, 'awaiting_approval', change, { cause: 'record_changed', actor });
  if (decided.changed) noteSettled(road, decided.row);
  return decided;
}

export async function approve(road: Road, row: WriteRow, caller: Caller, reason: Required<Reason>): Promise<Approved> {
  if (row.state !== 'awaiting_approval') return { row, changed: false };
  const sendable = await restore(road, row);
  if (!sendable) throw new Refusal('conflict', road.say.toolChanged, road.say.nothingSent);
  const { call, stored } = sendable;
  requireScopes(road.api, caller, call.tool.safety);
  road.upstream.requireCredential(call.tool, caller.credential);
  const conflict = await versionConflict(road, call, stored.expectedVersion, caller);
  if (conflict) return failUnsent(road, row, conflict, reason.actor);

  const claimed = await road.journal.transact(row.partition, (tx) => claim(tx, row, reason));
  if (!claimed.changed || claimed.row.state !== 'running') return claimed;
  return { ...(await deliver(road, claimed.row, sendable, caller)), changed: true };
}
