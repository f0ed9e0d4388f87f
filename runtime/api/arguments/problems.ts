// What is wrong with a call's arguments: zod's issues, narrowed to the branch that was meant, and put in words.
import type { z } from 'zod';
import type { ApiSettings } from '../../core/declaration/api.js';
import type { ToolDeclaration } from '../../core/declaration/tool.js';
import { ExactNumber, isContainer, stringifyJson } from '../../core/json.js';
import { nearest } from '../../core/nearest.js';
import { Refusal } from '../../core/result.js';
import { MESSAGES, type Messages } from '../../i18n/index.js';

const MAX_PROBLEMS_SHOWN = 20;
const MAX_KEY_SHOWN = 80;
const MAX_LISTED = 30;

export type Path = readonly PropertyKey[];

/** One thing wrong with a call. Its sentence never quotes the caller's value, which may be a secret. */
export interface Problem {
  path: Path;
  describe(say: Messages['validation']): string;
}

export class InvalidArguments extends Error {
  constructor(readonly problems: Problem[]) {
    super('invalid arguments');
  }
}

export function reject(path: Path, describe: Problem['describe']): never {
  throw new InvalidArguments([{ path, describe }]);
}

export const fieldName = (path: Path): string =>
  path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key).slice(0, MAX_KEY_SHOWN)}`))
    .join('')
    .slice(1) || 'arguments';

export function refusalOf({ problems }: InvalidArguments, api: ApiSettings, tool: ToolDeclaration): Refusal {
  const say = MESSAGES[api.language].validation;
  const shown = problems.slice(0, MAX_PROBLEMS_SHOWN);
  const lines = [...new Set(shown.map(({ path, describe }) => `${fieldName(path)}: ${describe(say)}`))];
  if (problems.length > shown.length) lines.push(say.more(problems.length - shown.length));
  const nextStep = `${say.nothingSent} ${say.seeSchema(api.name, tool.operationId)}`;
  return new Refusal('validation', `${say.invalid} ${lines.join('; ')}`, nextStep);
}

/** A zod issue with its whole path. Of a union's branches, only the one closest to the value is reported. */
export interface Finding {
  path: Path;
  value: unknown;
  issue: z.core.$ZodIssue;
  /** The JSON types that would have been taken here, where the value's own type is at fault. */
  types: string[];
  /** The constants that would have been taken here. */
  constants: unknown[];
}

const JSON_TYPES: Record<string, string> = { int: 'integer', record: 'object', tuple: 'array' };

/** A wrong constant, such as a discriminator's, says more surely than any other fault that a branch was not meant. */
const WRONG_CONSTANT_COST = 100;

const valueIn = (root: unknown, path: Path): unknown =>
  path.reduce(
    (value, key) => (isContainer(value) && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined),
    root,
  );

function costOf({ issue, constants, value, path }: Finding, depth: number): number {
  if (constants.length === 1 && value !== undefined && path.length === depth + 1) return WRONG_CONSTANT_COST;
  // A branch that fails deep inside has matched the levels above.
  return (issue.code === 'unrecognized_keys' ? issue.keys.length : 1) / Math.max(1, path.length - depth);
}

/** When every branch refuses the same place for its type or constant, one finding lists all that would do. */
function merge(findings: Finding[]): Finding {
  return {
    ...(findings[0] as Finding),
    types: [...new Set(findings.flatMap(({ types }) => types))],
    constants: [...new Set(findings.flatMap(({ constants }) => constants))],
  };
}

function closestBranch(branches: Finding[][], depth: number): Finding[] {
  const isMismatch = ({ path, types, constants }: Finding): boolean =>
    path.length === depth && types.length + constants.length > 0;
  const mismatches = branches.flatMap((branch) => branch.find(isMismatch) ?? []);
  if (mismatches.length === branches.length) return [merge(mismatches)];

  const ranked = branches
    .filter((branch) => !branch.some(isMismatch))
    .map((branch) => ({ branch, cost: branch.reduce((sum, finding) => sum + costOf(finding, depth), 0) }))
    .sort((a, b) => a.cost - b.cost);
  const best = ranked[0]?.branch ?? [];
  const tag = best.find((finding) => costOf(finding, depth) === WRONG_CONSTANT_COST);
  const tags = ranked.map(({ branch }) =>
    branch.find(
      ({ path, constants }) => constants.length > 0 && path.length === depth + 1 && path[depth] === tag?.path[depth],
    ),
  );
  return tags.every((finding) => finding !== undefined) ? [merge(tags)] : best;
}

export function findingsOf(issues: readonly z.core.$ZodIssue[], root: unknown, base: Path = []): Finding[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...issue.path];
    if (issue.code === 'invalid_union' && issue.errors.length > 0) {
      const branches = issue.errors.map((branch) => findingsOf(branch, root, path));
      return closestBranch(branches, path.length);
    }
    const types = issue.code === 'invalid_type' ? [JSON_TYPES[issue.expected] ?? issue.expected] : [];
    const options = 'options' in issue && Array.isArray(issue.options) ? issue.options : [];
    const constants = issue.code === 'invalid_value' ? issue.values : options;
    return [{ path, value: valueIn(root, path), issue, types, constants }];
  });
}

/** The keys that a zod schema declares for the object at a path, as far as plain objects lead there. */
export function declaredKeys(schema: z.core.$ZodType | undefined, path: Path): string[] {
  if (!schema) return [];
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [key, ...rest] = path;
  if ('innerType' in def) return declaredKeys(def.innerType, path);
  if (def.type === 'pipe') return [...declaredKeys(def.in, path), ...declaredKeys(def.out, path)];
  if (def.type === 'lazy') return declaredKeys(def.getter(), path);
  if (def.type === 'array' && key !== undefined) return declaredKeys(def.element, rest);
  if (def.type !== 'object') return [];
  if (key === undefined) return Object.keys(def.shape);
  return Object.hasOwn(def.shape, key) ? declaredKeys(def.shape[String(key)], rest) : [];
}

const listed = (names: string[]): string =>
  names.slice(0, MAX_LISTED).join(', ') + (names.length > MAX_LISTED ? ', …' : '');

function typeOf(value: unknown): string {
  if (value instanceof ExactNumber) return 'number';
  if (Array.isArray(value)) return 'array';
  return value === null ? 'null' : typeof value;
}

function describeMismatch({ value, types, constants }: Finding, say: Messages['validation']): string {
  const values = constants.map((constant) => stringifyJson(constant));
  if (value === undefined) return values.length > 0 ? `${say.required} (${listed(values)})` : say.required;
  if (types.length === 0) return say.oneOf(listed(values));
  return say.type(values.length > 0 ? [...types, listed(values)] : types, typeOf(value));
}

function describe(finding: Finding, say: Messages['validation']): string {
  const { issue, value, constants } = finding;
  if ((value === undefined && issue.code !== 'custom') || constants.length > 0) return describeMismatch(finding, say);
  switch (issue.code) {
    case 'invalid_type':
      return issue.expected === 'never' ? say.badKey : describeMismatch(finding, say);
    case 'too_small':
      return say.bound(`${issue.inclusive === false ? '>' : '>='} ${issue.minimum}`, say.units[issue.origin]);
    case 'too_big':
      return say.bound(`${issue.inclusive === false ? '<' : '<='} ${issue.maximum}`, say.units[issue.origin]);
    case 'not_multiple_of':
      return say.multipleOf(issue.divisor);
    case 'invalid_format':
      return issue.format === 'regex' && issue.pattern ? say.pattern(issue.pattern) : say.format(issue.format);
    case 'invalid_union':
      return issue.inclusive === false ? say.manyBranches : say.noBranch;
    case 'invalid_key':
      return say.badKey;
    default:
      return (issue.code === 'custom' && issue.params?.[say.language]) || issue.message;
  }
}

function describeUndeclared(key: string, declared: string[], say: Messages['validation']): string {
  const near = nearest(key, declared);
  if (near.length > 0) return `${say.undeclared} (${say.nearest(near)})`;
  return declared.length > 0 ? `${say.undeclared} (${say.declared(listed(declared))})` : say.undeclared;
}

export function problemsOf(finding: Finding, input: z.ZodObject): Problem[] {
  const { issue, path, value } = finding;
  if (issue.code !== 'unrecognized_keys') return [{ path, describe: (say) => describe(finding, say) }];
  const declared = declaredKeys(input, path);
  return issue.keys.flatMap((key): Problem[] => {
    if (path.length > 0) return [{ path: [...path, key], describe: (say) => describeUndeclared(key, declared, say) }];
    // The operation has no such part at all: name the parameters that were given in it.
    const names = key === 'body' ? [] : Object.keys(Reflect.get(value as object, key) ?? {});
    const paths = names.length > 0 ? names.map((name) => [key, name]) : [[key]];
    return paths.map((place) => ({ path: place, describe: (say) => say.undeclared }));
  });
}
