import { dirname, resolve } from 'node:path';
import { zipSync } from 'fflate';
import { extensionOf, isGenerated, loadFiles, readFolder } from '../../runtime/compiled/load-folder.js';
import { bundleExtension } from '../../runtime/compiled/tool-code.js';
import type { Catalog, GeneratedFiles } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { verifyGenerated } from '../output/generated.js';
import { type Files, type Plan, planOutput } from '../output/plan.js';
import { updateFolder } from '../output/write.js';
import { bundleServer, bundleTools, escapeBeyondAscii, type Part } from './bundle.js';
import { type IdentityOptions, identityOf } from './identity.js';
import { BUILT } from './layout.js';
import { choosePlatforms, nativeFiles } from './native.js';
import { LICENCES_FILE, licencesOf, packagingFiles } from './packaging.js';

export interface BuildOptions extends IdentityOptions {
  out: string;
  /** Those that get a copy of SQLite. By default, those installed here. */
  platforms?: string[];
  /** Also writes the build as a desktop bundle. */
  mcpb?: boolean;
  /** Whether the sandbox stands in for this API, and so goes into the build. */
  hasSandbox(catalog: Catalog): boolean;
  /** Type-checks the generated code too, though its hashes prove that it is ours. */
  strict?: boolean;
  progress(message: string): void;
}

const compactJson = (value: unknown): string => escapeBeyondAscii(JSON.stringify(value));

function zip(files: Files): Uint8Array {
  const entries = [...files].map(([path, contents]) => [path, Buffer.from(contents)]);
  // A zip records local time, so a local date gives the same bytes in every time zone.
  return zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0, 1, 12) });
}

async function checkedExtension(
  generated: GeneratedFiles,
  progress: BuildOptions['progress'],
): Promise<Part | undefined> {
  const file = extensionOf(generated);
  if (!file) return undefined;
  progress('Type-checking extend.ts');
  const faults = await (await import('./type-check.js')).extensionFaults(generated);
  if (faults) throw new UsageError(`${faults}\nNothing was built.`);
  const { code, inputs } = await bundleExtension(file);
  return { path: `data/${BUILT.extension}`, text: code, inputs: inputs.map((input) => resolve(dirname(file), input)) };
}

/** Writes a folder that runs with nothing installed. The same input gives the same bytes. */
export async function buildServer(dir: string, options: BuildOptions): Promise<{ plan: Plan; platforms: string[] }> {
  const { out, progress } = options;
  if (isGenerated(out)) {
    throw new UsageError(`${out} is a generated folder, which a build would replace. Choose another with --out.`);
  }
  const generated = readFolder(dir);
  verifyGenerated(generated);
  const { catalog, loadReference, loadSearchData } = loadFiles(generated);
  const identity = identityOf(catalog, options);
  const platforms = choosePlatforms(options.platforms);
  const extension = await checkedExtension(generated, progress);
  if (options.strict) (await import('./type-check.js')).checkGeneratedCode(generated, progress);

  progress('Bundling');
  const [server, tools] = await Promise.all([
    bundleServer({ sandbox: options.hasSandbox(catalog), hasExtension: Boolean(extension) }),
    bundleTools(generated, catalog),
  ]);
  const parts = extension ? [...server, extension] : server;
  const files = new Map<string, string | Uint8Array>([
    ...parts.map(({ path, text }) => [path, text] as const),
    [
      `data/${BUILT.catalog}`,
      compactJson({ ...catalog, tools: catalog.tools.map(({ inputSchema, ...tool }) => tool) }),
    ],
    [`data/${BUILT.inputSchemas}`, catalog.tools.map(({ inputSchema }) => compactJson(inputSchema)).join('\n')],
    [`data/${BUILT.reference}`, compactJson(await loadReference())],
    [`data/${BUILT.search}`, compactJson(await loadSearchData())],
    [`data/${BUILT.tools}`, tools],
    [LICENCES_FILE, licencesOf(parts.flatMap(({ inputs }) => inputs))],
    ...(await nativeFiles(platforms, progress)),
    ...packagingFiles(catalog, identity, platforms),
  ]);
  if (options.mcpb) {
    progress('Packing the desktop bundle');
    files.set(`${catalog.api.name}-${identity.packageVersion}.mcpb`, zip(files));
  }
  return { plan: await updateFolder(out, () => planOutput(out, files)), platforms };
}
