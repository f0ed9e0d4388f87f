import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../../runtime/core/package-files.js';
import { beGreedy, runCaller, type Tally } from './caller.js';
import { LEDGER_CONTRACT, startLedger } from './ledger.js';
import { MEMORY_FLAGS, type Memory, watchMemory } from './memory.js';

export interface SoakOptions {
  callers: number;
  seconds: number;
  /** The mean wait between one caller's calls, in milliseconds. */
  pause: number;
  greedy: boolean;
  store?: string;
}

const FIFTHS = 5;

export async function soak(
  { callers, seconds, pause, greedy, store }: SoakOptions,
  onFifth?: (memory: Memory, tally: Tally) => void,
): Promise<Tally & { fifths: Memory[] }> {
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
    '--approvals',
    'client',
    '--base-url',
    ledger.url,
    '--store',
    store ?? join(folder, 'journal.db'),
  ];
  const server = spawn(process.execPath, [...MEMORY_FLAGS, cli, 'serve', generated, ...flags], {
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const exited = once(server, 'exit');
  const tally: Tally = { calls: 0, writes: 0, scripts: 0, plans: 0, readsMs: [], greedy: {}, problems: [] };
  const fifths: Memory[] = [];
  try {
    const log = createInterface({ input: server.stderr as Readable });
    const { url } = JSON.parse((await once(log, 'line'))[0]);
    log.on('line', (line) => line.includes('"level":"info"') || tally.problems.push(`server: ${line}`));

    const end = new AbortController();
    const fifthMs = (seconds * 1000) / FIFTHS;
    const watch = async (): Promise<void> => {
      while (fifths.length < FIFTHS) {
        const memory = await watchMemory(
          server,
          url,
          greedy ? beGreedy(url, Date.now() + fifthMs, tally) : sleep(fifthMs),
        );
        fifths.push(memory);
        onFifth?.(memory, tally);
      }
    };
    await Promise.all([
      watch().finally(() => end.abort()),
      ...Array.from({ length: callers }, (_, index) => runCaller(url, index, end.signal, pause, tally)),
    ]);
    if (ledger.created() !== tally.writes)
      tally.problems.push(`${tally.writes} writes made ${ledger.created()} records.`);
    return { ...tally, fifths };
  } finally {
    if (server.connected) server.disconnect();
    server.kill();
    await exited;
    ledger.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
