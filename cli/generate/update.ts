import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type CompileOptions, readModel } from '../../generator/compile.js';
import { CompileError } from '../../generator/diagnostics.js';
import { diffModels } from '../../generator/diff/diff.js';
import { formatDiff } from '../../generator/diff/format.js';
import type { FetchOptions } from '../../generator/init/snapshot.js';
import { originOf, replaceContract } from '../../generator/init/update.js';
import { shownLocation } from '../../generator/load/source.js';
import type { ApiModel } from '../../generator/model.js';
import { apiFolders, folderSource, GENERATED_ROOT, isFolder } from '../../generator/sources.js';
import { UsageError } from '../../runtime/core/errors.js';
import { regenerate } from './run.js';

export interface UpdateFlags extends FetchOptions {
  /** Stands in for the overlay's `extends`. */
  from?: string;
  report?: string;
}

type Section = (format: 'text' | 'markdown') => string;

/** There is none before the first fetch, or once the overlay has been mended to fit the next contract. */
async function earlierModel(job: CompileOptions): Promise<ApiModel | undefined> {
  try {
    return folderSource(job.contract) && (await readModel(job)).model;
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

async function updateApi(folder: string, origin: string, options: FetchOptions): Promise<Section> {
  console.error(`Updating ${folder} from ${shownLocation(origin)}`);
  const job = {
    contract: folder,
    allowOutsideRefs: options.allowOutsideRefs,
    out: join(GENERATED_ROOT, basename(resolve(folder))),
  };
  const before = await earlierModel(job);
  await replaceContract(folder, origin, before, options);
  const { model, warnings } = await regenerate(job);
  const report = diffModels(before ?? { ...model, tools: [] }, model, warnings);
  if (!before) console.error(`${folder}: no earlier contract compiles, so every tool is reported as new.`);
  return (format) => formatDiff(report, format);
}

export async function update(given: string[], { from, report, ...options }: UpdateFlags): Promise<void> {
  const folders = given.length > 0 ? given : apiFolders();
  if (from !== undefined && folders.length > 1) {
    throw new UsageError('--from is for one API. Name its folder, such as openapi/shop.');
  }
  if (options.header && folders.length > 1) {
    throw new UsageError(
      "--header is for one API, so that it goes to no other's host. Name its folder, or set <NAME>_CONTRACT_HEADERS.",
    );
  }
  if (report !== undefined) mkdirSync(dirname(report), { recursive: true });
  const sections: Section[] = [];
  for (const folder of folders) {
    if (!isFolder(folder)) throw new UsageError(`${folder} is not a folder. Name one such as openapi/shop.`);
    const origin = from ?? (await originOf(folder));
    if (origin === undefined) {
      const cause = `${folder}: its overlay gives no URL as \`extends\`.`;
      if (given.length > 0) throw new UsageError(`Cannot update ${cause} Add one, or name a contract with --from.`);
      console.error(`Passing over ${cause}`);
      continue;
    }
    const section = await updateApi(folder, origin, options);
    sections.push(section);
    console.log(section('text'));
  }
  if (report !== undefined) writeFileSync(report, sections.map((section) => section('markdown')).join('\n'));
}
