import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { auditRecords } from '../../runtime/history/audit.js';
import type { WriteState } from '../../runtime/journal/tables.js';
import { OPUNTIA } from '../harness/workspace.js';
import { createAgent } from './agent.js';
import { BANK_CONTRACT, startBank } from './bank.js';
import { type Database, startDatabase } from './database.js';
import { Host } from './hosts.js';
import { byKey, byTicket } from './person.js';
import { planRun } from './plan.js';
import { Story } from './story.js';
import { buildUnguarded } from './unguarded.js';
import { breachesOf } from './verdict.js';

export interface ChaosOptions {
  seed: number;
  writes: number;
  kills: number;
  /** The folder of PostgreSQL's programs. With it the hosts are HTTP replicas; without, stdio servers on SQLite. */
  postgres?: string;
  restarts?: number;
  unguarded?: boolean;
  signal?: AbortSignal;
  onProgress?(finished: number): void;
}

export interface Findings {
  stories: Story[];
  restarts: number;
  /** Of every row in the journal. */
  states: WriteState[];
  breaches: Record<string, number>;
}

const HOSTS = 3;
const WRITES_AT_ONCE = 24;
const API_TIMEOUT_SECONDS = '1';

function generateBank(folder: string): string {
  const [contract, out] = [join(folder, 'bank.json'), join(folder, 'generated')];
  writeFileSync(contract, JSON.stringify(BANK_CONTRACT));
  execFileSync(process.execPath, [OPUNTIA, 'generate', contract, '--name', 'bank', '--out', out], { stdio: 'pipe' });
  return out;
}

/** Gives the number of times that the database was restarted. */
async function play(
  stories: Story[],
  agent: (story: Story) => Promise<void>,
  database: Database | undefined,
  { restarts = 0, onProgress }: ChaosOptions,
): Promise<number> {
  const queue = stories.values();
  let [finished, restarted] = [0, 0];
  const work = async (): Promise<void> => {
    for (const story of queue) {
      await agent(story);
      finished++;
      onProgress?.(finished);
      if (!database || restarted === restarts || finished < ((restarted + 1) * stories.length) / (restarts + 1))
        continue;
      restarted++;
      await database.crash();
    }
  };
  await Promise.all(Array.from({ length: WRITES_AT_ONCE }, work));
  return restarted;
}

async function statesByRef(store: string): Promise<Map<string, WriteState[]>> {
  const states = new Map<string, WriteState[]>();
  for await (const { request, state } of auditRecords(store, {})) {
    const { ref } = (request as { body: { ref: string } }).body;
    states.set(ref, [...(states.get(ref) ?? []), state as WriteState]);
  }
  return states;
}

export async function chaos(options: ChaosOptions): Promise<Findings> {
  const stories = planRun(options.seed, options.writes, options.kills).map((plan) => new Story(plan));
  const cli = options.unguarded ? await buildUnguarded() : OPUNTIA;
  const folder = mkdtempSync(join(tmpdir(), 'opuntia-chaos-'));
  const generated = generateBank(folder);
  const database = options.postgres ? await startDatabase(options.postgres) : undefined;
  const store = database?.url ?? join(folder, 'journal.db');
  const bank = await startBank(new Map(stories.map((story) => [story.plan.ref, story])));

  const args = [cli, 'serve', generated, '--base-url', bank.url, '--store', store, '--timeout', API_TIMEOUT_SECONDS];
  const env = { ...process.env, BROWSER: 'none', BANK_TOKEN: database ? undefined : 'key-of-the-operator' };
  const hosts = Array.from({ length: HOSTS }, () => new Host({ args, env, http: database !== undefined }));
  const stopHosts = (): Promise<unknown> => Promise.all(hosts.map((host) => host.stop()));
  options.signal?.addEventListener('abort', stopHosts);
  try {
    const restarts = await play(stories, createAgent(hosts, database ? byKey : byTicket(store)), database, options);
    const states = await statesByRef(store);
    const evidence = stories.map(({ plan, requests, effects, unapproved }) => ({
      requests,
      effects,
      unapproved,
      refused: plan.refused,
      states: states.get(plan.ref) ?? [],
    }));
    return { stories, restarts, states: [...states.values()].flat(), breaches: breachesOf(evidence) };
  } finally {
    await stopHosts();
    bank.close();
    await database?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
