import { basename, join, resolve } from 'node:path';
import { Command } from 'commander';
import { readCatalog } from '../../runtime/compiled/load-folder.js';
import { startApi } from '../harness/api.js';
import { writeLargeContract } from '../harness/github.js';
import { ROOT } from '../harness/workspace.js';
import { timeCalls } from './calls.js';
import { type Costs, timeCommands } from './commands.js';

const program = new Command('make bench-wide')
  .description("Times each command and each kind of call once, on Cakto's contract, on yours, and on GitHub's.")
  .argument('[contracts...]', 'more contracts; every request goes to a loopback mock')
  .option('--copies <counts...>', "how many times over to take GitHub's contract", ['1', '10'])
  .parse();

const contracts = [
  join(ROOT, 'openapi/cakto'),
  ...program.args.map((path) => resolve(path)),
  ...program.opts<{ copies: string[] }>().copies.map(Number).filter(Boolean).map(writeLargeContract),
];

const api = await startApi();
const columns = new Map<string, Costs>();
for (const contract of contracts) {
  console.error(`Timing ${contract}`);
  const { costs, ...outputs } = await timeCommands(contract);
  const title = `${basename(contract)}, ${readCatalog(outputs.generated).tools.length} tools`;
  columns.set(title, { ...costs, ...(await timeCalls(outputs, api)) });
}
api.close();

const cell = ({ ms = 0, mib }: Costs[string] = {}): string =>
  `${ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`}${mib ? `, ${Math.round(mib)} MiB` : ''}`;
const all = [...columns.values()];
const rows = [
  ['', ...columns.keys()],
  ['---', ...all.map(() => '---')],
  ...Object.keys(all[0] ?? {}).map((step) => [step, ...all.map((costs) => cell(costs[step]))]),
];
console.log(rows.map((row) => `| ${row.join(' | ')} |`).join('\n'));
