// The two ways in which an unknown write is settled without a person.

import type { Sent } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { valueAt } from '../core/field-path.js';
import { isObject } from '../core/json.js';
import { findWrite, transition } from '../journal/ledger.js';
import type { WriteRow } from '../journal/tables.js';
import { seal } from './entry.js';
import { fillLookup, lookUp } from './lookup.js';
import { judgeReply } from './outcome.js';
import type { CallContext } from './port.js';
import type { Road } from './road.js';
import { type Delivery, deliver, noteSettled, restore } from './send.js';

/** For an API that honours keys but whose overlay does not say for how long. */
const ASSUMED_RETENTION_SECONDS = 600;
/** The rest of the retention is left for the resend to arrive in. */
const USABLE_SHARE = 0.9;

export function mayResend(tool: ToolDeclaration | undefined, { sent_at }: WriteRow, now: number): boolean {
  const { honoured = false, retentionSeconds = ASSUMED_RETENTION_SECONDS } = tool?.safety.idempotency ?? {};
  return honoured && now - (sent_at ?? 0) < retentionSeconds * 1000 * USABLE_SHARE;
}

/** Sends an unknown write again, with the same key and bytes, where the API will not act on it twice. */
export async function resend(road: Road, row: WriteRow, caller: Caller): Promise<Delivery | undefined> {
  const sendable = await restore(road, row);
  if (!sendable?.call.tool.safety.idempotency?.honoured) return undefined;
  const claimed = await road.journal.transact(row.partition, async (tx) =>
    mayResend(sendable.call.tool, row, tx.now)
      ? transition(tx, row, { state: 'running' }, { cause: 'resend' })
      : undefined,
  );
  return claimed && deliver(road, claimed, sendable, caller);
}

const itemsOf = (data: unknown): unknown[] =>
  isObject(data) ? [data, ...Object.values(data).filter(Array.isArray).flat()] : [data].flat();

/** An API that wraps one record, as in `{ data: record }`, lists its records bare. */
function asReply(item: unknown, tool: ToolDeclaration): unknown {
  const field = tool.followUp?.outcome?.field ?? '';
  const [wrapper = '', ...inner] = field.split('.');
  return inner.length > 0 && valueAt(item, field) === undefined ? { [wrapper]: item } : item;
}

/** Looks for an unknown write by its external id. Finding nothing proves nothing: it may not have landed yet. */
export async function reconcile(road: Road, row: WriteRow, { caller, signal }: CallContext): Promise<WriteRow> {
  // The record of the write that it repeats has the same external id.
  if (row.state !== 'unknown' || row.duplicate_of !== null) return row;
  const call = (await restore(road, row))?.call;
  const declared = call?.tool.followUp?.reconcile;
  if (!call || !declared) return row;
  const externalId = String(valueAt(call.args, declared.externalId) ?? '');
  const read = fillLookup(declared, call.args);
  if (!read || externalId === '') return row;

  // The field is compared because some listings ignore a filter.
  const { result: listing } = await lookUp(road, read, caller, signal);
  const items = listing.ok ? itemsOf(listing.data) : [];
  const item = items.find((candidate) => String(valueAt(candidate, declared.field) ?? '') === externalId);
  if (item === undefined) return row;

  const data = asReply(item, call.tool);
  const reply: Sent = { effect: 'applied', data, result: { ok: true, settled_by: 'lookup', data } };
  const { outcome, ...told } = judgeReply(road, call, reply);
  const change = { state: 'succeeded', outcome, result: seal(road.journal.cipher, row.id, 'result', told) } as const;
  const settled = await road.journal.transact(
    row.partition,
    async (tx) => (await transition(tx, row, change, { cause: 'lookup' })) ?? findWrite(tx, row.partition, row.id),
  );
  if (settled?.result === change.result) noteSettled(road, settled);
  return settled ?? row;
}
