import { createHash } from 'node:crypto';

/** Ids in Cakto's three shapes. The same seed gives the same ids in the same order. */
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

  #draw(encoding: 'hex' | 'base64'): string {
    return createHash('sha256')
      .update(`${this.#seed}:${this.#drawn++}`)
      .digest(encoding);
  }
}
