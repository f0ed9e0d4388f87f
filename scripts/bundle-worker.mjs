// Bundles the thread that runs scripts into one file that needs nothing installed, so a build can copy it as it is.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

const { resolve } = createRequire(import.meta.url);
const engine = resolve('quickjs-wasi/quickjs.wasm');
const LICENCES = {
  'quickjs-wasi': join(dirname(engine), 'LICENSE'),
  'big.js': join(dirname(resolve('big.js')), 'LICENCE.md'),
  'csv-stringify': join(dirname(resolve('csv-stringify')), '../../LICENSE'),
};

export async function bundleWorker() {
  const shared = { bundle: true, minify: true, legalComments: 'none' };
  const guest = await build({
    ...shared,
    entryPoints: ['runtime/scripts/guest.ts'],
    globalName: 'guest',
    write: false,
  });
  const licences = Object.entries(LICENCES).map(([name, path]) => `/* ${name}\n\n${readFileSync(path, 'utf8')}*/`);
  await build({
    ...shared,
    entryPoints: ['runtime/scripts/worker.ts'],
    outfile: 'dist/script-worker.cjs',
    platform: 'node',
    target: 'node20.19',
    banner: { js: licences.join('\n') },
    define: {
      GUEST_CODE: JSON.stringify(guest.outputFiles[0].text),
      QUICKJS_WASM: JSON.stringify(readFileSync(engine, 'base64')),
    },
  });
}
