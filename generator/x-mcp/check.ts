import type { z } from 'zod';
import { type Key, pointerTo, valueAtPointer } from '../contract/pointer.js';
import { didYouMean } from '../diagnostics.js';

export interface Fault {
  pointer: string;
  message: string;
  advice: string;
}

/** The keys that a schema allows at a path. */
function keysAt(schema: z.core.$ZodType, path: readonly PropertyKey[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [key, ...rest] = path;
  if ('innerType' in def) return keysAt(def.innerType, path);
  if (def.type === 'union') return def.options.flatMap((option) => keysAt(option, path));
  if (def.type === 'array') return keysAt(def.element, rest);
  if (def.type === 'record') return keysAt(def.valueType, rest);
  if (def.type !== 'object') return [];
  if (key === undefined) return Object.keys(def.shape);
  const member = def.shape[String(key)];
  return member ? keysAt(member, rest) : [];
}

/** A union reports every branch. The last is the object beside `false`, which is what the author meant. */
function unwrap(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  const branch = issue.code === 'invalid_union' ? issue.errors.at(-1) : undefined;
  return branch?.flatMap((inner) => unwrap({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

function faultsOf(issue: z.core.$ZodIssue, schema: z.ZodType, root: unknown): Fault[] {
  const pointer = pointerTo('', ...(issue.path as Key[]));
  if (issue.code === 'unrecognized_keys') {
    const known = [...new Set(keysAt(schema, issue.path))];
    return issue.keys.map((key) => ({
      pointer: pointerTo(pointer, key),
      message: `Unknown key "${key}".`,
      advice: didYouMean(key, known, `The keys here are ${known.join(', ')}.`),
    }));
  }
  const value = valueAtPointer(root, pointer);
  const subject = issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'The value';
  const found = value === undefined ? 'is missing' : `cannot be ${JSON.stringify(value).slice(0, 60)}`;
  const choices = issue.code === 'invalid_value' ? issue.values.map(String) : [];
  const expected = issue.message.replace(/^Invalid \w+: /, '');
  const advice = didYouMean(String(value), choices, 'docs/overlay.md describes each key.');
  return [{ pointer, message: `${subject} ${found}: ${expected}.`, advice }];
}

/** Gives the parsed value, or reports each fault at its pointer from the value. */
export function check<T>(schema: z.ZodType<T>, value: unknown, report: (fault: Fault) => void): T | undefined {
  const result = schema.safeParse(value);
  for (const issue of result.error?.issues.flatMap(unwrap) ?? []) faultsOf(issue, schema, value).forEach(report);
  return result.data;
}
