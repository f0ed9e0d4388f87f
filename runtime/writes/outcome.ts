// What came of a write: by its reply, by its record's state, or by what the API shows after a reply was lost.
import type { PreparedCall } from '../api/client.js';
import type { Reply } from '../api/reply/reply.js';
import type { Caller } from '../core/caller.js';
import type { Outcome } from '../core/declaration/safety.js';
import { valueAt } from '../core/field-path.js';
import { isObject, stringifyJson } from '../core/json.js';
import { ATTACHMENT, Refusal, type ToolResult } from '../core/result.js';
import { changesOf, unwrapped } from '../effects/record.js';
import type { OutcomeState } from '../journal/tables.js';
import { holdsMask, secretsIn } from '../masking/mask.js';
import { scrub } from '../masking/scrub.js';
import { present } from '../present/present.js';
import { type Facts, fillLookup, isMissing, lookUp, type Read, readsOwnRecord } from './record.js';
import type { StoredResult } from './stored.js';
import type { PreviewDeps } from './types.js';

/** A reply that was cut or selected is kept whole up to this size, since a write cannot be asked for it again. */
const MAX_KEPT_BYTES = 1 << 20;

export interface Judged extends StoredResult {
  outcome: OutcomeState | null;
}

const readBackOf = (read: Read | undefined): object | undefined =>
  read && { tool: read.tool, arguments: { ...read.path, ...(read.query && { query: read.query }) } };

/** Adds to what the caller is told the state that `data` shows. A state that is not declared final is pending. */
export function judge(
  { say, adviceFor }: PreviewDeps,
  outcome: Outcome,
  told: ToolResult,
  data: unknown,
  poll?: Read,
): Judged {
  const state = String(valueAt(data, outcome.field));
  const { read_back, next_step, ...rest } = told;
  if (outcome.succeeded.includes(state))
    return { outcome: 'succeeded', result: { ...rest, ok: true, outcome: 'succeeded' } };
  if (!outcome.failed.includes(state))
    return {
      outcome: 'pending',
      poll,
      result: { ...told, outcome: 'pending', next_step: say.pendingNext(poll && adviceFor(poll.tool)) },
    };
  const reason = outcome.reason && valueAt(data, outcome.reason);
  const because = reason ? ` ${typeof reason === 'string' ? reason : stringifyJson(reason)}` : '';
  const details = { ...rest, ok: false, status: 'declined', code: 'unprocessable', outcome: 'failed' };
  const { result } = new Refusal('conflict', say.declined(state) + because, say.declinedNext, details);
  return { outcome: 'failed', result };
}

/** "Accepted" is not "done": what a reply means, by the states that the overlay declares or else by its status. */
export function judgeReply(deps: PreviewDeps, call: PreparedCall, reply: Reply, fields?: string[]): Judged {
  const { outcome, readBack } = call.tool.followUp ?? {};
  const result = present(reply, call, { fields, language: deps.locale.language });
  if (reply.effect !== 'applied') return { outcome: null, result };
  if (!result.ok) return { outcome: 'unreadable', result: { ...result, outcome: 'unreadable' } };

  const isPartial = (fields !== undefined || result.truncated !== undefined) && reply.size <= MAX_KEPT_BYTES;
  const kept = { attachment: result[ATTACHMENT], data: isPartial ? reply.data : undefined };
  if (!outcome && reply.status !== 202) return { outcome: null, result, ...kept };
  const [read, shown] = [call.args, deps.client.maskArguments(call)].map((args) =>
    fillLookup(outcome?.poll ?? readBack, { ...args, reply: reply.data }),
  );
  const told = { ...result, read_back: readBackOf(shown) };
  if (outcome) {
    const judged = judge(deps, outcome, told, reply.data, read);
    return { ...judged, ...kept, secrets: judged.poll && secretsIn(call) };
  }
  // With no states declared, a poll could not tell when it is done.
  return {
    outcome: 'pending',
    result: { ...told, outcome: 'pending', next_step: deps.say.acceptedNext(read && deps.adviceFor(read.tool)) },
    ...kept,
  };
}

/** What the caller is told of a write that the API's record shows to have acted. */
export function judgeEvidence(deps: PreviewDeps, call: PreparedCall, record: unknown): Judged {
  const judged: Judged =
    record === null
      ? { outcome: null, result: { ok: true } }
      : judgeReply(deps, call, asReply(scrub(record, secretsIn(call))));
  return { ...judged, result: { ...judged.result, settled_by: 'lookup' } };
}

/** A record in the place of a reply. */
export const asReply = (data: unknown): Reply => ({
  effect: 'applied',
  status: null,
  headers: {},
  data,
  size: Number.POSITIVE_INFINITY,
});

