import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../../runtime/core/errors.js';
import { isObject } from '../../runtime/core/json.js';
import { lockOf } from '../compile.js';
import { compileModel } from '../compile-model.js';
import { CompileError, type Diagnostic } from '../diagnostics.js';
import { pairTools } from '../diff/pairing.js';
import { findApiFiles } from '../load/api-folder.js';
import { parseSource } from '../load/parse.js';
import { isUrl, readSource, shownLocation } from '../load/source.js';
import type { ApiModel } from '../model.js';
import { type FetchOptions, snapshotOf } from './snapshot.js';

/** The URL that an API folder's overlay gives as `extends`. */
export async function originOf(folder: string): Promise<string | undefined> {
  const { overlay } = findApiFiles(folder);
  const { value } = overlay ? await parseSource(await readSource(overlay)) : {};
  return isObject(value) && typeof value.extends === 'string' && isUrl(value.extends) ? value.extends : undefined;
}

/** Makes a file or URL the contract of an API folder. It is read once, and those very bytes must compile first. */
export async function replaceContract(
  folder: string,
  from: string,
  before: ApiModel | undefined,
  options: FetchOptions,
): Promise<void> {
  const files = findApiFiles(folder);
  const { file, text } = await snapshotOf(from, { ...options, name: before?.api.name ?? basename(resolve(folder)) });
  const contract = files.contract ?? join(folder, file);
  const scratch = mkdtempSync(join(tmpdir(), 'opuntia-'));
  const trial = join(scratch, basename(contract));
  const atOrigin = (problem: Diagnostic): Diagnostic =>
    problem.place.file === trial ? { ...problem, place: { ...problem.place, file: shownLocation(from) } } : problem;
  try {
    writeFileSync(trial, text);
    const lock = before && lockOf(before);
    const { model } = await compileModel({ ...files, contract: trial, defaultName: basename(resolve(folder)), lock });
    if (before?.tools.length && pairTools(before, model).pairs.length === 0) {
      throw new UsageError(
        `Nothing was changed: the contract at ${shownLocation(from)} would remove every tool of ${folder}. ` +
          `If that is meant, save it as ${contract} and run \`opuntia generate\`.`,
      );
    }
  } catch (error) {
    throw error instanceof CompileError ? new CompileError(error.diagnostics.map(atOrigin)) : error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  writeFileSync(contract, text);
}
