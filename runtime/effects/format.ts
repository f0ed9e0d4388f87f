// Money and times as a person writes them, so that `1.500` cannot be misread.
import Big from 'big.js';
import type { Language } from '../core/declaration/api.js';

export interface Locale {
  language: Language;
  /** By default, that of this machine. */
  timeZone?: string;
}

export interface Money {
  /** A decimal in the currency's main unit, never negative. */
  value: string;
  currency?: string;
}

// From ISO 4217. `Intl` gives the digits that a country prints, which are not always those that its banks count.
const NO_DECIMALS = /^(BIF|CLP|DJF|GNF|ISK|JPY|KMF|KRW|PYG|RWF|UGX|UYI|VND|VUV|XAF|XOF|XPF)$/;
const THREE_DECIMALS = /^(BHD|IQD|JOD|KWD|LYD|OMR|TND)$/;

export const decimalsOf = (currency = ''): number =>
  NO_DECIMALS.test(currency) ? 0 : THREE_DECIMALS.test(currency) ? 3 : 2;

/** All of a value's digits, and at least its currency's. */
export function moneyOf(value: Big, currency?: string): Money {
  const decimals = Math.max(decimalsOf(currency), value.c.length - value.e - 1);
  return { value: value.abs().toFixed(decimals), ...(currency && { currency }) };
}

/** One sum for each currency. */
export function totalsOf(amounts: Iterable<Money | undefined>): Money[] {
  const sums = new Map<string | undefined, Big>();
  for (const amount of amounts) {
    if (amount) sums.set(amount.currency, (sums.get(amount.currency) ?? new Big(0)).plus(amount.value));
  }
  return [...sums].map(([currency, sum]) => moneyOf(sum, currency));
}

/** A format takes far longer to make than to use, and a plan uses one 10,000 times. */
const numberFormats = new Map<string, Intl.NumberFormat>();
const timeFormats = new Map<string, Intl.DateTimeFormat>();

function kept<T>(formats: Map<string, T>, key: string, make: () => T): T {
  const format = formats.get(key) ?? make();
  formats.set(key, format);
  return format;
}

/** It never rounds. */
export function formatMoney({ value, currency = '' }: Money, { language }: Locale): string {
  const code = /^[A-Z]{3}$/.test(currency) ? currency : undefined;
  const digits = { minimumFractionDigits: decimalsOf(code), maximumFractionDigits: 20 };
  const make = (): Intl.NumberFormat =>
    new Intl.NumberFormat(language, { ...digits, ...(code && { style: 'currency', currency: code }) });
  const text = kept(numberFormats, `${language} ${code}`, make).format(value as Intl.StringNumericLiteral);
  return `${text.replace(/\s/g, ' ')} ${code ? '' : currency}`.trim();
}

export const formatTotals = (totals: Money[], locale: Locale): string =>
  totals.map((total) => formatMoney(total, locale)).join(' + ');

export const formatCount = (count: number, { language }: Locale): string =>
  kept(numberFormats, language, () => new Intl.NumberFormat(language)).format(count);

const DAY = { en: { month: 'short', day: 'numeric' }, 'pt-BR': { month: '2-digit', day: '2-digit' } } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

const TIME_STYLES = {
  recent: { ...CLOCK, timeZoneName: 'short' },
  moment: { year: 'numeric', ...CLOCK, timeZoneName: 'short' },
  date: { year: 'numeric', timeZone: 'UTC' },
} as const;

/** The reader may be in another time zone, so it is named. */
export function formatTime(
  date: Date,
  { language, timeZone }: Locale,
  style: keyof typeof TIME_STYLES = 'recent',
): string {
  const make = (): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat(language, { timeZone, ...DAY[language], ...TIME_STYLES[style] });
  return kept(timeFormats, `${language} ${timeZone} ${style}`, make).format(date);
}

/** An ISO date or instant in the person's format. Any other text, and a day that does not exist, stays as it is. */
export function formatIfTime(text: string, locale: Locale): string {
  const [, day = '', clock] = /^(\d{4}-\d\d-\d\d)(T[\d:.]+(?:Z|[+-]\d\d:\d\d))?$/.exec(text) ?? [];
  const exists = new Date(day).toJSON()?.startsWith(day) && !Number.isNaN(Date.parse(text));
  if (!exists) return text;
  return formatTime(new Date(text), locale, clock ? 'moment' : 'date');
}
