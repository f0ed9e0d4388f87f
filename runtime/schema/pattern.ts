// Validation is synchronous, so the engine for patterns is required, and only when a call first has such a pattern.
import { createRequire } from 'node:module';
import { engineFile } from '../core/package-files.js';
import type * as Engine from './pattern-engine.js';

/** What backtracking may take in one call, which is some tens of milliseconds, and for each character that it is given. */
const STEPS = { perCall: 300_000, perCharacter: 16 };

export const newAllowance = (): Engine.Allowance => ({ steps: STEPS.perCall });

const matchers = new Map<string, Engine.Matcher>();

/** Gives `undefined` for a text that cannot be judged within the allowance. */
export function runPattern(source: string, text: string, allowance: Engine.Allowance): boolean | undefined {
  let matcher = matchers.get(source);
  if (!matcher) {
    const engine: typeof Engine = createRequire(import.meta.url)(engineFile('pattern-engine.cjs'));
    matcher = engine.compilePattern(source);
    matchers.set(source, matcher);
  }
  allowance.steps += STEPS.perCharacter * (text.length + 1);
  return matcher(text, allowance);
}
