import { ExactNumber, isContainer, mapChildren } from '../../json.js';
import { MAX_ARGUMENT_BYTES, MAX_ARGUMENT_DEPTH } from '../limits.js';
import { reject } from './problem.js';

/** About what the punctuation around one value takes in JSON. */
const BYTES_PER_VALUE = 4;

export const isUnsafeInteger = (value: number): boolean => Number.isInteger(value) && !Number.isSafeInteger(value);

/** Enforces the limits, and gives the arguments as zod must see them: with a plain number for each exact one. */
export function inspect(args: unknown): unknown {
  const path: PropertyKey[] = [];
  let bytes = 0;
  let hasExactNumber = false;

  function visit(value: unknown): void {
    bytes += BYTES_PER_VALUE + (typeof value === 'string' ? Buffer.byteLength(value) : 0);
    if (bytes > MAX_ARGUMENT_BYTES) reject(path.slice(0, 1), (say) => say.tooLarge);
    if (typeof value === 'number' && (isUnsafeInteger(value) || !Number.isFinite(value)))
      reject(path, (say) => say.lostDigits);
    if (value instanceof ExactNumber) hasExactNumber = true;
    if (!isContainer(value)) return;
    if (path.length > MAX_ARGUMENT_DEPTH) reject(path.slice(0, 2), (say) => say.tooDeep);
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (typeof key === 'string') bytes += key.length;
      path.push(key);
      visit((value as Record<PropertyKey, unknown>)[key]);
      path.pop();
    }
  }

  visit(args);
  return hasExactNumber ? withPlainNumbers(args) : args;
}

function withPlainNumbers(value: unknown): unknown {
  if (value instanceof ExactNumber) return Number(value.digits);
  return isContainer(value) ? mapChildren(value, withPlainNumbers) : value;
}
