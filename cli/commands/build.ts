import type { Command } from 'commander';
import type { IdentityOptions } from '../../generator/build/identity.js';
import { UsageError } from '../../runtime/core/errors.js';
import { findGenerated } from '../open-api.js';
import { examples } from '../program.js';
import { isCakto } from './serve.js';

interface BuildFlags extends IdentityOptions {
  out: string;
  platform?: string[];
  mcpb?: boolean;
  strict?: boolean;
}

async function build(given: string, { platform, ...flags }: BuildFlags): Promise<void> {
  const dir = findGenerated(given);
  if (!dir) throw new UsageError(`${given} is not a generated folder. \`opuntia generate\` makes one from a contract.`);
  console.error(`Building ${dir}`);
  const [{ buildServer }, { describeWrite }] = await Promise.all([
    import('../../generator/build/build.js'),
    import('../generate/report.js'),
  ]);
  const { plan, platforms } = await buildServer(dir, {
    ...flags,
    platforms: platform,
    hasSandbox: isCakto,
    progress: console.error,
  });
  console.log(`${describeWrite(plan)} (for ${platforms.join(', ')})`);
}

export function registerBuild(program: Command): void {
  program
    .command('build')
    .summary('bundle a generated folder into a server that needs only Node')
    .description(
      'Check that a generated folder is as it was written, and write <dir>/server.mjs, which takes the options of `serve`.',
    )
    .argument('<generated-dir>', 'a folder that `opuntia generate` wrote')
    .requiredOption('--out <dir>', 'the folder to write')
    .option(
      '--platform <names>',
      "where the SQLite journal must run: all, or names such as darwin-arm64,linux-x64-gnu (default: this machine's)",
      (text: string, earlier: string[] = []) => [...earlier, ...text.split(',').map((name) => name.trim())],
    )
    .option('--mcpb', 'also write the build as a desktop bundle, <dir>/<api>-<version>.mcpb')
    .option('--strict', 'type-check the generated code too, and not only extend.ts')
    .option('--package-name <name>', 'the name on npm (default: <api>-mcp)')
    .option('--package-version <semver>', "the version on npm (default: made from the API's)")
    .option('--registry-name <name>', 'the name in the MCP registry, such as io.github.acme/shop-mcp')
    .addHelpText(
      'after',
      examples(
        'opuntia build generated/shop --out build/shop-1.4.0',
        'opuntia build generated/shop --out build/desktop --mcpb --platform all',
      ),
    )
    .action(build);
}
