// Checks a call's arguments against its tool's schema, and coerces the few forms that clients are known to garble.
import type { z } from 'zod';
import type { ParameterLocation } from '../../core/declaration/request.js';
import type { CallArguments, ToolDeclaration } from '../../core/declaration/tool.js';
import {
  ExactNumber,
  isContainer,
  isObject,
  isUnsafeInteger,
  type JsonObject,
  mapChildren,
  tryParseJson,
} from '../../core/json.js';
import { omit, pick } from '../../schema/keywords.js';
import { inMebibytes, MAX_ARGUMENT_BYTES, MAX_ARGUMENT_DEPTH } from '../limits.js';
import { splitLinked } from './linked.js';
import { declaredKeys, type Finding, findingsOf, InvalidArguments, type Path, problemsOf, reject } from './problems.js';

interface Placed {
  path: Path;
  value: unknown;
}

/** Parameters that the server fills in. The names of headers are in lower case. */
export type FixedValues = Partial<Record<ParameterLocation, Map<string, string>>>;

const LOCATIONS: readonly ParameterLocation[] = ['path', 'query', 'headers', 'cookies'];

/** JSON text may hold JSON text, and zod reports one layer at a time. */
const MAX_COERCION_ROUNDS = 4;

const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || value === '' || (isObject(value) && Object.keys(value).length === 0);

/** Parses a value that can only be an object, if it came as text. */
function asObject(value: unknown): unknown {
  const parsed = typeof value === 'string' ? tryParseJson(value) : undefined;
  return isObject(parsed) ? parsed : value;
}

/** A second spelling of a header keeps its own name, and so is refused as undeclared. */
function withDeclaredNames(headers: JsonObject, declared: string[]): JsonObject {
  const free = declared.filter((name) => !Object.hasOwn(headers, name));
  const spelled = (given: string): string => {
    const index = free.findIndex((name) => name.toLowerCase() === given.toLowerCase());
    return index === -1 ? given : (free.splice(index, 1)[0] as string);
  };
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [spelled(name), value]));
}

const fixedValue = (fixed: FixedValues, [location, name]: Path): string | undefined =>
  fixed[location as ParameterLocation]?.get(location === 'headers' ? String(name).toLowerCase() : String(name));

/** A caller who follows the API's manual may give a value that the server fills in, but may not change it. */
function withoutFixed(part: unknown, location: ParameterLocation, fixed: FixedValues): unknown {
  if (!fixed[location]?.size || !isObject(part)) return part;
  return pick(part, (name) => {
    const value = fixedValue(fixed, [location, name]);
    if (value !== undefined && value !== String(part[name])) reject([location, name], (say) => say.reserved);
    return value === undefined;
  });
}

