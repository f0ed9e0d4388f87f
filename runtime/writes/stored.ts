// A write on its way into the journal's sealed columns, and back out of them.
import { randomUUID } from 'node:crypto';
import type { PreparedCall, ShownRequest } from '../api/client.js';
import type { Caller } from '../core/caller.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { type Attachment, Refusal, type ToolResult } from '../core/result.js';
import type { Effect } from '../effects/describe.js';
import type { Cipher } from '../journal/cipher.js';
import { newId } from '../journal/ids.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { bytesDigest, type Keys, keysOf } from './identity.js';
import type { NewWrite } from './machine.js';
import type { Facts, Read } from './record.js';
import type { Controls, Deps, WriteListing } from './types.js';

/** A checked call, with what the journal knows it by. */
export interface Write {
  call: PreparedCall;
  caller: Caller;
  keys: Keys;
  stored: StoredRequest;
}

/** Secrets are masked. */
export interface Summary
  extends Pick<WriteListing, 'callerId' | 'production' | 'effect' | 'recordProblem' | 'recordChanged' | 'reason'> {
  requestId: string;
  /** Format 1 kept it here. */
  request?: ShownRequest;
}

/** Secrets are masked. */
export interface Shown extends Pick<Effect, 'changes' | 'shown'> {
  request: ShownRequest;
  record?: unknown;
}

/** All that it takes to send the write, but for the credential. */
export interface StoredRequest {
  args: CallArguments;
  /** Of the bytes that were asked for. A build that would send others sends nothing. */
  digest: string;
  idempotencyKey: string;
  expectedVersion?: string;
  fields?: string[];
  /** Of the OAuth token that asked. */
  scopes?: string[];
}

export interface StoredResult {
  result: ToolResult;
  /** Reads the state of a write that is still pending at the API. */
  poll?: Read;
  /** A file in the reply, which the result's JSON leaves out. */
  attachment?: Attachment;
}

interface Columns {
  summary: Summary;
  shown: Shown | undefined;
  request: StoredRequest | undefined;
  result: StoredResult | undefined;
}

const contextOf = (id: string, column: string): string => `the ${column} of write ${id}`;

export const seal = <C extends keyof Columns>(cipher: Cipher, id: string, column: C, value: Columns[C]): string =>
  cipher.seal(value, contextOf(id, column));

export function unseal<C extends keyof Columns>(
  cipher: Cipher,
  row: Pick<WholeWrite, 'id' | NoInfer<C>>,
  column: C,
): Columns[C] {
  const sealed = row[column];
  return (sealed ? cipher.unseal(sealed, contextOf(row.id, column)) : undefined) as Columns[C];
}

export const shownOf = (cipher: Cipher, row: WholeWrite): Shown =>
  unseal(cipher, row, 'shown') ?? {
    request: unseal(cipher, row, 'summary').request as ShownRequest,
    changes: [],
    shown: {},
  };

/** PostgreSQL cannot store a NUL, and a name may come from anywhere. */
export const storable = (name: string): string => name.replaceAll('\0', '\ufffd');

export function writeOf(deps: Deps, call: PreparedCall, controls: Controls, caller: Caller): Write {
  const { expectedVersion, fields } = controls;
  const scopes = caller.scopes && [...caller.scopes];
  const digest = bytesDigest(call.request);
  const stored = { args: call.args, digest, idempotencyKey: randomUUID(), expectedVersion, fields, scopes };
  return { call, caller, keys: keysOf(deps, call, caller), stored };
}

/** The columns that say what a write does. They are written again when its record changes. */
export function describedColumns(
  { journal: { cipher }, client }: Deps,
  id: string,
  { call, caller }: Write,
  { effect, record, problem }: Facts,
  more: Pick<Summary, 'requestId' | 'reason' | 'recordChanged'>,
): Pick<WholeWrite, 'summary' | 'shown' | 'amount' | 'currency'> {
  const { sentence, amount, changes, shown } = effect;
  const { production } = client.target;
  const summary = { callerId: caller.id, production, effect: sentence, recordProblem: problem, ...more };
  return {
    summary: seal(cipher, id, 'summary', summary),
    shown: seal(cipher, id, 'shown', { request: client.show(call), changes, shown, record }),
    amount: amount?.value ?? null,
    currency: amount?.currency ?? null,
  };
}

export function newRow(deps: Deps, write: Write, facts: Facts, requestId: string): NewWrite {
  const { call, caller, keys } = write;
  const id = newId(Date.now());
  return {
    id,
    state: 'new',
    partition: keys.partition,
    account: keys.account,
    fingerprint: keys.fingerprint,
    similar_key: null,
    removal_key: null,
    request_key: null,
    api: deps.catalog.api.name,
    environment: deps.client.target.environment,
    caller: storable(caller.label),
    tool: call.tool.name,
    ...describedColumns(deps, id, write, facts, { requestId }),
  };
}

/** Builds a recorded write again, under today's checks. Throws a `Refusal` unless it gives the same bytes. */
export async function restore(deps: Deps, row: WholeWrite, by: Caller): Promise<Write> {
  const { say } = deps;
  const stored = unseal(deps.journal.cipher, row, 'request');
  if (stored && (await deps.declaration(row.tool))) {
    // Signing in at a provider says who a person is and grants no scope, so those of the token that asked apply.
    const caller = stored.scopes && !by.scopes ? { ...by, scopes: new Set(stored.scopes) } : by;
    const call = await deps.prepare(row.tool, stored.args, caller);
    if (bytesDigest(call.request) === stored.digest) return { call, caller, keys: keysOf(deps, call, caller), stored };
  }
  throw new Refusal('conflict', say.toolChanged, say.nothingSent);
}

export const amountOf = ({ amount, currency }: Pick<WriteRow, 'amount' | 'currency'>): Effect['amount'] =>
  amount === null ? undefined : { value: amount, ...(currency && { currency }) };
