import { createHash, hash } from 'node:crypto';
import type { Caller } from '../caller.js';
import type { CallArguments } from '../declaration/tool.js';
import { canonicalJson, isContainer, parseJson } from '../json.js';
import type { PreparedCall, PreparedRequest, Upstream } from '../upstream/port.js';
import type { Setting } from './setting.js';

function isInOrder(value: unknown): boolean {
  if (!isContainer(value)) return true;
  const keys = Array.isArray(value) ? [] : Object.keys(value);
  return keys.every((key, index) => key >= (keys[index - 1] ?? '')) && Object.values(value).every(isInOrder);
}

/** A digest of a request's bytes. Headers that change nothing at the API, and may differ between builds, are left out. */
export function digestOf({ method, url, headers, body }: PreparedRequest, keyHeader?: string): string {
  const neutral = ['accept', 'user-agent', keyHeader?.toLowerCase()];
  const names = Object.keys(headers).filter((name) => !neutral.includes(name));
  const head = JSON.stringify([method, url, names.sort().map((name) => [name, headers[name]])]);
  return createHash('sha256')
    .update(head)
    .update(body ?? '')
    .digest('base64url');
}

/** Equal for calls that would send the same request, but for the order of their keys. */
export function identityOf(upstream: Upstream, { tool, args, request }: PreparedCall): string {
  const sorted = Object.values(args).every(isInOrder) ? undefined : (parseJson(canonicalJson(args)) as CallArguments);
  const canonical = sorted ? upstream.prepare(tool, sorted).request : request;
  return digestOf(canonical, tool.safety.idempotency?.header);
}

export function partitionOf({ api, upstream: { target }, epoch }: Setting, caller: Caller): string {
  const parts = [api.name, target.environment, target.baseUrl, epoch ?? '', caller.id];
  return hash('sha256', JSON.stringify(parts), 'base64url');
}
