// Bundles the package into dist/. Each dynamic import becomes a chunk, so a command loads only what it uses.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist/chunks', { recursive: true, force: true });
await build({
  entryPoints: {
    cli: 'cli/main.ts',
    index: 'index.ts',
    tool: 'runtime/tool.ts',
    // `opuntia build` bundles these into a server.
    launcher: 'cli/launcher.ts',
    'built-server': 'cli/built-server.ts',
    sandbox: 'sandbox/index.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
});
