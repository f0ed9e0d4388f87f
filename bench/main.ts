import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { Command, Option } from 'commander';
import { startApi } from './harness/api.js';
import { writeGithubContract } from './harness/github.js';
import { startOrdersApi } from './harness/orders-api.js';
import { chart } from './versus/chart.js';
import { opuntia, rivals } from './versus/contenders.js';
import type { Sample } from './versus/measures.js';
import { standings, standingsTable } from './versus/standings.js';
import { scripters as startScripters } from './versus/totals.js';
import { TRIALS } from './versus/trials.js';

const options = new Command('make bench')
  .description("Measures Opuntia and its rivals on GitHub's contract, in turns, and checks every reply.")
  .option('--rounds <count>', 'how often each tool is measured', Number, 5)
  .addOption(
    new Option('--only <trials...>', 'run only these').choices(Object.keys(TRIALS)).default(Object.keys(TRIALS)),
  )
  .option('--chart <file>', 'also draw the ratios as SVG')
  .parse()
  .opts<{ rounds: number; only: (keyof typeof TRIALS)[]; chart?: string }>();

const api = await startApi();
const contract = writeGithubContract(api.url);
console.error('Building the servers');
const ours = await opuntia(contract);
const contenders = [ours, ...(await rivals(contract, api.url))];
const orders = await startOrdersApi();
const scripters = await startScripters(orders);

const rounds: Sample[][] = [];
for (let round = 1; round <= options.rounds; round++) {
  const samples: Sample[] = [];
  for (const trial of options.only) {
    console.error(`Round ${round} of ${options.rounds}: ${trial}`);
    samples.push(...(await TRIALS[trial]({ contract, api, ours, contenders, orders, scripters })));
  }
  rounds.push(samples);
  // Whoever goes first meets a colder client, so the order turns.
  contenders.reverse();
  scripters.reverse();
}
orders.close();
api.close();

const rows = standings(rounds);
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}, ${options.rounds} rounds\n`);
console.log(standingsTable(rows));
if (options.chart) writeFileSync(options.chart, chart(rows));
