import { Hono } from 'hono';
import { cors } from 'hono/cors';
import type { AccessParts } from '../hosting/callers/access.js';
import type { ResourceServer } from '../hosting/callers/oauth/resource-server.js';
import type { Handler } from './address.js';
import { Approvals } from './index.js';
import type { Keys } from './sign-in.js';

export async function createPage(
  parts: AccessParts & { origin(): string; keys?: Keys; oauth?: ResourceServer },
): Promise<Handler> {
  const { compiled, upstream, oauth } = parts;
  const approvals = new Approvals({
    ...parts,
    api: compiled.catalog.api,
    target: upstream.target,
    oidc: oauth && (async () => oauth),
  });
  const app = new Hono({ strict: false });
  for (const path of oauth?.metadataPaths ?? [])
    app.use(path, cors()).get(path, async (c) => c.json(await oauth?.metadata()));
  app.all('*', (c) => approvals.fetch(c.req.raw));
  return async (request) => app.fetch(request);
}
