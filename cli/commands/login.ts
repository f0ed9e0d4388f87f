// A built server has these commands too, so nothing here may import the compiler.
import type { Command } from 'commander';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import type { LoginFlags } from '../login.js';
import { examples } from '../program.js';

/** A build's own API, or the way to open the one that the command line names. */
export type ApiSource = CompiledApi | ((given: string) => Promise<CompiledApi>);

export interface TargetFlags {
  store?: string;
  baseUrl?: string;
  header?: string[];
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** A command that reaches the API as a server with the same options would. */
export function addApiCommand<Flags extends TargetFlags>(
  command: Command,
  api: ApiSource,
  run: (compiled: CompiledApi, flags: Flags) => Promise<void>,
): Command {
  if (typeof api === 'function') command.argument('<api>', 'a generated folder, or a contract to compile in memory');
  const example = [command.parent?.name(), command.name(), ...(typeof api === 'function' ? ['generated/shop'] : [])];
  return command
    .option('--base-url <url>', 'the one that the server is given')
    .option('--header <header>', "a fixed header, as 'Name: value'; may be repeated", collect)
    .option('--store <path|url>', 'the journal that the server uses (default: in your data folder)')
    .addHelpText('after', examples(example.join(' ')))
    .action(async () => run(typeof api === 'function' ? await api(command.args[0] as string) : api, command.opts()));
}

export function registerLogin(program: Command, api: ApiSource): void {
  const login = program
    .command('login')
    .summary('sign in to an API with your own account')
    .description('Sign in to an API in the browser. Servers that share the journal then act as you')
    .option('--scope <scope>', "a scope to ask for, in place of the contract's; may be repeated", collect)
    .option(
      '--redirect-uri <url>',
      'the loopback address registered for the client (default: http://127.0.0.1/callback, on any port)',
    );
  addApiCommand<LoginFlags>(login, api, async (...given) => (await import('../login.js')).runLogin(...given));

  const logout = program
    .command('logout')
    .summary('forget and revoke a sign-in')
    .description('Forget your sign-in to an API, and ask its provider to revoke it')
    .option('--all', "every hosted caller's too");
  addApiCommand<LoginFlags>(logout, api, async (...given) => (await import('../login.js')).runLogout(...given));
}
