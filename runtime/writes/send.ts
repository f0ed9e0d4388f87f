// Sends a claimed write and records what came of it.

import type { PreparedCall, Sent } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import { messageOf } from '../core/errors.js';
import type { ToolResult } from '../core/result.js';
import type { Transaction } from '../journal/driver.js';
import { type Change, findWrite, isInDoubt, transition } from '../journal/ledger.js';
import type { WriteRow } from '../journal/tables.js';
import { type StoredRequest, sealResult, unseal, unsealResult } from './entry.js';
import { digestOf } from './identity.js';
import { judgeReply } from './outcome.js';
import type { WriteState } from './port.js';
import type { Road } from './road.js';

export interface Sendable {
  call: PreparedCall;
  stored: Omit<StoredRequest, 'digest'>;
}

export interface Delivery {
  row: WriteRow;
  /** Absent where a person settled the write while it was being sent. */
  result: ToolResult | undefined;
}

/** Builds the recorded request again. Gives `undefined` when this build would not send the same bytes. */
export async function restore(road: Road, row: WriteRow): Promise<Sendable | undefined> {
  const stored = unseal(road.journal.cipher, row, 'request');
  const tool = await road.toolNamed(row.tool);
  if (!stored || !tool) return undefined;
  try {
    const call = road.upstream.prepare(tool, stored.args);
    return digestOf(call.request) === stored.digest ? { call, stored } : undefined;
  } catch {
    return undefined;
  }
}

export function noteSettled({ log, onSettled }: Road, { id, tool, state }: WriteRow): void {
  if (state === 'unknown') log.warn({ operationId: id, tool }, 'the result of a write is unknown');
  onSettled?.({ tool, state });
}

function stateAfter({ effect }: Sent, { attempt }: WriteRow): WriteState {
  if (effect === 'applied') return 'succeeded';
  // The refusal of a resend says nothing about the attempt before it.
  return effect === 'none' && attempt === 1 ? 'failed' : 'unknown';
}

async function settle(tx: Transaction, claimed: WriteRow, change: Change): Promise<WriteRow | undefined> {
  const reason = { cause: 'reply' } as const;
  const settled = await transition(tx, claimed, change, reason);
  if (settled) return settled;

  // The lease ran out. The API's word that it acted still beats anyone's guess; anything less is fenced off.
  const row = await findWrite(tx, claimed.partition, claimed.id);
  if (!row) return undefined;
  const stands =
    change.state === 'succeeded' ? row.state !== 'succeeded' : isInDoubt(row) && row.attempt === claimed.attempt;
  return stands ? transition(tx, row, change, reason) : row;
}

async function sendAndSettle(
  road: Road,
  claimed: WriteRow,
  { call, stored }: Sendable,
  caller: Caller,
): Promise<Delivery> {
  const { journal, upstream } = road;
  const { idempotencyKey, fields } = stored;
  // No signal: to abandon a request that has left would turn a result that we could know into an unknown.
  const sent = await upstream.send(call, { credential: caller.credential, idempotencyKey, fields });
  const { outcome, ...told } = judgeReply(road, call, sent);
  const change = {
    state: stateAfter(sent, claimed),
    outcome,
    result: sealResult(journal.cipher, claimed.id, told),
  };
  const save = (): Promise<WriteRow | undefined> =>
    journal.transact(claimed.partition, (tx) => settle(tx, claimed, change));

  try {
    const row = (await save()) ?? { ...claimed, ...change };
    const stands = row.result === change.result || sent.effect === 'applied';
    return { row, result: stands ? told.result : unsealResult(journal.cipher, row) };
  } catch (error) {
    road.log.error({ operationId: claimed.id, error: messageOf(error) }, 'the result of a write is not recorded yet');
    road.upkeep.persist(save);
    return { row: { ...claimed, ...change }, result: { ...told.result, journal_warning: road.say.unrecorded } };
  }
}

export async function deliver(road: Road, claimed: WriteRow, sendable: Sendable, caller: Caller): Promise<Delivery> {
  const delivery = await road.upkeep.whileLeased(claimed, sendAndSettle(road, claimed, sendable, caller));
  noteSettled(road, delivery.row);
  return delivery;
}
