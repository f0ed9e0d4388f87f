// A session is a sealed cookie, so it holds on every replica and the server keeps nothing.
import { randomUUID, timingSafeEqual } from 'node:crypto';
import type { Hono } from 'hono';
import type { ApiSettings } from '../core/declaration/api.js';
import { digest } from '../hosting/callers/digest.js';
import { sealedCookie } from './cookies.js';
import { MESSAGES } from './messages.js';
import { pathOfWrite, SIGN_OUT } from './paths.js';
import type { Sealer } from './seal.js';
import { formOf, type Session, type SignIn, type Site } from './site.js';
import { layout } from './view/layout.js';
import { noticeScreen, signInScreen } from './view/notices.js';

const SESSION_SECONDS = 3600;

const isSame = (a: string, b = ''): boolean => timingSafeEqual(Buffer.from(digest(a)), Buffer.from(digest(b)));

export interface SessionParts {
  api: ApiSettings;
  sealer: Sealer;
  methods: SignIn[];
}

export function createSite({ api, sealer, methods }: SessionParts): Site & { route(app: Hono): void } {
  const words = MESSAGES[api.language];
  const cookie = sealedCookie<Session>('session', sealer);

  const site: Site = {
    sealer,
    async show(c, screen, status, visitor) {
      if (screen.refreshSeconds && c.req.method === 'GET') c.header('refresh', String(screen.refreshSeconds));
      return c.html(layout(api, screen, visitor), status);
    },
    async admit(c, session, next) {
      const fits = await cookie.write(c, { ...session, csrf: randomUUID() }, SESSION_SECONDS);
      return fits ? c.redirect(pathOfWrite(next), 303) : site.askToSignIn(c, next, words.signIn.tooLong, 400);
    },
    askToSignIn(c, next, notice, status = 401) {
      const prompts = methods.map((method) => method.prompt(next));
      return site.show(c, signInScreen(words, prompts, notice), status);
    },
    signedIn: (answer) => async (c) => {
      const { id } = c.req.param();
      const isPost = c.req.method === 'POST';
      const session = await cookie.read(c);
      const approver =
        session && (await methods.find(({ name }) => name === session.method)?.approverOf(session.proof));
      if (!approver) return site.askToSignIn(c, id, isPost ? words.signIn.ended : undefined);
      if (isPost && !isSame(session.csrf, (await formOf(c)).csrf)) {
        return site.show(c, noticeScreen(words, words.staleForm, id), 403);
      }
      return answer(c, { approver, csrf: session.csrf });
    },
  };

  return {
    ...site,
    route(app) {
      for (const method of methods) method.route(app, site);
      app.post(SIGN_OUT, async (c) => {
        cookie.clear(c);
        return c.redirect(pathOfWrite((await formOf(c)).next), 303);
      });
    },
  };
}
