// Runs a contract's pattern under a deadline, since backtracking can take longer than anyone will wait.
import { createContext, Script } from 'node:vm';
import type { Context } from './rules.js';

const DEADLINE_MS = 150;
/** What all the values of one call may take together. Later ones are left for the API to judge. */
const CALL_BUDGET_MS = 1000;

const compiled = new Map<string, RegExp>();
const script = new Script('pattern.test(text)');
let scope: { pattern?: RegExp; text?: string } | undefined;

function attempt(source: string, text: string): boolean | undefined {
  const pattern = compiled.get(source) ?? new RegExp(source, 'u');
  compiled.set(source, pattern);
  scope ??= createContext({});
  Object.assign(scope, { pattern, text });
  try {
    return script.runInContext(scope, { timeout: DEADLINE_MS });
  } catch {
    return undefined;
  } finally {
    scope.text = undefined;
  }
}

/** Gives `undefined` for a text that takes too long. A busy machine can miss one deadline on an easy text, and seldom two. */
export const runPattern = (source: string, text: string): boolean | undefined =>
  attempt(source, text) ?? attempt(source, text);

const spentByCall = new WeakMap<Context, number>();

/** A text that outlasts the deadline does not fit: backtracking runs long when it finds no match. */
export function fitsPattern(source: string, text: string, call: Context): boolean {
  const spent = spentByCall.get(call) ?? 0;
  if (spent > CALL_BUDGET_MS) return true;
  const start = performance.now();
  const verdict = runPattern(source, text) ?? false;
  spentByCall.set(call, spent + performance.now() - start);
  return verdict;
}
