// What the host reads about a write: its record before, and its outcome after.
import { hash } from 'node:crypto';
import type { PreparedCall } from '../api/client.js';
import type { Reply } from '../api/reply/reply.js';
import type { Caller } from '../core/caller.js';
import type { Lookup, Outcome } from '../core/declaration/safety.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { changeAt, valueAt } from '../core/field-path.js';
import { canonicalJson, isObject, stringifyJson } from '../core/json.js';
import { ATTACHMENT, type ErrorKind, type Failure, Refusal, type ToolResult } from '../core/result.js';
import { describeEffect, type Effect } from '../effects/describe.js';
import type { OutcomeState } from '../journal/tables.js';
import { present } from '../present/present.js';
import { requestDigest } from './identity.js';
import type { StoredResult } from './stored.js';
import type { PreviewDeps } from './types.js';

/** How long a write waits for its record. An API that hangs must not keep a person from deciding. */
const RECORD_WAIT_MS = 4_000;

/** After one of these the record may well be readable, so nothing can be concluded about it. */
const PASSING: ErrorKind[] = ['auth', 'rate_limit', 'server', 'network'];

/** A look-up with its arguments filled in. */
export interface Read extends Pick<CallArguments, 'path' | 'query'> {
  tool: string;
}

function mapRead<T>(read: Read | Lookup, map: (value: T) => unknown): Read {
  const part = (values: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, map(value)]));
  return {
    tool: read.tool,
    ...(read.path && { path: part(read.path) }),
    ...(read.query && { query: part(read.query) }),
  };
}

/** Gives `undefined` when the write lacks a value that the look-up needs. */
export function fillLookup(lookup: Lookup | undefined, values: CallArguments & { reply?: unknown }): Read | undefined {
  const read = lookup && mapRead(lookup, (ref: string) => valueAt(values, ref));
  return [read?.path, read?.query].flatMap((part) => Object.values(part ?? {})).some((value) => value == null)
    ? undefined
    : read;
}

/** Makes a read on the caller's behalf, and within its scopes. A refusal is given as the read's failure. */
export async function lookUp(
  deps: PreviewDeps,
  read: Read,
  caller: Caller,
  signal = AbortSignal.timeout(RECORD_WAIT_MS),
): Promise<Pick<Reply, 'data' | 'failure'>> {
  const attempt = ({ tool, ...args }: Read): Promise<Pick<Reply, 'data' | 'failure'>> =>
    deps.read(tool, args, { caller, signal }).catch((error) => {
      if (error instanceof Refusal) return { data: null, failure: error.result };
      throw error;
    });
  const reply = await attempt(read);
  // Contracts often type one id as a number in a reply and as a string in a path.
  return reply.failure?.kind === 'validation' && !reply.failure.http_status ? attempt(mapRead(read, String)) : reply;
}

/** A write in words, with the record that the words rest on. */
export interface Facts {
  effect: Effect;
  record?: unknown;
  problem?: 'missing' | 'unreadable';
  /** Why the record could not be read. */
  failure?: Failure;
}

/** Describes a write. Given a caller, it reads the record first, where the operation has a read-back. */
export async function factsOf(
  deps: PreviewDeps,
  call: PreparedCall,
  reader?: Caller,
  signal?: AbortSignal,
): Promise<Facts> {
  const read = reader && fillLookup(call.tool.followUp?.readBack, call.args);
  const { data, failure } = read ? await lookUp(deps, read, reader, signal) : ({} as Partial<Reply>);
  const record = failure ? undefined : data;
  const effect = describeEffect(call.tool, deps.client.maskArguments(call), record, deps.locale);
  const isMissing = failure?.http_status === 404 || failure?.http_status === 410;
  return { effect, record, failure, problem: failure && (isMissing ? 'missing' : 'unreadable') };
}

/** The record is masked, so that a caller cannot test guesses at a secret against its version. */
export function versionOf(deps: PreviewDeps, call: PreparedCall, { record, failure }: Facts): string {
  const { volatile = [] } = call.tool.followUp?.readBack ?? {};
  const steady = volatile.reduce((value, path) => changeAt(value, path, () => undefined), record);
  const state = failure ? { unread: failure.kind } : record === undefined ? null : { record: steady };
  return hash('sha256', canonicalJson([requestDigest(deps, call), state]));
}

