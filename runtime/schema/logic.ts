// JSON Schema's ways to combine schemas.

import { z } from 'zod';
import { canonicalJson, isObject, tryParseJson } from '../core/json.js';
import { type Issue, issuesOf, passes, problem, type Rule, rule } from './rule.js';

type Every<Schemas> = Schemas extends [infer First, ...infer Rest] ? z.output<First> & Every<Rest> : unknown;

/** `z.intersection` forgives a key that only one side refuses, and merges copies of the value. This does neither. */
export const allOf = <Schemas extends z.ZodType[]>(...schemas: Schemas): Rule<Every<Schemas>> =>
  rule((value, context) => schemas.flatMap((schema) => issuesOf(schema, value, context)), schemas[0]);

/** `choices` says what tells the branches apart, so that the error names the fields. */
export function exactlyOne<Branch extends z.ZodType>(choices: string, branches: Branch[]): Rule<z.output<Branch>> {
  const xor = z.xor(branches);
  return rule((value, context) =>
    issuesOf(xor, value, context).map((issue) =>
      issue.code === 'invalid_union' && issue.inclusive === false
        ? problem(value, (say) => say.onlyOneOf(choices))
        : issue,
    ),
  );
}

/** `names` are the fields that may not go together, where that is all that the schema says. */
export const not = (schema: z.ZodType, names?: string[]): Rule =>
  rule((value, context) =>
    passes(schema, value, context) ? [problem(value, (say) => (names ? say.notWith(names) : say.excluded))] : [],
  );

export const conditional = (parts: { when: z.ZodType; must?: z.ZodType; otherwise?: z.ZodType }): Rule =>
  rule((value, context) => {
    const branch = passes(parts.when, value, context) ? parts.must : parts.otherwise;
    return branch ? issuesOf(branch, value, context) : [];
  });

/** An enum with objects or arrays among its values. */
export function equalsOneOf(values: unknown[]): Rule {
  const allowed = new Set(values.map(canonicalJson));
  const listed = [...allowed].join(', ');
  return rule((value) => (allowed.has(canonicalJson(value)) ? [] : [problem(value, (say) => say.oneOfValues(listed))]));
}

/** Keywords with no `type` bind the values of their own type, and let others pass. */
export const ifType = (type: 'array' | 'number' | 'string', schema: z.ZodType): Rule =>
  rule((value, context) =>
    (Array.isArray(value) ? 'array' : typeof value) === type ? issuesOf(schema, value, context) : [],
  );

/** As `ifType`. An object in JSON text is reported as zod would report it, so that the host parses it. */
export const ifObject = <Schema extends z.ZodType>(schema: Schema): Rule<z.output<Schema>> =>
  rule((value, context): Issue[] => (isObject(value) || isObjectText(value) ? issuesOf(schema, value, context) : []));

const isObjectText = (value: unknown): boolean =>
  typeof value === 'string' && value.startsWith('{') && isObject(tryParseJson(value));
