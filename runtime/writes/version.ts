import { hash } from 'node:crypto';
import type { PreparedCall, Sent } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import { changeAt, maskAt } from '../core/field-path.js';
import { canonicalJson } from '../core/json.js';
import { type ErrorKind, type Failure, Refusal } from '../core/result.js';
import { identityOf } from './identity.js';
import { fillLookup, lookUp } from './lookup.js';
import type { Setting } from './setting.js';

/** After one of these the record may well be readable, so nothing can be concluded about it. */
const PASSING: ErrorKind[] = ['auth', 'rate_limit', 'server', 'network'];

export interface Version {
  version: string;
  /** Why the record, which the version should cover, could not be read. */
  unread?: Failure;
}

/** Reads the record that a write would change, where the operation has a read-back. */
async function readRecord(
  setting: Setting,
  { tool, args }: Pick<PreparedCall, 'tool' | 'args'>,
  caller: Caller,
  signal?: AbortSignal,
): Promise<Sent | undefined> {
  const read = fillLookup(tool.followUp?.readBack, args);
  return read && lookUp(setting, read, caller, signal);
}

/** The record as a person may see it, where it can be read. */
export async function shownRecord(
  setting: Setting,
  call: PreparedCall,
  caller: Caller,
  signal?: AbortSignal,
): Promise<unknown> {
  const read = await readRecord(setting, call, caller, signal);
  return read?.result.ok ? read.result.data : undefined;
}

async function stateOfRecord(setting: Setting, { tool }: PreparedCall, { result, data }: Sent): Promise<unknown> {
  if (!result.ok) return { unread: result.kind };
  const { tool: reader = '', volatile = [] } = tool.followUp?.readBack ?? {};
  // A version is shown to the caller, who must not be able to test guesses at a masked value against it.
  const record = maskAt(data, (await setting.toolNamed(reader))?.safety.secrets?.reply);
  return { record: volatile.reduce((value, path) => changeAt(value, path, () => undefined), record) };
}

export async function versionOf(
  setting: Setting,
  call: PreparedCall,
  caller: Caller,
  signal?: AbortSignal,
): Promise<Version> {
  const read = await readRecord(setting, call, caller, signal);
  const record = read ? await stateOfRecord(setting, call, read) : null;
  const version = hash('sha256', canonicalJson([identityOf(setting.upstream, call), record]));
  return read && !read.result.ok ? { version, unread: read.result } : { version };
}

/** Gives the conflict when the record is not as expected. Throws a `Refusal` when there is no telling just now. */
export async function versionConflict(
  setting: Setting,
  call: PreparedCall,
  expected: string | undefined,
  caller: Caller,
  signal?: AbortSignal,
): Promise<Refusal | undefined> {
  if (expected === undefined) return undefined;
  const { say } = setting;
  const { version, unread } = await versionOf(setting, call, caller, signal);
  if (unread && PASSING.includes(unread.kind)) {
    const { kind, message, http_status } = unread;
    throw new Refusal(kind, say.versionUnchecked(message), say.nothingSent, { http_status });
  }
  if (version === expected) return undefined;
  return new Refusal('conflict', say.versionChanged, say.previewAgain, { code: 'version_changed' });
}
