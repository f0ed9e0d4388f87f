// What both transports do with messages before and after the SDK has them.
import { setImmediate } from 'node:timers/promises';
import { within } from '../core/async.js';
import { isObject, parseClientJson } from '../core/json.js';

/** The largest message that either transport takes. Base64 makes it an upload of about 12 MiB. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export const TOO_LARGE = `The message is larger than the limit of ${MAX_MESSAGE_BYTES / 1024 / 1024} MiB.`;

/** A double prints back any integer of up to 15 digits. */
const DOUBTFUL_NUMBER = /[:,[]\s*-?(\d{16}|\d+[.eE])/;

/**
 * Reads one message or a batch, and gives `undefined` for text that is not JSON. A number among a tool's
 * arguments keeps every digit, since a rounded id names another record.
 */
export function parseMessage(text: string): unknown {
  try {
    // Trimming also drops a byte order mark.
    const json = text.trim();
    const parsed = JSON.parse(json);
    if (!DOUBTFUL_NUMBER.test(json)) return parsed;
    const exact = [parseClientJson(json)].flat() as (typeof parsed)[];
    [parsed].flat().forEach((message, index) => {
      if (isObject(message?.params?.arguments)) message.params.arguments = exact[index].params.arguments;
    });
    return parsed;
  } catch {
    return undefined;
  }
}

/** A transport that is serving, as a shutdown sees it. */
export interface Serving {
  /** Resolves when the requests in hand are answered, or when the time is up. */
  drain(milliseconds: number): Promise<void>;
  close(): Promise<void>;
}

/** The requests that have not been answered yet, so that a shutdown can wait for them. */
export class InFlight<Key> {
  /** The size of them all. */
  bytes = 0;
  readonly #keys = new Map<Key, number>();
  #waiters: (() => void)[] = [];

  add(key: Key, bytes = 0): void {
    this.bytes += bytes - (this.#keys.get(key) ?? 0);
    this.#keys.set(key, bytes);
  }

  delete(key: Key): void {
    this.bytes -= this.#keys.get(key) ?? 0;
    this.#keys.delete(key);
    if (this.#keys.size === 0) for (const wake of this.#waiters.splice(0)) wake();
  }

  async during<T>(key: Key, work: () => T | Promise<T>): Promise<T> {
    this.add(key);
    try {
      return await work();
    } finally {
      this.delete(key);
    }
  }

  /** Resolves when none is left, or when the time is up. */
  async drained(milliseconds: number): Promise<void> {
    if (this.#keys.size > 0) await within(milliseconds, new Promise<void>((wake) => this.#waiters.push(wake)));
    // The last answer is a few promises away from its socket.
    await setImmediate();
  }
}
