import { join } from 'node:path';
import { Command, Option } from 'commander';
import { freshPath, ROOT } from '../harness/workspace.js';
import { Day } from './day.js';
import { ADMIN, giteaDay } from './gitea.js';
import { install, madeUp, Services } from './services.js';
import { vaultDay } from './vault.js';

const { prefix, only } = new Command('make real')
  .description("Does a day's work on a real Gitea and a real Vault, on loopback. It needs micromamba.")
  .option(
    '--prefix <folder>',
    'where the two are installed; as root, a folder that the user nobody can reach',
    join(ROOT, '.cache/real'),
  )
  .addOption(new Option('--only <name>', 'run one of them').choices(['gitea', 'vault']))
  .parse()
  .opts<{ prefix: string; only?: string }>();

await install(prefix);
const services = new Services(prefix);

const DAYS: Record<string, (day: Day) => Promise<void>> = {
  async gitea(day) {
    const password = madeUp();
    const gitea = await services.gitea(ADMIN, password);
    console.log(`Gitea ${gitea.version}`);
    await giteaDay(day, gitea, password);
  },
  async vault(day) {
    const vault = await services.vault();
    console.log(`Vault ${vault.version}`);
    await vaultDay(day, vault);
  },
};

try {
  for (const [name, work] of Object.entries(DAYS).filter(([each]) => each === (only ?? each))) {
    const day = new Day(name, freshPath(`real-${name}`));
    await work(day).finally(() => day.close());
    if (day.failures.length > 0) process.exitCode = 1;
  }
} finally {
  await services.close();
}
