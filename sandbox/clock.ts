export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** ISO 8601 in Brasília's time, with microseconds, as Cakto writes it. */
export const timestamp = (time: number): string => `${new Date(time - 3 * HOUR).toISOString().slice(0, -1)}000-03:00`;

/** Time that a test can move. Delayed work runs when a request finds it due, so no timer keeps the process alive. */
export class Clock {
  #offset = 0;
  #waiting: { due: number; work: () => void }[] = [];

  now(): number {
    return Date.now() + this.#offset;
  }

  /** The timestamp of now, or of `offset` milliseconds from now. */
  stamp(offset = 0): string {
    return timestamp(this.now() + offset);
  }

  after(delay: number, work: () => void): void {
    this.#waiting.push({ due: this.now() + delay, work });
  }

  advance(milliseconds: number): void {
    this.#offset += milliseconds;
    this.runDue();
  }

  runDue(): void {
    const now = this.now();
    const ready = this.#waiting.filter(({ due }) => due <= now);
    this.#waiting = this.#waiting.filter(({ due }) => due > now);
    for (const { work } of ready) work();
  }
}
