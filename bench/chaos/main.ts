import { createProgram, EXIT_FINDING, examples, runProgram } from '../../cli/program.js';
import { numberFrom } from '../../cli/serve-options.js';
import { type ChaosOptions, chaos } from './chaos.js';
import { debianPrograms } from './database.js';
import type { Story } from './story.js';

interface Flags extends Omit<ChaosOptions, 'postgres'> {
  postgres?: string | true;
}

const tallied = (names: (string | undefined)[]): string =>
  [...new Set(names)]
    .filter(Boolean)
    .sort()
    .map((name) => `\n  ${name}: ${names.filter((other) => other === name).length}`)
    .join('');

async function main(flags: Flags): Promise<void> {
  // Otherwise PostgreSQL would outlive an interrupted run.
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupted.abort());
  const { stories, restarts, states, breaches } = await chaos({
    ...flags,
    signal: interrupted.signal,
    postgres: flags.postgres === true ? debianPrograms() : flags.postgres,
    onProgress: (finished) => finished % 1000 === 0 && console.error(`${finished} writes`),
  });
  const sum = (count: (story: Story) => number | boolean): number =>
    stories.reduce((total, story) => total + Number(count(story)), 0);

  console.log(
    `Seed ${flags.seed}: ${stories.length} writes (${sum(({ plan }) => plan.destructive)} destructive, ` +
      `${sum(({ plan }) => plan.refused)} refused by the person, ${sum(({ plan }) => plan.raced)} raced), ` +
      `${sum(({ calls }) => calls)} calls, ${sum(({ effects }) => effects)} effects, ${restarts} database restarts`,
  );
  console.log(`Faults${tallied(stories.map(({ plan, requests }) => (requests > 0 ? plan.fault : undefined)))}`);
  console.log(`Kills${tallied(stories.map(({ plan, killed }) => (killed ? plan.kill : undefined)))}`);
  console.log(`Journal${tallied(states)}\n`);
  for (const [name, count] of Object.entries(breaches)) console.log(`${count} ${name}`);
  if (Object.values(breaches).some(Boolean)) process.exitCode = EXIT_FINDING;
}

await runProgram(
  createProgram('chaos')
    .description('Make writes through three hosts that fail, die and race. Fails on a duplicate or a false record.')
    .option('--seed <number>', 'decides what happens to each write', numberFrom(0, 2 ** 32), 1)
    .option('--writes <count>', 'how many distinct writes', numberFrom(1, 1e6), 10_000)
    .option('--kills <count>', 'hosts to kill, at each boundary in turn', numberFrom(0, 1e4), 70)
    .option('--postgres [folder]', "replicas on a PostgreSQL of the run's own, from this folder of programs")
    .option('--restarts <count>', 'times to crash PostgreSQL', numberFrom(0, 100), 5)
    .option('--unguarded', 'cut the guard against repeats out of the hosts: the run must fail')
    .addHelpText('after', examples('make chaos ARGS="--postgres --seed 7"'))
    .action(main),
);
