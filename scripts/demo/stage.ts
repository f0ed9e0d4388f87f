// The sandbox, a real `opuntia serve` process, and a real MCP client connected to it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { ReceivedRequest } from '../../sandbox/app.js';
import { type Sandbox, startSandbox } from '../../sandbox/index.js';
import { showCall } from './narrator.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const RULES = 'rules: [{ tools: [withdrawals_create], limit: { each: 500, day: 500 } }]';

// biome-ignore lint/suspicious/noExplicitAny: each scene asserts the shape of what it reads.
type Result = Record<string, any>;

export interface Stage {
  sandbox: Sandbox;
  client: Client;
  /** The sandbox's API key, as the client sends it. */
  headers: Record<string, string>;
  /** All that has reached the sandbox. */
  requests: ReceivedRequest[];
  /** Shows a call, makes it, and gives its result. */
  call(tool: string, args: Record<string, unknown>): Promise<Result>;
}

async function addressIn(log: Readable): Promise<URL> {
  const lines: string[] = [];
  for await (const line of createInterface(log)) {
    if (line.includes('"listening"')) return new URL(JSON.parse(line).url);
    lines.push(line);
  }
  throw new Error(`The server did not start:\n${lines.join('\n')}`);
}

export async function onStage(play: (stage: Stage) => Promise<void>): Promise<void> {
  const requests: ReceivedRequest[] = [];
  const sandbox = await startSandbox({ orders: 20_000, onRequest: (request) => requests.push(request) });
  const scratch = mkdtempSync(join(tmpdir(), 'opuntia-demo-'));
  const flags = ['--http', '0', '--callers', 'keys', '--base-url', sandbox.url, '--store', join(scratch, 'journal.db')];
  const rules = join(scratch, 'rules.yaml');
  writeFileSync(rules, RULES);
  flags.push('--rules', rules);
  const server = spawn(process.execPath, ['dist/cli.js', 'serve', 'generated/cakto', ...flags], {
    cwd: ROOT,
    // Nothing of the user's own environment, so no real credential, reaches the server.
    env: { BROWSER: 'none', CAKTO_ENV: 'staging', CAKTO_EXPORT_DIR: scratch },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stopped = once(server, 'exit');
  // On exit rather than in `finally`, so that Ctrl+C or a closed pipe leaves nothing behind either.
  process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));
  process.once('exit', () => {
    server.kill('SIGKILL');
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  });
  const client = new Client({ name: 'opuntia-demo', version: '1' }, { versionNegotiation: { mode: 'auto' } });

  async function call(name: string, args: Record<string, unknown>): Promise<Result> {
    await showCall(name, args);
    const [part] = (await client.callTool({ name, arguments: args })).content;
    return part?.type === 'text' ? JSON.parse(part.text) : {};
  }

  try {
    const url = await addressIn(server.stderr);
    server.stderr.resume();
    const { clientId, clientSecret } = sandbox.credential;
    const headers = { 'X-Cakto-Client-Id': clientId, 'X-Cakto-Client-Secret': clientSecret };
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
    await play({ sandbox, client, headers, requests, call });
  } finally {
    await client.close();
    server.kill();
    await stopped;
    await sandbox.close();
  }
}
