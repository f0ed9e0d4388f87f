import { type Catalog, type CompiledApi, toolFile } from '../core/declaration/catalog.js';
import { filesIn, type GeneratedFiles, openCompiled } from './generated-files.js';

export const loadFiles = (files: GeneratedFiles): CompiledApi =>
  openCompiled(files, async (tool) => (await import('./tool-code.js')).loadToolCode(files, toolFile(tool)));

/** Opens a folder that `opuntia generate` wrote. It needs no `node_modules` near it. */
export const loadFolder = (dir: string): CompiledApi => loadFiles(filesIn(dir));

export const readCatalog = (dir: string): Catalog => loadFolder(dir).catalog;
