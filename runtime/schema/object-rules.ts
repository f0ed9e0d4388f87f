// Keywords about objects that zod lacks. Each lets any other value pass.
import type { z } from 'zod';
import { isObject, type JsonObject } from '../core/json.js';
import { fitsPattern } from './pattern.js';
import { brokenBound, type Context, type Issue, issuesOf, passes, problem, type Rule, rule } from './rule.js';

const objectRule = (judge: (object: JsonObject, context: Context) => Issue[]): Rule =>
  rule((value, context) => (isObject(value) ? judge(value, context) : []));

function issuesAt(keys: string[], schema: z.ZodType, object: JsonObject, context: Context): Issue[] {
  if (keys.length > 0 && schema.def.type === 'never') return [{ code: 'unrecognized_keys', keys, input: object }];
  return keys.flatMap((key) => issuesOf(schema, object[key], context, key));
}

export const propertyCount = ({ min = 0, max = Infinity }): Rule =>
  objectRule((object) => {
    const count = Object.keys(object).length;
    const bound = brokenBound(count, min, max);
    return bound ? [problem(object, (say) => say.keyCount(bound, count))] : [];
  });

export const propertyNames = (schema: z.ZodType): Rule =>
  objectRule((object, context) =>
    Object.keys(object)
      .filter((key) => !passes(schema, key, context))
      .map((key) => problem(key, (say) => say.badKey, key)),
  );

export const dependentRequired = (needs: Record<string, string[]>): Rule =>
  objectRule((object) =>
    Object.entries(needs)
      .filter(([given]) => Object.hasOwn(object, given))
      .flatMap(([given, names]) =>
        names
          .filter((name) => !Object.hasOwn(object, name))
          .map((name) => problem(undefined, (say) => say.requiredWith(given), name)),
      ),
  );

export const dependentSchemas = (schemas: Record<string, z.ZodType>): Rule =>
  objectRule((object, context) =>
    Object.entries(schemas).flatMap(([key, schema]) =>
      Object.hasOwn(object, key) ? issuesOf(schema, object, context) : [],
    ),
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
  rule((value, context) => {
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
  }, schema);
