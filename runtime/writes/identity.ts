// How a write is recognised: whose it is, and which other writes are the same.
import { hash } from 'node:crypto';
import type { PreparedCall, PreparedRequest } from '../api/client.js';
import { formatFor } from '../api/request/body.js';
import { shownBody } from '../api/request/show.js';
import { canonicalUrl } from '../api/target.js';
import { type Caller, digest } from '../core/caller.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { canonicalJson, isContainer, isObject, parseJson } from '../core/json.js';
import type { Deps, PreviewDeps } from './types.js';

export interface Owner {
  partition: string;
  account: string;
}

export interface Keys extends Owner {
  /** A digest of what identical writes have in common. */
  identity: string;
  fingerprint: string;
  /** The fingerprint, and those that format 1 would have given the write. */
  fingerprints: string[];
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

/** As `bytesDigest`, but for the order of keys and the spelling of numbers. */
export function requestDigest({ client }: PreviewDeps, { tool, args }: PreparedCall): string {
  const { request } = client.prepare(tool, parseJson(canonicalJson(args)) as CallArguments);
  const isJson = tool.request.body && formatFor(args.body, tool.request.body) === 'json' && isContainer(args.body);
  const body = isJson ? Buffer.from(canonicalJson(args.body)) : request.body;
  return bytesDigest({ ...request, body }, tool.safety.idempotency?.header);
}

const TRACING_HEADER =
  /^(accept|user-agent|traceparent|tracestate|baggage|newrelic|(x-)?b3(-.*)?|x-datadog-.*)$|trace|(request|correlation|span|interaction)[-_]?id$/;

/** Here `"1.10"` is not `"1.1"`. */
const NOT_AN_AMOUNT = /(version|tag|name|title|label|code|sku|ref|branch|release|^id|_id|number)s?$/i;
const DECIMAL = /^(-?\d+)(?:\.0*|(\.\d*[1-9])0*)$/;

/** Each value as text, with one spelling for an amount. */
function respelled(value: unknown, name = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => respelled(item, name));
  if (isObject(value)) return Object.fromEntries(Object.keys(value).map((key) => [key, respelled(value[key], key)]));
  if (typeof value !== 'string') return value == null ? value : canonicalJson(value);
  return NOT_AN_AMOUNT.test(name) ? value : value.replace(DECIMAL, '$1$2');
}

/** What a call asks of the API, less all that a retry may spell in another way. */
function meaningOf({ tool, args, request }: PreparedCall): { route: string; values: CallArguments } {
  const [path, search = ''] = canonicalUrl(request.url).split(/\?(.*)/);
  const query: Record<string, string[]> = Object.create(null);
  for (const [name, value] of new URLSearchParams(search)) query[name] = [...(query[name] ?? []), value];

  const neutral = ['cookie', tool.safety.idempotency?.header.toLowerCase()];
  const headers = Object.entries(request.headers)
    .filter(([name]) => !neutral.includes(name) && !TRACING_HEADER.test(name))
    .map(([name, value]) => [name, name === 'content-type' ? value.replace(/\s*;.*/, '').toLowerCase() : value]);

  const mapping = tool.request.body;
  const isFile = mapping && formatFor(args.body, mapping) === 'binary';
  const body = isFile ? request.body && hash('sha256', request.body) : shownBody(args.body, mapping);
  const values = { query, headers: Object.fromEntries(headers), cookies: args.cookies ?? {}, body };
  return { route: `${request.method} ${path}`, values: respelled(values) as CallArguments };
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
  const identity = hash('sha256', canonicalJson([deps.epoch, meaningOf(call)]));
  const fingerprint = cipher.digest('identical', identity);
  const fingerprints = [fingerprint];
  if (deps.formerPartitions) {
    const request = requestDigest(deps, call);
    for (const partition of new Set([formerPartitionOf(deps, caller), ...deps.formerPartitions])) {
      fingerprints.push(cipher.digest('request', partition, request));
    }
  }
  return { ...ownerOf(deps, caller), identity, fingerprint, fingerprints };
}
