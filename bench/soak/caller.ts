// One caller: a real MCP client with its own credential, which checks every answer that it gets.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { messageOf } from '../../runtime/core/errors.js';
import { secretOf } from './ledger.js';

export interface Tally {
  calls: number;
  writes: number;
  problems: string[];
  /** The write that someone made last, for the next caller to ask about. */
  latest?: { clientId: string; operationId: string };
}

const CALLS_A_ROUND = 10;
const MAX_PROBLEMS = 100;

export async function runCaller(
  url: string,
  index: number,
  until: number,
  pauseMs: number,
  tally: Tally,
): Promise<void> {
  const clientId = `caller-${index}`;
  const headers = { 'X-Ledger-Client-Id': clientId, 'X-Ledger-Client-Secret': secretOf(clientId) };
  const versionNegotiation = index % 2 ? { mode: { pin: '2026-07-28' } } : undefined;
  const client = new Client({ name: 'soak', version: '1' }, { versionNegotiation });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));

  async function call(
    name: string,
    args: Record<string, unknown>,
    withProgress = false,
  ): Promise<Record<string, unknown>> {
    const options = withProgress ? { onprogress: () => {} } : undefined;
    const [block] = (await client.callTool({ name, arguments: args }, options)).content;
    tally.calls++;
    return JSON.parse(block?.type === 'text' ? block.text : '{}');
  }

  function assertOwn(result: Record<string, unknown>, id: string): void {
    const { owner, id: found } = (result.data ?? {}) as Record<string, unknown>;
    assert.ok(result.ok && owner === clientId && found === id, JSON.stringify(result).slice(0, 300));
  }

  // Every caller uses the same request ids and the same bodies, which only the credential tells apart.
  async function write(id: string, isRepeat: boolean): Promise<void> {
    const result = await call('create_note', { body: { id }, confirm: true, requestId: id });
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

  async function step(count: number): Promise<void> {
    const turn = count % CALLS_A_ROUND;
    const id = `note-${count - turn}`;
    if (turn <= 1) return write(id, turn === 1);
    if (turn === 2) return askAboutLatest();
    // Asking for progress on the generic tool takes the SDK's stock handler, so both ways in are soaked.
    if (turn === 3)
      return assertOwn(await call('ledger_call', { operation_id: 'get_note', path_params: { id } }, true), id);
    assertOwn(await call('get_note', { id }), id);
  }

  // Each caller makes every kind of call, however late it connects.
  const isOver = (count: number): boolean => count >= CALLS_A_ROUND && Date.now() >= until;
  for (let count = 0; !isOver(count) && tally.problems.length < MAX_PROBLEMS; count++) {
    await step(count).catch((error) => tally.problems.push(`${clientId}: ${messageOf(error)}`));
    await sleep(Math.random() * 2 * pauseMs);
  }
  await client.close();
}
