import type { FieldPath } from './declaration/tool.js';
import { isContainer, isObject, type JsonObject, mapChildren } from './json.js';

export const MASK = '********';

const ANY_DEPTH = '**.';

/** The key that a path opens with, and what is left of the path. A key may itself hold dots: `@odata.nextLink`. */
function firstStep(holder: JsonObject, path: FieldPath): [key: string, rest?: FieldPath] | undefined {
  if (Object.hasOwn(holder, path)) return [path];
  for (let dot = path.indexOf('.'); dot !== -1; dot = path.indexOf('.', dot + 1)) {
    const key = path.slice(0, dot);
    if (Object.hasOwn(holder, key)) return [key, path.slice(dot + 1)];
  }
  return undefined;
}

/** The value at a path, or the first one where the path crosses an array. */
export function valueAt(root: unknown, path: FieldPath): unknown {
  if (Array.isArray(root)) return root.map((item) => valueAt(item, path)).find((value) => value !== undefined);
  if (!isObject(root)) return undefined;
  const [key, rest] = firstStep(root, path) ?? [];
  if (key === undefined) return undefined;
  return rest === undefined ? root[key] : valueAt(root[key], rest);
}

type Change = (value: unknown) => unknown;

function changeKey(holder: JsonObject, path: FieldPath, change: Change): JsonObject {
  const [key, rest] = firstStep(holder, path) ?? [];
  if (key === undefined) return holder;
  const changed = rest === undefined ? change(holder[key]) : changeAt(holder[key], rest, change);
  if (changed === holder[key]) return holder;
  const copy = { ...holder, [key]: changed };
  if (changed === undefined) delete copy[key];
  return copy;
}

/**
 * A copy with each value at a path changed, or left out where `change` gives `undefined`. A step of `**` stands for any
 * number of keys.
 */
export function changeAt(root: unknown, path: FieldPath, change: Change): unknown {
  if (!isContainer(root)) return root;
  const below = (holder: JsonObject | unknown[]): unknown =>
    mapChildren(holder, (child) => changeAt(child, path, change));
  if (Array.isArray(root)) return below(root);
  return path.startsWith(ANY_DEPTH)
    ? below(changeKey(root, path.slice(ANY_DEPTH.length), change))
    : changeKey(root, path, change);
}

/** Every value at a path. */
export function valuesAt(root: unknown, path: FieldPath): unknown[] {
  const values: unknown[] = [];
  changeAt(root, path, (value) => {
    values.push(value);
    return value;
  });
  return values;
}
