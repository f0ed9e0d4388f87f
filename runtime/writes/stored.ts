// A write on its way into the journal's sealed columns, and back out of them.
import { unescape as unescapeUri } from 'node:querystring';
import type { PreparedCall, ShownRequest } from '../api/client.js';
import type { Caller } from '../core/caller.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { type Attachment, Refusal, type ToolResult } from '../core/result.js';
import type { Effect } from '../effects/describe.js';
import { type Undo, undoOf } from '../effects/undo.js';
import type { Cipher } from '../journal/cipher.js';
import { newId } from '../journal/ids.js';
import type { Payload, WholeWrite, WriteRow } from '../journal/tables.js';
import { bytesDigest, type Keys, keysOf, sentDigest } from './identity.js';
import type { NewWrite } from './machine.js';
import { type Signs, signsOf } from './outcome.js';
import { type Facts, type Read, shortRecord } from './record.js';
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
  /** Of the bytes that were asked for: a build that would send others sends nothing. Format 1 has `bytesDigest`. */
  digest: string;
  idempotencyKey?: string;
  expectedVersion?: string;
  fields?: string[];
  /** Of the OAuth token that asked. */
  scopes?: string[];
  signs?: Signs;
}

export interface StoredResult {
  result: ToolResult;
  /** Reads the state of a write that is still pending at the API. */
  poll?: Read;
  /** The request's secrets, for as long as a poll could bring them back. */
  secrets?: string[];
  /** A file in the reply, which the result's JSON leaves out. */
  attachment?: Attachment;
  /** The whole reply, where the result has only a part. */
  data?: unknown;
}

interface Columns {
  summary: Summary;
  shown: Shown | undefined;
  request: StoredRequest | undefined;
  result: StoredResult | undefined;
  before: Undo | undefined;
  secrets: Record<string, string> | undefined;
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
  const digest = sentDigest(call.request);
  const stored = { args: call.args, digest, expectedVersion, fields, scopes };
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
    shown: seal(cipher, id, 'shown', { request: client.show(call), changes, shown, record: shortRecord(record) }),
    amount: amount?.value ?? null,
    currency: amount?.currency ?? null,
  };
}

export function newRow(deps: Deps, write: Write, facts: Facts, about: Pick<Summary, 'requestId' | 'reason'>): NewWrite {
  const { call, caller, keys } = write;
  const id = newId(Date.now());
  return {
    id,
    state: 'new',
    partition: keys.partition,
    account: keys.account,
    fingerprint: keys.fingerprint,
    similar_key: keys.similar,
    removal_key: keys.removal,
    request_key: null,
    api: deps.catalog.api.name,
    environment: deps.client.target.environment,
    caller: storable(caller.label),
    tool: call.tool.name,
    ...describedColumns(deps, id, write, facts, about),
  };
}

/** What must be noted of the record just before a write leaves: how to undo the write, and how to tell that it acted. */
export async function priorColumns(
  deps: Deps,
  id: string,
  { call, caller, stored }: Write,
  facts: Facts,
): Promise<Partial<Payload>> {
  const { cipher } = deps.journal;
  const undo =
    facts.record === undefined ? undefined : undoOf(call.tool, deps.client.maskArguments(call), facts.record);
  stored.signs = call.tool.followUp && (await signsOf(deps, call, caller, facts));
  return {
    ...(undo && { before: seal(cipher, id, 'before', undo) }),
    ...(stored.signs && { request: seal(cipher, id, 'request', stored) }),
  };
}

/** The calls that could have a write's address: that of its own tool, and then those that it may have been renamed to. */
function* callsLike(
  { catalog, journal }: Deps,
  row: WholeWrite,
  args: CallArguments,
): Generator<[string, CallArguments]> {
  if (catalog.tools.some(({ name }) => name === row.tool)) yield [row.tool, args];
  const { method, url } = shownOf(journal.cipher, row).request;
  const segments = new URL(url).pathname.split('/');
  const values = Object.values(args.path ?? {});
  for (const tool of catalog.tools) {
    const template = tool.path
      .replace(/[?#].*/, '')
      .split('/')
      .slice(1);
    const given = segments.slice(-template.length);
    if (tool.method !== method || !template.every((part, index) => part.includes('{') || part === given[index]))
      continue;
    yield [tool.name, args];
    // Its path parameters may have new names too.
    const path = template.flatMap((part, index) =>
      /^\{[^}]+\}$/.test(part)
        ? [[part.slice(1, -1), values.find((value) => String(value) === unescapeUri(given[index] ?? ''))]]
        : [],
    );
    if (path.length > 0) yield [tool.name, { ...args, path: Object.fromEntries(path) }];
  }
}

/** Builds a recorded write again, under today's checks. Throws a `Refusal` unless a tool gives the same bytes. */
export async function restore(deps: Deps, row: WholeWrite, by: Caller): Promise<Write> {
  const stored = unseal(deps.journal.cipher, row, 'request');
  // Signing in at a provider says who a person is and grants no scope, so those of the token that asked apply.
  const caller = stored?.scopes && !by.scopes ? { ...by, scopes: new Set(stored.scopes) } : by;
  for (const [name, args] of stored ? callsLike(deps, row, stored.args) : []) {
    const call = await deps.prepare(name, args, caller).catch((error) => {
      if (!(error instanceof Refusal && error.result.kind === 'validation')) throw error;
    });
    if (stored && call && [sentDigest, bytesDigest].some((digestOf) => digestOf(call.request) === stored.digest))
      return { call, caller, keys: keysOf(deps, call, caller), stored };
  }
  throw new Refusal('conflict', deps.say.toolChanged, deps.say.nothingSent);
}

export const amountOf = ({ amount, currency }: Pick<WriteRow, 'amount' | 'currency'>): Effect['amount'] =>
  amount === null ? undefined : { value: amount, ...(currency && { currency }) };
