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

/** A file of a build. */
export interface Part {
  path: string;
  text: string;
  /** The files that went into it. */
  inputs: string[];
}

interface HostContents {
  sandbox: boolean;
  hasExtension: boolean;
}

/** Text with no other characters than ASCII is decoded and parsed faster, and takes half the memory. For JSON and code. */
export const escapeBeyondAscii = (text: string): string => text.replace(/[\u0080-\uffff]/g, unicodeEscape);

const HOST_FILE = 'lib/host.js';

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
const LATE = ['undici', 'kysely', 'pg', 'prom-client', 'jose', 'openid-client', 'js-yaml', 'xmlbuilder2'];

const lateLibraries: Plugin = {
  name: 'late-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${LATE.join('|')})$`) }, ({ path }) => ({
      path: `./${path}.cjs`,
      external: true,
    }));
  },
};

async function bundle(path: string, contents: string, options: BuildOptions): Promise<Part> {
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
  return { path, text: escapeBeyondAscii(outputFiles[0]?.text ?? ''), inputs };
}

/** The host as one script, in which a dynamic import still runs only when it is reached, and `server.mjs`, which starts it. */
async function bundleHost(contents: HostContents): Promise<Part[]> {
  const host = await bundle(HOST_FILE, render('build/host.js', contents), {
    plugins: [bundledNative, englishZod, smallValidator, lateLibraries],
    format: 'iife',
    banner: { js: '(function (require, hostUrl) {"use strict";' },
    footer: { js: '})' },
    define: { 'import.meta.url': 'hostUrl', IN_BUILD: 'true' },
    // A script that V8 has cached cannot import.
    supported: { 'dynamic-import': false },
  });
  const digest = hash('sha256', host.text).slice(0, 32);
  const server = await bundle('server.mjs', render('build/server.js', { host: HOST_FILE, digest }), {
    format: 'iife',
    // To import one of Node's modules loads all that it could ever need, and to require it does not.
    banner: { js: 'const require = process.getBuiltinModule, serverUrl = import.meta.url;' },
    define: { 'import.meta.url': 'serverUrl' },
  });
  return [server, host];
}

const bundleLibrary = (name: string, module = name): Promise<Part> =>
  bundle(`lib/${name}.cjs`, `module.exports = require('${module}');`, { format: 'cjs', external: ['pg-native'] });

/** It was bundled with the package. */
const scriptWorker = (): Part => ({
  path: 'lib/script-worker.cjs',
  text: readFileSync(engineFile('script-worker.cjs'), 'utf8'),
  inputs: ['quickjs-wasi/quickjs.wasm', 'big.js', 'csv-stringify'].map((name) =>
    createRequire(import.meta.url).resolve(name),
  ),
});

/** All of a build's code that is the same for every API. */
export async function bundleServer(contents: HostContents): Promise<Part[]> {
  const libraries = [
    ...LATE.map((name) => bundleLibrary(name)),
    bundleLibrary('pattern-engine', './dist/pattern-engine.cjs'),
  ];
  return [...(await Promise.all([bundleHost(contents), ...libraries])).flat(), scriptWorker()];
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
