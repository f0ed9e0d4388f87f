import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Catalog, CompiledApi } from './declaration/catalog.js';
import { CATALOG_FILE, REFERENCE_FILE, SEARCH_FILE, toolFile } from './declaration/catalog.js';
import { messageOf, UsageError } from './errors.js';

function readData<T>(folder: string, name: string): T {
  const file = join(folder, name);
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}. \`opuntia generate\` writes this file.`);
  }
}

export function readCatalog(folder: string): Catalog {
  const catalog = readData<Partial<Catalog> | null>(folder, CATALOG_FILE);
  if (catalog?.format !== 1 || !Array.isArray(catalog.tools)) {
    throw new UsageError(`${join(folder, CATALOG_FILE)} is not a catalog that \`opuntia generate\` wrote.`);
  }
  return catalog as Catalog;
}

/** Opens a generated folder. Only its catalog is read now; all else is read when it is first asked for. */
export function loadFolder(dir: string): CompiledApi {
  const folder = resolve(dir);
  const catalog = readCatalog(folder);
  return {
    catalog,
    async loadTool(name) {
      const tool = catalog.tools.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`${folder} has no tool named ${name}.`);
      const { loadToolCode } = await import('./tool-code.js');
      return loadToolCode(join(folder, toolFile(tool)));
    },
    loadReference: async () => readData(folder, REFERENCE_FILE),
    loadSearchData: async () => readData(folder, SEARCH_FILE),
  };
}
