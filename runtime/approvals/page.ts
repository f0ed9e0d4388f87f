// The approval page: sessions, guards and errors around its routes.
import { randomUUID, timingSafeEqual } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { digest } from '../callers/digest.js';
import type { Keys } from '../callers/keys.js';
import type { ResourceServer } from '../callers/oauth/resource-server.js';
import type { CompiledApi } from '../declaration/catalog.js';
import { type Log, logFault } from '../log.js';
import { Refusal } from '../result.js';
import type { ApprovalDesk, Approver, Writes, WriteView } from '../writes/port.js';
import { sealedCookie } from './cookies.js';
import { isFromAnotherOrigin, protectiveHeaders } from './guards.js';
import { MESSAGES } from './messages.js';
import { pathOfWrite, ROOT, SIGN_OUT } from './paths.js';
import { createSealer, SEAL_PURPOSE } from './seal.js';
import { keySignIn } from './sign-in/keys.js';
import { type LocalMachine, localSignIn } from './sign-in/local.js';
import { formOf, type Session, type SignIn, type Site, type Visitor } from './site.js';
import { layout, type Screen } from './view/layout.js';
import { listScreen } from './view/list.js';
import { noticeScreen, signInScreen } from './view/notices.js';
import { writeScreen } from './view/write.js';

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

const SESSION_SECONDS = 3600;
const MAX_FORM_BYTES = 64 * 1024;

type Decide = (desk: ApprovalDesk, operationId: string, approver: Approver) => Promise<WriteView | undefined>;

const DECISIONS: Record<string, Decide> = {
  approve: (desk, id, approver) => desk.approve(id, approver),
  reject: (desk, id, approver) => desk.reject(id, approver),
  happened: (desk, id, approver) => desk.settle(id, 'succeeded', approver),
  'did-not-happen': (desk, id, approver) => desk.settle(id, 'failed', approver),
};

const isSame = (a: string, b = ''): boolean => timingSafeEqual(Buffer.from(digest(a)), Buffer.from(digest(b)));

export async function createPage({ compiled, log, origin, writes, local, keys, oauth }: PageParts): Promise<Page> {
  const { api } = compiled.catalog;
  const words = MESSAGES[api.language];
  const desk = async (): Promise<ApprovalDesk> => (await writes()).desk;
  const sealer = createSealer(async () => (await writes()).secret(SEAL_PURPOSE), origin);
  const cookie = sealedCookie<Session>('session', sealer, origin());
  const methods: SignIn[] = [
    ...(local ? [localSignIn(local, desk, words)] : []),
    ...(keys ? [keySignIn(keys, desk, words)] : []),
    ...(oauth ? [(await import('./sign-in/oidc.js')).oidcSignIn(oauth, log, words)] : []),
  ];

  function show(
    c: Context,
    screen: Screen,
    status: ContentfulStatusCode,
    visitor?: Visitor,
  ): Response | Promise<Response> {
    if (screen.refreshSeconds) c.header('refresh', String(screen.refreshSeconds));
    return c.html(layout(api, screen, visitor), status);
  }

  const site: Site = {
    origin: origin(),
    sealer,
    async admit(c, session, next) {
      const fits = await cookie.write(c, { ...session, csrf: randomUUID() }, SESSION_SECONDS);
      return fits ? c.redirect(pathOfWrite(next), 303) : site.askToSignIn(c, next, words.signIn.tooLong, 400);
    },
    askToSignIn(c, next, notice, status = 401) {
      const prompts = methods.map((method) => method.prompt(next));
      return show(c, signInScreen(words, prompts, notice), status);
    },
  };

  /** Answers for a person who is signed in, and whose form, if they post one, is ours. */
  const signedIn = (answer: (c: Context, visitor: Visitor) => Promise<Response>) => async (c: Context) => {
    const session = await cookie.read(c);
    const approver = session && (await methods.find(({ name }) => name === session.method)?.approverOf(session.proof));
    const isPost = c.req.method === 'POST';
    if (!approver) return site.askToSignIn(c, c.req.param('id'), isPost ? words.signIn.ended : undefined);
    if (isPost && !isSame(session.csrf, (await formOf(c)).csrf)) {
      return show(c, noticeScreen(words, words.staleForm, c.req.param('id')), 403);
    }
    return answer(c, { approver, csrf: session.csrf });
  };

  const app = new Hono({ strict: false });
  if (oauth)
    app
      .use('/.well-known/*', cors())
      .get('/.well-known/oauth-protected-resource/:path{mcp}?', async (c) => c.json(await oauth.metadata()));
  app.use(protectiveHeaders);
  app.post(
    '*',
    bodyLimit({ maxSize: MAX_FORM_BYTES, onError: (c) => c.text('The form is too large.', 413) }),
    (c, next) =>
      isFromAnotherOrigin(c, site.origin)
        ? Promise.resolve(show(c, noticeScreen(words, words.foreignForm), 403))
        : next(),
  );
  for (const method of methods) method.route(app, site);

  app.get(
    ROOT,
    signedIn(async (c, visitor) => show(c, listScreen(api, await (await desk()).list(visitor.approver)), 200, visitor)),
  );
  app.post(
    SIGN_OUT,
    signedIn(async (c) => {
      cookie.clear(c);
      return c.redirect(pathOfWrite((await formOf(c)).next), 303);
    }),
  );
  app.get(
    `${ROOT}/:id`,
    signedIn(async (c, visitor) => {
      const id = c.req.param('id') ?? '';
      const view = await (await desk()).view(id, visitor.approver);
      if (!view) return show(c, { ...noticeScreen(words, words.notYours), operationId: id }, 404, visitor);
      const waiting = await (await desk()).list(visitor.approver);
      const others = waiting.filter(({ operationId }) => operationId !== id).length;
      return show(c, writeScreen(api, view, { csrf: visitor.csrf, others }), 200, visitor);
    }),
  );
  for (const [name, decide] of Object.entries(DECISIONS)) {
    app.post(
      `${ROOT}/:id/${name}`,
      signedIn(async (c, visitor) => {
        const view = await decide(await desk(), c.req.param('id') ?? '', visitor.approver);
        if (!view) return show(c, noticeScreen(words, words.notYours), 404, visitor);
        local?.decided();
        return c.redirect(pathOfWrite(view.operationId), 303);
      }),
    );
  }

  app.notFound((c) => c.text('Not found. The MCP endpoint is /mcp, and the approval page is /approvals.', 404));
  app.onError((error, c) => {
    const isRefusal = error instanceof Refusal;
    const text = isRefusal ? error.message : words.internalFault(logFault(log, error, {}));
    const status = isRefusal ? (error.result.fatal ? 403 : 503) : 500;
    return show(c, noticeScreen(words, { title: words.couldNotFinish, text }, c.req.param('id')), status);
  });
  return async (request) => app.fetch(request);
}
