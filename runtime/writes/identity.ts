// How a write is recognised: whose it is, and which other writes are the same.
import { hash } from 'node:crypto';
import type { PreparedCall, PreparedRequest } from '../api/client.js';
import { formatFor } from '../api/request/multipart.js';
import { canonicalUrl } from '../api/target.js';
import { type Caller, digest, SHARED_ACCOUNT } from '../core/caller.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { canonicalJson, isContainer, parseJson } from '../core/json.js';
import type { WriteRow } from '../journal/tables.js';
import { keyValuesOf, meaningOf } from './meaning.js';
import { removedBy } from './removal.js';
import type { Deps, PreviewDeps } from './types.js';

export interface Owner {
  partition: string;
  account: string;
}

export interface Keys extends Owner {
  /** A digest of what identical writes have in common. */
  identity: string;
  /** Its account is that of the operator and of all OAuth callers. */
  isShared: boolean;
  fingerprint: string;
  /** The fingerprint, and those that format 1 would have given the write. */
  fingerprints: string[];
  /** Null where only identical writes are similar. */
  similar: string | null;
  /** Of what the write deletes or takes back, if it does. */
  removal: string | null;
}

/** An API is its address, however that is spelled and whatever its environment is called. */
export function ownerOf({ client, epoch }: PreviewDeps, caller: Caller): Owner {
  const api = [canonicalUrl(client.target.baseUrl), epoch];
  return { partition: digest('caller', api, caller.id), account: digest('account', api, caller.account) };
}

/** The partition that format 1 gave a caller. It is a digest, so no migration could work out the new one from it. */
export const formerPartitionOf = ({ catalog, client: { target }, epoch = '' }: PreviewDeps, caller: Caller): string =>
  digest(catalog.api.name, target.environment, target.baseUrl, epoch, caller.id);

/** The keys under which a caller's `requestId` may be found. A new one is stored under the first. */
export function requestIdKeys(deps: Deps, caller: Caller, requestId: string): [string, ...string[]] {
  const keyIn = (partition: string): string => deps.journal.cipher.digest('request id', partition, requestId);
  const former = deps.formerPartitions ? [keyIn(formerPartitionOf(deps, caller))] : [];
  return [keyIn(ownerOf(deps, caller).partition), ...former];
}

/** A digest of a request's bytes. Headers that change nothing at the API, and may differ between builds, are left out. */
export function bytesDigest({ method, url, headers, body }: PreparedRequest, keyHeader?: string): string {
  const neutral = ['accept', 'user-agent', keyHeader?.toLowerCase()];
  const names = Object.keys(headers).filter((name) => !neutral.includes(name));
  const head = JSON.stringify([method, url, names.sort().map((name) => [name, headers[name]])]);
  return hash('sha256', body ? Buffer.concat([Buffer.from(head), body]) : head, 'base64url');
}

/** As `bytesDigest`, under any spelling of the address. */
export const sentDigest = (request: PreparedRequest): string =>
  bytesDigest({ ...request, url: canonicalUrl(request.url) });

/** As `bytesDigest`, but for the order of keys and the spelling of numbers. */
export function requestDigest({ client }: PreviewDeps, { tool, args }: PreparedCall): string {
  const { request } = client.prepare(tool, parseJson(canonicalJson(args)) as CallArguments);
  const isJson = tool.request.body && formatFor(args.body, tool.request.body) === 'json' && isContainer(args.body);
  const body = isJson ? Buffer.from(canonicalJson(args.body)) : request.body;
  return bytesDigest({ ...request, body }, tool.safety.idempotency?.header);
}

const FITS_A_HEADER = /^[!-~]([ -~]{0,253}[!-~])?$/;

/**
 * The key for the API's idempotency header: the one that was given for it, or else a UUID made from `parts`. OAuth
 * callers share one account at the API, where the same key from two of them would give one the other's reply.
 */
export function idempotencyKeyOf(given: string | undefined, { scopes }: Caller, parts: unknown[]): string {
  if (given && !scopes && FITS_A_HEADER.test(given)) return given;
  const hex = hash('sha256', JSON.stringify(parts));
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

export function keysOf(deps: Deps, call: PreparedCall, caller: Caller): Keys {
  const { cipher } = deps.journal;
  const owner = ownerOf(deps, caller);
  const meaning = meaningOf(call);
  const identity = hash('sha256', canonicalJson([deps.epoch, meaning]));
  const fingerprint = cipher.digest('identical', identity);
  const fingerprints = [fingerprint];
  if (deps.formerPartitions) {
    const request = requestDigest(deps, call);
    for (const partition of new Set([formerPartitionOf(deps, caller), ...deps.formerPartitions])) {
      fingerprints.push(cipher.digest('request', partition, request));
    }
  }
  const keyValues = keyValuesOf(call, meaning);
  const similar = keyValues ? cipher.digest('similar', owner.account, canonicalJson(keyValues)) : null;
  const removed = removedBy(call.request)?.at(-1);
  const removal = removed === undefined ? null : removalKey(deps, owner, removed);
  return {
    ...owner,
    isShared: caller.account === SHARED_ACCOUNT,
    identity,
    fingerprint,
    fingerprints,
    similar,
    removal,
  };
}

export const removalKey = ({ journal }: Deps, { account }: Owner, segment: string): string =>
  journal.cipher.digest('removal', account, segment);

/** What `repeatOf` takes to name a write. A caller is not told the id of another's. */
export const handleOf = ({ journal }: Deps, { id, partition }: WriteRow, viewer: Owner): string =>
  partition === viewer.partition ? id : journal.cipher.digest('handle', id, viewer.partition);
