import { lockOf } from './compile.js';
import { compileModel } from './compile-model.js';
import { type DiffReport, diffModels } from './diff/diff.js';
import { resolveSource } from './sources.js';

export interface DiffOptions {
  /** Applied to a side that has no overlay of its own. */
  overlay?: string;
  allowOutsideRefs?: boolean;
}

/** Compares two contracts, each a file, a URL or an `openapi/<api>` folder, as regenerating would compile them. */
export async function diff(before: string, after: string, options: DiffOptions = {}): Promise<DiffReport> {
  const sourceOf = (given: string): Parameters<typeof compileModel>[0] => {
    const source = resolveSource(given);
    // The two sides are one API, whatever their folders are called.
    return { ...options, ...source, overlay: source.overlay ?? options.overlay, defaultName: 'api' };
  };
  const { model: old } = await compileModel(sourceOf(before));
  const { model: now } = await compileModel({ ...sourceOf(after), lock: lockOf(old) });
  return diffModels(old, now);
}
