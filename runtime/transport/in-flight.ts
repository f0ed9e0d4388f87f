import { setImmediate } from 'node:timers/promises';
import { within } from '../core/async.js';

/** The requests that have not been answered yet, so that a shutdown can wait for them. */
export class InFlight<Key> {
  readonly #keys = new Set<Key>();
  #waiters: (() => void)[] = [];

  add(key: Key): void {
    this.#keys.add(key);
  }

  delete(key: Key): void {
    this.#keys.delete(key);
    if (this.#keys.size === 0) for (const wake of this.#waiters.splice(0)) wake();
  }

  clear(): void {
    for (const key of this.#keys) this.delete(key);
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
