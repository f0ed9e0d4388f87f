import { type Command, Option } from 'commander';
import type { GenerateFlags } from '../generate/run.js';
import { examples } from '../program.js';

/** For each command that may fetch a contract. */
export const contractHeaderOption = (): Option =>
  new Option('--header <line>', "'Name: value', to fetch a contract behind a login; may be repeated").argParser(
    (line: string, earlier: string[] = []) => [...earlier, line],
  );

export function registerGenerate(program: Command): void {
  program
    .command('generate')
    .summary('compile contracts into generated/<api>/')
    .description('Compile a contract into typed tools. With no contract, compile every folder under openapi/.')
    .argument('[contract]', 'a file, a URL or an openapi/<api> folder')
    .option('--name <name>', "the API's name, which prefixes its generic tools and environment variables")
    .option('--overlay <file>', 'an OpenAPI Overlay to apply')
    .option('--out <dir>', 'the folder to write (default: generated/<name>); with no contract, their parent')
    .option('--check', 'write nothing, and exit 1 if any file is changed, missing or stale')
    .addOption(new Option('--watch', 'compile again whenever a source file changes').conflicts('check'))
    .option('--strict', 'also validate the contract in full, which takes seconds on a large one')
    .option('--allow-outside-refs', "follow references outside the contract's folder, and to other hosts")
    .addOption(contractHeaderOption())
    .addHelpText(
      'after',
      examples('opuntia generate', 'opuntia generate --check', 'opuntia generate shop.yaml --name shop --out src/shop'),
    )
    .action(async (contract: string | undefined, flags: GenerateFlags) => {
      const { generate } = await import('../generate/run.js');
      process.exitCode = await generate(contract, flags);
    });
}
