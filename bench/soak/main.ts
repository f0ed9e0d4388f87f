import { createProgram, EXIT_FINDING, runProgram } from '../../cli/program.js';
import { numberFrom } from '../../cli/serve-options.js';
import { type Sample, type SoakOptions, soak } from './soak.js';

const MAX_GROWTH = 0.1;

/**
 * What a leak lifts and garbage does not. The heap falls to what is live at each collection, so its floor tells.
 * Resident memory dips whenever V8 happens to hand pages back, so its peak does.
 */
const MEASURES = [
  { measure: 'heap', name: 'heap floor', pick: Math.min },
  { measure: 'resident', name: 'resident peak', pick: Math.max },
] as const;

function fifthsOf(samples: Sample[]): Sample[][] {
  const size = samples.length / 5;
  return Array.from({ length: 5 }, (_, fifth) => samples.slice(fifth * size, (fifth + 1) * size));
}

async function main(options: SoakOptions): Promise<void> {
  let taken = 0;
  const { calls, writes, problems, samples } = await soak(options, ({ resident, heap }, tally) => {
    if (++taken % 10 === 0)
      console.log(`${tally.calls} calls, ${resident.toFixed(0)} MiB resident, ${heap.toFixed(0)} MiB of heap`);
  });
  for (const { measure, name, pick } of MEASURES) {
    const levels = fifthsOf(samples).map((fifth) => pick(...fifth.map((sample) => sample[measure])));
    console.log(`${name}, in each fifth of the run: ${levels.map((level) => level.toFixed(1)).join(', ')} MiB`);
    // The first fifth is the warm-up.
    const growth = Number(levels[4]) / Number(levels[1]) - 1;
    if (!(growth <= MAX_GROWTH)) problems.push(`The ${name} rose by more than ${MAX_GROWTH * 100}%.`);
  }
  console.log(
    `${options.callers} callers, ${options.seconds} s: ${calls} calls, ${writes} writes, ${problems.length} problems`,
  );
  for (const problem of problems.slice(0, 20)) console.error(problem);
  if (problems.length > 0) process.exitCode = EXIT_FINDING;
}

await runProgram(
  createProgram('soak')
    .description(
      "Keep many callers busy on one server. Fails on an error, on another caller's data, or on growing memory.",
    )
    .option('--callers <count>', 'each with its own credential', numberFrom(1, 5000), 200)
    .option('--seconds <count>', 'how long to run', numberFrom(10, 86_400), 300)
    .option('--pause <ms>', "the mean wait between one caller's calls", numberFrom(0, 60_000), 500)
    .option('--store <path|url>', 'an empty journal to use (default: a temporary SQLite file)')
    .action(main),
);
