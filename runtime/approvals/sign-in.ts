// Two ways to sign in: a ticket on the operator's own machine, and the API key that asked.
import { html } from 'hono/html';
import type { Caller } from '../core/caller.js';
import { Refusal } from '../core/result.js';
import type { Messages } from '../i18n/index.js';
import { isId } from '../journal/ids.js';
import type { Approver } from '../writes/types.js';
import { pathOf, SIGN_IN } from './address.js';
import { form, type Html } from './html.js';
import { idOf } from './parts.js';
import { type Services, waitingFor } from './routes.js';
import { answerHello, HELLO, TICKET, type Ticket } from './seal.js';
import { type Claims, formOf, type SignIn } from './sessions.js';

const WINDOW = `${SIGN_IN}/window`;
const KEY = `${SIGN_IN}/key`;

/** The place is in the address, so that opening that address again still leads there. */
const returningTo = (action: string, next: string): string => `${action}?${new URLSearchParams({ next })}`;

export interface LocalMachine {
  operator: Caller;
  /** The person at this machine. */
  user: string;
  /** What they type for a sign-in link. */
  command: string;
  /** Absent where there is no desktop. Gives `false` if no window opened. */
  openWindow?(place?: string): Promise<boolean>;
  /** The person has dealt with a write, so they are not being flooded. */
  decided(): void;
}

/** Only a process that holds the journal can make a ticket. */
export function localSignIn(machine: LocalMachine, services: Services, { signIn: words }: Messages['page']): SignIn {
  const { operator, openWindow } = machine;
  const approver = { name: machine.user, caller: operator };
  return {
    name: 'local',
    approverOf: async ({ callerId }) => (callerId === operator.id ? approver : undefined),
    prompt: (next) => html`<div>
      ${openWindow && form(returningTo(WINDOW, next), {}, html`<button class="primary">${words.openWindow}</button>`)}
      <p class="aside">${openWindow ? words.orRun : words.run} <code>${machine.command}</code></p>
    </div>`,
    route(app, sessions) {
      app.get(TICKET, async (c) => {
        const { next, ticket: sealed } = c.req.query();
        const ticket = await sessions.sealer.open<Ticket>('ticket', sealed);
        if (ticket && (await sessions.spend(ticket.id)))
          return sessions.start(c, 'local', { callerId: operator.id }, next);
        return (await sessions.visitorOf(c))
          ? c.redirect(pathOf(next), 303)
          : sessions.askToSignIn(c, next, words.spentTicket);
      });
      app.post(WINDOW, async (c) => {
        const { next } = c.req.query();
        if (await openWindow?.(next)) return sessions.askToSignIn(c, next, words.windowOpened, 200);
        return sessions.askToSignIn(c, next, words.windowNotOpened, 503);
      });
      app.get(HELLO, async (c) => {
        const waiting = async (): Promise<string[]> => (await waitingFor(services, approver)).map(idOf);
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

function keyLabel(header: string, { keyParts }: Messages['page']['signIn']): string {
  return Object.entries(keyParts).find(([ending]) => header.toLowerCase().endsWith(ending))?.[1] ?? header;
}

const keyField = (label: string, { key, secret }: Keys['parts'][number]): Html =>
  html`<label>${label}<input name="${key}" type="${secret ? 'password' : 'text'}"
    autocomplete="${secret ? 'current-password' : 'username'}" autocapitalize="none" spellcheck="false"></label>`;

/** The key is kept, sealed, in the person's own cookie and nowhere else. */
export function keySignIn(keys: Keys, services: Services, { signIn: words }: Messages['page']): SignIn {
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

  /** Nothing checks a mistyped token but the write or plan that it is meant to find. */
  async function finds(id: string, approver: Approver): Promise<boolean> {
    if (!isId(id) || services.isSandbox || (await (await services.writes()).view(id, approver))) return true;
    return (await (await services.plans()).view(id, approver, { offset: 0, limit: 0 })) !== undefined;
  }

  return {
    name: 'keys',
    approverOf,
    prompt: (next) =>
      form(
        returningTo(KEY, next),
        {},
        html`<p>${words.keys}</p>${keys.parts.map((part) => keyField(keyLabel(part.header, words), part))}<button class="primary">${words.submit}</button>`,
      ),
    route(app, sessions) {
      app.post(KEY, async (c) => {
        const given = await formOf(c);
        const { next = given.next ?? '' } = c.req.query();
        const claims = Object.fromEntries(keys.parts.map(({ key }) => [key, given[key] ?? '']));
        const approver = await approverOf(claims);
        const isRight = approver && (await finds(next, approver));
        return isRight ? sessions.start(c, 'keys', claims, next) : sessions.askToSignIn(c, next, words.wrongKey);
      });
    },
  };
}
