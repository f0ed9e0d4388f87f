import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, UsageError } from '../runtime/core/errors.js';
import { Account } from './account.js';
import { createApp, type ReceivedRequest } from './app.js';
import { Faults } from './faults.js';
import { ALL_SCOPES, type ApiKey, Keys } from './http/auth.js';
import { seedAccount } from './seed/index.js';
import { seedLargeAccount } from './seed/large.js';

export interface SandboxOptions {
  /** By default, any free port. */
  port?: number;
  /** Decides the ids. */
  seed?: number;
  /** Makes a large account, with this many orders, 200 offers and some double charges. */
  orders?: number;
  /** How long a refund, a withdrawal or a Pix takes to settle. */
  settleMs?: number;
  /** Sees each request as it arrives, before any fault. */
  onRequest?: (request: ReceivedRequest) => void;
}

export interface Sandbox {
  url: string;
  /** A key with every scope. */
  credential: ApiKey;
  /** The records and the clock, to read or to change. */
  account: Account;
  faults: Faults;
  /** Makes another key to the same account. */
  addKey(scopes?: string[]): ApiKey;
  close(): Promise<void>;
}

/** Starts a stand-in for Cakto's API on the loopback interface. Its state lasts until it is closed. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { port = 0, seed = 1, settleMs = 2000, orders, onRequest } = options;
  const account = new Account(seed, settleMs);
  seedAccount(account);
  if (orders !== undefined) seedLargeAccount(account, orders);
  const keys = new Keys(account.clock);
  const faults = new Faults(keys);
  const app = createApp({ account, keys, faults, onRequest });

  // The MCP server may share this process, and must keep the real Request and Response.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new UsageError(`The sandbox cannot listen on port ${port}: ${messageOf(error)}`);
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    credential: keys.add(ALL_SCOPES),
    account,
    faults,
    addKey: (scopes = ALL_SCOPES) => keys.add(scopes),
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
