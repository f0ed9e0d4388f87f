// The base of every helper: a zod schema that judges the caller's own value and gives it back untouched.
import { z } from 'zod';
import { RULE_MESSAGES, type RuleMessages } from './messages.js';

export type Issue = z.core.$ZodRawIssue;
export type Context = z.core.ParseContextInternal;
export type Rule<Value = unknown> = z.ZodType<Value, Value>;

type Judge = (value: unknown, context: Context) => Issue[];

interface RuleDef extends z.core.$ZodTypeDef {
  judge: Judge;
  /** The schema that it wraps, where the host looks for the names of fields. */
  innerType?: z.ZodType;
}

const ZodRule = z.core.$constructor<z.ZodType, RuleDef>('ZodRule', (schema, def) => {
  z.ZodType.init(schema, def);
  schema._zod.parse = (payload, context) => {
    for (const issue of def.judge(payload.value, context)) payload.issues.push(issue);
    return payload;
  };
});

export const rule = <Value = unknown>(judge: Judge, innerType?: z.ZodType): Rule<Value> =>
  new ZodRule({ type: 'custom', judge, innerType }) as Rule<Value>;

/** Runs a schema within the parse that is under way. With `key`, the value is that part of the one being judged. */
export function issuesOf(schema: z.ZodType, value: unknown, context: Context, key?: string | number): Issue[] {
  const { issues } = schema._zod.run({ value, issues: [] }, context) as z.core.ParsePayload;
  return key === undefined ? issues : issues.map((issue) => ({ ...issue, path: [key, ...(issue.path ?? [])] }));
}

export const passes = (schema: z.ZodType, value: unknown, context: Context): boolean =>
  issuesOf(schema, value, context).length === 0;

/** An issue that zod has no code for. Its `params` hold the sentence in each language. */
export function problem(input: unknown, describe: (say: RuleMessages) => string, ...path: (string | number)[]): Issue {
  const params = Object.fromEntries(Object.entries(RULE_MESSAGES).map(([language, say]) => [language, describe(say)]));
  return { code: 'custom', input, message: params.en, params, path };
}

/** The bound that a count breaks, if it breaks one. */
export function brokenBound(count: number, min: number, max: number): string | undefined {
  if (count < min) return `>= ${min}`;
  return count > max ? `<= ${max}` : undefined;
}
