import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { LIMITS } from '../../runtime/scripts/protocol.js';
import { ordersOf, serving, shop, TOKEN } from './shop.js';

let server: Awaited<ReturnType<typeof shop>>;
beforeAll(async () => {
  server = await shop();
});

/** The host reads its limits as it goes, so a test need not take ten seconds to reach one. */
function lower(limits: Partial<typeof LIMITS>, { onTestFinished }) {
  const before = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onTestFinished(() => void Object.assign(LIMITS, before));
}

describe('a runaway script ends with a clear error, while other calls go on', () => {
  test.for([
    ['a loop', 'for (;;);'],
    ['a loop that catches', 'for (;;) try { for (;;); } catch {}'],
    ['promises without end', 'for (;;) await null;'],
    ['a backtracking pattern', "return /(a+)+b/.test('a'.repeat(99))"],
    ['one long native call', "return 'a'.repeat(2e7).indexOf('a'.repeat(1e6) + 'b')"],
    ['a result that never prints', 'return { toJSON() { for (;;); } }'],
    [
      'a division to a million places',
      "Decimal.DP = 1e6; return new Decimal('7'.repeat(5e4)).div('3'.repeat(4e4) + '1')",
    ],
  ])('%s', async ([, code], context) => {
    server.api.requests.length = 0;
    const runaway = server.script(`await api.get_order({ id: 0 }); ${code}`);
    await vi.waitUntil(() => server.api.requests.length > 0, { timeout: 30_000, interval: 10 });
    expect(await Promise.race([runaway, server.call('get_order', { id: 1 })])).toMatchObject({ data: { id: 1 } });
    lower({ cpuSeconds: 0.4 }, context);
    expect(await runaway).toMatchObject({ ok: false, code: 'limit', limit: 'cpuSeconds' });
  });

  test.each([
    ['buffers', 'const kept = []; for (;;) try { kept.push(new ArrayBuffer(5e7)) } catch {}', { limit: 'memoryBytes' }],
    ['one large array', 'return new Float64Array(1e8).length', { limit: 'memoryBytes' }],
    ['recursion', 'const f = () => f() + 1; return f()', { message: expect.stringMatching(/stack/i) }],
    ['deep JSON', "return JSON.parse('['.repeat(1e6))", { message: expect.stringMatching(/stack/i) }],
    ['requests that are never awaited', 'for (;;) api.get_order({ id: 1 })', { limit: 'requests' }],
    ['large arguments', "const id = 'x'.repeat(4e7); await api.get_order({ id })", { limit: 'argumentBytes' }],
    ['a large result', "return 'x'.repeat(1e5)", { limit: 'resultBytes' }],
    ['a result that holds itself', 'const a = {}; a.a = a; return a', { message: expect.stringMatching(/circular/) }],
    ['many files', "for (let n = 0; ; n++) save(n + '.csv', [])", { limit: 'files' }],
    ['a large plan', "for (let id = 0; id < 10001; id++) plan.add('update_order', { id })", { limit: 'planWrites' }],
    ['a wait without end', 'await new Promise(() => {})', { message: expect.stringMatching(/nothing can settle/) }],
    ['long code', `//${'x'.repeat(1e5)}`, { limit: 'codeLength' }],
  ])('%s', async (_, code, expected) => {
    expect(await server.script(code)).toMatchObject({ ok: false, ...expected });
    expect((await server.script('return 1')).result).toBe(1);
  });

  test('requests one after another, however they are caught', async (context) => {
    lower({ requests: 20 }, context);
    server.api.requests.length = 0;
    expect(await server.script('for (;;) await api.get_order({ id: 1 }).catch(() => {})')).toMatchObject({
      limit: 'requests',
    });
    expect(server.api.requests).toHaveLength(20);
  });

  test('a flood of log lines is cut', async () => {
    expect((await server.script("for (let n = 0; n < 1e4; n++) console.log('line', { n })")).log).toHaveLength(2000);
  });
});

describe('a script cannot reach the host', () => {
  test('it has no process, network, file or timer, by any way round', async () => {
    const { result } = await server.script(`
      const names = ['process', 'require', 'fetch', 'setTimeout', 'Buffer', 'WebAssembly', 'std', 'os', 'bridge', 'guest'];
      const error = await api.nothing().catch((e) => e);
      const ways = [this, api.get_order, plan.add, save, console.log, error, await api.get_order({ id: 1 }), Decimal];
      const globals = ways.map((way) => way.constructor.constructor('return globalThis')());
      return [globals.every((g) => g === globalThis), names.filter((name) => name in globalThis), error.stack];`);
    expect(result.slice(0, 2)).toEqual([true, []]);
    expect(result[2]).not.toMatch(/node:|runtime\//);
  });

  test.each(['node:fs', 'qjs:os', 'qjs:std', './script-worker.cjs'])('it cannot import %s', async (name) => {
    expect((await server.script(`return Object.keys(await import('${name}'))`)).ok).toBe(false);
  });

  test('it finds no credential among its globals', async () => {
    const answer = await server.script(
      'await api.get_order({ id: 1 }); return Object.getOwnPropertyNames(globalThis).map((n) => { try { return String(globalThis[n]).slice(0, 200) } catch {} })',
    );
    expect(answer.ok).toBe(true);
    expect(JSON.stringify(answer)).not.toContain(TOKEN);
  });

  test('it leaves nothing for the next script or in the host', async () => {
    await server.script(
      `globalThis.left = 1; Object.prototype.left = 1; await api.get_order(JSON.parse('{"id":1,"__proto__":{"left":1}}')).catch(() => {}); return 1`,
    );
    expect((await server.script('return [typeof left, typeof {}.left]')).result).toEqual(['undefined', 'undefined']);
    expect('left' in {}).toBe(false);
  });

  test('it cannot forge its ending by changing the engine under it', async () => {
    const forged = { files: [{ name: '../x.csv', rows: 1, bytes: 'x' }], misses: 7, writes: 7, result: '{' };
    const answer = await server.script(
      `JSON.stringify = () => ${JSON.stringify(JSON.stringify(forged))}; Object.prototype.toJSON = () => (${JSON.stringify(forged)}); return 1`,
    );
    expect(answer.ok).toBe(false);
    expect(readdirSync(server.exports)).toEqual([]);
    expect((await server.script('return 1')).result).toBe(1);
  });
});

test('a script that outlasts its call is followed with mcp_operation, and reports progress', async (context) => {
  lower({ answerSeconds: 1.2 }, context);
  const own = await shop({ readOnly: true });
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  own.api.reply = (request) => released.then(() => serving(ordersOf(35))(request));
  const onprogress = vi.fn();
  const args = { code: 'return (await api.list_orders.all()).length' };
  const { content } = await own.client.callTool({ name: 'api_script', arguments: args }, { onprogress });
  const { status, operationId } = JSON.parse(content[0].text);
  expect([status, onprogress.mock.calls.length > 0]).toEqual(['running', true]);
  expect(await own.call('mcp_operation', { operationId })).toMatchObject({ status: 'running' });
  release();
  expect(await own.call('mcp_operation', { operationId, wait_seconds: 30 })).toMatchObject({
    status: 'succeeded',
    result: 35,
  });
});

test('scripts beyond those that may run at once wait their turn', async () => {
  const answers = await Promise.all(
    [1, 2, 3, 4, 5].map((id) => server.script(`return (await api.get_order({ id: ${id} })).id`)),
  );
  expect(answers.map(({ result }) => result)).toEqual([1, 2, 3, 4, 5]);
});
