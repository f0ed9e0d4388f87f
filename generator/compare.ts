import { UsageError } from '../runtime/core/errors.js';
import { lockOf } from './compile.js';
import { compileModel } from './compile-model.js';
import { type DiffReport, diffModels } from './diff/diff.js';
import { isUrl } from './load/source.js';
import { resolveSource } from './sources.js';

export interface DiffOptions {
  /** Applied to a side that has no overlay of its own. */
  overlay?: string;
  allowOutsideRefs?: boolean;
  /** Lines of `Name: value`, for a contract behind a login. */
  header?: string[];
}

/** The two sides are one API, whatever their folders are called. Only a name that both state can change. */
const UNNAMED = 'unnamed';

/** Compares two contracts, each a file, a URL or an `openapi/<api>` folder, as regenerating would compile them. */
export async function diff(before: string, after: string, options: DiffOptions = {}): Promise<DiffReport> {
  const origins = new Set([before, after].filter(isUrl).map((url) => URL.parse(url)?.origin));
  if (options.header && origins.size > 1)
    throw new UsageError('--header would go to two hosts. Save one of the contracts as a file first.');
  const sourceOf = (given: string): Parameters<typeof compileModel>[0] => {
    const source = resolveSource(given);
    return { ...options, ...source, overlay: source.overlay ?? options.overlay, defaultName: UNNAMED };
  };
  const { model: old } = await compileModel(sourceOf(before));
  const { model: now, warnings } = await compileModel({ ...sourceOf(after), lock: lockOf(old) });
  if ([old, now].some(({ api }) => api.name === UNNAMED)) old.api.name = now.api.name;
  return diffModels(old, now, warnings);
}
