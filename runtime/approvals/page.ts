// The approval page, put together: guards first, then the ways of signing in, then the writes.
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import type { CompiledApi } from '../core/declaration/catalog.js';
import { type Log, logFault } from '../core/log.js';
import { Refusal } from '../core/result.js';
import type { Keys } from '../hosting/callers/keys.js';
import type { ResourceServer } from '../hosting/callers/oauth/resource-server.js';
import type { ApprovalDesk, Writes } from '../writes/port.js';
import { isFromAnotherOrigin, protectiveHeaders } from './guards.js';
import { MESSAGES } from './messages.js';
import { ROOT } from './paths.js';
import { routeWrites } from './routes.js';
import { createSealer } from './seal.js';
import { createSite } from './sessions.js';
import { keySignIn } from './sign-in/keys.js';
import { type LocalMachine, localSignIn } from './sign-in/local.js';
import { noticeScreen } from './view/notices.js';

export interface PageParts {
  compiled: CompiledApi;
  log: Log;
  origin(): string;
  writes(): Promise<Writes>;
  local?: LocalMachine;
  keys?: Keys;
  oauth?: ResourceServer;
}

export type Page = (request: Request) => Promise<Response>;

const MAX_FORM_BYTES = 64 * 1024;

export async function createPage({ compiled, log, origin, writes, local, keys, oauth }: PageParts): Promise<Page> {
  const { api } = compiled.catalog;
  const words = MESSAGES[api.language];
  const desk = async (): Promise<ApprovalDesk> => (await writes()).desk;
  const site = createSite({
    api,
    sealer: createSealer(writes, origin()),
    methods: [
      ...(local ? [localSignIn(local, desk, words)] : []),
      ...(keys ? [keySignIn(keys, desk, words)] : []),
      ...(oauth ? [(await import('./sign-in/oidc.js')).oidcSignIn(oauth, log, words)] : []),
    ],
  });

  const app = new Hono({ strict: false });
  if (oauth) {
    for (const path of oauth.metadataPaths)
      app.use(path, cors()).get(path, async (c) => c.json(await oauth.metadata()));
  }
  app.use(protectiveHeaders);
  app.post('*', bodyLimit({ maxSize: MAX_FORM_BYTES, onError: (c) => c.text('The form is too large.', 413) }));
  app.post('*', (c, next) =>
    isFromAnotherOrigin(c, origin()) ? site.show(c, noticeScreen(words, words.foreignForm), 403) : next(),
  );
  site.route(app);
  routeWrites(app, site, { api, writes, onDecision: local?.decided });

  app.notFound((c) => c.text(`Not found. The MCP endpoint is /mcp, and the approval page is ${ROOT}.`, 404));
  app.onError((error, c) => {
    const isRefusal = error instanceof Refusal;
    const text = isRefusal ? error.message : words.internalFault(logFault(log, error, {}));
    const status = isRefusal ? (['auth', 'scope'].includes(error.result.kind) ? 403 : 503) : 500;
    return site.show(c, noticeScreen(words, { title: words.couldNotFinish, text }, c.req.param('id')), status);
  });
  return async (request) => app.fetch(request);
}
