// Who is at the page. A session is a sealed cookie, so it holds on every replica.
import { randomUUID, timingSafeEqual } from 'node:crypto';
import type { Context, Handler, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { CookieOptions } from 'hono/utils/cookie';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { digest } from '../core/caller.js';
import type { WriteService } from '../writes/service.js';
import type { Approver } from '../writes/types.js';
import { pathOf, ROOT, SIGN_IN, SIGN_OUT } from './address.js';
import type { Frame, Html } from './html.js';
import type { Sealer } from './seal.js';
import { isTokenSpent, spendToken } from './spent-tokens.js';

const SESSION_SECONDS = 3600;

/** Browsers drop a larger cookie in silence. */
const MAX_COOKIE_BYTES = 4000;

/** What a way of signing in needs to know the person again. */
export type Claims = Record<string, string>;

interface Session {
  method: SignIn['name'];
  /** Names the session. Every form that decides something must carry it. */
  csrf: string;
  claims: Claims;
}

export interface Visitor extends Approver {
  csrf: string;
}

/** One way for a person to show who they are. `next` is the place that they came for. */
export interface SignIn {
  name: 'local' | 'keys' | 'oidc';
  prompt(next: string): Html;
  route(app: Hono, sessions: Sessions): void;
  /** Gives `undefined` once the claims no longer hold. */
  approverOf(claims: Claims): Promise<Approver | undefined>;
}

/** The text fields of a posted form. */
export const formOf = async (c: Context): Promise<Record<string, string | undefined>> =>
  Object.fromEntries(new URLSearchParams(await c.req.text()));

const isSame = (a: string, b = ''): boolean => timingSafeEqual(Buffer.from(digest(a)), Buffer.from(digest(b)));

export class SealedCookie<T extends object> {
  readonly #name: string;
  readonly #options: CookieOptions;
  readonly #sealer: Sealer;

  constructor(kind: string, sealer: Sealer) {
    const { protocol, port } = new URL(sealer.origin);
    const secure = protocol === 'https:';
    // Cookies ignore ports. The name keeps two servers on one host apart, and the seal holds for one origin only.
    this.#name = `${secure ? '__Host-' : ''}opuntia-${kind}${port && `-${port}`}`;
    // Lax, because people arrive by a link in their chat or from their provider. No GET decides anything.
    this.#options = { path: secure ? '/' : ROOT, secure, httpOnly: true, sameSite: 'Lax' };
    this.#sealer = sealer;
  }

  read(c: Context): Promise<T | undefined> {
    return this.#sealer.open<T>(this.#name, getCookie(c, this.#name));
  }

  /** Gives `false`, and sets nothing, for a value that does not fit. */
  async write(c: Context, value: T, seconds: number): Promise<boolean> {
    const sealed = await this.#sealer.seal(this.#name, value, seconds);
    if (sealed.length <= MAX_COOKIE_BYTES) setCookie(c, this.#name, sealed, { ...this.#options, maxAge: seconds });
    return sealed.length <= MAX_COOKIE_BYTES;
  }

  clear(c: Context): void {
    deleteCookie(c, this.#name, this.#options);
  }
}

export class Sessions {
  readonly sealer: Sealer;
  readonly #frame: Frame;
  readonly #writes: () => Promise<WriteService>;
  readonly #methods: SignIn[];
  readonly #cookie: SealedCookie<Session>;

  constructor(frame: Frame, sealer: Sealer, writes: () => Promise<WriteService>, methods: SignIn[]) {
    this.#writes = writes;
    this.sealer = sealer;
    this.#frame = frame;
    this.#methods = methods;
    this.#cookie = new SealedCookie('session', sealer);
  }

  route(app: Hono): void {
    for (const method of this.#methods) method.route(app, this);
    app.post(SIGN_OUT, async (c) => {
      const session = await this.#cookie.read(c);
      if (session) await this.spend(session.csrf);
      this.#cookie.clear(c);
      return c.redirect(pathOf((await formOf(c)).next), 303);
    });
    // The address that a form was posted to stays in the browser, and people open it again.
    app.on('GET', [SIGN_OUT, `${SIGN_IN}/*`], (c) => c.redirect(pathOf(c.req.query('next')), 303));
  }

  /** Gives `true` only the first time for each ticket or session. */
  async spend(id: string): Promise<boolean> {
    return spendToken(await (await this.#writes()).journal(), id);
  }

  async visitorOf(c: Context): Promise<Visitor | undefined> {
    const session = await this.#cookie.read(c);
    if (!session || (await isTokenSpent(await (await this.#writes()).journal(), session.csrf))) return undefined;
    const approver = await this.#methods.find(({ name }) => name === session.method)?.approverOf(session.claims);
    return approver && { ...approver, csrf: session.csrf };
  }

  /** Starts a session, and sends the browser on to the place that it came for. */
  async start(c: Context, method: SignIn['name'], claims: Claims, next?: string): Promise<Response> {
    const fits = await this.#cookie.write(c, { method, claims, csrf: randomUUID() }, SESSION_SECONDS);
    return fits ? c.redirect(pathOf(next), 303) : this.askToSignIn(c, next, this.#frame.words.signIn.tooLong, 400);
  }

  /** Shows the ways of signing in, under a sentence that says what went wrong or what happens next. */
  async askToSignIn(c: Context, next = '', notice?: string, status: ContentfulStatusCode = 401): Promise<Response> {
    const prompts = this.#methods.map((method) => method.prompt(next));
    return this.#frame.signIn(c, prompts, notice, status);
  }

  /** Answers only a person who is signed in, and whose form, if they post one, is ours. */
  signedIn(answer: (c: Context, visitor: Visitor) => Promise<Response>): Handler {
    return async (c) => {
      const { words } = this.#frame;
      const { pathname, search } = new URL(c.req.url);
      const isPost = c.req.method === 'POST';
      const next = isPost ? c.req.param('id') : pathname.slice(ROOT.length + 1) + search;
      const visitor = await this.visitorOf(c);
      if (!visitor) return this.askToSignIn(c, next, isPost ? words.signIn.ended : undefined);
      if (isPost && !isSame(visitor.csrf, (await formOf(c)).csrf))
        return this.#frame.notice(c, words.staleForm, 403, { back: next });
      return answer(c, visitor);
    };
  }
}
