import type { Command } from 'commander';
import type { UpdateFlags } from '../generate/update.js';
import { examples } from '../program.js';
import { contractHeaderOption } from './generate.js';

export function registerUpdate(program: Command): void {
  program
    .command('update')
    .summary('fetch each contract again, regenerate, and report what changed')
    .description(
      "Fetch each API's contract from the URL that its overlay gives as `extends`, regenerate, and print what " +
        'a user of the tools would feel. A breaking change is reported and still exits 0.',
    )
    .argument('[folders...]', 'openapi/<api> folders (default: all of them)')
    .option('--from <contract>', "take one API's contract from this file or URL instead")
    .option('--report <file>', "also write the report as Markdown, for a pull request's body")
    .option('--allow-outside-refs', "follow references outside the contract's folder, and to other hosts")
    .addOption(contractHeaderOption())
    .addHelpText(
      'after',
      examples('opuntia update', 'opuntia update openapi/shop --from next.yaml --report pull-request.md'),
    )
    .action(async (folders: string[], flags: UpdateFlags) => {
      const { update } = await import('../generate/update.js');
      await update(folders, flags);
    });
}
