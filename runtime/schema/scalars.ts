import { z } from 'zod';
import { FORMATS, type Format } from './formats.js';
import { fitsPattern } from './pattern.js';
import { issuesOf, type Rule, rule } from './rule.js';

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
    if (issues.length > 0 || fitsPattern(pattern, String(value), context)) return issues;
    return [{ code: 'invalid_format', format: 'regex', pattern: `/${pattern}/u`, input: String(value) }];
  });
