import { z } from 'zod';
import { FORMATS, type Format } from './formats.js';
import { fitsPattern } from './pattern.js';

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
export const matches =
  (pattern: string): z.core.CheckFn<string> =>
  ({ value, issues }) => {
    if (fitsPattern(pattern, value)) return;
    issues.push({ code: 'invalid_format', format: 'regex', pattern: `/${pattern}/u`, input: value, continue: true });
  };
