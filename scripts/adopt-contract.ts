import { copyFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { count, describeWrite, printWarnings } from '../cli/generate/report.js';
import { CompileError, type Diagnostic } from '../generator/diagnostics.js';
import { snapshotOf } from '../generator/init/snapshot.js';
import { findApiFiles } from '../generator/load/api-folder.js';
import type { ApiModel } from '../generator/model.js';
import { planGeneration } from '../generator/output/generation.js';
import { writeOutput } from '../generator/output/write.js';
import { GENERATED_ROOT, SOURCES_ROOT } from '../generator/sources.js';

/** Makes a file or URL the contract of `openapi/<api>`, and regenerates. It is tried on a copy of the folder first. */
export async function adoptContract(api: string, from: string): Promise<ApiModel> {
  console.error(`Reading ${from}`);
  const folder = join(SOURCES_ROOT, api);
  const { file, text } = await snapshotOf(from);
  const copy = mkdtempSync(join(tmpdir(), 'opuntia-'));
  const contract = join(copy, basename(findApiFiles(folder).contract ?? file));
  const atRealPlace = ({ place, ...rest }: Diagnostic): Diagnostic => ({
    ...rest,
    place: { ...place, file: place.file === contract ? from : place.file.replace(copy, folder) },
  });

  try {
    cpSync(folder, copy, { recursive: true });
    writeFileSync(contract, text);
    const { model, plan, warnings } = await planGeneration({ contract: copy, out: join(GENERATED_ROOT, api) });
    printWarnings(warnings.map(atRealPlace));
    writeOutput(plan);
    copyFileSync(contract, join(folder, basename(contract)));
    console.error(`${describeWrite(plan)} (${count(model.tools.length, 'tool')})`);
    return model;
  } catch (error) {
    throw error instanceof CompileError ? new CompileError(error.diagnostics.map(atRealPlace)) : error;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
