// Parsing whole records in QuickJS is most of a total's time. Where the code shows that it can reach only some fields
// of an item, the others are left out. Any doubt gives whole items.
import { isObject, type JsonObject } from '../core/json.js';

/** The fields to keep. `true` keeps all of a value. */
export type Fields = Map<string, Fields | true>;

const NAME = '[\\p{ID_Continue}$]+';
const LOOP = new RegExp(
  `\\bfor await ?\\((?:const|let) (${NAME}|\\{ ?${NAME}(?:, ?${NAME})* ?\\}) of api\\.${NAME}\\.all\\(`,
  'gu',
);
const CHAIN = new RegExp(`(${NAME})((?:\\??\\.${NAME})*)`, 'gu');
/** These reach a variable without spelling its name. */
const INDIRECT = /\beval\b|\\u/;

function keep(fields: Fields, [name, ...rest]: string[]): void {
  if (name === undefined) return;
  const known = fields.get(name);
  if (known === true || rest.length === 0) return void fields.set(name, true);
  fields.set(name, known ?? new Map());
  keep(fields.get(name) as Fields, rest);
}

/** Gives `undefined` unless every listing feeds a `for await` whose variable is used only as in `order.product.name`. */
export function usedFields(code: string): Fields | undefined {
  const patterns = [...code.matchAll(LOOP)].map(([, pattern = '']) => pattern);
  const rest = code.replace(LOOP, ' (');
  if (patterns.length === 0 || INDIRECT.test(rest) || /\ball\b/.test(rest.replaceAll('Promise.all(', '')))
    return undefined;

  const fields: Fields = new Map();
  for (const pattern of patterns)
    if (pattern.startsWith('{')) for (const name of pattern.slice(1, -1).split(',')) keep(fields, [name.trim()]);
  for (const [, name = '', chain = ''] of rest.matchAll(CHAIN)) {
    if (!patterns.includes(name)) continue;
    const path = chain.split(/\??\./).slice(1);
    // A method such as `hasOwnProperty` sees all of its object.
    const method = path.findIndex((step) => step in Object.prototype);
    if (path.length === 0 || method === 0) return undefined;
    keep(fields, method === -1 ? path : path.slice(0, method));
  }
  return fields;
}

export function withOnly(fields: Fields | true, value: unknown): unknown {
  if (fields === true || !isObject(value)) return value;
  const kept: JsonObject = {};
  for (const [name, below] of fields) if (Object.hasOwn(value, name)) kept[name] = withOnly(below, value[name]);
  return kept;
}
