// What the page's routes and its ways of signing in share.
import type { Context, Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Approver } from '../writes/port.js';
import type { Sealer } from './seal.js';
import type { Screen } from './view/layout.js';
import type { Html } from './view/text.js';

export interface Session {
  method: SignIn['name'];
  /** Every form that decides something must carry it. */
  csrf: string;
  /** What the way of signing in needs to know the person again. */
  proof: Record<string, string>;
}

export interface Visitor {
  approver: Approver;
  csrf: string;
}

export interface Site {
  sealer: Sealer;
  show(c: Context, screen: Screen, status: ContentfulStatusCode, visitor?: Visitor): Promise<Response>;
  /** Answers only a person who is signed in, and whose form, if they post one, is ours. */
  signedIn(answer: (c: Context, visitor: Visitor) => Promise<Response>): (c: Context) => Promise<Response>;
  /** Starts a session, and sends the browser on to the write that it came for. */
  admit(c: Context, session: Omit<Session, 'csrf'>, next?: string): Promise<Response>;
  /** Shows the ways of signing in, under a sentence that says what went wrong or what happens next. */
  askToSignIn(c: Context, next?: string, notice?: string, status?: ContentfulStatusCode): Promise<Response>;
}

/** One way for a person to show who they are. `next` is the id of the write that they came for. */
export interface SignIn {
  name: 'local' | 'keys' | 'oidc';
  prompt(next?: string): Html;
  route(app: Hono, site: Site): void;
  /** Gives `undefined` once the proof no longer holds. */
  approverOf(proof: Session['proof']): Promise<Approver | undefined>;
}

/** The text fields of a posted form. */
export const formOf = async (c: Context): Promise<Record<string, string | undefined>> =>
  Object.fromEntries(new URLSearchParams(await c.req.text()));
