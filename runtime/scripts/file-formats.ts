// The rows that a script saves, as a file that a spreadsheet in the account's language opens correctly.
import { stringify } from 'csv-stringify/sync';
import { isObject, type JsonObject } from '../core/json.js';
import type { Locale } from './locale.js';

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;
/** A spreadsheet would drop the opening zero of a code, and show a phone number or a long id as 5.5E+12. */
const CODE = /^(0\d+|\d{12,})$/;
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** The fields of nested objects become columns such as `customer.name`. */
function flatten(row: JsonObject, prefix = '', cells = new Map<string, unknown>()): Map<string, unknown> {
  for (const [key, value] of Object.entries(row)) {
    if (isObject(value)) flatten(value, `${prefix}${key}.`, cells);
    else cells.set(prefix + key, value);
  }
  return cells;
}

function cellOf(value: unknown, locale: Locale): string {
  if (value === null || value === undefined) return '';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (typeof value === 'string' && CODE.test(text)) return `'${text}`;
  if (DECIMAL.test(text)) return locale.language === 'pt-BR' ? text.replace('.', ',') : text;
  const time = MOMENT.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time)) return FORMULA.test(text) ? `'${text}` : text;
  // Spreadsheets know no time zones, and read this form in every language.
  return new Date(time + locale.offsetMinutes(time) * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

function tableOf(rows: unknown[]): unknown[][] {
  if (!rows.some(isObject)) return rows.map((row) => (Array.isArray(row) ? row : [row]));
  const records = rows.map((row) => flatten(isObject(row) ? row : { value: row }));
  const names = new Set<string>();
  for (const record of records) for (const name of record.keys()) names.add(name);
  // An object that is null in some rows needs no empty column beside those of its fields.
  const isFilled = (name: string): boolean => records.some((record) => record.get(name) != null);
  const all = [...names];
  const columns = all.filter((name) => isFilled(name) || !all.some((other) => other.startsWith(`${name}.`)));
  return [columns, ...records.map((record) => columns.map((name) => record.get(name)))];
}

export function fileOf(name: string, rows: unknown[], locale: Locale): Uint8Array {
  if (/\.jsonl$/i.test(name)) return Buffer.from(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const cells = tableOf(rows).map((row) => row.map((value) => cellOf(value, locale)));
  // Excel reads UTF-8 only after a byte order mark, and splits at semicolons where the comma is the decimal mark.
  const delimiter = locale.language === 'pt-BR' ? ';' : ',';
  // A cell that holds the other delimiter is quoted too, so that no formula can start in the middle of it.
  const quoted_match = /[\r\n\t]|[,;](?!\d+$)/;
  return Buffer.from(`\ufeff${stringify(cells, { delimiter, record_delimiter: 'windows', quoted_match })}`);
}
