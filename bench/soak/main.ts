import { createProgram, EXIT_FINDING, runProgram } from '../../cli/program.js';
import { numberFrom } from '../../cli/serve-options.js';
import { type Sample, type SoakOptions, soak } from './soak.js';

const MAX_GROWTH = 0.1;

/** The least that a fifth of the run held. Garbage comes and goes, but a leak lifts this floor. */
function floorOf(samples: Sample[], fifth: number, measure: keyof Sample): number {
  const size = samples.length / 5;
  return Math.min(...samples.slice((fifth - 1) * size, fifth * size).map((sample) => sample[measure]));
}

async function main(options: SoakOptions): Promise<void> {
  let taken = 0;
  const { calls, writes, problems, samples } = await soak(options, ({ resident, heap }, tally) => {
    if (++taken % 10 === 0)
      console.log(`${tally.calls} calls, ${resident.toFixed(0)} MiB resident, ${heap.toFixed(0)} MiB of heap`);
  });
  for (const measure of ['resident', 'heap'] as const) {
    // The first fifth is the warm-up.
    const [early, late] = [floorOf(samples, 2, measure), floorOf(samples, 5, measure)];
    console.log(
      `${measure}: ${early.toFixed(1)} MiB in the second fifth of the run, ${late.toFixed(1)} MiB in the last`,
    );
    if (!(late <= early * (1 + MAX_GROWTH))) problems.push(`${measure} memory grew by more than ${MAX_GROWTH * 100}%.`);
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
