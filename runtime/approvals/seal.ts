// Values that the page hands out and must get back unread and unchanged: sessions, tickets and greetings.
import { randomUUID } from 'node:crypto';
import { EncryptJWT, jwtDecrypt } from 'jose';
import { SIGN_IN } from './address.js';

export const TICKET = `${SIGN_IN}/ticket`;
export const HELLO = `${SIGN_IN}/hello`;
export const TICKET_SECONDS = 300;

const HELLO_SECONDS = 30;
const HELLO_TIMEOUT_MS = 5_000;

type Secrets = () => Promise<{ secret(purpose: string): Promise<Uint8Array> }>;

/** Its key comes from the journal, so every process on one store has the same one. */
export class Sealer {
  readonly origin: string;
  readonly #secrets: Secrets;

  constructor(secrets: Secrets, origin: string) {
    this.#secrets = secrets;
    this.origin = origin;
  }

  async seal(kind: string, value: object, seconds: number): Promise<string> {
    return new EncryptJWT({ value })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setAudience(`${kind} ${this.origin}`)
      .setExpirationTime(`${seconds}s`)
      .encrypt(await this.#key());
  }

  /** Gives `undefined` for anything altered, expired, of another kind or made for another origin. */
  async open<T>(kind: string, sealed: string | undefined): Promise<T | undefined> {
    if (!sealed) return undefined;
    const checks = { audience: `${kind} ${this.origin}`, keyManagementAlgorithms: ['dir'] };
    const opened = await jwtDecrypt<{ value: T }>(sealed, await this.#key(), checks).catch(() => undefined);
    return opened?.payload.value;
  }

  async #key(): Promise<Uint8Array> {
    return (await this.#secrets()).secret('approval page');
  }
}

export interface Ticket {
  id: string;
}

/** A link that signs one browser in, once. It must never reach a tool result or a log. */
export async function signInLink(sealer: Sealer, next = ''): Promise<string> {
  const ticket = await sealer.seal('ticket', { id: randomUUID() }, TICKET_SECONDS);
  return `${sealer.origin}${TICKET}?${new URLSearchParams(next ? { next, ticket } : { ticket })}`;
}

interface Hello {
  nonce: string;
  waiting: string[];
}

/** The ids of the writes that the page at the sealer's origin can decide. Nothing, if another program has its port. */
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
  const question = await sealer.open<Hello>('question', sealed);
  return question && sealer.seal('hello', { nonce: question.nonce, waiting: await waiting() }, HELLO_SECONDS);
}
