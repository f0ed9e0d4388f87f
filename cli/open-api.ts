import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isGenerated, loadFolder } from '../runtime/compiled/load-folder.js';
import type { CompiledApi } from '../runtime/core/declaration/catalog.js';
import { UsageError } from '../runtime/core/errors.js';
import { packageFile } from '../runtime/core/package-files.js';

/** Takes a path, or the bare name of an API: this project's own if it has one, or else one that ships with Opuntia. */
export function findGenerated(given: string): string | undefined {
  const named = /^[\w-]+$/.test(given) ? [join('generated', given), packageFile('generated', given)] : [];
  return [given, ...named].find(isGenerated);
}

/** Opens a generated folder or, failing that, compiles a contract, URL or `openapi/<api>` folder in memory. */
export async function openApi(given: string): Promise<CompiledApi> {
  const folder = findGenerated(given);
  if (folder) return loadFolder(folder);
  if (!existsSync(given) && !/^https?:/i.test(given)) {
    throw new UsageError(`${given} does not exist. Name a generated folder, a contract or its URL.`);
  }
  const [{ compile }, { printWarnings }, { shownLocation }] = await Promise.all([
    import('../generator/compile.js'),
    import('./generate/report.js'),
    import('../generator/load/source.js'),
  ]);
  console.error(`Compiling ${shownLocation(given)}`);
  const { api, warnings } = await compile({ contract: given });
  printWarnings(warnings);
  return api;
}
