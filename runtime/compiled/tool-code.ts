import { posix } from 'node:path';
import { build, type Plugin } from 'esbuild';
import type { GeneratedFiles } from '../core/declaration/catalog.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { HOST_MODULES, runBundle } from './run-bundle.js';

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

/** One generated file and all that it imports, as `runBundle` takes it. */
export async function bundleCode(files: GeneratedFiles, path: string, minify = false): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`./${path}`],
    plugins: [generatedCode(files)],
    external: [...HOST_MODULES.keys()],
    bundle: true,
    minify,
    legalComments: 'none',
    format: 'cjs',
    tsconfigRaw: {},
    write: false,
    logLevel: 'silent',
  });
  return outputFiles[0]?.text ?? '';
}

export const loadToolCode = async (files: GeneratedFiles, path: string): Promise<ToolDeclaration> =>
  runBundle(await bundleCode(files, path), path);
