// What passes between a local page and a process that shares its journal: the host itself, or `opuntia approvals`.
import { randomUUID } from 'node:crypto';
import { HELLO, TICKET } from '../paths.js';
import type { Sealer } from '../seal.js';

export const TICKET_SECONDS = 300;

const HELLO_SECONDS = 30;
const HELLO_TIMEOUT_MS = 5_000;

interface Ticket {
  id: string;
  madeAt: number;
}

/** A link that signs one browser in, once. It must never reach a tool result or a log. */
export async function signInLink(sealer: Sealer, next = ''): Promise<string> {
  const ticket = await sealer.seal('ticket', { id: randomUUID(), madeAt: Date.now() }, TICKET_SECONDS);
  return `${sealer.origin}${TICKET}?${new URLSearchParams(next ? { next, ticket } : { ticket })}`;
}

/** Gives a function that accepts each good ticket once. */
export function createTicketCollector(sealer: Sealer, since: number): (sealed?: string) => Promise<boolean> {
  const spent = new Set<string>();
  return async (sealed) => {
    const ticket = await sealer.open<Ticket>('ticket', sealed);
    if (!ticket || ticket.madeAt < since || spent.has(ticket.id)) return false;
    spent.add(ticket.id);
    setTimeout(() => spent.delete(ticket.id), (TICKET_SECONDS + 1) * 1000).unref();
    return true;
  };
}

interface Hello {
  nonce: string;
  waiting: string[];
}

/** The ids of the writes that the page at the sealer's origin can decide. Nothing, if another program has taken its port. */
export async function sayHello(sealer: Sealer): Promise<string[] | undefined> {
  const nonce = randomUUID();
  const question = await sealer.seal('question', { nonce }, HELLO_SECONDS);
  const signal = AbortSignal.timeout(HELLO_TIMEOUT_MS);
  const answer = await fetch(`${sealer.origin}${HELLO}?question=${question}`, { signal, redirect: 'error' })
    .then((response) => response.text())
    .catch(() => undefined);
  const hello = await sealer.open<Hello>('hello', answer);
  return hello?.nonce === nonce ? hello.waiting : undefined;
}

export async function answerHello(
  sealer: Sealer,
  sealed: string | undefined,
  waiting: () => Promise<string[]>,
): Promise<string | undefined> {
  const question = await sealer.open<Pick<Hello, 'nonce'>>('question', sealed);
  return question && sealer.seal('hello', { nonce: question.nonce, waiting: await waiting() }, HELLO_SECONDS);
}
