// From a contract to a generated folder: the model, its files, and the folder that gets them.

import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { isGenerated, loadFiles } from '../runtime/compiled/load-folder.js';
import type { CompiledApi } from '../runtime/core/declaration/catalog.js';
import { UsageError } from '../runtime/core/errors.js';
import { compileModel, type Lock } from './compile-model.js';
import type { Diagnostic } from './diagnostics.js';
import { emit } from './emit/emit.js';
import { findApiFiles } from './load/api-folder.js';
import { shownLocation } from './load/source.js';
import type { ApiModel } from './model.js';
import { type GeneratedPlan, planGenerated, readLock } from './output/generated.js';
import { refuseFile } from './output/plan.js';
import { updateFolder } from './output/write.js';
import { GENERATED_ROOT, resolveSource, SOURCES_ROOT } from './sources.js';

export interface CompileOptions {
  /** A file, a URL, or an `openapi/<api>` folder, whose overlay, guides and extension are then used. */
  contract: string;
  overlay?: string;
  name?: string;
  /** Also validates the contract in full. */
  strict?: boolean;
  allowOutsideRefs?: boolean;
  /** `Name: value` lines for a contract behind a login. They go to its own origin only. */
  header?: string[];
  /** The generated folder. What it already holds keeps tool names stable. */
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

/** Keeps the names of an earlier model, as its generated folder would. */
export const lockOf = ({ tools }: ApiModel): Lock => ({
  tools: tools.map(({ name, operationId, request: { method, path } }) => ({ name, operationId, method, path })),
});

/** The model, with the tool names that `lock` or `out` has locked. */
export async function readModel({
  contract,
  overlay,
  out,
  ...options
}: CompileOptions & { lock?: Lock }): Promise<Omit<Compilation, 'files'>> {
  const source = resolveSource(contract);
  if (out !== undefined) refuseFile(out);
  const lockWarnings: Diagnostic[] = [];
  const { model, warnings, files } = await compileModel({
    ...source,
    ...options,
    overlay: overlay ?? source.overlay,
    lock: options.lock ?? (out === undefined ? undefined : readLock(out, lockWarnings)),
  });
  return { model, warnings: [...lockWarnings, ...warnings], sources: files };
}

/** An overlay and an extension hold safety rules, so a bare contract must not replace the tools that were made with them. */
function refuseLostRules(out: string, { contract, overlay }: CompileOptions): void {
  if (basename(dirname(resolve(out))) !== GENERATED_ROOT) return;
  const folder = join(out, '../..', SOURCES_ROOT, basename(resolve(out)));
  const [kept, given] = [findApiFiles(folder), resolveSource(contract)];
  const lost = (!(overlay ?? given.overlay) && kept.overlay) || (!given.extension && kept.extension);
  if (!lost) return;
  const shown = shownLocation(contract);
  throw new UsageError(
    `Nothing was written: ${out} is made with ${lost}, whose rules ${shown} alone would drop. ` +
      `Run \`opuntia update ${folder} --from ${shown}\`, or give ${lost === kept.overlay ? '--overlay, or ' : ''}another folder with --out.`,
  );
}

function emitFor(root: string, model: ApiModel, contract: string): Promise<Compilation['files']> {
  const { extension } = resolveSource(contract);
  return emit(model, extension && relative(root, extension).replaceAll(sep, '/'));
}

/** Where neither the options nor a folder name the output, the API's own name does, and only a first pass tells it. */
export async function compileForFolder(
  options: CompileOptions,
  report: (warnings: Diagnostic[]) => void,
): Promise<Compilation & { out: string }> {
  const { defaultName } = resolveSource(options.contract);
  const named = options.out ?? (defaultName && !options.name ? join(GENERATED_ROOT, defaultName) : undefined);
  const first = await readModel({ ...options, out: named });
  const out = named ?? join(GENERATED_ROOT, first.model.api.name);
  refuseLostRules(out, options);
  const read = !named && isGenerated(out) ? await readModel({ ...options, out }) : first;
  const files = emitFor(out, read.model, options.contract);
  // Finding a warning's line takes a while, which is best spent as the second thread ends its work.
  report(read.warnings);
  return { ...read, out, files: await files };
}

export const writeGenerated = (out: string, files: Compilation['files']): Promise<GeneratedPlan> =>
  updateFolder(out, () => planGenerated(out, files));

/** Compiles a contract, and writes it to `out` if that is given. `api` is what `createServer` takes. */
export async function compile(options: CompileOptions): Promise<Compilation & { api: CompiledApi }> {
  const { contract, out } = options;
  const read = await readModel(options);
  const root = resolve(out ?? '.');
  const files = await emitFor(root, read.model, contract);
  if (out !== undefined) {
    refuseLostRules(out, options);
    await writeGenerated(out, files);
  }
  return { ...read, files, api: loadFiles({ root, files }) };
}
