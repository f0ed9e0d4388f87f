import { compileFunction } from 'node:vm';
import { build } from 'esbuild';
import { z } from 'zod';
import type { ToolDeclaration } from './declaration/tool.js';
import * as toolFace from './tool.js';

/** Generated code gets the host's own modules, so that its folder needs no `node_modules`. */
const HOST_MODULES = new Map<string, unknown>([
  ['zod', { z }],
  ['opuntia/tool', toolFace],
]);

/** Runs a generated tool file, with the schemas that its input needs. */
export async function loadToolCode(file: string): Promise<ToolDeclaration> {
  const { outputFiles } = await build({
    entryPoints: [file],
    bundle: true,
    write: false,
    format: 'cjs',
    external: [...HOST_MODULES.keys()],
    tsconfigRaw: {},
    logLevel: 'silent',
  });
  const module = { exports: {} as { default: ToolDeclaration } };
  const run = compileFunction(outputFiles[0]?.text ?? '', ['module', 'require'], { filename: file });
  run(module, (name: string) => HOST_MODULES.get(name));
  return module.exports.default;
}
