import type { Command } from 'commander';
import type { FetchOptions } from '../../generator/init/snapshot.js';
import { examples } from '../program.js';
import { contractHeaderOption } from './generate.js';

export function registerInit(program: Command): void {
  program
    .command('init')
    .summary('start openapi/<name>/ from a contract')
    .description(
      'Copy a contract into openapi/<name>/, with a short overlay for your corrections. ' +
        'Then generate its tools with a table to review, and add GitHub Actions workflows that keep them up to date.',
    )
    .argument('<contract>', 'a file or a URL')
    .option('--name <name>', "the API's name (default: made from the contract's title)")
    .option('--allow-outside-refs', "follow references outside the contract's folder, and to other hosts")
    .addOption(contractHeaderOption())
    .addHelpText('after', examples('opuntia init https://example.com/openapi.yaml --name shop'))
    .action(async (contract: string, options: FetchOptions) => {
      const { init } = await import('../generate/init.js');
      await init(contract, options);
    });
}
