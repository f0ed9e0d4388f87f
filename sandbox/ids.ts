import { hash } from 'node:crypto';

/** Ids in Cakto's three shapes, and choices for seeding. The same seed gives the same ones in the same order. */
export class Ids {
  readonly #seed: number;
  #drawn = 0;
  #lastInteger = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  uuid(): string {
    return this.#draw('hex').replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-a$4-$5');
  }

  short(): string {
    return this.#draw('base64').replace(/\W/g, '').slice(0, 7);
  }

  integer(): number {
    return ++this.#lastInteger;
  }

  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number): number {
    return Number.parseInt(this.#draw('hex').slice(0, 12), 16) % limit;
  }

  pick<T>(values: readonly T[]): T {
    return values[this.below(values.length)] as T;
  }

  #draw(encoding: 'hex' | 'base64'): string {
    return hash('sha256', `${this.#seed}:${this.#drawn++}`, encoding);
  }
}
