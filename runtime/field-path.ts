import type { FieldPath } from './declaration/tool.js';
import { isObject, type JsonObject } from './json.js';

export const MASK = '********';

/** The key that a path opens with, and what is left of the path. A key may itself hold dots: `@odata.nextLink`. */
function firstStep(holder: JsonObject, path: FieldPath): [key: string, rest?: FieldPath] | undefined {
  if (Object.hasOwn(holder, path)) return [path];
  for (let dot = path.indexOf('.'); dot !== -1; dot = path.indexOf('.', dot + 1)) {
    const key = path.slice(0, dot);
    if (Object.hasOwn(holder, key)) return [key, path.slice(dot + 1)];
  }
  return undefined;
}

/** Every value at a path: more than one where it crosses an array. */
export function valuesAt(root: unknown, path: FieldPath): unknown[] {
  if (Array.isArray(root)) return root.flatMap((item) => valuesAt(item, path));
  if (!isObject(root)) return [];
  const [key, rest] = firstStep(root, path) ?? [];
  if (key === undefined) return [];
  return rest === undefined ? [root[key]] : valuesAt(root[key], rest);
}

/** The value at a path, or the first one where the path crosses an array. */
export const valueAt = (root: unknown, path: FieldPath): unknown => valuesAt(root, path)[0];

/** A copy with each value at a path changed, or left out where `change` gives `undefined`. */
export function changeAt(root: unknown, path: FieldPath, change: (value: unknown) => unknown): unknown {
  if (Array.isArray(root)) return root.map((item) => changeAt(item, path, change));
  if (!isObject(root)) return root;
  const [key, rest] = firstStep(root, path) ?? [];
  if (key === undefined) return root;
  const copy = { ...root, [key]: rest === undefined ? change(root[key]) : changeAt(root[key], rest, change) };
  if (copy[key] === undefined) delete copy[key];
  return copy;
}

/** A copy with the value at each path masked. A null hides nothing, and stays. */
export const maskAt = <T>(root: T, paths: readonly FieldPath[] = []): T =>
  paths.reduce<unknown>((value, path) => changeAt(value, path, (secret) => (secret === null ? null : MASK)), root) as T;
