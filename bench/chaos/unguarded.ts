import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { freshPath, ROOT } from '../harness/workspace.js';

const FORGETFUL = fileURLToPath(new URL('forgetful-ledger.ts', import.meta.url));

const forget: Plugin = {
  name: 'forget',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/ledger\.js$/ }, ({ importer }) =>
      /(admission|approval)\.ts$/.test(importer) ? { path: FORGETFUL } : undefined,
    ),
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
