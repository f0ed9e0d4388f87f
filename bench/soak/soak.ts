import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../../runtime/package-files.js';
import { runCaller, type Tally } from './caller.js';
import { LEDGER_CONTRACT, startLedger } from './ledger.js';

export interface SoakOptions {
  callers: number;
  seconds: number;
  /** The mean wait between one caller's calls, in milliseconds. */
  pause: number;
  store?: string;
}

/** The server's memory, in MiB. */
export interface Sample {
  resident: number;
  heap: number;
}

const SAMPLES = 100;

async function sampleMemory(url: string): Promise<Sample> {
  const metrics = await (await fetch(new URL('/metrics', url))).text();
  const mebibytes = (name: string): number => Number(new RegExp(`^${name} (\\d+)`, 'm').exec(metrics)?.[1]) / 2 ** 20;
  return { resident: mebibytes('process_resident_memory_bytes'), heap: mebibytes('nodejs_heap_size_used_bytes') };
}

export async function soak(
  { callers, seconds, pause, store }: SoakOptions,
  onSample?: (sample: Sample, tally: Tally) => void,
): Promise<Tally & { samples: Sample[] }> {
  const folder = mkdtempSync(join(tmpdir(), 'opuntia-soak-'));
  const [cli, contract, generated] = [
    packageFile('dist/cli.js'),
    join(folder, 'ledger.json'),
    join(folder, 'generated'),
  ];
  writeFileSync(contract, JSON.stringify(LEDGER_CONTRACT));
  execFileSync(process.execPath, [cli, 'generate', contract, '--name', 'ledger', '--out', generated], {
    stdio: 'pipe',
  });

  const ledger = await startLedger();
  const flags = [
    '--http',
    '0',
    '--callers',
    'keys',
    '--base-url',
    ledger.url,
    '--store',
    store ?? join(folder, 'journal.db'),
  ];
  const server = spawn(process.execPath, [cli, 'serve', generated, ...flags], { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  const tally: Tally = { calls: 0, writes: 0, problems: [] };
  const samples: Sample[] = [];
  try {
    const log = createInterface({ input: server.stderr });
    const { url } = JSON.parse((await once(log, 'line'))[0]);
    log.on('line', (line) => line.includes('"level":"info"') || tally.problems.push(`server: ${line}`));

    const until = Date.now() + seconds * 1000;
    const watch = async (): Promise<void> => {
      while (Date.now() < until) {
        await sleep((seconds * 1000) / SAMPLES);
        const sample = await sampleMemory(url);
        samples.push(sample);
        onSample?.(sample, tally);
      }
    };
    await Promise.all([
      watch(),
      ...Array.from({ length: callers }, (_, index) => runCaller(url, index, until, pause, tally)),
    ]);
    if (ledger.created() !== tally.writes)
      tally.problems.push(`${tally.writes} writes made ${ledger.created()} records.`);
    return { ...tally, samples };
  } finally {
    server.kill();
    await exited;
    ledger.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
