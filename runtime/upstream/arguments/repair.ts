import { ExactNumber, isContainer, isObject, tryParseJson } from '../../json.js';
import type { Finding } from './findings.js';
import { isUnsafeInteger } from './inspect.js';
import type { Path } from './problem.js';

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;

export interface Repair {
  path: Path;
  value: unknown;
}

function fromText(text: string, { path, types, constants, issue }: Finding): unknown {
  // A custom rule does not say what type it wanted.
  const wants = (type: string): boolean =>
    issue.code === 'custom' || types.includes(type) || constants.some((constant) => typeof constant === type);
  if (DECIMAL.test(text) && (wants('number') || wants('integer'))) {
    if (isUnsafeInteger(Number(text))) return new ExactNumber(text);
    return path[0] === 'path' ? tryParseJson(text) : undefined;
  }
  const parsed = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  return isContainer(parsed) && wants(isObject(parsed) ? 'object' : 'array') ? parsed : undefined;
}

/**
 * What the caller meant by a value that was refused for its type: an object sent as JSON text, a large integer sent
 * as its digits, or a path id in the other of its two forms. Each gives the request that the caller asked for.
 */
export function repairOf(finding: Finding): Repair[] {
  const { path, value, types, constants } = finding;
  const isNumber = typeof value === 'number' || value instanceof ExactNumber;
  if (isNumber && path[0] === 'path' && (types.includes('string') || constants.includes(String(value))))
    return [{ path, value: String(value) }];
  const meant = typeof value === 'string' ? fromText(value, finding) : undefined;
  return meant === undefined ? [] : [{ path, value: meant }];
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
