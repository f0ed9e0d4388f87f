import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Catalog, CatalogTool, CompiledApi } from '../core/declaration/catalog.js';
import { CATALOG_FILE, REFERENCE_FILE, SEARCH_FILE } from '../core/declaration/catalog.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { messageOf, UsageError } from '../core/errors.js';

/** What `generate` or `build` wrote, on disk or in memory. */
export interface GeneratedFiles {
  /** Names the place in messages. */
  root: string;
  /** Takes a path from the root, with forward slashes. */
  read(path: string): string;
}

export function filesIn(dir: string): GeneratedFiles {
  const root = resolve(dir);
  return { root, read: (path) => new TextDecoder().decode(readFileSync(join(root, path))) };
}

function readData<T>({ root, read }: GeneratedFiles, path: string): T {
  try {
    return JSON.parse(read(path));
  } catch (error) {
    throw new UsageError(`Cannot read ${join(root, path)}: ${messageOf(error)}. Generate the folder again.`);
  }
}

/** Only the catalog is read now; all else is read when it is asked for. */
export function openCompiled(
  files: GeneratedFiles,
  loadCode: (tool: CatalogTool) => Promise<ToolDeclaration>,
): CompiledApi {
  const catalog = readData<Catalog | null>(files, CATALOG_FILE);
  if (catalog?.format !== 1 || !Array.isArray(catalog.tools)) {
    throw new UsageError(`${join(files.root, CATALOG_FILE)} is not a catalog that \`opuntia generate\` wrote.`);
  }
  return {
    catalog,
    async loadTool(name) {
      const tool = catalog.tools.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`${files.root} has no tool named ${name}.`);
      return loadCode(tool);
    },
    loadReference: async () => readData(files, REFERENCE_FILE),
    loadSearchData: async () => readData(files, SEARCH_FILE),
  };
}
