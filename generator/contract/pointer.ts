import type { JsonObject } from '../../runtime/core/json.js';

export type Key = string | number;

export const escapeKey = (key: string): string =>
  /[~/]/.test(key) ? key.replaceAll('~', '~0').replaceAll('/', '~1') : key;

export const pointerTo = (base: string, ...keys: Key[]): string =>
  keys.reduce<string>((pointer, key) => `${pointer}/${escapeKey(String(key))}`, base);

export const keysOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

export const isLocalRef = (ref: string): boolean => /^#(\/|[^/]*$)/.test(ref);

/** A stray `%` is taken as itself. */
export function decodeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

export const fragmentPointer = (ref: string): string =>
  ref.includes('#') ? decodeFragment(ref.slice(ref.indexOf('#') + 1)) : '';

export function valueAtPointer(root: unknown, pointer: string): unknown {
  let value = root;
  for (const key of keysOf(pointer)) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

/** Assigns, and treats `__proto__` as any other key. */
export function setKey(holder: object, key: Key, value: unknown): void {
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
}
