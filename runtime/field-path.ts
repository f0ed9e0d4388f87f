import type { FieldPath } from './declaration/tool.js';
import { isObject } from './json.js';

export const MASK = '********';

/** The value at a path, or the first one where the path crosses an array. */
export function valueAt(root: unknown, path: FieldPath): unknown {
  let value = root;
  for (const key of path.split('.')) {
    const holder = [value].flat().find((item) => isObject(item) && Object.hasOwn(item, key));
    if (!isObject(holder)) return undefined;
    value = holder[key];
  }
  return value;
}

function replace(value: unknown, keys: string[], replacement: unknown): unknown {
  const [key, ...rest] = keys;
  if (key === undefined) return replacement;
  if (Array.isArray(value)) return value.map((item) => replace(item, keys, replacement));
  if (!isObject(value) || !Object.hasOwn(value, key)) return value;
  return { ...value, [key]: replace(value[key], rest, replacement) };
}

/** A copy with the value at each path masked. The original is left as it was. */
export const maskAt = <T>(root: T, paths: readonly FieldPath[] = []): T =>
  paths.reduce<unknown>((value, path) => replace(value, path.split('.'), MASK), root) as T;
