import type { z } from 'zod';
import { isContainer } from '../../core/json.js';
import type { Path } from './problem.js';

type Issue = z.core.$ZodIssue;

/** A zod issue with its whole path. Of a union's branches, only the one closest to the value is reported. */
export interface Finding {
  path: Path;
  value: unknown;
  issue: Issue;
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

export function findingsOf(issues: readonly Issue[], root: unknown, base: Path = []): Finding[] {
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