/** The changes to a record that would show that the write has acted. What was so before it left shows nothing. */
export interface Signs {
  /** It was there, and the write deletes it. */
  gone?: true;
  /** It did not have the values that the write sets. */
  values?: true;
  /** Its outcome's state was this. */
  state?: string;
}

/** `externalId` says that no other write has the same one. */
export type Clues = Signs & { externalId: boolean };

const stateLookup = ({ tool: { followUp }, args }: PreparedCall): Read | undefined =>
  followUp?.outcome && fillLookup(followUp.outcome.poll ?? followUp.readBack, args);

const isUpdate = ({ request, args }: PreparedCall): boolean =>
  /^(PUT|PATCH|POST)$/.test(request.method) && isObject(args.body);

/** Whether a read before the write could later settle a doubt about it. */
export const mayLeaveSigns = (call: PreparedCall): boolean =>
  /^(PUT|PATCH|DELETE)$/.test(call.request.method) || call.tool.safety.repeatable || stateLookup(call) !== undefined;

/** Some APIs keep a stub in the place of a deleted record. */
const isDeleted = (record: unknown): boolean => unwrapped(record).deleted === true;

/** A masked value equals any other, so it proves nothing. */
function hasValues({ client }: PreviewDeps, call: PreparedCall, record: unknown): boolean {
  const { body } = client.maskArguments(call);
  return !holdsMask(body) && changesOf(body, unwrapped(record)).length === 0;
}

export async function signsOf(
  deps: PreviewDeps,
  call: PreparedCall,
  caller: Caller,
  { record, problem }: Facts,
): Promise<Signs | undefined> {
  const { request, followUp: { readBack, outcome } = {} } = call.tool;
  const signs: Signs = {};
  const isOwn = await readsOwnRecord(deps, call.tool);
  if (isOwn && request.method === 'DELETE' && record !== undefined && !isDeleted(record)) signs.gone = true;
  if (isOwn && isUpdate(call) && (problem === 'missing' || (record !== undefined && !hasValues(deps, call, record))))
    signs.values = true;

  const read = stateLookup(call);
  if (read && outcome) {
    const { data, failure } =
      read.tool === readBack?.tool ? { data: record, failure: problem } : await lookUp(deps, read, { caller });
    if (!failure && data !== undefined) signs.state = String(valueAt(data, outcome.field));
  }
  return Object.keys(signs).length > 0 ? signs : undefined;
}

const itemsOf = (data: unknown): unknown[] =>
  isObject(data) ? [data, ...Object.values(data).filter(Array.isArray).flat()] : [data].flat();

async function findByExternalId(deps: PreviewDeps, { tool, args }: PreparedCall, caller: Caller): Promise<unknown> {
  const { reconcile, outcome } = tool.followUp ?? {};
  const read = fillLookup(reconcile, args);
  const externalId = reconcile && String(valueAt(args, reconcile.externalId) ?? '');
  if (!read || !externalId) return undefined;
  const { data, failure } = await lookUp(deps, read, { caller });
  // The field is compared because some listings ignore a filter.
  const item = itemsOf(failure ? [] : data).find((one) => String(valueAt(one, reconcile.field) ?? '') === externalId);
  // An API that wraps one record, as in `{ data: record }`, lists its records bare.
  const [wrapper = '', ...inner] = outcome?.field.split('.') ?? [];
  return item && outcome && inner.length > 0 && valueAt(item, outcome.field) === undefined ? { [wrapper]: item } : item;
}

/**
 * The record that shows that a write has acted, which is null after a delete. Gives `undefined` where nothing shows it.
 * That proves nothing: the write may not have landed yet.
 */
export async function findEvidence(
  deps: PreviewDeps,
  call: PreparedCall,
  caller: Caller,
  signs: Clues,
): Promise<unknown> {
  const { readBack, outcome } = call.tool.followUp ?? {};
  const ofState = signs.state !== undefined && stateLookup(call);
  if (ofState && outcome) {
    const { data, failure } = await lookUp(deps, ofState, { caller });
    const state = String(valueAt(data, outcome.field));
    if (
      !failure &&
      state !== signs.state &&
      [outcome.succeeded, outcome.pending, outcome.failed].flat().includes(state)
    )
      return data;
  }
  const ofRecord = (signs.gone || signs.values) && fillLookup(readBack, call.args);
  if (ofRecord) {
    const { data, failure } = await lookUp(deps, ofRecord, { caller });
    if (signs.gone && (failure ? isMissing(failure) : isDeleted(data))) return null;
    if (signs.values && !failure && hasValues(deps, call, data)) return data;
  }
  return signs.externalId ? findByExternalId(deps, call, caller) : undefined;
}