/** Each part that the operation has is present, so that a missing parameter is named. An empty extra part goes. */
function tidy({ input, request }: ToolDeclaration, given: CallArguments, fixed: FixedValues): JsonObject {
  const { shape } = input;
  const args: JsonObject = {};
  for (const location of LOCATIONS) {
    const part = withoutFixed(asObject(given[location]), location, fixed);
    if (!isEmpty(part)) args[location] = part;
    else if (location in shape) args[location] = {};
  }
  if (isObject(args.headers)) args.headers = withDeclaredNames(args.headers, declaredKeys(input, ['headers']));

  const { format, orFile, jsonText, xml } = request.body ?? {};
  const parsed = typeof given.body === 'string' && /^\s*[[{]/.test(given.body) ? tryParseJson(given.body) : undefined;
  const mayBeText = (format === 'json' && !orFile && !jsonText) || (format === 'text' && !xml);
  const body = mayBeText ? given.body : (parsed ?? given.body);
  if ('body' in shape ? body !== undefined : !isEmpty(body)) args.body = body;
  return args;
}

/** About what the punctuation around one value takes in JSON. */
const BYTES_PER_VALUE = 4;

/** From here on a double is printed with an exponent, which no API takes for an id. */
const LEAST_WITH_EXPONENT = 1e21;

interface Inspected {
  /** The arguments as zod must see them: with a plain number for each exact one. */
  plain: object;
  /** Those that came as doubles, and so may have been rounded. */
  longIntegers: Placed[];
}

/** Enforces the limits. */
function inspect(args: object): Inspected {
  const path: PropertyKey[] = [];
  const longIntegers: Placed[] = [];
  let bytes = 0;
  let hasExactNumber = false;

  function visit(value: unknown): void {
    bytes += BYTES_PER_VALUE + (typeof value === 'string' ? Buffer.byteLength(value) : 0);
    if (bytes > MAX_ARGUMENT_BYTES) reject(path.slice(0, 1), (say) => say.tooLarge(inMebibytes(MAX_ARGUMENT_BYTES)));
    if (typeof value === 'number' && !Number.isFinite(value)) reject(path, (say) => say.lostDigits);
    if (typeof value === 'number' && isUnsafeInteger(value) && Math.abs(value) < LEAST_WITH_EXPONENT)
      longIntegers.push({ path: [...path], value });
    if (value instanceof ExactNumber) hasExactNumber = true;
    if (!isContainer(value)) return;
    if (path.length > MAX_ARGUMENT_DEPTH) reject(path.slice(0, 2), (say) => say.tooDeep(MAX_ARGUMENT_DEPTH));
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

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/**
 * What the caller may have meant by a value that was refused: an object sent as JSON text, a large integer sent as its
 * digits, or a path id in the other of its two forms.
 */
function coerce({ path, value }: Finding): unknown {
  const inPath = path[0] === 'path';
  if (typeof value === 'number' || value instanceof ExactNumber) return inPath ? String(value) : undefined;
  if (typeof value !== 'string') return undefined;
  if (DECIMAL.test(value)) {
    if (isUnsafeInteger(Number(value))) return new ExactNumber(value);
    return inPath ? tryParseJson(value) : undefined;
  }
  return /^\s*[[{]/.test(value) ? tryParseJson(value) : undefined;
}

/** A copy with these values in place. Each container on the way is copied once, however many of them it holds. */
function withValues<T extends object>(root: T, changes: Placed[]): T {
  const copies = new Set<object>();
  const own = (container: object): object => {
    const copy = copies.has(container) ? container : Array.isArray(container) ? [...container] : { ...container };
    copies.add(copy);
    return copy;
  };
  const changed = own(root);
  for (const { path, value } of changes) {
    let holder = changed as Record<PropertyKey, unknown>;
    for (const key of path.slice(0, -1)) {
      holder[key] = own(holder[key] as object);
      holder = holder[key] as typeof holder;
    }
    holder[path.at(-1) as PropertyKey] = value;
  }
  return changed as T;
}

/**
 * A rounded id names another record, so a long integer passes only where the schema lists it. Another value is put in
 * its place, which makes the schema say what it lists there.
 */
function requirePinned(integers: Placed[], args: object, input: z.ZodObject): void {
  const probe = withValues(
    args,
    integers.map(({ path }) => ({ path, value: Number.MIN_VALUE })),
  );
  const findings = findingsOf(input.safeParse(probe).error?.issues ?? [], probe);
  const listed = new Map(findings.map(({ path, constants }) => [JSON.stringify(path), constants]));
  const loose = integers.find(({ path, value }) => !listed.get(JSON.stringify(path))?.includes(value));
  if (loose) reject(loose.path, (say) => say.lostDigits);
}

const placeOf = ({ path }: Finding): string => JSON.stringify(path);

/** The caller's own values, once they pass the tool's schema. zod's output is never used: it may add or drop keys. */
function check(tool: ToolDeclaration, given: CallArguments, fixed: FixedValues): CallArguments {
  let args = tidy(tool, given, fixed);
  const coerced = new Map<string, Finding>();
  for (let round = 0; ; round++) {
    const { plain, longIntegers } = inspect(args);
    if (longIntegers.length > 0) requirePinned(longIntegers, plain, tool.input);
    const { error } = tool.input.safeParse(plain);
    if (!error) return args;
    const findings = findingsOf(error.issues, args).filter(({ path }) => fixedValue(fixed, path) === undefined);
    if (findings.length === 0) return args;
    const changes: Placed[] = [];
    for (const finding of round < MAX_COERCION_ROUNDS ? findings : []) {
      const value = coerced.has(placeOf(finding)) ? undefined : coerce(finding);
      if (value === undefined) continue;
      coerced.set(placeOf(finding), finding);
      changes.push({ path: finding.path, value });
    }
    if (changes.length === 0) {
      // Where the coerced value has the wrong type, it is the caller's own value that must be explained.
      const faults = findings.map((finding) => (finding.types.length > 0 && coerced.get(placeOf(finding))) || finding);
      throw new InvalidArguments(faults.flatMap((finding) => problemsOf(finding, tool.input)));
    }
    args = withValues(args, changes);
  }
}

/** The idempotency header is no part of a tool's schema, yet a caller who follows the API's own manual gives it. */
function checkWithKey(tool: ToolDeclaration, given: CallArguments, fixed: FixedValues): CallArguments {
  const keyHeader = tool.safety.idempotency?.header.toLowerCase();
  const headers = asObject(given.headers);
  const [name, key] =
    (isObject(headers) && Object.entries(headers).find(([as]) => as.toLowerCase() === keyHeader)) || [];
  if (name === undefined) return check(tool, given, fixed);
  // An API ignores a blank key, and a retry under it would be a second write.
  if (typeof key !== 'string' || key.trim() === '') reject(['headers', name], (say) => say.blankKey);
  const args = check(tool, { ...given, headers: omit(headers as JsonObject, name) }, fixed);
  return { ...args, headers: { ...args.headers, [name]: key } };
}

export function validate(tool: ToolDeclaration, given: CallArguments, fixed: FixedValues = {}): CallArguments {
  const [own, linked] = splitLinked({ tool, args: given });
  const args = checkWithKey(tool, own, fixed);
  return linked ? { ...args, query: { ...args.query, ...linked } } : args;
}
