import { type Command, Option } from 'commander';
import type { DiffOptions } from '../../generator/compare.js';
import { DIFF_FORMATS, type DiffFormat, formatDiff } from '../../generator/diff/format.js';
import { EXIT_FINDING, examples } from '../program.js';
import { contractHeaderOption } from './generate.js';

export function registerDiff(program: Command): void {
  program
    .command('diff')
    .summary("report what a contract's change does to its tools")
    .description("Report what a contract's change does to its tools. Exit 1 if it breaks callers or weakens safety.")
    .argument('<old>', 'a file, a URL or an openapi/<api> folder')
    .argument('<new>', 'the same, after the change')
    .addOption(new Option('--format <format>', 'how to print the report').choices(DIFF_FORMATS).default('text'))
    .option('--overlay <file>', 'an OpenAPI Overlay for each side that has none of its own')
    .option('--allow-outside-refs', "follow references outside the contract's folder, and to other hosts")
    .addOption(contractHeaderOption())
    .addHelpText(
      'after',
      examples(
        'opuntia diff old.yaml new.yaml',
        'opuntia diff ../released/openapi/shop openapi/shop --format markdown',
      ),
    )
    .action(async (before: string, after: string, { format, ...options }: DiffOptions & { format: DiffFormat }) => {
      const { shownLocation } = await import('../../generator/load/source.js');
      console.error(`Comparing ${shownLocation(before)} with ${shownLocation(after)}`);
      const { diff } = await import('../../generator/compare.js');
      (await import('../short-run.js')).tuneForShortRun();
      const report = await diff(before, after, options);
      process.stdout.write(formatDiff(report, format));
      if (report.blocking) process.exitCode = EXIT_FINDING;
    });
}
