// The command line of a built server. Of the compiler, it imports only the names of its files.

import { openSync, readFileSync } from 'node:fs';
import { BUILT } from '../generator/build/layout.js';
import { lazy } from '../runtime/core/async.js';
import type { Catalog, CompiledApi } from '../runtime/core/declaration/catalog.js';
import type { ToolDeclaration } from '../runtime/core/declaration/tool.js';
import { SchemaText } from '../runtime/transport/schema-text.js';
import type * as Sandbox from '../sandbox/index.js';
import { registerApprovals } from './commands/approvals.js';
import { registerAudit } from './commands/audit.js';
import { registerDoctor } from './commands/doctor.js';
import { registerLogin } from './commands/login.js';
import { createProgram, examples, runProgram } from './program.js';
import { addServeOptions, runServer, type ServeFlags, type StartSandbox } from './serve-options.js';

/** What `opuntia build` puts into a server.mjs. */
export interface Build {
  data: URL;
  hasExtension: boolean;
  loadSandbox?(): Promise<typeof Sandbox>;
}

/** Each file is opened now and read when it is needed, so that a server keeps its version when the build is replaced. */
function openBuild({ data, hasExtension }: Build): CompiledApi {
  const open = (name: string): (() => string) => {
    const descriptor = openSync(new URL(name, data), 'r');
    let text: string | undefined;
    return () => (text ??= readFileSync(descriptor, 'latin1'));
  };
  const [code, reference, search] = [open(BUILT.tools), open(BUILT.reference), open(BUILT.search)];
  const catalog: Catalog = JSON.parse(open(BUILT.catalog)());
  const schemas = open(BUILT.inputSchemas)().split('\n');
  for (const [index, tool] of catalog.tools.entries()) tool.inputSchema = new SchemaText(schemas[index] ?? '');
  const run = async <T>(text: string, name: string): Promise<T> =>
    (await import('../runtime/compiled/run-bundle.js')).runBundle(text, new URL(name, data).href);
  const loaders = lazy(() => run<Map<string, () => ToolDeclaration>>(code(), BUILT.tools));
  const extension = hasExtension && readFileSync(new URL(BUILT.extension, data), 'utf8');
  return {
    catalog,
    async loadTool(name) {
      const load = (await loaders()).get(name);
      if (!load) throw new Error(`This build has no code for ${name}.`);
      return load();
    },
    loadReference: async () => JSON.parse(reference()),
    loadSearchData: async () => JSON.parse(search()),
    ...(extension && { loadExtension: () => run(extension, BUILT.extension) }),
  };
}

export async function runBuiltServer(build: Build): Promise<void> {
  const { loadSandbox } = build;
  const compiled = openBuild(build);
  const { api, contractHash } = compiled.catalog;
  const program = createProgram('node server.mjs')
    .description(`Serve ${api.title} as an MCP server, over stdio or HTTP.`)
    .version(`${api.name} ${api.version} (contract ${contractHash})`)
    .enablePositionalOptions()
    .addHelpText('after', examples('node server.mjs --read-only', 'node server.mjs --http 3333'));
  const startSandbox: StartSandbox | undefined =
    loadSandbox && (async (options) => (await loadSandbox()).startSandbox(options));
  addServeOptions(program).action((flags: ServeFlags) => runServer(compiled, flags, startSandbox));
  registerApprovals(program, compiled);
  registerLogin(program, compiled);
  registerDoctor(program, compiled);
  registerAudit(program, compiled);
  await runProgram(program);
}
