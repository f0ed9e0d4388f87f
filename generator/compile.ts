import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadFiles, readCatalog } from '../runtime/compiled/load-folder.js';
import { CATALOG_FILE, type Catalog, type CompiledApi } from '../runtime/core/declaration/catalog.js';
import { UsageError } from '../runtime/core/errors.js';
import { compileModel } from './compile-model.js';
import type { Diagnostic } from './diagnostics.js';
import { buildCatalog } from './emit/catalog.js';
import { emit } from './emit/emit.js';
import type { ApiModel } from './model.js';
import { planGenerated } from './output/destination.js';
import { writeOutput } from './output/write.js';
import { resolveSource } from './sources.js';

export interface CompileOptions {
  /** A file, a URL, or an `openapi/<api>` folder, whose overlay and guides are then used. */
  contract: string;
  overlay?: string;
  name?: string;
  /** Also validates the contract in full. */
  strict?: boolean;
  allowOutsideRefs?: boolean;
  /** The generated folder. Its catalog, if it has one, keeps tool names stable. */
  out?: string;
}

export interface Compilation {
  model: ApiModel;
  warnings: Diagnostic[];
  /** The files that were read. */
  sources: string[];
  /** The text of each generated file, by its path. */
  files: Map<string, string>;
}

function readLock(out: string | undefined, warnings: Diagnostic[]): Catalog | undefined {
  if (out === undefined || !existsSync(join(out, CATALOG_FILE))) return undefined;
  try {
    return readCatalog(out);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    warnings.push({
      severity: 'warning',
      code: 'unreadable-catalog',
      place: { file: join(out, CATALOG_FILE) },
      message: 'The earlier catalog cannot be read, so tools are named afresh.',
      advice: 'To keep every name, restore the file (either side of a merge conflict will do) and generate again.',
    });
    return undefined;
  }
}

/** Keeps the names of an earlier model, as its catalog would. */
export const lockOf = (model: ApiModel): Catalog => buildCatalog(model);

/** The model, with the tool names that `lock` or `out` has locked. */
export async function readModel({
  contract,
  overlay,
  out,
  ...options
}: CompileOptions & { lock?: Catalog }): Promise<Omit<Compilation, 'files'>> {
  const source = resolveSource(contract);
  const lockWarnings: Diagnostic[] = [];
  const { model, warnings, files } = await compileModel({
    ...source,
    ...options,
    overlay: overlay ?? source.overlay,
    lock: options.lock ?? readLock(out, lockWarnings),
  });
  return { model, warnings: [...lockWarnings, ...warnings], sources: files };
}

/** Compiles a contract, and writes it to `out` if that is given. `api` is what `createServer` takes. */
export async function compile(options: CompileOptions): Promise<Compilation & { api: CompiledApi }> {
  const read = await readModel(options);
  const files = emit(read.model);
  if (options.out !== undefined) writeOutput(planGenerated(options.out, files, options));
  const api = loadFiles({ root: options.contract, read: (path) => files.get(path) ?? '' });
  return { ...read, files, api };
}
