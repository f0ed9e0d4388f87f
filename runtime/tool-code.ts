import { posix } from 'node:path';
import { compileFunction } from 'node:vm';
import { build, type Plugin } from 'esbuild';
import { z } from 'zod';
import type { ToolDeclaration } from './declaration/tool.js';
import type { GeneratedFiles } from './generated-files.js';
import * as toolFace from './tool.js';

/** Generated code gets the host's own modules, so that its folder needs no `node_modules`. */
const HOST_MODULES = new Map<string, unknown>([
  ['zod', { z }],
  ['opuntia/tool', toolFace],
]);

/** Follows relative imports within the generated files, by paths that do not depend on where these are. */
export const generatedCode = (files: GeneratedFiles): Plugin => ({
  name: 'generated',
  setup(bundler) {
    const namespace = 'generated';
    bundler.onResolve({ filter: /^generated:/ }, ({ path }) => ({ namespace, path: path.slice('generated:'.length) }));
    bundler.onResolve({ filter: /^\./, namespace }, ({ path, importer }) => ({
      namespace,
      path: posix.join(importer, '..', path.replace(/\.js$/, '.ts')),
    }));
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: files.read(path), loader: 'ts' }));
  },
});

/** Runs a generated tool file, with the schemas that its input needs. */
export async function loadToolCode(files: GeneratedFiles, path: string): Promise<ToolDeclaration> {
  const { outputFiles } = await build({
    entryPoints: [`generated:${path}`],
    plugins: [generatedCode(files)],
    external: [...HOST_MODULES.keys()],
    bundle: true,
    write: false,
    format: 'cjs',
    tsconfigRaw: {},
    logLevel: 'silent',
  });
  const module = { exports: {} as { default: ToolDeclaration } };
  const run = compileFunction(outputFiles[0]?.text ?? '', ['module', 'require'], { filename: path });
  run(module, (name: string) => HOST_MODULES.get(name));
  return module.exports.default;
}
