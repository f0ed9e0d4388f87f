import { z } from 'zod';
import { canonicalJson, isObject, type JsonObject } from '../core/json.js';
import { FORMATS, type Format } from './keywords.js';
import {
  type Context,
  fitsPattern,
  type Issue,
  issuesOf,
  NO_PARTS,
  passes,
  problem,
  type Rule,
  rule,
} from './rules.js';

/** Unlike `z.int()`, it takes the 64-bit ids that lie beyond 2^53. */
export const integer = (): z.ZodNumber =>
  z.number().check(({ value, issues }) => {
    if (!Number.isInteger(value)) issues.push({ code: 'invalid_type', expected: 'int', input: value });
  });

export const formatted = (format: Format): z.ZodString =>
  z.string().check(({ value, issues }) => {
    if (!FORMATS[format].test(value)) issues.push({ code: 'invalid_format', format, input: value, continue: true });
  });

/** As `.regex()`, for a pattern that may backtrack. */
export const matching = (pattern: string, text: z.ZodString): Rule<string> =>
  rule((value, context) => {
    const issues = issuesOf(text, value, context);
    if (issues.length > 0 || fitsPattern(pattern, String(value), context) !== false) return issues;
    return [{ code: 'invalid_format', format: 'regex', pattern: `/${pattern}/u`, input: String(value) }];
  });

/** The issue of a count that breaks a bound, if it breaks one. */
function countIssues(
  value: unknown,
  message: 'matchingItems' | 'keyCount',
  count: number,
  min: number,
  max: number,
): Issue[] {
  const bound = count < min ? `>= ${min}` : `<= ${max}`;
  return count < min || count > max ? [problem(value, (say) => say[message](bound, count))] : [];
}

// Keywords about arrays that zod lacks. Each lets any other value pass.

const arrayRule = (judge: (items: unknown[], context: Context) => Issue[]): Rule =>
  rule((value, context) => (Array.isArray(value) ? judge(value, context) : []), NO_PARTS);

export const uniqueItems = (): Rule =>
  arrayRule((items) => {
    const seen = new Set<string>();
    const repeat = items.findIndex((item) => seen.size === seen.add(canonicalJson(item)).size);
    return repeat < 0 ? [] : [problem(items[repeat], (say) => say.repeated, repeat)];
  });

/** Unlike a zod tuple, the array may stop short. */
export const prefixItems = (first: z.ZodType[], rest?: z.ZodType): Rule =>
  arrayRule((items, context) =>
    items.flatMap((item, index) => {
      const schema = first[index] ?? rest;
      return schema ? issuesOf(schema, item, context, index) : [];
    }),
  );

export const contains = (schema: z.ZodType, { min = 1, max = Infinity } = {}): Rule =>
  arrayRule((items, context) => {
    const count = items.filter((item) => passes(schema, item, context)).length;
    return countIssues(items, 'matchingItems', count, min, max);
  });

/** Items that other keywords account for, as long as the array fits every schema in `when`. */
interface EvaluatedItems {
  when?: z.ZodType[];
  all?: boolean;
  first?: number;
  matching?: z.ZodType;
}

export const unevaluatedItems = (schema: z.ZodType, evaluated: EvaluatedItems[]): Rule =>
  arrayRule((items, context) => {
    const active = evaluated.filter(({ when = [] }) => when.every((condition) => passes(condition, items, context)));
    const isEvaluated = (item: unknown, index: number): boolean =>
      active.some(
        ({ all, first = 0, matching }) => all || index < first || (matching && passes(matching, item, context)),
      );
    return items.flatMap((item, index) => (isEvaluated(item, index) ? [] : issuesOf(schema, item, context, index)));
  });

// Keywords about objects that zod lacks. Each lets any other value pass.

const objectRule = (judge: (object: JsonObject, context: Context) => Issue[], parts?: z.ZodType[]): Rule =>
  rule((value, context) => (isObject(value) ? judge(value, context) : []), parts && { parts: () => parts });

function issuesAt(keys: string[], schema: z.ZodType, object: JsonObject, context: Context): Issue[] {
  if (keys.length > 0 && schema.def.type === 'never') return [{ code: 'unrecognized_keys', keys, input: object }];
  return keys.flatMap((key) => issuesOf(schema, object[key], context, key));
}

export const propertyCount = ({ min = 0, max = Infinity }): Rule =>
  objectRule((object) => countIssues(object, 'keyCount', Object.keys(object).length, min, max), []);

export const propertyNames = (schema: z.ZodType): Rule =>
  objectRule((object, context) =>
    Object.keys(object)
      .filter((key) => !passes(schema, key, context))
      .map((key) => problem(key, (say) => say.badKey, key)),
  );

export const dependentRequired = (needs: Record<string, string[]>): Rule =>
  objectRule(
    (object) =>
      Object.entries(needs)
        .filter(([given]) => Object.hasOwn(object, given))
        .flatMap(([given, names]) =>
          names
            .filter((name) => !Object.hasOwn(object, name))
            .map((name) => problem(undefined, (say) => say.requiredWith(given), name)),
        ),
    [],
  );

export const dependentSchemas = (schemas: Record<string, z.ZodType>): Rule =>
  objectRule(
    (object, context) =>
      Object.entries(schemas).flatMap(([key, schema]) =>
        Object.hasOwn(object, key) ? issuesOf(schema, object, context) : [],
      ),
    Object.values(schemas),
  );

/** Keys that other keywords account for, as long as the object fits every schema in `when`. */
interface EvaluatedKeys {
  when?: z.ZodType[];
  all?: boolean;
  names?: string[];
  patterns?: string[];
}

const covers = ({ all, names = [], patterns = [] }: EvaluatedKeys, key: string, context: Context): boolean =>
  all || names.includes(key) || patterns.some((pattern) => fitsPattern(pattern, key, context));

export const patternProperties = (schemas: Record<string, z.ZodType>): Rule =>
  objectRule((object, context) =>
    Object.entries(schemas).flatMap(([pattern, schema]) => {
      const keys = Object.keys(object).filter((key) => fitsPattern(pattern, key, context));
      return issuesAt(keys, schema, object, context);
    }),
  );

export const unevaluatedProperties = (schema: z.ZodType, evaluated: EvaluatedKeys[]): Rule =>
  objectRule((object, context) => {
    const active = evaluated.filter(({ when = [] }) => when.every((condition) => passes(condition, object, context)));
    const keys = Object.keys(object).filter((key) => !active.some((entry) => covers(entry, key, context)));
    return issuesAt(keys, schema, object, context);
  });

/** For an object with a field such as `constructor`, which zod would find on every object, or `__proto__`, which it skips. */
export const ownKeys = <Schema extends z.ZodObject>(schema: Schema): Rule<z.output<Schema>> =>
  rule(
    (value, context) => {
      if (!isObject(value)) return issuesOf(schema, value, context);
      const own: JsonObject = Object.assign(Object.create(null), value);
      const skipped = Object.entries(schema.shape).filter(([key]) => key === '__proto__');
      return [
        ...issuesOf(schema, own, context),
        ...skipped.flatMap(([key, field]) =>
          key in own || field.def.type === 'optional'
            ? issuesOf(field, own[key], context, key)
            : [problem(undefined, (say) => say.required, key)],
        ),
      ];
    },
    { innerType: schema },
  );
