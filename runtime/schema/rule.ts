// The base of every helper: a zod schema that judges the caller's own value and gives it back untouched.
import { z } from 'zod';

export type Issue = z.core.$ZodRawIssue;
export type Context = z.core.ParseContextInternal;
export type Rule<Value = unknown> = z.ZodType<Value, Value>;

type Judge = (value: unknown, context: Context) => Issue[];

interface RuleDef extends z.core.$ZodTypeDef {
  judge: Judge;
}

const ZodRule = z.core.$constructor<z.ZodType, RuleDef>('ZodRule', (schema, def) => {
  z.ZodType.init(schema, def);
  schema._zod.parse = (payload, context) => {
    for (const issue of def.judge(payload.value, context)) payload.issues.push(issue);
    return payload;
  };
});

export const rule = <Value = unknown>(judge: Judge): Rule<Value> =>
  new ZodRule({ type: 'custom', judge }) as Rule<Value>;

/** Runs a schema within the parse that is under way. With `key`, the value is that part of the one being judged. */
export function issuesOf(schema: z.ZodType, value: unknown, context: Context, key?: string | number): Issue[] {
  const { issues } = schema._zod.run({ value, issues: [] }, context) as z.core.ParsePayload;
  return key === undefined ? issues : issues.map((issue) => ({ ...issue, path: [key, ...(issue.path ?? [])] }));
}

export const passes = (schema: z.ZodType, value: unknown, context: Context): boolean =>
  issuesOf(schema, value, context).length === 0;

export const problem = (input: unknown, message: string, ...path: (string | number)[]): Issue => ({
  code: 'custom',
  input,
  message,
  path,
});
