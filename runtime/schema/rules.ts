// The base of every helper: a zod schema that judges the caller's own value and gives it back untouched.

import { z } from 'zod';
import { canonicalJson, isObject, tryParseJson } from '../core/json.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import { newAllowance, runPattern } from './pattern.js';

export type Issue = z.core.$ZodRawIssue;
export type Context = z.core.ParseContextInternal;
export type Rule<Value = unknown> = z.ZodType<Value, Value>;

type Judge = (value: unknown, context: Context) => Issue[];

interface RuleDef extends z.core.$ZodTypeDef {
  judge: Judge;
  /** The schema that it wraps, where the host looks for the names of fields. */
  innerType?: z.ZodType;
  /** All the schemas that it applies to the same value. Absent where it may take any key. */
  parts?(): z.ZodType[];
}

/** For each call, what its patterns may still spend, and how many texts they could not judge. */
const patternRuns = new WeakMap<Context, { steps: number; undecided: number }>();
const undecidedIn = (call: Context): number => patternRuns.get(call)?.undecided ?? 0;

/** Where it gives `undefined`, every rule that is waiting on the verdict refuses the value. */
export function fitsPattern(source: string, text: string, call: Context): boolean | undefined {
  const run = patternRuns.get(call) ?? { ...newAllowance(), undecided: 0 };
  patternRuns.set(call, run);
  const verdict = runPattern(source, text, run);
  if (verdict === undefined) run.undecided++;
  return verdict;
}

const ZodRule = z.core.$constructor<z.ZodType, RuleDef>('ZodRule', (schema, def) => {
  z.ZodType.init(schema, def);
  schema._zod.parse = (payload, context) => {
    const before = undecidedIn(context);
    const issues = def.judge(payload.value, context);
    // Under `not`, or for a key, a pattern that does not match would let the value through.
    const isUndecided = undecidedIn(context) > before && issues.length === 0;
    for (const issue of isUndecided ? [problem(payload.value, (say) => say.tooCostly)] : issues)
      payload.issues.push(issue);
    return payload;
  };
});

export const rule = <Value = unknown>(judge: Judge, madeOf?: Pick<RuleDef, 'innerType' | 'parts'>): Rule<Value> =>
  new ZodRule({ type: 'custom', judge, ...madeOf }) as Rule<Value>;

/** For a rule that declares no field. */
export const NO_PARTS = { parts: () => [] };

/** Runs a schema within the parse that is under way. With `key`, the value is that part of the one being judged. */
export function issuesOf(schema: z.ZodType, value: unknown, context: Context, key?: string | number): Issue[] {
  const { issues } = schema._zod.run({ value, issues: [] }, context) as z.core.ParsePayload;
  return key === undefined ? issues : issues.map((issue) => ({ ...issue, path: [key, ...(issue.path ?? [])] }));
}

export const passes = (schema: z.ZodType, value: unknown, context: Context): boolean =>
  issuesOf(schema, value, context).length === 0;

/** An issue that zod has no code for. Its `params` hold the sentence in each language. */
export function problem(
  input: unknown,
  describe: (say: Messages['schema']) => string,
  ...path: (string | number)[]
): Issue {
  const params = Object.fromEntries(
    Object.entries(MESSAGES).map(([language, { schema }]) => [language, describe(schema)]),
  );
  return { code: 'custom', input, message: params.en, params, path };
}

// JSON Schema's ways to combine schemas.

type Every<Schemas> = Schemas extends [infer First, ...infer Rest] ? z.output<First> & Every<Rest> : unknown;

const conjunctions = new WeakMap<z.ZodType, z.ZodType[]>();

/** `z.intersection` forgives a key that only one side refuses, and merges copies of the value. This does neither. */
export function allOf<Schemas extends z.ZodType[]>(...schemas: Schemas): Rule<Every<Schemas>> {
  const all = rule<Every<Schemas>>(
    (value, context) => {
      // A set grows while it is walked, so a long chain of bases takes no stack.
      const parts = new Set(schemas);
      for (const part of parts) for (const inner of conjunctions.get(part) ?? []) parts.add(inner);
      return [...parts].flatMap((part) => (conjunctions.has(part) ? [] : issuesOf(part, value, context)));
    },
    { innerType: schemas[0], parts: () => schemas },
  );
  conjunctions.set(all, schemas);
  return all;
}

/** `choices` says what tells the branches apart, so that the error names the fields. */
export function exactlyOne<Branch extends z.ZodType>(choices: string, branches: Branch[]): Rule<z.output<Branch>> {
  const xor = z.xor(branches);
  return rule(
    (value, context) =>
      issuesOf(xor, value, context).map((issue) =>
        issue.code === 'invalid_union' && issue.inclusive === false
          ? problem(value, (say) => say.onlyOneOf(choices))
          : issue,
      ),
    { parts: () => branches },
  );
}

