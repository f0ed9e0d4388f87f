// One caller: a real MCP client with its own credential, which checks every answer that it gets.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { messageOf } from '../../runtime/core/errors.js';
import { GREEDY, LARGE, secretOf } from './ledger.js';

export interface Tally {
  calls: number;
  writes: number;
  scripts: number;
  plans: number;
  /** How long each plain read took. */
  readsMs: number[];
  /** What came of the greedy caller's demands. */
  greedy: Record<string, number>;
  problems: string[];
  /** The write that someone made last, for the next caller to ask about. */
  latest?: { clientId: string; operationId: string };
}

const CALLS_A_ROUND = 10;
const ROUNDS_A_PLAN = 5;
const PLAN_SIZE = 5;
const GREEDY_PAUSE_MS = 2000;
const MAX_PROBLEMS = 100;

type Result = Record<string, unknown>;

interface Connection {
  call(name: string, args: Result, withProgress?: boolean): Promise<Result>;
  close(): Promise<void>;
}

async function connect(url: string, clientId: string, isModern: boolean): Promise<Connection> {
  const headers = { 'X-Ledger-Client-Id': clientId, 'X-Ledger-Client-Secret': secretOf(clientId) };
  const versionNegotiation = isModern ? { mode: { pin: '2026-07-28' } } : undefined;
  const client = new Client({ name: 'soak', version: '1' }, { versionNegotiation });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return {
    async call(name, args, withProgress) {
      const options = withProgress ? { onprogress: () => {} } : undefined;
      const [block] = (await client.callTool({ name, arguments: args }, options)).content;
      return JSON.parse(block?.type === 'text' ? block.text : '{}');
    },
    close: () => client.close(),
  };
}

const notes = (folder: string, prefix: string, count: number): object[] =>
  Array.from({ length: count }, (_, index) => ({
    tool: 'create_note',
    arguments: { body: { id: `${prefix}-${index}`, folder } },
  }));

/** Asks for as much as the limits allow, and more, all at once. It may be refused; the others may not. */
export async function beGreedy(url: string, until: number, tally: Tally): Promise<void> {
  const { call, close } = await connect(url, GREEDY, true);
  const demands: Record<string, () => Promise<Result>> = {
    'large reply': () => call('get_note', { id: LARGE }),
    'large write': () => call('create_note', { body: { id: randomUUID(), text: 'x'.repeat(4e6) }, confirm: true }),
    'large plan': () => call('mcp_plan', { writes: notes(GREEDY, randomUUID(), 10_000) }),
    'endless script': () => call('ledger_script', { code: 'for (;;);' }),
    'hoarding script': () =>
      call('ledger_script', { code: 'for (const all = []; ; ) all.push("x".repeat(1e6) + all.length);' }),
  };
  await Promise.all(
    Object.entries(demands).map(async ([name, demand]) => {
      do {
        const { ok } = await demand().catch(() => ({ ok: false }));
        const outcome = `${name} ${ok ? 'served' : 'refused'}`;
        tally.greedy[outcome] = (tally.greedy[outcome] ?? 0) + 1;
        await sleep(Math.max(0, Math.min(GREEDY_PAUSE_MS, until - Date.now())));
      } while (Date.now() < until);
    }),
  );
  await close();
}

export async function runCaller(
  url: string,
  index: number,
  end: AbortSignal,
  pauseMs: number,
  tally: Tally,
): Promise<void> {
  const clientId = `caller-${index}`;
  const connection = await connect(url, clientId, index % 2 === 1);

  async function call(name: string, args: Result, withProgress = false): Promise<Result> {
    const began = performance.now();
    const result = await connection.call(name, args, withProgress);
    if (name === 'get_note') tally.readsMs.push(performance.now() - began);
    tally.calls++;
    return result;
  }

  function assertOwn(result: Result, id: string): void {
    const { owner, id: found } = (result.data ?? {}) as Result;
    assert.ok(result.ok && owner === clientId && found === id, JSON.stringify(result).slice(0, 300));
  }

  // Every caller uses the same request ids, which only the credential tells apart.
  async function write(id: string, isRepeat: boolean): Promise<void> {
    const result = await call('create_note', { body: { id, folder: clientId }, confirm: true, requestId: id });
    assertOwn(result, id);
    assert.equal(result.replayed === true, isRepeat, `${id} replayed: ${result.replayed}`);
    if (!isRepeat) tally.writes++;
    tally.latest = { clientId, operationId: String(result.operationId) };
  }

  async function askAboutLatest(): Promise<void> {
    const { latest } = tally;
    if (!latest) return;
    const { kind } = await call('mcp_operation', { operationId: latest.operationId });
    assert.equal(
      kind,
      latest.clientId === clientId ? undefined : 'not_found',
      `asked about ${latest.clientId}: ${kind}`,
    );
  }

  async function script(id: string): Promise<void> {
    const { result, ...rest } = await call('ledger_script', { code: `return api.get_note({ id: '${id}' });` });
    assertOwn({ ...rest, data: result }, id);
    tally.scripts++;
  }

  async function plan(id: string): Promise<void> {
    const requestId = `plan-${id}`;
    await call('mcp_plan', { writes: notes(clientId, id, PLAN_SIZE), confirm: true, requestId });
    const result = await call('mcp_operation', { requestId, wait_seconds: 50 });
    assert.deepEqual(result.counts, { succeeded: PLAN_SIZE }, JSON.stringify(result).slice(0, 300));
    tally.writes += PLAN_SIZE;
    tally.plans++;
  }

  async function step(count: number): Promise<void> {
    const turn = count % CALLS_A_ROUND;
    const id = `note-${count - turn}`;
    if (turn <= 1) return write(id, turn === 1);
    if (turn === 2) return askAboutLatest();
    // Asking for progress on the generic tool takes the SDK's stock handler, so both ways in are soaked.
    if (turn === 3)
      return assertOwn(await call('ledger_call', { operation_id: 'get_note', path_params: { id } }, true), id);
    // Callers take turns, so that some script and some plan is nearly always under way.
    const isItsRound = (Math.floor(count / CALLS_A_ROUND) + index) % ROUNDS_A_PLAN === 0;
    if (turn === 4 && isItsRound) return script(id);
    if (turn === 5 && isItsRound) return plan(id);
    assertOwn(await call('get_note', { id }), id);
  }

  // Each caller makes every kind of call, however late it connects.
  const isOver = (count: number): boolean => count >= CALLS_A_ROUND && end.aborted;
  for (let count = 0; !isOver(count) && tally.problems.length < MAX_PROBLEMS; count++) {
    await step(count).catch((error) => tally.problems.push(`${clientId}: ${messageOf(error)}`));
    await sleep(Math.random() * 2 * pauseMs);
  }
  await connection.close();
}
