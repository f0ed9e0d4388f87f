// Bundles the package into dist/. Each dynamic import becomes a chunk, so a command loads only what it uses.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleWorker } from './bundle-worker.mjs';

const SHARED = { bundle: true, packages: 'external', platform: 'node', target: 'node20.19' };

rmSync('dist/chunks', { recursive: true, force: true });
await build({
  ...SHARED,
  entryPoints: {
    cli: 'cli/main.ts',
    index: 'index.ts',
    tool: 'runtime/tool.ts',
    extend: 'runtime/extend.ts',
    'emit-worker': 'generator/emit/worker.ts',
    // `opuntia build` bundles these into a server.
    launcher: 'cli/launcher.ts',
    'built-server': 'cli/built-server.ts',
    sandbox: 'sandbox/index.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
});
await build({
  ...SHARED,
  entryPoints: ['runtime/schema/pattern-engine.ts'],
  outfile: 'dist/pattern-engine.cjs',
  format: 'cjs',
});
await bundleWorker();
