// The command line of a built server. Nothing here may import the compiler.
import { fileURLToPath } from 'node:url';
import { filesIn, openCompiled } from '../runtime/compiled/generated-files.js';
import { lazy } from '../runtime/core/async.js';
import { BUILT_SCHEMAS_FILE, BUILT_TOOLS_FILE, type CompiledApi } from '../runtime/core/declaration/catalog.js';
import type { ToolDeclaration } from '../runtime/core/declaration/tool.js';
import { SchemaText } from '../runtime/transport/schema-text.js';
import type * as Sandbox from '../sandbox/index.js';
import { registerApprovals } from './commands/approvals.js';
import { registerAudit } from './commands/audit.js';
import { createProgram, examples, runProgram } from './program.js';
import { addServeOptions, runServer, type ServeFlags } from './serve-options.js';

/** What `opuntia build` puts into a server.mjs. */
export interface Build {
  data: URL;
  loadSandbox?(): Promise<typeof Sandbox>;
}

function openBuild(data: URL): CompiledApi {
  const files = filesIn(fileURLToPath(data));
  const loaders = lazy(async () => {
    const { runBundle } = await import('../runtime/compiled/run-bundle.js');
    return runBundle<Map<string, () => ToolDeclaration>>(files.read(BUILT_TOOLS_FILE), BUILT_TOOLS_FILE);
  });
  const compiled = openCompiled(files, async ({ name }) => {
    const load = (await loaders()).get(name);
    if (!load) throw new Error(`This build has no code for ${name}.`);
    return load();
  });
  const schemas = files.read(BUILT_SCHEMAS_FILE).split('\n');
  for (const [index, tool] of compiled.catalog.tools.entries()) tool.inputSchema = new SchemaText(schemas[index] ?? '');
  return compiled;
}

export async function runBuiltServer({ data, loadSandbox }: Build): Promise<void> {
  const compiled = openBuild(data);
  const { api, contractHash } = compiled.catalog;
  const program = createProgram('node server.mjs')
    .description(`Serve ${api.title} as an MCP server, over stdio or HTTP.`)
    .version(`${api.name} ${api.version} (contract ${contractHash})`)
    .enablePositionalOptions()
    .addHelpText('after', examples('node server.mjs --read-only', 'node server.mjs --http 3333'));
  const startSandbox = loadSandbox && (async () => (await loadSandbox()).startSandbox({}));
  addServeOptions(program).action((flags: ServeFlags) => runServer(compiled, flags, startSandbox));
  registerApprovals(program, compiled);
  registerAudit(program, compiled);
  await runProgram(program);
}
