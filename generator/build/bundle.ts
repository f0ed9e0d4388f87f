import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { bundleCode } from '../../runtime/compiled/tool-code.js';
import { type Catalog, type GeneratedFiles, toolFile } from '../../runtime/core/declaration/catalog.js';
import { unicodeEscape } from '../../runtime/core/json.js';
import { engineFile, packageFile } from '../../runtime/core/package-files.js';
import { render } from '../emit/template.js';
import { stringLiteral } from '../zod/text.js';
import { bundledNative } from './native.js';

export interface Bundle {
  files: Map<string, string>;
  /** The files that went into it. */
  inputs: string[];
}

/** Text with no other characters than ASCII is decoded and parsed faster, and takes half the memory. For JSON and code. */
export const escapeBeyondAscii = (text: string): string => text.replace(/[\u0080-\uffff]/g, unicodeEscape);

const HOST_FILE = 'lib/host.js';

/** It is bundled when the package is, with these libraries in it. */
const SCRIPT_WORKER = 'script-worker.cjs';
const IN_SCRIPT_WORKER = ['quickjs-wasi/quickjs.wasm', 'big.js', 'csv-stringify'];

/** zod's messages in sixty languages would be parsed at every start, and never used. */
const englishZod: Plugin = {
  name: 'english-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, ({ path }) => ({
      contents: "export { default as en } from './en.js';",
      resolveDir: dirname(path),
    }));
  },
};

/** On Node the SDK loads ajv, for forms that we check ourselves. Its build for other hosts has a far smaller validator. */
const smallValidator: Plugin = {
  name: 'small-validator',
  setup(bundler) {
    bundler.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, 'shimsBrowser.mjs'),
    }));
  },
};

/** Large libraries that no start needs. Each is a file of its own, so that a start does not read it. */
const LATE = ['undici/lib/dispatcher/agent.js', 'kysely', 'pg', 'prom-client', 'jose', 'openid-client'];

const fileOf = (library: string): string => `${library.split('/')[0]}.cjs`;

const lateLibraries: Plugin = {
  name: 'late-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${LATE.join('|')})$`) }, ({ path }) => ({
      path: `./${fileOf(path)}`,
      external: true,
    }));
  },
};

async function bundle(contents: string, options: BuildOptions): Promise<{ text: string; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: packageFile(),
    stdin: { contents, resolveDir: packageFile() },
    bundle: true,
    minify: true,
    legalComments: 'none',
    platform: 'node',
    target: 'node20.19',
    tsconfigRaw: {},
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
  const inputs = Object.keys(metafile.inputs).map((input) => resolve(packageFile(), input));
  return { text: escapeBeyondAscii(outputFiles[0]?.text ?? ''), inputs };
}

/** The host as one script, in which a dynamic import still runs only when it is reached, and `server.mjs`, which starts it. */
export async function bundleServer(contents: { sandbox: boolean; hasExtension: boolean }): Promise<Bundle> {
  const host = await bundle(render('build/host.js', contents), {
    plugins: [bundledNative, englishZod, smallValidator, lateLibraries],
    format: 'iife',
    banner: { js: '(function (require, hostUrl) {"use strict";' },
    footer: { js: '})' },
    define: { 'import.meta.url': 'hostUrl', IN_BUILD: 'true' },
    // A script that V8 has cached cannot import.
    supported: { 'dynamic-import': false },
  });
  const digest = hash('sha256', host.text).slice(0, 32);
  const server = await bundle(render('build/server.js', { host: HOST_FILE, digest }), {
    format: 'iife',
    // To import one of Node's modules loads all that it could ever need, and to require it does not.
    banner: { js: 'const require = process.getBuiltinModule, serverUrl = import.meta.url;' },
    define: { 'import.meta.url': 'serverUrl' },
  });
  const parts = new Map([
    ['server.mjs', server],
    [HOST_FILE, host],
  ]);
  for (const library of LATE) {
    const options: BuildOptions = { format: 'cjs', external: ['pg-native'] };
    parts.set(`lib/${fileOf(library)}`, await bundle(`module.exports = require('${library}');`, options));
  }
  parts.set(
    'lib/pattern-engine.cjs',
    await bundle("module.exports = require('./dist/pattern-engine.cjs');", { format: 'cjs' }),
  );
  return {
    files: new Map([...parts].map(([path, { text }]) => [path, text])).set(
      `lib/${SCRIPT_WORKER}`,
      readFileSync(engineFile(SCRIPT_WORKER), 'utf8'),
    ),
    inputs: [
      ...[...parts.values()].flatMap(({ inputs }) => inputs),
      ...IN_SCRIPT_WORKER.map((name) => createRequire(import.meta.url).resolve(name)),
    ],
  };
}

/** The code of every tool, in one file that the first call reads. */
export async function bundleTools({ root, files }: GeneratedFiles, { tools }: Catalog): Promise<string> {
  const entry = 'all-tools.ts';
  const source = render('build/tools.js', {
    tools: tools.map((tool) => ({ name: stringLiteral(tool.name), module: stringLiteral(`./${toolFile(tool)}`) })),
  });
  return escapeBeyondAscii(
    await bundleCode({ root, files: new Map(files).set(entry, source) }, entry, { minify: true }),
  );
}
