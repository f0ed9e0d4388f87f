// The account's language and time zone, for scripts and for the files that they save.
import type { Language } from '../core/declaration/api.js';
import type { IntlCall } from './guest-intl.js';

type Formatter = Record<string, (...values: unknown[]) => unknown>;

const METHODS = new Set(['format', 'formatToParts', 'resolvedOptions', 'compare']);
const MAX_FORMATTERS = 100;
const DAY = 86_400_000;

export class Locale {
  readonly language: Language;
  readonly #timeZone: string;
  readonly #formatters = new Map<string, Formatter>();
  readonly #offsetsByDay = new Map<number, number>();

  constructor(language: Language, timeZone: string) {
    this.language = language;
    this.#timeZone = timeZone;
  }

  /** Minutes east of UTC. A day that starts and ends on one offset has no other. */
  offsetMinutes(time: number): number {
    const day = Math.floor(time / DAY);
    const start = this.#offsetOnDay(day);
    return start === this.#offsetOnDay(day + 1) ? start : this.#offsetAt(time);
  }

  call([kind, locales, options, method, values]: IntlCall): unknown {
    const key = JSON.stringify([kind, locales, options]);
    if (this.#formatters.size > MAX_FORMATTERS) this.#formatters.clear();
    const formatter = this.#formatters.get(key) ?? this.#create(kind, locales ?? this.language, options);
    this.#formatters.set(key, formatter);
    return METHODS.has(method) ? formatter[method]?.(...values) : null;
  }

  #create(kind: string, locales: string | string[], options: object): Formatter {
    const Kind = kind === 'Collator' || kind === 'NumberFormat' ? Intl[kind] : Intl.DateTimeFormat;
    return Reflect.construct(Kind, [locales, { timeZone: this.#timeZone, ...options }]);
  }

  #offsetOnDay(day: number): number {
    const offset = this.#offsetsByDay.get(day) ?? this.#offsetAt(day * DAY);
    this.#offsetsByDay.set(day, offset);
    return offset;
  }

  #offsetAt(time: number): number {
    if (Number.isNaN(new Date(time).getTime())) return 0;
    const text = this.call(['DateTimeFormat', 'en', { timeZoneName: 'longOffset' }, 'format', [time]]) as string;
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(text) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  }
}
