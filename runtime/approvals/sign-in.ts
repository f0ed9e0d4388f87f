// Two ways to sign in: a ticket on the operator's own machine, and the API key that asked.
import { html } from 'hono/html';
import type { Caller } from '../core/caller.js';
import { Refusal } from '../core/result.js';
import type { WriteService } from '../writes/service.js';
import type { Approver } from '../writes/types.js';
import { SIGN_IN } from './address.js';
import { form, type Html } from './html.js';
import type { Messages } from './messages.js';
import { answerHello, HELLO, TICKET, TICKET_SECONDS, type Ticket } from './seal.js';
import { type Claims, formOf, type SignIn } from './sessions.js';

const WINDOW = `${SIGN_IN}/window`;
const KEY = `${SIGN_IN}/key`;

export interface LocalMachine {
  operator: Caller;
  /** The person at this machine. */
  user: string;
  /** A ticket made before this time may have been spent on an earlier process. */
  since: number;
  /** Absent where there is no desktop. Gives `false` if no window opened. */
  openWindow?(place?: string): Promise<boolean>;
  /** The person has dealt with a write, so they are not being flooded. */
  decided(): void;
}

/** Only a process that holds the journal can make a ticket. */
export function localSignIn(
  machine: LocalMachine,
  writes: () => Promise<WriteService>,
  { signIn: words }: Messages,
): SignIn {
  const { operator, openWindow } = machine;
  const approver = { name: machine.user, caller: operator };
  const spent = new Set<string>();
  return {
    name: 'local',
    approverOf: async ({ callerId }) => (callerId === operator.id ? approver : undefined),
    prompt: (next) => html`<div>
      ${openWindow && form(WINDOW, { next }, html`<button class="primary">${words.openWindow}</button>`)}
      <p class="aside">${openWindow ? words.orRun : words.run} <code>opuntia approvals</code></p>
    </div>`,
    route(app, sessions) {
      app.get(TICKET, async (c) => {
        const { next, ticket: sealed } = c.req.query();
        const ticket = await sessions.sealer.open<Ticket>('ticket', sealed);
        if (!ticket || ticket.madeAt < machine.since || spent.has(ticket.id))
          return sessions.askToSignIn(c, next, words.spentTicket);
        spent.add(ticket.id);
        setTimeout(() => spent.delete(ticket.id), (TICKET_SECONDS + 1) * 1000).unref();
        return sessions.start(c, 'local', { callerId: operator.id }, next);
      });
      app.post(WINDOW, async (c) => {
        const { next } = await formOf(c);
        if (await openWindow?.(next)) return sessions.askToSignIn(c, next, words.windowOpened, 200);
        return sessions.askToSignIn(c, next, words.windowNotOpened, 503);
      });
      app.get(HELLO, async (c) => {
        const waiting = async (): Promise<string[]> =>
          (await (await writes()).list(approver)).map((it) => it.operationId);
        const answer = await answerHello(sessions.sealer, c.req.query('question'), waiting);
        return answer ? c.text(answer) : c.notFound();
      });
    },
  };
}

export interface Keys {
  /** The headers that carry a key. `key` is the header's name in lower case. */
  parts: { header: string; key: string; secret: boolean }[];
  admit(headers: Claims): { caller: Caller } | undefined;
}

const keyField = ({ header, key, secret }: Keys['parts'][number]): Html =>
  html`<label>${header}<input name="${key}" type="${secret ? 'password' : 'text'}"
    autocomplete="${secret ? 'current-password' : 'username'}" autocapitalize="none" spellcheck="false"></label>`;

/** The key is kept, sealed, in the person's own cookie and nowhere else. */
export function keySignIn(keys: Keys, writes: () => Promise<WriteService>, { signIn: words }: Messages): SignIn {
  async function approverOf(claims: Claims): Promise<Approver | undefined> {
    try {
      const caller = keys.admit(claims)?.caller;
      await caller?.prove();
      return caller && { name: caller.label, caller };
    } catch (error) {
      if (error instanceof Refusal && error.result.kind === 'auth') return undefined;
      throw error;
    }
  }

  return {
    name: 'keys',
    approverOf,
    prompt: (next) =>
      form(
        KEY,
        { next },
        html`<p>${words.keys}</p>${keys.parts.map(keyField)}<button class="primary">${words.submit}</button>`,
      ),
    route(app, sessions) {
      app.post(KEY, async (c) => {
        const { next = '', ...given } = await formOf(c);
        const claims = Object.fromEntries(keys.parts.map(({ key }) => [key, given[key] ?? '']));
        const approver = await approverOf(claims);
        // Nothing checks a mistyped token but the write that it is meant to find.
        const isRight = approver && (!/^[\w-]+$/.test(next) || (await (await writes()).view(next, approver)));
        return isRight ? sessions.start(c, 'keys', claims, next) : sessions.askToSignIn(c, next, words.wrongKey);
      });
    },
  };
}
