import { Option } from 'commander';
import { createProgram, EXIT_FINDING, examples, runProgram } from '../../cli/program.js';
import { numberFrom } from '../../cli/serve-options.js';
import { type ChaosOptions, chaos } from './chaos.js';
import { debianPrograms } from './database.js';
import type { Story } from './scenario.js';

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
  let thousands = 0;
  const { stories, limits, committed, restarts, states, breaches } = await chaos({
    ...flags,
    signal: interrupted.signal,
    postgres: flags.postgres === true ? debianPrograms() : flags.postgres,
    onProgress: (finished) => finished >= (thousands + 1) * 1000 && console.error(`${++thousands},000 writes`),
  });
  const sum = (count: (story: Story) => number | boolean): number =>
    stories.reduce((total, story) => total + Number(count(story)), 0);

  console.log(
    `Seed ${flags.seed}: ${stories.length} writes (${sum(({ scenario }) => scenario.plan !== undefined)} in plans, ` +
      `${sum(({ scenario }) => scenario.refused)} refused by the person, ${sum(({ scenario }) => scenario.raced)} raced), ` +
      `${sum(({ calls }) => calls)} calls, ${sum(({ effects }) => effects)} effects, ${restarts} database restarts`,
  );
  console.log(`Writes${tallied(stories.map(({ scenario }) => scenario.kind))}`);
  console.log(`Repeated with${tallied(stories.flatMap(({ changesMade }) => [...changesMade]))}`);
  console.log(`Faults${tallied(stories.map(({ scenario, requests }) => (requests > 0 ? scenario.fault : undefined)))}`);
  const killOf = ({ scenario: { kill, plan } }: Story): string =>
    plan === undefined ? `${kill}` : `in a plan, ${kill}`;
  console.log(`Kills${tallied(stories.filter(({ killed }) => killed).map(killOf))}`);
  console.log(`Journal${tallied(states)}`);
  console.log(
    `Paid out or in doubt: ${committed} cents of the ${limits.day} allowed; ${sum(({ overLimit }) => overLimit)} writes met the limit\n`,
  );

  const falseAlarms = sum(({ falseAlarm }) => falseAlarm);
  for (const [name, count] of Object.entries(breaches)) console.log(`${count} ${name}`);
  console.log(`${falseAlarms} honest writes held or warned of`);
  if (Object.values(breaches).some(Boolean) || falseAlarms >= stories.length / 100) process.exitCode = EXIT_FINDING;
}

await runProgram(
  createProgram('chaos')
    .description('Make writes through three hosts that fail, die and race. Fails on a duplicate or a false record.')
    .option('--seed <number>', 'decides what happens to each write', numberFrom(0, 2 ** 32), 1)
    .option('--writes <count>', 'how many distinct writes', numberFrom(1, 1e6), 10_000)
    .option('--kills <count>', 'hosts to kill, at each boundary in turn', numberFrom(0, 1e4), 70)
    .option('--postgres [folder]', "use a PostgreSQL of the run's own, from this folder of programs")
    .addOption(
      new Option('--callers <mode>', 'stdio servers or HTTP replicas (default: keys on PostgreSQL)').choices([
        'operator',
        'keys',
      ]),
    )
    .option('--restarts <count>', 'times to crash PostgreSQL', numberFrom(0, 100), 5)
    .option('--unguarded', 'cut the guard against repeats out of the hosts: the run must fail')
    .addHelpText('after', examples('make chaos ARGS="--postgres --seed 7"'))
    .action(main),
);
