// On the operator's own machine, a ticket signs the browser in. Only a process that holds the journal can make one.
import { html } from 'hono/html';
import type { Caller } from '../../core/caller.js';
import type { ApprovalDesk } from '../../writes/port.js';
import { answerHello, createTicketCollector } from '../local/tickets.js';
import type { Messages } from '../messages.js';
import { HELLO, SIGN_IN, TICKET } from '../paths.js';
import { formOf, type SignIn } from '../site.js';

export interface LocalMachine {
  operator: Caller;
  /** The person at this machine. */
  user: string;
  /** A ticket made before this time may have been spent on an earlier process. */
  since: number;
  canOpenWindow: boolean;
  /** Gives `false` if no window opened. */
  openWindow(operationId?: string): Promise<boolean>;
  /** The person has dealt with a write, so they are not being flooded. */
  decided(): void;
}

const WINDOW = `${SIGN_IN}/window`;

export function localSignIn(machine: LocalMachine, desk: () => Promise<ApprovalDesk>, messages: Messages): SignIn {
  const { signIn: words } = messages;
  const approver = { name: machine.user, caller: machine.operator };
  const windowForm = (next: string): ReturnType<SignIn['prompt']> => html`<form method="post" action="${WINDOW}">
    <input type="hidden" name="next" value="${next}">
    <button class="primary">${words.openWindow}</button>
  </form>`;

  return {
    name: 'local',
    approverOf: async ({ callerId }) => (callerId === machine.operator.id ? approver : undefined),
    prompt: (next = '') => html`<div>
      ${machine.canOpenWindow && windowForm(next)}
      <p class="aside">${machine.canOpenWindow ? words.orRun : words.run} <code>opuntia approvals</code></p>
    </div>`,
    route(app, site) {
      const collect = createTicketCollector(site.sealer, machine.since);
      app.get(TICKET, async (c) => {
        const { ticket, next } = c.req.query();
        if (!(await collect(ticket))) return site.askToSignIn(c, next, words.spentTicket);
        return site.admit(c, { method: 'local', proof: { callerId: machine.operator.id } }, next);
      });
      app.post(WINDOW, async (c) => {
        const { next } = await formOf(c);
        if (await machine.openWindow(next)) return site.askToSignIn(c, next, words.windowOpened, 200);
        return site.askToSignIn(c, next, words.windowNotOpened, 503);
      });
      app.get(HELLO, async (c) => {
        const waiting = async (): Promise<string[]> =>
          (await (await desk()).list(approver)).map((it) => it.operationId);
        const answer = await answerHello(site.sealer, c.req.query('question'), waiting);
        return answer ? c.text(answer) : c.notFound();
      });
    },
  };
}
