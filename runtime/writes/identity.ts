import { createHash, hash } from 'node:crypto';
import type { Caller } from '../caller.js';
import { isObject } from '../json.js';
import type { PreparedCall, PreparedRequest, Upstream } from '../upstream/port.js';
import type { Setting } from './setting.js';

/** Gives the value itself where its keys are in order already. */
export function withSortedKeys<T>(value: T): T {
  if (Array.isArray(value)) {
    const items = value.map(withSortedKeys);
    return items.every((item, index) => item === value[index]) ? value : (items as T);
  }
  if (!isObject(value)) return value;
  const keys = Object.keys(value);
  const entries = keys.toSorted().map((key) => [key, withSortedKeys(value[key])] as const);
  const same = entries.every(([key, item], index) => key === keys[index] && item === value[key]);
  return same ? value : (Object.fromEntries(entries) as T);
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
  const inOrder = Object.values(args).every((value) => withSortedKeys(value) === value);
  const canonical = inOrder ? request : upstream.prepare(tool, withSortedKeys(args)).request;
  return digestOf(canonical, tool.safety.idempotency?.header);
}

export function partitionOf({ api, upstream: { target }, epoch }: Setting, caller: Caller): string {
  const parts = [api.name, target.environment, target.baseUrl, epoch ?? '', caller.id];
  return hash('sha256', JSON.stringify(parts), 'base64url');
}