/** `names` are the fields that may not go together, where that is all that the schema says. */
export const not = (schema: z.ZodType, names?: string[]): Rule =>
  rule(
    (value, context) =>
      passes(schema, value, context) ? [problem(value, (say) => (names ? say.notWith(names) : say.excluded))] : [],
    NO_PARTS,
  );

export const conditional = (parts: { when: z.ZodType; must?: z.ZodType; otherwise?: z.ZodType }): Rule =>
  rule(
    (value, context) => {
      const branch = passes(parts.when, value, context) ? parts.must : parts.otherwise;
      return branch ? issuesOf(branch, value, context) : [];
    },
    { parts: () => Object.values(parts) },
  );

/** An enum with objects or arrays among its values. */
export function equalsOneOf(values: unknown[]): Rule {
  const allowed = new Set(values.map(canonicalJson));
  const listed = [...allowed].join(', ');
  return rule((value) => (allowed.has(canonicalJson(value)) ? [] : [problem(value, (say) => say.oneOfValues(listed))]));
}

/** Keywords with no `type` bind the values of their own type, and let others pass. */
export const ifType = (type: 'array' | 'number' | 'string', schema: z.ZodType): Rule =>
  rule(
    (value, context) =>
      (Array.isArray(value) ? 'array' : typeof value) === type ? issuesOf(schema, value, context) : [],
    { parts: () => [schema] },
  );

/** As `ifType`. An object in JSON text is reported as zod would report it, so that the host parses it. */
export const ifObject = <Schema extends z.ZodType>(schema: Schema): Rule<z.output<Schema>> =>
  rule((value, context): Issue[] => (isObject(value) || isObjectText(value) ? issuesOf(schema, value, context) : []), {
    parts: () => [schema],
  });

const isObjectText = (value: unknown): boolean =>
  typeof value === 'string' && value.startsWith('{') && isObject(tryParseJson(value));

// Each branch of a union checks the same nested value again, which doubles the work at every level unless it is remembered.

/** Branches also repeat each other's issues. Past this many, only the closest branch of a union is reported. */
const MAX_ISSUES = 500;

type Branches = z.core.$ZodIssue[][];
type Nesting = { code?: string; errors?: unknown };

const branchesOf = (issue: Nesting): Branches => (issue.code === 'invalid_union' ? (issue.errors as Branches) : []);
const weights = new WeakMap<Branches, number>();

function weight(issue: Nesting): number {
  const branches = branchesOf(issue);
  const known = weights.get(branches) ?? branches.flat().reduce((sum, nested) => sum + weight(nested), 1);
  weights.set(branches, known);
  return known;
}

function prune<Kept extends Nesting>(issues: Kept[]): Kept[] {
  const kept: Kept[] = [];
  let total = 0;
  for (const issue of issues) {
    if (total > MAX_ISSUES) break;
    const size = weight(issue);
    total += size;
    const branches = branchesOf(issue);
    if (size <= MAX_ISSUES || branches.length === 1) kept.push(issue);
    else kept.push({ ...issue, errors: [prune(closest(branches))] });
  }
  return kept;
}

/** A branch of another type fails at once, at the value itself. Of the rest, the closest has the fewest issues. */
function closest(branches: Branches): z.core.$ZodIssue[] {
  const distance = (issues: z.core.$ZodIssue[]): number =>
    issues.some(({ code, path }) => path.length === 0 && code !== 'invalid_union') ? Infinity : issues.length;
  return branches.reduce((best, branch) => (distance(branch) < distance(best) ? branch : best));
}

/** A schema that is built on first use, so its file and those that it names may import each other in any order. */
export function recursive<Value>(build: () => z.ZodType): Rule<Value> {
  const verdicts = new WeakMap<Context, Map<unknown, Issue[]>>();
  let built: z.ZodType | undefined;
  const schema = (): z.ZodType => (built ??= build());
  return rule(
    (value, context) => {
      const known = verdicts.get(context) ?? new Map<unknown, Issue[]>();
      verdicts.set(context, known);
      const issues = known.get(value) ?? prune(issuesOf(schema(), value, context));
      known.set(value, issues);
      // Zod adds to an issue's path in place.
      return issues.map((issue) => ({ ...issue, path: [...(issue.path ?? [])] }));
    },
    { parts: () => [schema()] },
  );
}

/** Checks each value of a call once, however many branches lead here. */
export const remembered = <Schema extends z.ZodType>(schema: Schema): Rule<z.output<Schema>> => recursive(() => schema);
