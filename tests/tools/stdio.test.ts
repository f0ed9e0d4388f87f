// Raw lines, for what no SDK client would send.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { LEGACY_REVISIONS } from '../../runtime/transport/direct.js';
import { CLI, run, runCli, scratch } from '../support/cli.js';
import { connect, type Json, type ServeOptions, serveCommand } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { mounted } from './in-process.js';
import { generateShop, served, TOKEN } from './shop.js';

const folder = await generateShop();
const api = await mockApi();
afterAll(api.close);
beforeEach(() => {
  api.requests = [];
  api.reply = () => ({});
});

const line = (id: number, method: string, params: object) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;
const call = (id: number, name: string, args: object) => line(id, 'tools/call', { name, arguments: args });
const clientInfo = { name: 'raw', version: '1' };
const HELLO = line(0, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
const WRITE = { body: { item: 'tea' }, confirm: true, requestId: 'one' };

function start(options: ServeOptions = served(folder, api)) {
  const { command, args, env } = serveCommand(options);
  const child = spawn(command, args, { env });
  const messages: Json[] = [];
  let stderr = '';
  createInterface({ input: child.stdout }).on('line', (text) => messages.push(JSON.parse(text)));
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  child.stdin.write(HELLO);
  const resultOf = (id: number) => JSON.parse(messages.find((message) => message.id === id).result.content[0].text);
  return { child, messages, resultOf, stderr: () => stderr, status: once(child, 'close').then(([status]) => status) };
}

it('answers what it was asked before its input ended, and survives bad lines', async () => {
  // Slower than the grace that a read gets after a signal.
  api.reply = () => new Promise((later) => setTimeout(later, 2500, {}));
  const { child, messages, resultOf, status } = start();
  child.stdin.write(`not json\n[]\n\n"${'x'.repeat(16 * 1024 * 1024)}"\n`);
  child.stdin.end(`\uFEFF${call(1, 'get_order', { id: 'é' }).trim()}\r\n${call(2, 'list_orders', {}).trim()}`);
  expect(await status).toBe(0);
  expect(messages.flatMap(({ error }) => error?.message ?? [])).toEqual([
    expect.stringContaining('not valid JSON'),
    expect.stringContaining('not one JSON-RPC'),
    expect.stringContaining('16 MiB'),
  ]);
  expect([resultOf(1).ok, resultOf(2).ok]).toEqual([true, true]);
});

it('answers a malformed or oversized request under its id', async () => {
  const { child, messages, status } = start();
  const large = { name: 'get_order', arguments: { id: 99, text: '"}\\'.repeat(4 * 1024 * 1024) } };
  const faulty = [
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params: null },
    { jsonrpc: '2.0', id: 'two', method: 'ping', extra: true },
    { id: 3, method: 'ping' },
    { jsonrpc: '2.0', id: 4 },
    { jsonrpc: '2.0', id: 5, method: 'tools/call', params: large },
    { method: 'tools/call', params: large, jsonrpc: '2.0', id: 6 },
  ];
  child.stdin.end(faulty.map((message) => `${JSON.stringify(message)}\n`).join(''));
  await status;
  expect(messages.filter(({ error }) => error).map(({ id, error }) => [id, error.code])).toEqual(
    expect.arrayContaining(faulty.map(({ id }) => [id, -32600])),
  );
});

it.each([...LEGACY_REVISIONS, '1999-01-01'])(
  'answers a client of %s the same with the SDK and without',
  async (protocolVersion) => {
    const answersTo = async (...lines: string[]) => {
      const [input, output] = [new PassThrough(), new PassThrough()];
      input.end(lines.join(''));
      await mounted(loadFolder(folder)).stdio(input, output);
      const answers = `${output.read()}`
        .trim()
        .split('\n')
        .map((text) => JSON.parse(text));
      return answers.filter(({ id }) => id < 9).sort((a, b) => a.id - b.id);
    };
    const hello = line(0, 'initialize', { protocolVersion, capabilities: {}, clientInfo });
    const session = [
      hello,
      line(1, 'tools/list', {}),
      call(2, 'api_list_endpoints', {}),
      call(3, 'none', {}),
      line(4, 'ping', {}),
    ];
    const answers = await answersTo(...session);
    expect(answers).toHaveLength(5);
    // Once the SDK has had a message, the handshake and all that follows are its own.
    expect(answers).toEqual(await answersTo(line(9, 'ping', {}), ...session));
  },
);

