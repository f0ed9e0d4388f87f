import { basename, dirname, relative, resolve, sep } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { type Catalog, toolFile } from '../../runtime/declaration/catalog.js';
import type { GeneratedFiles } from '../../runtime/generated-files.js';
import { packageFile } from '../../runtime/package-files.js';
import { bundleCode } from '../../runtime/tool-code.js';
import { render } from '../emit/template.js';
import { stringLiteral } from '../zod/text.js';
import { bundledNative } from './native.js';

export interface Bundle {
  files: Map<string, string>;
  /** The files that went into it. */
  inputs: string[];
}

/** Bundled CommonJS libraries still call `require` for Node's own modules. */
const REQUIRE =
  "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);";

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

/** A chunk's hash covers the paths of its sources. Numbers in their place make a build the same on every machine. */
function numberChunks(files: Map<string, string>): Map<string, string> {
  const numbers = new Map([...files.keys()].map((path, index) => [basename(path), `${index}.mjs`]));
  const rename = (text: string): string => text.replace(/chunk-\w{8}\.mjs/g, (name) => numbers.get(name) ?? name);
  return new Map([...files].map(([path, text]) => [rename(path), rename(text)]));
}

/** `server.mjs` and `lib/`. Each dynamic import is a chunk, so that a start loads only what lists the tools. */
export async function bundleServer(sandbox: boolean): Promise<Bundle> {
  const outdir = packageFile('built');
  const { outputFiles, metafile } = await build({
    absWorkingDir: packageFile(),
    stdin: { contents: render('build/server.js', { sandbox }), resolveDir: packageFile() },
    entryNames: 'server',
    plugins: [bundledNative, englishZod],
    outdir,
    outExtension: { '.js': '.mjs' },
    chunkNames: 'lib/chunk-[hash]',
    banner: { js: REQUIRE },
    external: ['pg-native'],
    bundle: true,
    splitting: true,
    minify: true,
    legalComments: 'none',
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    tsconfigRaw: {},
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
  const chunks = outputFiles.map(({ path, text }) => [relative(outdir, path).replaceAll(sep, '/'), text] as const);
  return {
    files: numberChunks(new Map(chunks)),
    inputs: Object.keys(metafile.inputs).map((input) => resolve(packageFile(), input)),
  };
}

/** The code of every tool, in one file that the first call reads. */
export function bundleTools(files: GeneratedFiles, { tools }: Catalog): Promise<string> {
  const entry = 'all-tools.ts';
  const source = render('build/tools.js', {
    tools: tools.map((tool) => ({ name: stringLiteral(tool.name), module: stringLiteral(`./${toolFile(tool)}`) })),
  });
  return bundleCode({ ...files, read: (path) => (path === entry ? source : files.read(path)) }, entry, true);
}