/** The refusal for a record that could not be read just now, which says nothing of whether it has changed. */
export const uncheckable = ({ say }: PreviewDeps, { failure }: Facts): Refusal | undefined =>
  failure && PASSING.includes(failure.kind)
    ? new Refusal(failure.kind, say.recordUnchecked(failure.message), say.nothingSent, {
        http_status: failure.http_status,
      })
    : undefined;

export const versionConflict = (
  deps: PreviewDeps,
  call: PreparedCall,
  facts: Facts,
  expected?: string,
): Refusal | undefined =>
  expected === undefined || expected === versionOf(deps, call, facts)
    ? undefined
    : new Refusal('conflict', deps.say.versionChanged, deps.say.previewAgain, { code: 'version_changed' });

export interface Judged extends StoredResult {
  outcome: OutcomeState | null;
}

function pending(told: ToolResult, read: Read | undefined, next_step: string): ToolResult {
  const read_back = read && { tool: read.tool, arguments: { ...read.path, ...(read.query && { query: read.query }) } };
  return { ...told, outcome: 'pending', read_back, next_step };
}

/** Adds to what the caller is told the state that `data` shows. A state that is not declared final is pending. */
export function judge({ say }: PreviewDeps, outcome: Outcome, told: ToolResult, data: unknown, poll?: Read): Judged {
  const state = String(valueAt(data, outcome.field));
  const { read_back, next_step, ...rest } = told;
  if (outcome.succeeded.includes(state))
    return { outcome: 'succeeded', result: { ...rest, ok: true, outcome: 'succeeded' } };
  if (!outcome.failed.includes(state))
    return { outcome: 'pending', poll, result: pending(told, poll, say.pendingNext(poll?.tool)) };
  const reason = outcome.reason && valueAt(data, outcome.reason);
  const because = reason ? ` ${typeof reason === 'string' ? reason : stringifyJson(reason)}` : '';
  const details = { ...rest, ok: false, status: 'declined', code: 'unprocessable', outcome: 'failed' };
  return {
    outcome: 'failed',
    result: new Refusal('conflict', say.declined(state) + because, say.declinedNext, details).result,
  };
}

/** "Accepted" is not "done": what a reply means, by the states that the overlay declares or else by its status. */
export function judgeReply(deps: PreviewDeps, call: PreparedCall, reply: Reply, fields?: string[]): Judged {
  const { outcome, readBack } = call.tool.followUp ?? {};
  const result = present(reply, call, { fields, language: deps.locale.language });
  const attachment = result.ok ? result[ATTACHMENT] : undefined;
  if (reply.effect !== 'applied' || !result.ok || !(outcome || reply.status === 202))
    return { outcome: null, result, attachment };
  const read = fillLookup(outcome?.poll ?? readBack, { ...call.args, reply: reply.data });
  if (outcome) return { ...judge(deps, outcome, result, reply.data, read), attachment };
  // With no states declared, a poll could not tell when it is done.
  return { outcome: 'pending', result: pending(result, read, deps.say.acceptedNext(read?.tool)), attachment };
}

const itemsOf = (data: unknown): unknown[] =>
  isObject(data) ? [data, ...Object.values(data).filter(Array.isArray).flat()] : [data].flat();

/** Looks for a write by its external id. Finding nothing proves nothing: it may not have landed yet. */
export async function findByExternalId(
  deps: PreviewDeps,
  { tool, args }: PreparedCall,
  caller: Caller,
): Promise<unknown> {
  const { reconcile, outcome } = tool.followUp ?? {};
  const read = fillLookup(reconcile, args);
  const externalId = reconcile && String(valueAt(args, reconcile.externalId) ?? '');
  if (!read || !externalId) return undefined;
  const { data, failure } = await lookUp(deps, read, caller);
  // The field is compared because some listings ignore a filter.
  const item = failure
    ? undefined
    : itemsOf(data).find((one) => String(valueAt(one, reconcile.field) ?? '') === externalId);
  // An API that wraps one record, as in `{ data: record }`, lists its records bare.
  const [wrapper = '', ...inner] = outcome?.field.split('.') ?? [];
  return item && outcome && inner.length > 0 && valueAt(item, outcome.field) === undefined ? { [wrapper]: item } : item;
}
