import type { Command } from 'commander';
import type { Catalog } from '../../runtime/core/declaration/catalog.js';
import { openApi } from '../open-api.js';
import { examples } from '../program.js';
import { addServeOptions, runServer, type ServeFlags, type StartSandbox } from '../serve-options.js';

const startSandbox: StartSandbox = async (options) => (await import('../../sandbox/index.js')).startSandbox(options);

/** By its address, since Cakto's contract may be compiled under any name. */
export const isCakto = ({ api }: Catalog): boolean =>
  Object.values(api.environments).some(({ baseUrl = '' }) => URL.parse(baseUrl)?.hostname.endsWith('.cakto.com.br'));

export function registerServe(program: Command): void {
  const command = program
    .command('serve')
    .summary('serve an API over stdio or HTTP')
    .description('Serve an API as an MCP server, over stdio or HTTP')
    .argument('<api>', 'a generated folder, or a contract to compile in memory')
    .addHelpText(
      'after',
      examples(
        'opuntia serve generated/cakto --sandbox',
        'opuntia serve generated/shop --read-only --tools orders,customers',
        'opuntia serve generated/shop --http 3333',
      ),
    );
  addServeOptions(command).action(async (api: string, flags: ServeFlags) => {
    const compiled = await openApi(api);
    await runServer(compiled, flags, isCakto(compiled.catalog) ? startSandbox : undefined);
  });
}
