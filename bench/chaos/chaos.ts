import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { auditRecords } from '../../runtime/history/audit.js';
import type { WriteState } from '../../runtime/journal/tables.js';
import { OPUNTIA } from '../harness/workspace.js';
import { Agent } from './agent.js';
import { type Body, generateBank, type Limits, rulesFor, startBank } from './bank.js';
import { age, startDatabase } from './database.js';
import { Host, type HostOptions } from './hosts.js';
import { Person } from './person.js';
import { nameOf, Story, scenariosFor } from './scenario.js';
import { buildUnguarded } from './unguarded.js';
import { breachesOf, committedBy } from './verdict.js';

export interface ChaosOptions {
  seed: number;
  writes: number;
  kills: number;
  /** By default, three. */
  hosts?: number;
  /** The folder of PostgreSQL's programs. Without it, the journal is a SQLite file. */
  postgres?: string;
  /** By default, `keys` on PostgreSQL and `operator` on SQLite. */
  callers?: HostOptions['callers'];
  restarts?: number;
  unguarded?: boolean;
  signal?: AbortSignal;
  onProgress?(finished: number): void;
}

export interface Findings {
  stories: Story[];
  limits: Limits;
  committed: number;
  restarts: number;
  /** Of every row in the journal. */
  states: WriteState[];
  breaches: Record<string, number>;
}

const WRITES_AT_ONCE = 24;
const API_TIMEOUT_SECONDS = '1';
const LATER_MS = 5 * 3_600_000;

/** The client asks for about twice what the limits allow. */
function limitsFor(stories: Story[]): Limits {
  const asked = stories.reduce((sum, { scenario }) => sum + (scenario.kind === 'payout' ? scenario.cents : 0), 0);
  return { approveAbove: 2000, unasked: Math.ceil(asked / 50), day: Math.ceil(asked / 2) };
}

/** Lone writes, each in a list of its own, with the plans spread evenly among them. */
function tasksOf(stories: Story[]): Story[][] {
  const lone = stories.filter(({ scenario }) => scenario.plan === undefined).map((story) => [story]);
  const plans: Story[][] = [];
  for (const story of stories) {
    const { plan } = story.scenario;
    if (plan !== undefined) plans[plan] = [...(plans[plan] ?? []), story];
  }
  const gap = Math.floor(lone.length / Math.max(plans.length, 1));
  return lone.flatMap((task, index) => [...(index % gap === 0 ? plans.slice(index / gap, index / gap + 1) : []), task]);
}

async function play(agent: Agent, tasks: Story[][], afterEach?: (task: Story[]) => Promise<void>): Promise<void> {
  const queue = tasks.values();
  const work = async (): Promise<void> => {
    for (const task of queue) {
      const [first] = task as [Story];
      await (first.scenario.plan === undefined ? agent.write(first) : agent.plan(task));
      await afterEach?.(task);
    }
  };
  await Promise.all(Array.from({ length: WRITES_AT_ONCE }, work));
}

async function statesByName(store: string): Promise<Map<string, WriteState[]>> {
  const states = new Map<string, WriteState[]>();
  for await (const { request, state } of auditRecords(store, {})) {
    const name = nameOf((request as { body: Body }).body);
    states.set(name, [...(states.get(name) ?? []), state as WriteState]);
  }
  return states;
}

export async function chaos(options: ChaosOptions): Promise<Findings> {
  const { postgres, callers = postgres ? 'keys' : 'operator', restarts = 0 } = options;
  const stories = scenariosFor(options.seed, options.writes, options.kills).map((scenario) => new Story(scenario));
  const limits = limitsFor(stories);
  const cli = options.unguarded ? await buildUnguarded() : OPUNTIA;
  const folder = mkdtempSync(join(tmpdir(), 'opuntia-chaos-'));
  const [generated, rules] = [generateBank(folder), join(folder, 'rules.yaml')];
  writeFileSync(rules, rulesFor(limits));
  const database = postgres ? await startDatabase(postgres) : undefined;
  const store = database?.url ?? join(folder, 'journal.db');
  const bank = await startBank(stories);

  const flags = ['--base-url', bank.url, '--store', store, '--rules', rules, '--timeout', API_TIMEOUT_SECONDS];
  const hosts = Array.from(
    { length: options.hosts ?? 3 },
    () => new Host({ args: [cli, 'serve', generated, ...flags], callers }),
  );
  const stopHosts = (): Promise<unknown> => Promise.all(hosts.map((host) => host.stop()));
  options.signal?.addEventListener('abort', stopHosts);
  try {
    const agent = new Agent(hosts, new Person(callers === 'operator' ? store : undefined));
    const tasks = tasksOf(stories);
    let [finished, restarted] = [0, 0];
    await play(agent, tasks, async (task) => {
      finished += task.length;
      options.onProgress?.(finished);
      if (!database || restarted === restarts || finished < ((restarted + 1) * stories.length) / (restarts + 1)) return;
      restarted++;
      await database.crash();
    });

    await age(store, LATER_MS);
    if (options.kills > 0) for (const host of hosts) host.kill();
    await play(
      agent,
      tasks.filter(([first]) => first?.scenario.later),
    );

    const states = await statesByName(store);
    const evidence = stories.map((story) => ({
      ...story,
      ...story.scenario,
      states: states.get(nameOf(story.scenario)) ?? [],
    }));
    return {
      stories,
      limits,
      committed: committedBy(evidence),
      restarts: restarted,
      states: [...states.values()].flat(),
      breaches: breachesOf(evidence, limits),
    };
  } finally {
    await stopHosts();
    bank.close();
    await database?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
