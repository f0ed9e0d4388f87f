// QuickJS has no `Intl`, and its `toLocaleString` ignores the locale in silence. These ask the worker's instead.
import type { Bridge } from './protocol.js';

type Options = Record<string, unknown>;
type Locales = string | string[] | undefined;

export type IntlCall = [kind: string, locales: Locales, options: Options, method: string, values: unknown[]];

const DATE: Options = { year: 'numeric', month: 'numeric', day: 'numeric' };
const TIME: Options = { hour: 'numeric', minute: 'numeric', second: 'numeric' };
const NAMES_A_PART = /^(weekday|year|month|day|hour|minute|second|dateStyle|timeStyle)$/;

export function installIntl(bridge: Bridge): void {
  const call = (...given: IntlCall): unknown => JSON.parse(bridge.intl(JSON.stringify(given)));

  /** A constructor whose objects have these methods. */
  const standIn = (kind: string, methods: string[], convert: (value: unknown) => unknown): unknown =>
    class {
      constructor(locales?: Locales, options: Options = {}) {
        for (const method of methods) {
          const run = (...values: unknown[]): unknown => call(kind, locales, options, method, values.map(convert));
          Object.assign(this, { [method]: run });
        }
      }
    };

  const formatting = ['format', 'formatToParts', 'resolvedOptions'];
  const intl = {
    DateTimeFormat: standIn('DateTimeFormat', formatting, Number),
    // As text, a decimal keeps all of its digits.
    NumberFormat: standIn('NumberFormat', formatting, String),
    Collator: standIn('Collator', ['compare'], String),
  };
  const dateText = (parts: Options) =>
    function (this: Date, locales?: Locales, options: Options = {}): unknown {
      const chosen = Object.keys(options).some((key) => NAMES_A_PART.test(key)) ? options : { ...parts, ...options };
      return call('DateTimeFormat', locales, chosen, 'format', [Number(this)]);
    };
  function numberText(this: unknown, locales?: Locales, options: Options = {}): unknown {
    return call('NumberFormat', locales, options, 'format', [String(this)]);
  }
  function localeCompare(this: string, other: string, locales?: Locales, options: Options = {}): unknown {
    return call('Collator', locales, options, 'compare', [String(this), String(other)]);
  }
  function day(moment: string | number | Date): string {
    if (typeof moment === 'string' && /^\d{4}-\d\d-\d\d$/.test(moment)) return moment;
    // No record of an API dates from before 1973, so a small number is in seconds.
    const date = new Date(typeof moment === 'number' && moment < 1e11 ? moment * 1000 : (moment ?? Number.NaN));
    if (Number.isNaN(date.getTime())) throw new RangeError(`Invalid Date: day(${JSON.stringify(moment)})`);
    return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  }

  Object.assign(globalThis, { Intl: intl, day });
  Object.assign(Date.prototype, {
    toLocaleString: dateText({ ...DATE, ...TIME }),
    toLocaleDateString: dateText(DATE),
    toLocaleTimeString: dateText(TIME),
  });
  const { Decimal } = globalThis as unknown as { Decimal: { prototype: object } };
  for (const { prototype } of [Number, BigInt, Decimal]) Object.assign(prototype, { toLocaleString: numberText });
  Object.assign(String.prototype, { localeCompare });
}