it('keeps every digit of a long number', async () => {
  const { child, status } = start();
  child.stdin.end(
    call(1, 'create_order', { ...WRITE, body: { item: 'tea', customer: 1 } }).replace(':1}', ':9007199254740993}'),
  );
  await status;
  expect(api.requests.map(({ body }) => body)).toEqual(['{"item":"tea","customer":9007199254740993}']);
});

describe.concurrent.each([
  ['its input ends', (child) => child.stdin.end()],
  ['it gets SIGTERM', (child) => child.kill('SIGTERM')],
  ['its client dies', (child) => [child.stdin, child.stdout].map((stream) => stream.destroy())],
])('when %s', (_, stop) => {
  it('finishes the write in flight, records it, gives up on a hung read, and exits', async ({ expect }) => {
    const api = await mockApi();
    const options = served(folder, api, '--store', join(scratch(), 'journal.db'), '--log-level', 'info');
    const { child, status } = start(options);
    api.reply = async ({ method }) => {
      if (method === 'GET') return 'hang';
      stop(child);
      await new Promise((later) => setTimeout(later, 200));
      return { status: 201 };
    };
    child.stdin.write(call(1, 'list_orders', {}) + call(2, 'create_order', WRITE));
    expect(await status).toBe(0);
    const next = await connect(options);
    expect(await next.call('mcp_operation', { requestId: 'one' })).toMatchObject({ status: 'succeeded' });
    await api.close();
  });
});

it('lists and searches without loading an HTTP client or a database', async () => {
  const hooks = join(scratch(), 'hooks.mjs');
  const source = `import { writeSync } from 'node:fs';
    export const resolve = (name, context, next) => (writeSync(2, 'import ' + name + '\\n'), next(name, context));`;
  const url = `data:text/javascript,${encodeURIComponent(source)}`;
  writeFileSync(hooks, `import { register } from 'node:module'; register(${JSON.stringify(url)});`);
  const { child, stderr, resultOf, status } = start({ folder, env: { NODE_OPTIONS: `--import ${hooks}` } });
  child.stdin.end(line(1, 'tools/list', {}) + call(2, 'api_search_api', { query: 'refund' }));
  await status;
  expect(resultOf(2).results).not.toEqual([]);
  expect(stderr()).toContain('import node:fs');
  expect(stderr()).not.toMatch(/import (undici|libsql|kysely|pg|hono|jose|prom-client|@modelcontextprotocol)\b/);
});

it.runIf(process.platform === 'linux')('names ulimit -v as the cause, with advice that works', async () => {
  const script = `ulimit -v 6000000; printf %s "$1" | "$2" "$3" serve "$4" --base-url ${api.url}`;
  const limited = (env: object) =>
    run('sh', ['-c', script, '-', HELLO + call(1, 'list_orders', {}), process.execPath, CLI, folder], {
      env: { API_TOKEN: TOKEN, ...env },
    });
  const { status, stderr } = await limited({});
  expect([status, stderr]).toEqual([2, expect.stringContaining('ulimit -v')]);
  expect((await limited({ NODE_OPTIONS: /NODE_OPTIONS=([\w-]+)/.exec(stderr)?.[1] })).stdout).toContain(
    '"isError":false',
  );
});

it('gives up on a silent API after --timeout', async () => {
  api.reply = () => 'hang';
  const mcp = await connect(served(folder, api, '--timeout', '0.1'));
  expect(await mcp.call('create_order', WRITE)).toMatchObject({ ok: false, status: 'unknown' });
});

it.each([
  [['--http', '80000'], /0 to 65535/],
  [['--timeout', 'soon'], /--timeout/],
  [['--host', '0.0.0.0'], /--host needs --http/],
  [['--sandbox'], /no sandbox for Shop/],
  [['--sandbox', '--base-url', 'http://127.0.0.1:1'], /cannot be used with/],
  [['--http', '0', '--public-url', 'https://example.com/shop'], /no path/],
])('refuses %j with status 2', async (args, message) => {
  const { status, stdout, stderr } = await runCli(['serve', folder, ...args]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
});
