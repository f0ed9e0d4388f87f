import type { ParameterLocation } from '../../core/declaration/request.js';
import type { CallArguments, ToolDeclaration } from '../../core/declaration/tool.js';
import { isObject, type JsonObject, tryParseJson } from '../../core/json.js';
import { omit } from '../../schema/keywords.js';
import { problemsOf } from './describe.js';
import { type Finding, findingsOf } from './findings.js';
import { inspect } from './inspect.js';
import { requirePinned } from './long-integers.js';
import { InvalidArguments, reject } from './problem.js';
import { applyRepairs, otherReading, type Repair } from './repair.js';
import { declaredKeys } from './shape.js';

const LOCATIONS: readonly ParameterLocation[] = ['path', 'query', 'headers', 'cookies'];

/** JSON text may hold JSON text, and zod reports one layer at a time. */
const MAX_REPAIR_ROUNDS = 4;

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

/** Each part that the operation has is present, so that a missing parameter is named. An empty extra part goes. */
function tidy({ input, request }: ToolDeclaration, given: CallArguments): JsonObject {
  const { shape } = input;
  const args: JsonObject = {};
  for (const location of LOCATIONS) {
    const part = asObject(given[location]);
    if (!isEmpty(part)) args[location] = part;
    else if (location in shape) args[location] = {};
  }
  if (isObject(args.headers)) args.headers = withDeclaredNames(args.headers, declaredKeys(input, ['headers']));

  const { format, orFile } = request.body ?? {};
  const body = (format === 'json' && !orFile) || format === 'text' ? given.body : asObject(given.body);
  if ('body' in shape ? body !== undefined : !isEmpty(body)) args.body = body;
  return args;
}

const placeOf = ({ path }: Finding): string => JSON.stringify(path);

/** The caller's own values, once they pass the tool's schema. zod's output is never used: it may add or drop keys. */
function check(tool: ToolDeclaration, given: CallArguments): CallArguments {
  let args = tidy(tool, given);
  const reread = new Map<string, Finding>();
  for (let round = 0; ; round++) {
    const { plain, longIntegers } = inspect(args);
    if (longIntegers.length > 0) requirePinned(longIntegers, plain, tool.input);
    const { error } = tool.input.safeParse(plain);
    if (!error) return args;
    const findings = findingsOf(error.issues, args);
    const repairs: Repair[] = [];
    for (const finding of round < MAX_REPAIR_ROUNDS ? findings : []) {
      const value = reread.has(placeOf(finding)) ? undefined : otherReading(finding);
      if (value === undefined) continue;
      reread.set(placeOf(finding), finding);
      repairs.push({ path: finding.path, value });
    }
    if (repairs.length === 0) {
      // Where the other reading has the wrong type, it is the caller's own value that must be explained.
      const faults = findings.map((finding) => (finding.types.length > 0 && reread.get(placeOf(finding))) || finding);
      throw new InvalidArguments(faults.flatMap((finding) => problemsOf(finding, tool.input)));
    }
    args = applyRepairs(args, repairs);
  }
}

/** The idempotency header is no part of a tool's schema, yet a caller who follows the API's own manual gives it. */
export function validate(tool: ToolDeclaration, given: CallArguments): CallArguments {
  const keyHeader = tool.safety.idempotency?.header.toLowerCase();
  const headers = asObject(given.headers);
  const [name, key] =
    (isObject(headers) && Object.entries(headers).find(([as]) => as.toLowerCase() === keyHeader)) || [];
  if (name === undefined) return check(tool, given);
  // An API ignores a blank key, and a retry under it would be a second write.
  if (typeof key !== 'string' || key.trim() === '') reject(['headers', name], (say) => say.blankKey);
  const args = check(tool, { ...given, headers: omit(headers as JsonObject, name) });
  return { ...args, headers: { ...args.headers, [name]: key } };
}
