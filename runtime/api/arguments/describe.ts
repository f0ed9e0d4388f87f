import type { z } from 'zod';
import { ExactNumber, stringifyJson } from '../../core/json.js';
import { nearest } from '../../core/nearest.js';
import type { Finding } from './findings.js';
import type { ArgumentMessages } from './messages.js';
import type { Problem } from './problem.js';
import { declaredKeys } from './shape.js';

const MAX_LISTED = 30;

const listed = (names: string[]): string =>
  names.slice(0, MAX_LISTED).join(', ') + (names.length > MAX_LISTED ? ', …' : '');

function typeOf(value: unknown): string {
  if (value instanceof ExactNumber) return 'number';
  if (Array.isArray(value)) return 'array';
  return value === null ? 'null' : typeof value;
}

function describeMismatch({ value, types, constants }: Finding, say: ArgumentMessages): string {
  const values = constants.map((constant) => stringifyJson(constant));
  if (value === undefined) return values.length > 0 ? `${say.required} (${listed(values)})` : say.required;
  if (types.length === 0) return say.oneOf(listed(values));
  return say.type(values.length > 0 ? [...types, listed(values)] : types, typeOf(value));
}

function describe(finding: Finding, say: ArgumentMessages): string {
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

function describeUndeclared(key: string, declared: string[], say: ArgumentMessages): string {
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
