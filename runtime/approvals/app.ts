// The page, put together: guards first, then the ways of signing in, then what is behind them.
import { hash } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Caller } from '../core/caller.js';
import { logFault } from '../core/log.js';
import { Refusal } from '../core/result.js';
import type { Notice } from '../i18n/shapes.js';
import { JournalFault } from '../journal/store.js';
import { ROOT } from './address.js';
import { Frame } from './html.js';
import type { ApprovalsOptions } from './index.js';
import { Routes } from './routes.js';
import { SCRIPT } from './script.js';
import { Sealer } from './seal.js';
import { Sessions } from './sessions.js';
import { keySignIn, type LocalMachine, localSignIn } from './sign-in.js';
import { STYLE } from './style.js';

/** Room for the ticks of the largest plan. */
const MAX_FORM_BYTES = 256 * 1024;

const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`,
  `script-src 'sha256-${hash('sha256', SCRIPT, 'base64')}'`,
  "connect-src 'self'",
  'img-src data:',
  "form-action 'self'",
  "frame-ancestors 'none'",
  "base-uri 'none'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
  // Under `no-referrer`, browsers would post our own forms with `Origin: null`.
  'referrer-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-robots-tag': 'noindex',
};

/** Another port of this host is the same site, so only the same origin will do. */
function isFromAnotherOrigin({ req }: Context, ownOrigin: string): boolean {
  const { origin = ownOrigin, 'sec-fetch-site': site = 'same-origin', host } = req.header();
  return site !== 'same-origin' || (origin !== ownOrigin && origin !== `${new URL(ownOrigin).protocol}//${host}`);
}

export interface RouteVisitor {
  name: string;
  caller: Caller;
  params: Record<string, string>;
  /** Encrypts a value that only this browser session can open again, such as an OAuth `state`. */
  seal(value: object, seconds: number): Promise<string>;
  open<T>(sealed: string | undefined): Promise<T | undefined>;
}

/** A GET that another part of the host serves behind the page's sign-in. */
export interface PageRoute {
  /** Below `/approvals`, with two steps or more: `files/:name`. */
  path: string;
  answer(request: Request, visitor: RouteVisitor): Promise<Response | Notice>;
}

function mount(app: Hono, frame: Frame, sessions: Sessions, { path, answer }: PageRoute): void {
  const handler = sessions.signedIn(async (c, { name, caller, csrf }) => {
    const answered = await answer(c.req.raw, {
      name,
      caller,
      params: c.req.param(),
      seal: (value, seconds) => sessions.sealer.seal(`route ${csrf}`, value, seconds),
      open: (sealed) => sessions.sealer.open(`route ${csrf}`, sealed),
    });
    if ('title' in answered) return frame.notice(c, answered, answered.ok ? 200 : 400, { visitor: { name } });
    // The headers of a redirect cannot be added to.
    return new Response(answered.body, answered);
  });
  app.get(`${ROOT}/${path}`, handler);
}

export async function createApp(options: ApprovalsOptions, origin: string, local?: LocalMachine): Promise<Hono> {
  const { api, target, log, writes, keys, oidc, routes = [] } = options;
  const frame = new Frame(api, target.timeZone);
  const { words } = frame;
  const sessions = new Sessions(frame, new Sealer(writes, origin), writes, [
    ...(local ? [localSignIn(local, options, words)] : []),
    ...(keys ? [keySignIn(keys, options, words)] : []),
    ...(oidc ? [(await import('./oidc.js')).oidcSignIn(await oidc(), log, words)] : []),
  ]);

  const app = new Hono({ strict: false });
  app.use(async (c, next) => {
    await next();
    for (const [name, value] of Object.entries(HEADERS)) c.res.headers.set(name, value);
  });
  app.post(
    '*',
    bodyLimit({
      maxSize: MAX_FORM_BYTES,
      onError: (c) => c.text('The form is too large.', 413, { connection: 'close' }),
    }),
  );
  app.post('*', (c, next) => (isFromAnotherOrigin(c, origin) ? frame.notice(c, words.foreignForm, 403) : next()));
  sessions.route(app);
  for (const route of routes) mount(app, frame, sessions, route);
  new Routes(options, frame, local?.decided).mount(app, sessions);

  app.notFound((c) =>
    c.req.path.startsWith(`${ROOT}/`)
      ? frame.notice(c, words.noSuchPage, 404)
      : c.text(`Not found. The MCP endpoint is /mcp, and the approval page is ${ROOT}.`, 404),
  );
  app.onError((error, c) => {
    if (error instanceof JournalFault) return frame.notice(c, words.journalDown, 503, { back: c.req.param('id') });
    const isRefusal = error instanceof Refusal;
    const text = isRefusal ? error.message : words.internalFault(logFault(log, error, {}));
    const status = isRefusal ? (['auth', 'scope'].includes(error.result.kind) ? 403 : 503) : 500;
    return frame.notice(c, { title: words.couldNotFinish, text }, status, { back: c.req.param('id') });
  });
  return app;
}
