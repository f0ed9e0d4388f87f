import { join } from 'node:path';
import { Command, Option } from 'commander';
import { GITHUB } from '../harness/github.js';
import { median, ROOT } from '../harness/workspace.js';
import { shareWithin, tryIntents, tryTasks } from './score.js';

const SETS = ['tuning', 'held-out'];

const { stripe, restbench, sets, misses } = new Command('make bench-search')
  .description('Scores search on model-labelled intents.')
  .option('--stripe <file>', "Stripe's contract of September 2023; without it, Stripe is left out")
  .option('--restbench <file>', 'a RestBench contract, with <name>.queries.json beside it')
  .addOption(new Option('--sets <sets...>', 'score only these').choices(SETS).default(SETS))
  .option('--misses', 'list the misses of the tuning set')
  .parse()
  .opts<{ stripe?: string; restbench?: string; sets: string[]; misses?: boolean }>();

const contracts = { cakto: join(ROOT, 'openapi/cakto'), github: GITHUB, ...(stripe && { stripe }) };
const percent = (share: number): string => `${Math.round(share * 100)}%`;

console.log('| Contract | Set | Intents | In the first five | First | Median | Slowest |');
console.log(`|${' --- |'.repeat(7)}`);
for (const [name, contract] of Object.entries(contracts)) {
  for (const set of sets) {
    const attempts = await tryIntents(contract, `${name}.${set}`);
    const shares = [5, 1].map((places) => percent(shareWithin(attempts, places)));
    const times = attempts.map(({ ms }) => ms);
    const speeds = [median(times), Math.max(...times)].map((ms) => `${ms.toFixed(1)} ms`);
    console.log(`| ${[name, set, attempts.length, ...shares, ...speeds].join(' | ')} |`);
    // The held-out set stays a fair test only while nobody tunes to its misses.
    if (!misses || set !== 'tuning') continue;
    for (const { intent, found } of attempts.filter(({ rank }) => rank === 0))
      console.error(`  ${intent}: ${found.join(' ')}`);
  }
}

if (restbench) {
  const shares = await tryTasks(restbench);
  const recall = shares.reduce((sum, share) => sum + share, 0) / shares.length;
  console.log(
    `\nRestBench: ${(100 * recall).toFixed(1)}% of the needed operations in ten results, over ${shares.length} tasks.`,
  );
}
