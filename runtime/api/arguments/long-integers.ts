import type { z } from 'zod';
import { findingsOf } from './findings.js';
import { type Path, reject } from './problem.js';
import { applyRepairs } from './repair.js';

export interface LongInteger {
  path: Path;
  value: number;
}

/**
 * A rounded id names another record, so a long integer passes only where the schema lists it. Another value is put in
 * its place, which makes the schema say what it lists there.
 */
export function requirePinned(integers: LongInteger[], args: object, input: z.ZodObject): void {
  const probe = applyRepairs(
    args,
    integers.map(({ path }) => ({ path, value: Number.MIN_VALUE })),
  );
  const findings = findingsOf(input.safeParse(probe).error?.issues ?? [], probe);
  const listed = new Map(findings.map(({ path, constants }) => [JSON.stringify(path), constants]));
  const loose = integers.find(({ path, value }) => !listed.get(JSON.stringify(path))?.includes(value));
  if (loose) reject(loose.path, (say) => say.lostDigits);
}
