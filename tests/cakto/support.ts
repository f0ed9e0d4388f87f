import { join } from 'node:path';
import { afterAll } from 'vitest';
import { startSandbox } from '../../sandbox/index.js';
import { SETTLE_MS } from '../sandbox/client.js';
import { ROOT } from '../support/cli.js';
import { connect } from '../support/clients.js';

export const CAKTO = join(ROOT, 'generated/cakto');

const sandboxes = [];
afterAll(() => Promise.all(sandboxes.map((sandbox) => sandbox.close())));

/** A new sandbox, and a client of a server that points at it. `key` gives the credential to serve with. */
export async function serveCakto({ key = (sandbox) => sandbox.credential, args = [], env, ...options } = {}) {
  const requests = [];
  const sandbox = await startSandbox({ settleMs: SETTLE_MS, onRequest: (request) => requests.push(request) });
  sandboxes.push(sandbox);
  const { clientId = '', clientSecret = '' } = key(sandbox);
  const client = await connect({
    folder: CAKTO,
    args: ['--base-url', sandbox.url, ...args],
    env: { CAKTO_CLIENT_ID: clientId, CAKTO_CLIENT_SECRET: clientSecret, CAKTO_ENV: 'production', ...env },
    ...options,
  });
  return {
    ...sandbox,
    ...client,
    url: sandbox.url,
    mcpUrl: client.url,
    requests,
    writes: () => requests.filter(({ method, path }) => method !== 'GET' && !path.endsWith('/token/')),
    settle: () => sandbox.account.clock.advance(SETTLE_MS),
  };
}
