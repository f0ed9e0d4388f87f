// A built server has this command too, so nothing here may import the compiler.
import { type Command, Option } from 'commander';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import type { ApprovalsFlags } from '../approvals/run.js';
import { examples } from '../program.js';

const DECISIONS = [
  new Option('--reject <id>', 'reject a write that awaits approval'),
  new Option('--happened <id>', 'settle an unknown write: you have checked, and it took effect'),
  new Option('--did-not-happen <id>', 'settle an unknown write: it had no effect, and may be sent again'),
];

/** `api` is a build's own API, or the way to open the one that the command line names. */
export function registerApprovals(
  program: Command,
  api: CompiledApi | ((given: string) => Promise<CompiledApi>),
): void {
  const name = `${program.name()} approvals`;
  const command = program
    .command('approvals')
    .summary('list the writes that wait for a person, and settle unknown ones')
    .description('List the writes that wait for a person, open the approval page, and settle unknown writes')
    .option('--store <path|url>', 'the write journal (default: those in your data folder)')
    .option('--base-url <url>', 'the one that the server was given, if this command has to serve the page')
    .option('--rules <file>', 'likewise')
    .option('--list', 'only list: open no page')
    .addHelpText('after', examples(name, `BROWSER=none ${name} --store journal.db`, `${name} --happened <id>`));
  for (const option of DECISIONS) {
    const others = DECISIONS.filter((other) => other !== option).map((other) => other.attributeName());
    command.addOption(option.conflicts(others));
  }
  if (typeof api === 'function') command.argument('[api]', 'a generated folder, to serve the page when no server does');

  command.action(async () => {
    const [given] = command.args;
    const compiled = typeof api === 'function' ? await (given === undefined ? given : api(given)) : api;
    await (await import('../approvals/run.js')).runApprovals(command.opts<ApprovalsFlags>(), compiled);
  });
}
