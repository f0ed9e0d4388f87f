// Keywords about arrays that zod lacks. Each lets any other value pass.

import type { z } from 'zod';
import { canonicalJson } from '../core/json.js';
import { brokenBound, type Context, type Issue, issuesOf, passes, problem, type Rule, rule } from './rule.js';

const arrayRule = (judge: (items: unknown[], context: Context) => Issue[]): Rule =>
  rule((value, context) => (Array.isArray(value) ? judge(value, context) : []));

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
    const bound = brokenBound(count, min, max);
    return bound ? [problem(items, (say) => say.matchingItems(bound, count))] : [];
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
