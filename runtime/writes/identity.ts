import { hash } from 'node:crypto';
import type { PreparedCall, PreparedRequest, Upstream } from '../api/port.js';
import { formatFor } from '../api/request/files.js';
import type { Caller } from '../core/caller.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { canonicalJson, ExactNumber, isContainer, parseJson } from '../core/json.js';
import type { Setting } from './setting.js';

function isCanonical(value: unknown): boolean {
  if (value instanceof ExactNumber) return false;
  if (!isContainer(value)) return true;
  const keys = Array.isArray(value) ? [] : Object.keys(value);
  return keys.every((key, index) => key >= (keys[index - 1] ?? '')) && Object.values(value).every(isCanonical);
}

/** A digest of a request's bytes. Headers that change nothing at the API, and may differ between builds, are left out. */
export function digestOf({ method, url, headers, body }: PreparedRequest, keyHeader?: string): string {
  const neutral = ['accept', 'user-agent', keyHeader?.toLowerCase()];
  const names = Object.keys(headers).filter((name) => !neutral.includes(name));
  const head = JSON.stringify([method, url, names.sort().map((name) => [name, headers[name]])]);
  return hash('sha256', body ? Buffer.concat([Buffer.from(head), body]) : head, 'base64url');
}

/** Equal for calls that would send the same request, but for the order of their keys and the spelling of numbers. */
export function identityOf(upstream: Upstream, { tool, args, request }: PreparedCall): string {
  // The usual case, a JSON body, is put in order without building the whole request again.
  const mapping = tool.request.body;
  const isJson = mapping && formatFor(args.body, mapping) === 'json' && isContainer(args.body);
  const isAsGiven = Object.entries(args).every(([part, value]) => (isJson && part === 'body') || isCanonical(value));
  const built = isAsGiven ? request : upstream.prepare(tool, parseJson(canonicalJson(args)) as CallArguments).request;
  const body = isJson ? Buffer.from(canonicalJson(args.body)) : built.body;
  return digestOf({ ...built, body }, tool.safety.idempotency?.header);
}

export function partitionOf({ api, upstream: { target }, epoch }: Setting, caller: Caller): string {
  const parts = [api.name, target.environment, target.baseUrl, epoch ?? '', caller.id];
  return hash('sha256', JSON.stringify(parts), 'base64url');
}
