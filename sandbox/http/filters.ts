import { timestamp } from '../clock.js';
import { invalidField } from './errors.js';

/** Says whether a record passes one query parameter. */
type Filter<T> = (record: T, wanted: string) => boolean;
export type Filters<T> = Record<string, Filter<T>>;
type Read<T> = (record: T) => unknown;

const fieldOf =
  <T>(name: string): Read<T> =>
  (record) =>
    (record as Record<string, unknown>)[name];

/** Matches any of the values that commas join. */
export const oneOf =
  <T>(read: (record: T) => unknown[]): Filter<T> =>
  (record, wanted) =>
    read(record).some((value) => `,${wanted},`.includes(`,${value},`));

export const exact = <T>(...names: string[]): Filters<T> =>
  Object.fromEntries(names.map((name) => [name, oneOf<T>((record) => [fieldOf(name)(record)])]));

export const contains =
  <T>(read: (record: T) => unknown[]): Filter<T> =>
  (record, wanted) =>
    read(record).some((value) => String(value).toLowerCase().includes(wanted.toLowerCase()));

const COMPARISONS: Record<string, (difference: number) => boolean> = {
  '': (difference) => difference === 0,
  __gt: (difference) => difference > 0,
  __gte: (difference) => difference >= 0,
  __lt: (difference) => difference < 0,
  __lte: (difference) => difference <= 0,
};

function compared<T>(name: string, subtract: (value: string, wanted: string) => number): Filters<T> {
  const filters = Object.entries(COMPARISONS).map(([suffix, holds]): [string, Filter<T>] => [
    name + suffix,
    (record, wanted) => {
      const value = fieldOf(name)(record);
      if (value === null) return false;
      const difference = subtract(String(value), wanted);
      if (Number.isNaN(difference)) throw invalidField(name + suffix, 'Valor inválido.');
      return holds(difference);
    },
  ]);
  return Object.fromEntries(filters);
}

export const numeric = <T>(name: string): Filters<T> => compared(name, (a, b) => Number(a) - Number(b));

/** A bare date stands for that whole day in Brasília. */
export function timeBetween(value: string, wanted: string): number {
  if (!/^\d{4}-\d\d-\d\d/.test(wanted)) return Number.NaN;
  const moment = wanted.length === 10 ? timestamp(Date.parse(value)).slice(0, 10) : value;
  return Date.parse(moment) - Date.parse(wanted);
}

export const dated = <T>(name: string): Filters<T> => compared(name, timeBetween);

/** As in Django, a parameter that is empty or has no filter is ignored. */
export function filter<T>(records: readonly T[], filters: Filters<T>, query: Record<string, string>): T[] {
  const active = Object.entries(filters).filter(([name]) => query[name]);
  return records.filter((record) => active.every(([name, passes]) => passes(record, query[name] ?? '')));
}

export function order<T>(records: T[], ordering: string | undefined): T[] {
  if (!ordering) return records;
  const read = fieldOf<T>(ordering.replace(/^-/, ''));
  const direction = ordering.startsWith('-') ? -1 : 1;
  return records.toSorted((a, b) => {
    const difference = Number(read(a)) - Number(read(b));
    return direction * (Number.isNaN(difference) ? String(read(a)).localeCompare(String(read(b))) : difference);
  });
}
