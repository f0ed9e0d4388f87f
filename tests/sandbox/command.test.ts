import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { parseEnv } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, runCli } from '../support/cli.js';
import { connect } from '../support/clients.js';

it('prints the variables that point a server at it, and stops on a signal', async () => {
  const child = spawn(process.execPath, [CLI, 'sandbox'], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const env = parseEnv(String(await once(child.stdout, 'data')));

  const mcp = await connect({ folder: 'cakto', env });
  expect(await mcp.call('cakto_whoami')).toMatchObject({ ambiente: 'staging', client_id: env.CAKTO_CLIENT_ID });

  const { port } = new URL(env.CAKTO_BASE_URL);
  const second = await runCli(['sandbox', '--port', port]);
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining(`cannot listen on port ${port}`)]);

  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it('is what serve --sandbox uses, whatever credential is set', async () => {
  const mcp = await connect({ folder: 'cakto', args: ['--sandbox'], env: { CAKTO_CLIENT_ID: 'mine' } });
  expect((await mcp.call('cakto_whoami')).client_id).toBe('sandbox-client-1');
  expect((await mcp.call('orders_list', { fields: ['id'] })).pagination.total).toBe(81);
});
