import { canonicalJson, isObject } from '../../runtime/core/json.js';
import type { RuleId } from './rules.js';

/** One difference, before it is judged. */
export interface Finding {
  rule: RuleId;
  /** The input, reply field or setting that changed. */
  field?: string;
  detail?: string;
}

export const same = (before: unknown, after: unknown): boolean =>
  before === after || canonicalJson(before ?? null) === canonicalJson(after ?? null);

export const shown = (value: unknown): string =>
  value === undefined ? 'none' : typeof value === 'string' ? value : canonicalJson(value);

/** Of two records, only the keys that differ: a reviewer should not have to find them. */
export function transition(before: unknown, after: unknown): string {
  if (!isObject(before) || !isObject(after)) return `${shown(before)} → ${shown(after)}`;
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
  return keys
    .filter((key) => !same(before[key], after[key]))
    .map((key) => `${key} ${transition(before[key], after[key])}`)
    .join('; ');
}

export function missingFrom<T>(items: readonly T[], others: readonly T[]): T[] {
  const present = new Set(others);
  return items.filter((item) => !present.has(item));
}

export const changed = (rule: RuleId, before: unknown, after: unknown, field?: string): Finding[] =>
  same(before, after) ? [] : [{ rule, field, detail: transition(before, after) }];

/** For a value that has an order: `rules` name a fall and a rise. */
export const moved = (rules: [RuleId, RuleId], before: number, after: number, detail?: string): Finding[] =>
  before === after ? [] : [{ rule: rules[after < before ? 0 : 1], detail }];

/** For a set: `rules` name a member that left and one that came. */
export const members = (rules: [RuleId, RuleId], before: readonly string[], after: readonly string[]): Finding[] => [
  ...missingFrom(before, after).map((field) => ({ rule: rules[0], field })),
  ...missingFrom(after, before).map((field) => ({ rule: rules[1], field })),
];

/** For a setting that may be absent: `rules` name its removal, its arrival and a change to it. */
export function setting(rules: [RuleId, RuleId, RuleId], before: unknown, after: unknown, field?: string): Finding[] {
  return changed(rules[after === undefined ? 0 : before === undefined ? 1 : 2], before, after, field);
}
