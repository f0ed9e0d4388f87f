// Prints plain data so that a small change is a small diff: what fits stays on one line, and the rest has an item a line.
import { isObject, stringifyJson } from '../../runtime/core/json.js';
import { memoise } from '../memoise.js';
import { propertyKey, stringLiteral } from '../zod/text.js';

interface Dialect {
  key(name: string): string;
  string(text: string): string;
  indent: string;
  /** Between the items of one line. */
  comma: string;
  /** Inside the braces of one line. */
  padding: string;
  /** After the last item of many lines. */
  lastComma: string;
}

const WIDTH = 100;

const JSON_DIALECT: Dialect = {
  key: memoise((name) => `${JSON.stringify(name)}:`),
  string: memoise(JSON.stringify),
  indent: '\t',
  comma: ',',
  padding: '',
  lastComma: '',
};

const TYPESCRIPT_DIALECT: Dialect = {
  key: (name) => `${propertyKey(name)}: `,
  string: stringLiteral,
  indent: '  ',
  comma: ', ',
  padding: ' ',
  lastComma: ',',
};

function enclose(open: string, items: string[], close: string, dialect: Dialect, margin: string): string {
  if (items.length === 0) return open + close;
  // An item that has many lines is itself wider than the limit, so it needs no test of its own.
  let width = 0;
  for (const item of items) width += item.length + dialect.comma.length;
  if (width <= WIDTH) {
    const padding = open === '{' ? dialect.padding : '';
    return open + padding + items.join(dialect.comma) + padding + close;
  }
  const newline = `\n${margin}${dialect.indent}`;
  return `${open}${newline}${items.join(`,${newline}`)}${dialect.lastComma}\n${margin}${close}`;
}

function print(value: unknown, dialect: Dialect, margin: string): string {
  if (typeof value === 'string') return dialect.string(value);
  const inner = margin + dialect.indent;
  if (Array.isArray(value)) {
    const items = value.map((item) => print(item, dialect, inner));
    return enclose('[', items, ']', dialect, margin);
  }
  if (!isObject(value)) return stringifyJson(value);
  const members: string[] = [];
  for (const key in value) {
    const member = value[key];
    if (member !== undefined) members.push(dialect.key(key) + print(member, dialect, inner));
  }
  return enclose('{', members, '}', dialect, margin);
}

/** A JSON object after its opening brace, with each member on a line of its own. */
export function printMembers(value: object): string {
  const members = Object.entries(value).map(([key, member]) => `\t"${key}":${print(member, JSON_DIALECT, '\t')}`);
  return `${members.join(',\n')}\n}\n`;
}

/** A TypeScript literal, for a line that is indented by `margin`. */
export const printLiteral = (value: unknown, margin = ''): string => print(value, TYPESCRIPT_DIALECT, margin);
