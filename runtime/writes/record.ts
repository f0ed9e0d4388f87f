// The record that a write acts on, read through the one road.
import { hash } from 'node:crypto';
import type { PreparedCall, SendOptions } from '../api/client.js';
import { MAX_RESULT_BYTES } from '../api/limits.js';
import type { Reply } from '../api/reply/reply.js';
import type { Caller } from '../core/caller.js';
import type { Lookup } from '../core/declaration/safety.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import { changeAt, valueAt } from '../core/field-path.js';
import { canonicalJson } from '../core/json.js';
import { type ErrorKind, type Failure, Refusal } from '../core/result.js';
import { describeEffect, type Effect } from '../effects/describe.js';
import { secretsIn } from '../masking/mask.js';
import { scrub } from '../masking/scrub.js';
import { shorten } from '../present/shorten.js';
import { requestDigest } from './identity.js';
import type { PreviewDeps } from './types.js';

/** How long a write waits for its record. An API that hangs must not keep a person from deciding. */
const RECORD_WAIT_MS = 4_000;

const PASSING: ErrorKind[] = ['auth', 'rate_limit', 'server', 'network'];

/** The same call may well work later, so nothing can be concluded from this failure. */
export const isPassing = (failure: Failure | undefined): failure is Failure =>
  failure !== undefined && PASSING.includes(failure.kind);

export const isMissing = (failure: Failure | undefined): boolean =>
  failure?.http_status === 404 || failure?.http_status === 410;

export const shortRecord = (record: unknown): unknown => record && shorten(record, MAX_RESULT_BYTES).value;

export type Reader = Pick<SendOptions, 'signal' | 'patienceMs'> & { caller: Caller };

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
export async function lookUp(deps: PreviewDeps, read: Read, reader: Reader): Promise<Reply> {
  const options = { ...reader, signal: reader.signal ?? AbortSignal.timeout(RECORD_WAIT_MS) };
  const attempt = ({ tool, ...args }: Read): Promise<Reply> =>
    deps.read(tool, args, options).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return { effect: 'none', status: null, headers: {}, data: null, size: 0, failure: error.result };
    });
  const reply = await attempt(read);
  // Contracts often type one id as a number in a reply and as a string in a path.
  return reply.failure?.kind === 'validation' && !reply.failure.http_status ? attempt(mapRead(read, String)) : reply;
}

/** Reads the record afresh, where the operation has a read-back. */
export const recordReader =
  (deps: PreviewDeps, { tool, args }: PreparedCall, reader: Reader) =>
  async (): Promise<Reply | undefined> => {
    const read = fillLookup(tool.followUp?.readBack, args);
    return read && lookUp(deps, read, reader);
  };

const routeOf = (path = ''): string => path.replace(/\{[^}]*\}/g, '{}').replace(/\/$/, '');

/** A read-back may be of another record than the one that is written: its parent, say. */
export async function readsOwnRecord(
  { declaration }: PreviewDeps,
  { followUp, request }: ToolDeclaration,
): Promise<boolean> {
  const reader = followUp?.readBack && (await declaration(followUp.readBack.tool));
  return reader !== undefined && routeOf(reader.request.path) === routeOf(request.path);
}

/** A missing record means a wrong id, unless the write may be the one that creates it. */
export const isWrongId = async (deps: PreviewDeps, { tool }: PreparedCall, { problem }: Facts): Promise<boolean> =>
  problem === 'missing' && !(/^(POST|PUT)$/.test(tool.request.method) && (await readsOwnRecord(deps, tool)));

/** A write in words, with the record that the words rest on. */
export interface Facts {
  effect: Effect;
  record?: unknown;
  problem?: 'missing' | 'unreadable';
  /** Why the record could not be read. */
  failure?: Failure;
}

/** Describes a write, after reading its record if there is a reader. Throws a `Refusal` for a mask that cannot be put back. */
export async function factsOf(deps: PreviewDeps, call: PreparedCall, reader?: Reader): Promise<Facts> {
  const reply = reader && (await recordReader(deps, call, reader)());
  await deps.client.checkMasks(call, async () => reply);
  const { data, failure } = reply ?? {};
  const record = failure || !reply ? undefined : scrub(data, secretsIn(call));
  const effect = describeEffect(call.tool, deps.client.maskArguments(call), record, deps.locale);
  return { effect, record, failure, problem: failure && (isMissing(failure) ? 'missing' : 'unreadable') };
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
  isPassing(failure)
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

/** Whether the record is no longer as it was shown. A write of format 1 has no note of that. */
export const hasChanged = (shown: Effect['shown'] | undefined, problem: Facts['problem'], now: Facts): boolean =>
  shown !== undefined && canonicalJson([shown, problem]) !== canonicalJson([now.effect.shown, now.problem]);
