import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { BenchApi } from '../harness/api.js';
import { connectHttp } from '../harness/http.js';
import type { OrdersApi } from '../harness/orders-api.js';
import { callChecked, LEGACY, MODERN, rateOf, residentMib, type Session, stop } from '../harness/session.js';
import { connectStdio } from '../harness/stdio.js';
import { type Cost, freshPath, OPUNTIA, RIVALS, timeCommand } from '../harness/workspace.js';
import type { Call, Contender } from './contenders.js';
import type { Sample } from './measures.js';
import { type Scripter, totals } from './totals.js';

const OPERATIONS = 1234;
const CONCURRENCY = 16;
const WARM_UP_CALLS = 4000;
const TIMED_CALLS = 10_000;
const PLANNED_WRITES = 1000;

export interface Arena {
  contract: string;
  api: BenchApi;
  ours: Contender;
  /** Ours and the rivals, in this round's order. */
  contenders: Contender[];
  orders: OrdersApi;
  scripters: Scripter[];
}

async function generate({ contract }: Arena): Promise<Sample[]> {
  const samples = (tool: string, { ms, mib }: Cost, written: string): Sample[] => {
    if (!existsSync(written)) throw new Error(`${tool} did not write ${written}.`);
    return [
      ['generateTime', tool, ms],
      ['generateMemory', tool, mib],
    ];
  };
  const [ours, theirs] = [freshPath('timed-ours'), freshPath('timed-theirs')];
  const heyApi = [join(RIVALS, '.bin/openapi-ts'), '-i', contract, '-o', theirs, '--no-log-file'];
  const plugins = ['-p', '@hey-api/typescript', '@hey-api/sdk', 'zod'];
  const generated = await timeCommand([OPUNTIA, 'generate', contract, '--name', 'github', '--out', ours]);
  const built = await timeCommand([OPUNTIA, 'build', ours, '--out', freshPath('timed-build')]);
  return [
    ...samples('Opuntia', generated, join(ours, 'api.ts')),
    ['buildTime', 'Opuntia', built.ms],
    ['buildTime', 'generate', generated.ms],
    // It needs Node 22 or later.
    ...samples(
      '@hey-api/openapi-ts',
      await timeCommand([...heyApi, ...plugins], { node: join(RIVALS, '.bin/node') }),
      join(theirs, 'zod.gen.ts'),
    ),
  ];
}

async function timeToList(name: string, args: string[]): Promise<Cost & { tools: object[] }> {
  const started = performance.now();
  const session = await connectStdio(args);
  const tools = (await session.request('tools/list', {})).result?.tools ?? [];
  const ms = performance.now() - started;
  const mib = residentMib(session);
  // As a client leaves, so that the server keeps what it would keep.
  session.child.stdin?.end();
  await once(session.child, 'close');
  if (tools.length < OPERATIONS) throw new Error(`${name} listed only ${tools.length} tools.`);
  return { ms, mib, tools };
}

async function start({ name, stdio }: Contender): Promise<Sample[]> {
  freshPath('cache');
  const first = await timeToList(name, stdio());
  const { ms, mib, tools } = await timeToList(name, stdio());
  return [
    ['startTime', name, ms],
    ['firstStartTime', name, first.ms],
    ['startMemory', name, mib],
    ['listSize', name, Buffer.byteLength(JSON.stringify(tools)) / 1000],
  ];
}

/** Each call names another repository, and its reply must name the same one. */
async function callRate(session: Session, callFor: Contender['read']): Promise<number> {
  let serial = 0;
  const call = (): Promise<string> => {
    const repo = `repo-${serial++}-x`;
    return callChecked(session, ...callFor(repo), repo);
  };
  try {
    await session.request('tools/list', {});
    await rateOf(WARM_UP_CALLS, CONCURRENCY, call);
    return await rateOf(TIMED_CALLS, CONCURRENCY, call);
  } finally {
    await stop(session);
  }
}

async function stdioReads({ name, stdio, read }: Contender): Promise<Sample[]> {
  return [['stdioReads', name, await callRate(await connectStdio(stdio()), read)]];
}

async function httpReads(contender: Contender, { ours }: Arena): Promise<Sample[]> {
  const { name, http, read } = contender;
  if (!http) return [];
  const legacy = await callRate(await connectHttp(http, LEGACY), read);
  // No rival speaks the newer protocol, so ours is set against their older one.
  const modern = contender === ours ? await callRate(await connectHttp(http, MODERN), read) : legacy;
  return [
    ['legacyReads', name, legacy],
    ['modernReads', name, modern],
  ];
}

async function writes({ name, stdio, write }: Contender, { api }: Arena): Promise<Sample[]> {
  api.writes = 0;
  const rate = await callRate(await connectStdio(stdio()), write);
  if (api.writes !== WARM_UP_CALLS + TIMED_CALLS) throw new Error(`${name} sent ${api.writes} writes.`);
  return [['writes', name, rate]];
}

/** Ours are one plan, which is durable. A rival's are plain calls, 16 at a time. The first thousand warm up. */
async function plan(contender: Contender, { api, ours }: Arena): Promise<Sample[]> {
  const { name, stdio, write } = contender;
  const session = await connectStdio(contender === ours ? [...stdio(), '--approvals', 'client'] : stdio());
  async function send(batch: string): Promise<number> {
    const calls = Array.from({ length: PLANNED_WRITES }, (_, at) => write(`repo-${batch}-${at}`));
    const started = performance.now();
    api.writes = 0;
    if (contender === ours) await sendPlan(session, calls, batch);
    else await rateOf(calls.length, CONCURRENCY, () => callChecked(session, ...(calls.pop() as Call), 'repo-'));
    if (api.writes !== PLANNED_WRITES) throw new Error(`${name} sent ${api.writes} writes.`);
    return performance.now() - started;
  }
  try {
    await session.request('tools/list', {});
    await send('warm');
    return [['plan', name, await send('timed')]];
  } finally {
    await stop(session);
  }
}

async function sendPlan(session: Session, calls: Call[], requestId: string): Promise<void> {
  const unconfirmed = { confirm: undefined, requestId: undefined };
  const writes = calls.map(([tool, args]) => ({ tool, arguments: { ...args, ...unconfirmed } }));
  const done = `"succeeded":${calls.length}`;
  const answer = await callChecked(session, 'mcp_plan', { writes, confirm: true, requestId }, 'operationId');
  if (!answer.includes(done)) await callChecked(session, 'mcp_operation', { requestId, wait_seconds: 60 }, done);
}

const forEach =
  (trial: (contender: Contender, arena: Arena) => Promise<Sample[]>, repeats = 1) =>
  async (arena: Arena): Promise<Sample[]> => {
    const samples: Sample[] = [];
    for (let repeat = 0; repeat < repeats; repeat++)
      for (const contender of arena.contenders) samples.push(...(await trial(contender, arena)));
    return samples;
  };

export const TRIALS = {
  generate,
  start: forEach(start, 5),
  stdio: forEach(stdioReads),
  http: forEach(httpReads),
  writes: forEach(writes),
  plan: forEach(plan),
  async totals({ scripters, orders }: Arena): Promise<Sample[]> {
    const samples: Sample[] = [];
    for (const scripter of scripters) samples.push(...(await totals(scripter, orders)));
    return samples;
  },
};
