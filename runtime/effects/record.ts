// What a person needs to know of the record that a write acts on: its name, its main facts, and what would change.
import { canonicalJson, isObject, type JsonObject } from '../core/json.js';

export interface Change {
  field: string;
  /** Absent where the record has no such field, or was not read. */
  from?: unknown;
  to: unknown;
}

const ENVELOPES = ['data', 'result', 'record', 'item'];
const NAMES = [
  'full_name',
  'name',
  'nome',
  'title',
  'titulo',
  'display_name',
  'displayName',
  'subject',
  'login',
  'email',
];

/** The last word of a field that says how much, or to whom. */
const AMOUNT_OR_PARTY =
  /(^|_)(amount|total|value|valor|cents|quantity|owner|customer|buyer|payer|payee|recipient|beneficiary|destination|account|iban|pix_key|to|attributes)$/;
/** These count for the record and its parties, and not for what it only points at, such as an order's product. */
const DESCRIPTION = /(^|_)(price|preco|currency|status|state|name|nome|title|email|role)$/;
const MAX_FACTS = 16;
const MAX_DEPTH = 3;

/** The record itself, where the API wraps it. */
export function unwrapped(record: unknown): JsonObject {
  if (!isObject(record)) return {};
  const keys = Object.keys(record);
  const inner =
    'id' in record ? undefined : (keys.length === 1 ? keys : ENVELOPES).map((key) => record[key]).find(isObject);
  return inner ?? record;
}

/** The field that names the record. */
export const nameField = (record: JsonObject): string | undefined =>
  NAMES.find((key) => typeof record[key] === 'string' && record[key] !== '');

const wordsOf = (key: string): string =>
  key
    .replace(/(?<=[a-z\d])(?=[A-Z])|[\s-]/g, '_')
    .toLowerCase()
    .replace(/_(id|number)$/, '');

function isFact(path: string): boolean {
  const [key = '', holder] = path.replace(/\.id$/, '').split('.').slice(-2).map(wordsOf).reverse();
  return AMOUNT_OR_PARTY.test(key) || (DESCRIPTION.test(key) && (holder === undefined || AMOUNT_OR_PARTY.test(holder)));
}

/** Nearest first. Times, counters and links are left out, because they move while nothing that matters does. */
export function factsOf(record: JsonObject): [field: string, value: unknown][] {
  const facts: [string, unknown][] = [];
  let level = Object.entries(record);
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const below: [string, unknown][] = [];
    for (const [path, value] of level) {
      if (isObject(value)) for (const key of Object.keys(value)) below.push([`${path}.${key}`, value[key]]);
      else if (!Array.isArray(value) && value !== null && isFact(path)) facts.push([path, value]);
    }
    level = below;
  }
  return facts.slice(0, MAX_FACTS);
}

/** An API may give as `"197.00"` what it takes as `197`, and as `{ id }` what it takes as an id. */
function isSame(from: unknown, to: unknown): boolean {
  if (Array.isArray(from) && Array.isArray(to))
    return from.length === to.length && from.every((item, index) => isSame(item, to[index]));
  if (isObject(from) && !isObject(to)) return 'id' in from && isSame(from.id, to);
  const spelling = (value: unknown): string =>
    canonicalJson(value).replace(/^"?(-?\d+)(?:\.0*|(\.\d*[1-9])0*)?"?$/, '$1$2');
  return spelling(from) === spelling(to);
}

function differences(body: JsonObject, record: JsonObject, prefix: string): Change[] {
  return Object.entries(body).flatMap(([key, to]) => {
    const from = Object.hasOwn(record, key) ? record[key] : undefined;
    if (isObject(to) && isObject(from)) return differences(to, from, `${prefix}${key}.`);
    if (from === undefined) return [{ field: prefix + key, to }];
    return isSame(from, to) ? [] : [{ field: prefix + key, from, to }];
  });
}

/** The values of the body that the record does not have already. Those that replace a value come first. */
export function changesOf(body: unknown, record: JsonObject): Change[] {
  if (!isObject(body)) return [];
  const isWrapped = Object.keys(body).length === 1 && !Object.keys(body).some((key) => key in record);
  const inner = isWrapped ? unwrapped(body) : body;
  const changes = differences(Object.keys(inner).some((key) => key in record) ? inner : body, record, '');
  return changes.sort((a, b) => Number('from' in b) - Number('from' in a));
}
