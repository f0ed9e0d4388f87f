import { CATALOG_FILE, REFERENCE_FILE, SEARCH_FILE, toolFile } from '../../runtime/core/declaration/catalog.js';
import type { ApiModel } from '../model.js';
import { buildSearchData } from '../search/search-data.js';
import { createZodEmitter } from '../zod/emitter.js';
import { buildCatalog, buildReference } from './catalog.js';
import { emitSchema, emitTool, schemaFile } from './code.js';
import { printJson } from './print.js';
import { emitReadme } from './readme.js';
import { nameReplies } from './reply-schemas.js';

/** The text of each file of a generated folder, by its path. The same model gives the same bytes. */
export function emit(model: ApiModel): Map<string, string> {
  const { schemas, replies } = nameReplies(model);
  const zod = createZodEmitter(schemas);
  const files = new Map<string, string>();
  for (const tool of model.tools) files.set(toolFile(tool), emitTool(tool, replies.get(tool.name), zod));
  for (const name of Object.keys(schemas)) files.set(schemaFile(name), emitSchema(name, zod));
  return files
    .set(CATALOG_FILE, printJson(buildCatalog(model)))
    .set(REFERENCE_FILE, printJson(buildReference(model)))
    .set(SEARCH_FILE, printJson(buildSearchData(model)))
    .set('README.md', emitReadme(model));
}
