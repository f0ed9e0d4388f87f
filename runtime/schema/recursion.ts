// Each branch of a union checks the same nested value again, which doubles the work at every level unless it is remembered.
import type { z } from 'zod';
import { type Context, type Issue, issuesOf, type Rule, rule } from './rule.js';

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
  let schema: z.ZodType | undefined;
  return rule((value, context) => {
    schema ??= build();
    const known = verdicts.get(context) ?? new Map<unknown, Issue[]>();
    verdicts.set(context, known);
    const issues = known.get(value) ?? prune(issuesOf(schema, value, context));
    known.set(value, issues);
    // Zod adds to an issue's path in place.
    return issues.map((issue) => ({ ...issue, path: [...(issue.path ?? [])] }));
  });
}

/** Checks each value of a call once, however many branches lead here. */
export const remembered = <Schema extends z.ZodType>(schema: Schema): Rule<z.output<Schema>> => recursive(() => schema);
