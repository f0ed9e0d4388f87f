import { createProgram, EXIT_FINDING, runProgram } from '../../cli/program.js';
import { numberFrom } from '../../cli/serve-options.js';
import { type SoakOptions, soak } from './soak.js';

const MAX_GROWTH = 0.1;

async function main(options: SoakOptions): Promise<void> {
  const { calls, writes, scripts, plans, readsMs, greedy, problems, fifths } = await soak(
    options,
    ({ liveHeap, residentPeak }, tally) =>
      console.log(
        `${tally.calls} calls: live heap ${liveHeap.toFixed(1)} MiB, resident peak ${residentPeak.toFixed(1)} MiB`,
      ),
  );
  // The first fifth is the warm-up.
  const [, early, , , late] = fifths;
  for (const measure of ['liveHeap', 'residentPeak'] as const) {
    const growth = Number(late?.[measure]) / Number(early?.[measure]) - 1;
    if (!(growth <= MAX_GROWTH)) problems.push(`${measure} rose by more than ${MAX_GROWTH * 100}%.`);
  }
  console.log(
    `${options.callers} callers, ${options.seconds} s: ${calls} calls, ${writes} writes, ${scripts} scripts, ${plans} plans, ${problems.length} problems`,
  );
  readsMs.sort((a, b) => a - b);
  const [median, slow, slowest] = [0.5, 0.99, 1].map((share) =>
    readsMs[Math.ceil(share * readsMs.length) - 1]?.toFixed(),
  );
  console.log(`A read took ${median} ms at the median, ${slow} at the 99th percentile and ${slowest} at most`);
  for (const [outcome, count] of Object.entries(greedy).sort()) console.log(`Greedy caller: ${outcome}: ${count}`);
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
    .option('--no-greedy', 'leave out the caller who asks for too much')
    .option('--store <path|url>', 'an empty journal to use (default: a temporary SQLite file)')
    .action(main),
);
