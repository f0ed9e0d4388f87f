import { readFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { freshPath, ROOT } from '../harness/workspace.js';

/** The statements by which the guard finds an earlier write. Here each finds nothing. */
const LOOK_UPS = /\b(idByRequestId|identicalWrites|similarWrites)\(tx,/g;

const forget: Plugin = {
  name: 'forget',
  setup: ({ onLoad }) =>
    onLoad({ filter: /writes[\\/]guard\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(LOOK_UPS, '(async () => [])(tx,'),
      loader: 'ts',
    })),
};

/** Builds the command line with its guard against repeats cut out, since the product has no switch for that. */
export async function buildUnguarded(): Promise<string> {
  const outdir = freshPath('unguarded');
  await build({
    absWorkingDir: ROOT,
    entryPoints: ['cli/main.ts'],
    outdir,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [forget],
  });
  return `${outdir}/main.js`;
}
