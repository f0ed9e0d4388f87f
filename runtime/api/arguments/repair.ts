import { ExactNumber, isUnsafeInteger, tryParseJson } from '../../core/json.js';
import type { Finding } from './findings.js';
import type { Path } from './problem.js';

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;

export interface Repair {
  path: Path;
  value: unknown;
}

/**
 * What the caller may have meant by a value that was refused: an object sent as JSON text, a large integer sent as its
 * digits, or a path id in the other of its two forms.
 */
export function otherReading({ path, value }: Finding): unknown {
  const inPath = path[0] === 'path';
  if (typeof value === 'number' || value instanceof ExactNumber) return inPath ? String(value) : undefined;
  if (typeof value !== 'string') return undefined;
  if (DECIMAL.test(value)) {
    if (isUnsafeInteger(Number(value))) return new ExactNumber(value);
    return inPath ? tryParseJson(value) : undefined;
  }
  return /^\s*[[{]/.test(value) ? tryParseJson(value) : undefined;
}

/** A copy with the repairs made. Each container on the way is copied once, however many repairs it holds. */
export function applyRepairs<T extends object>(root: T, repairs: Repair[]): T {
  const copies = new Set<object>();
  const own = (container: object): object => {
    const copy = copies.has(container) ? container : Array.isArray(container) ? [...container] : { ...container };
    copies.add(copy);
    return copy;
  };
  const repaired = own(root);
  for (const { path, value } of repairs) {
    let holder = repaired as Record<PropertyKey, unknown>;
    for (const key of path.slice(0, -1)) {
      holder[key] = own(holder[key] as object);
      holder = holder[key] as typeof holder;
    }
    holder[path.at(-1) as PropertyKey] = value;
  }
  return repaired as T;
}
