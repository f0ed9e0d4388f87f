// Bundles generated and hand-written TypeScript into what `runBundle` takes.
import { dirname, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import type { GeneratedFiles } from '../core/declaration/catalog.js';
import { messageOf, UsageError } from '../core/errors.js';
import { HOST_MODULES, runBundle } from './run-bundle.js';

const SHARED = { bundle: true, legalComments: 'none', format: 'cjs', write: false, logLevel: 'silent' } as const;

/** Follows imports within the generated files, by paths that do not depend on where these are. */
const generatedCode = ({ files }: GeneratedFiles): Plugin => ({
  name: 'generated',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, importer }) => ({
      namespace: 'generated',
      path: posix.join(posix.dirname(importer), path.replace(/\.js$/, '.ts')),
    }));
    bundler.onLoad({ filter: /./ }, ({ path }) => ({ contents: files.get(path), loader: 'ts' }));
  },
});

/** One generated file and all that it imports. */
export async function bundleCode(files: GeneratedFiles, path: string, options?: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    ...SHARED,
    entryPoints: [`./${path}`],
    plugins: [generatedCode(files)],
    external: [...HOST_MODULES.keys()],
    tsconfigRaw: {},
  });
  return outputFiles[0]?.text ?? '';
}

export const loadToolCode = async <T>(files: GeneratedFiles, path: string): Promise<T> =>
  runBundle(await bundleCode(files, path), path);

/** The user's own files get the host's modules. A library that they import keeps its own zod. */
const hostModules: Plugin = {
  name: 'host-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /^(zod|opuntia\/)/ }, ({ path, importer }) =>
      HOST_MODULES.has(path) && (path !== 'zod' || !importer.includes('node_modules')) ? { external: true } : undefined,
    );
  },
};

/** An extend.ts with its own files and libraries, and the paths of all that went in, from its folder. */
export async function bundleExtension(file: string): Promise<{ code: string; inputs: string[] }> {
  try {
    const { outputFiles, metafile } = await build({
      ...SHARED,
      absWorkingDir: dirname(file),
      entryPoints: [file],
      plugins: [hostModules],
      platform: 'node',
      target: 'node20.19',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': 'moduleUrl' },
      metafile: true,
    });
    return { code: outputFiles[0]?.text ?? '', inputs: Object.keys(metafile.inputs) };
  } catch (error) {
    throw new UsageError(`Cannot load ${file}. ${messageOf(error)}`);
  }
}

export const loadExtensionCode = async (file: string): Promise<unknown> =>
  runBundle((await bundleExtension(file)).code, pathToFileURL(file).href);
