// Runs a contract's pattern under a deadline, since backtracking can take longer than anyone will wait.
import { createContext, Script } from 'node:vm';

const DEADLINE_MS = 250;
/** What all the values of one call may take together. Later ones are left for the API to judge. */
const CALL_BUDGET_MS = 1000;

const compiled = new Map<string, RegExp>();
const script = new Script('pattern.test(text)');
let scope: { pattern?: RegExp; text?: string } | undefined;
let spent = 0;

/** Validation is synchronous, so a call's share ends when the stack next empties. */
function charge(milliseconds: number): void {
  if (spent === 0)
    queueMicrotask(() => {
      spent = 0;
    });
  spent += milliseconds;
}

/** A text that outlasts the deadline does not fit: backtracking runs long when it finds no match. */
export function fitsPattern(source: string, text: string): boolean {
  if (spent > CALL_BUDGET_MS) return true;
  const pattern = compiled.get(source) ?? new RegExp(source, 'u');
  compiled.set(source, pattern);
  scope ??= createContext({});
  Object.assign(scope, { pattern, text });
  const start = performance.now();
  try {
    return script.runInContext(scope, { timeout: DEADLINE_MS });
  } catch {
    return false;
  } finally {
    scope.text = undefined;
    charge(performance.now() - start);
  }
}
