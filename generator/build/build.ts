import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { filesIn } from '../../runtime/compiled/generated-files.js';
import { loadFiles } from '../../runtime/compiled/load-folder.js';
import {
  BUILT_SCHEMAS_FILE,
  BUILT_TOOLS_FILE,
  CATALOG_FILE,
  type Catalog,
  REFERENCE_FILE,
  SEARCH_FILE,
  toolFile,
} from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { type Files, type Plan, planOutput } from '../output/plan.js';
import { writeOutput } from '../output/write.js';
import { escapeBeyondAscii } from './ascii.js';
import { bundleServer, bundleTools } from './bundle.js';
import { type IdentityOptions, identityOf } from './identity.js';
import { licencesOf } from './licences.js';
import { choosePlatforms, nativeFiles } from './native.js';
import { LICENCES_FILE, packagingFiles } from './packaging.js';

export interface BuildOptions extends IdentityOptions {
  out: string;
  /** Those that get a copy of SQLite. By default, those installed here. */
  platforms?: string[];
  /** Also writes the build as a desktop bundle. */
  mcpb?: boolean;
  /** Includes the sandbox, for an API that it stands in for. */
  sandbox?: boolean;
  progress(message: string): void;
}

const compactJson = (value: unknown): string => escapeBeyondAscii(JSON.stringify(value));

function zip(files: Files): Uint8Array {
  const entries = [...files].map(([path, contents]) => [path, Buffer.from(contents)]);
  // A zip records local time, so a local date gives the same bytes in every time zone.
  return zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0, 1, 12) });
}

function requireToolFiles(dir: string, { tools }: Catalog): void {
  const missing = tools.map((tool) => join(dir, toolFile(tool))).find((file) => !existsSync(file));
  if (missing) throw new UsageError(`${missing} is missing. \`opuntia generate\` restores it.`);
}

/** Writes a folder that runs with nothing installed. The same input gives the same bytes. */
export async function buildServer(dir: string, options: BuildOptions): Promise<{ plan: Plan; platforms: string[] }> {
  const { out, progress, sandbox = false } = options;
  if (existsSync(join(out, CATALOG_FILE))) {
    throw new UsageError(`${out} is a generated folder, which a build would replace. Choose another with --out.`);
  }
  const generated = filesIn(dir);
  const { catalog, loadReference, loadSearchData } = loadFiles(generated);
  const identity = identityOf(catalog, options);
  const platforms = choosePlatforms(options.platforms);
  requireToolFiles(dir, catalog);
  (await import('./type-check.js')).typeCheck(generated.root, progress);

  progress('Bundling');
  const bundle = await bundleServer(sandbox);
  const files = new Map<string, string | Uint8Array>([
    ...bundle.files,
    [`data/${CATALOG_FILE}`, compactJson({ ...catalog, tools: catalog.tools.map(({ inputSchema, ...tool }) => tool) })],
    [`data/${BUILT_SCHEMAS_FILE}`, catalog.tools.map(({ inputSchema }) => compactJson(inputSchema)).join('\n')],
    [`data/${REFERENCE_FILE}`, compactJson(await loadReference())],
    [`data/${SEARCH_FILE}`, compactJson(await loadSearchData())],
    [`data/${BUILT_TOOLS_FILE}`, await bundleTools(generated, catalog)],
    [LICENCES_FILE, licencesOf(bundle.inputs)],
    ...(await nativeFiles(platforms, progress)),
    ...packagingFiles(catalog, identity, platforms),
  ]);
  if (options.mcpb) {
    progress('Packing the desktop bundle');
    files.set(`${catalog.api.name}-${identity.packageVersion}.mcpb`, zip(files));
  }
  const plan = planOutput(out, files);
  writeOutput(plan);
  return { plan, platforms };
}
