import { ExactNumber, isContainer, isUnsafeInteger, mapChildren } from '../../core/json.js';
import { MAX_ARGUMENT_BYTES, MAX_ARGUMENT_DEPTH } from '../limits.js';
import type { LongInteger } from './long-integers.js';
import { reject } from './problem.js';

/** About what the punctuation around one value takes in JSON. */
const BYTES_PER_VALUE = 4;

/** From here on a double is printed with an exponent, which no API takes for an id. */
const LEAST_WITH_EXPONENT = 1e21;

interface Inspected {
  /** The arguments as zod must see them: with a plain number for each exact one. */
  plain: object;
  /** Those that came as doubles, and so may have been rounded. */
  longIntegers: LongInteger[];
}

/** Enforces the limits. */
export function inspect(args: object): Inspected {
  const path: PropertyKey[] = [];
  const longIntegers: LongInteger[] = [];
  let bytes = 0;
  let hasExactNumber = false;

  function visit(value: unknown): void {
    bytes += BYTES_PER_VALUE + (typeof value === 'string' ? Buffer.byteLength(value) : 0);
    if (bytes > MAX_ARGUMENT_BYTES) reject(path.slice(0, 1), (say) => say.tooLarge);
    if (typeof value === 'number' && !Number.isFinite(value)) reject(path, (say) => say.lostDigits);
    if (typeof value === 'number' && isUnsafeInteger(value) && Math.abs(value) < LEAST_WITH_EXPONENT)
      longIntegers.push({ path: [...path], value });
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
  return { plain: hasExactNumber ? (withPlainNumbers(args) as object) : args, longIntegers };
}

function withPlainNumbers(value: unknown): unknown {
  if (value instanceof ExactNumber) return Number(value.digits);
  return isContainer(value) ? mapChildren(value, withPlainNumbers) : value;
}
