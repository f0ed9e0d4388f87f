// The printer of all generated code. Pieces are strings that mark where their blocks open and close, so that they
// can be compared and nested freely; `print` then indents them, once.
import CodeBlockWriter from 'code-block-writer';
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import { isObject } from '../../runtime/core/json.js';
import { docComment, propertyKey, valueLiteral } from './text.js';

/** Leaves room for the indent and the key before it. */
const WIDTH = 88;

// No text of a contract can pass for one of these, since text.ts lets no control character through.
const INDENT = '\x0e';
const DEDENT = '\x0f';
const AT_MARKS = new RegExp(`([${INDENT}${DEDENT}])`);

/** The text of a piece. Its first line has no indent, and the others start at `level`. */
export function print(code: string, level = 0): string {
  if (!code.includes('\n')) return code;
  const writer = new CodeBlockWriter({ indentNumberOfSpaces: 2 });
  let depth = level;
  for (const part of code.split(AT_MARKS)) {
    if (part === INDENT) writer.setIndentationLevel(++depth);
    else if (part === DEDENT) writer.setIndentationLevel(--depth);
    else writer.write(part);
  }
  return writer.toString();
}

export const block = (open: string, lines: string[], close: string, end = ','): string =>
  lines.length === 0 ? open + close : `${open}${INDENT}\n${lines.join(`${end}\n`)}${end}${DEDENT}\n${close}`;

function sequence(open: string, items: string[], close: string, padding = ''): string {
  const line = items.join(', ');
  const fits = items.length > 0 && line.length <= WIDTH && !line.includes('\n');
  return fits ? `${open}${padding}${line}${padding}${close}` : block(open, items, close);
}

export const list = (items: string[]): string => sequence('[', items, ']');

export const record = (entries: [key: string, code: string | undefined][]): string =>
  sequence(
    '{',
    entries.flatMap(([key, code]) => (code === undefined ? [] : field(key, code))),
    '}',
    ' ',
  );

/** A last argument that has several lines stays on the line of the call. */
export function call(name: string, ...args: string[]): string {
  const leading = args.slice(0, -1).join(', ');
  const hugs =
    args.length === 1 || (/^[[{]/.test(args.at(-1) ?? '') && leading.length < WIDTH && !leading.includes('\n'));
  return hugs ? `${name}(${args.join(', ')})` : sequence(`${name}(`, args, ')');
}

const THENABLE = '// biome-ignore lint/suspicious/noThenProperty: the API names this field.\n';

export const field = (key: string, code: string): string =>
  `${key === 'then' ? THENABLE : ''}${propertyKey(key)}: ${code}`;

/** Plain data, so that a small change is a small diff: what fits stays on one line, and the rest has an item a line. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return list(value.map(literal));
  if (!isObject(value)) return valueLiteral(value);
  return record(Object.entries(value).map(([key, member]) => [key, member === undefined ? member : literal(member)]));
}

function describe(schema: JsonSchema | undefined): string {
  if (typeof schema !== 'object') return '';
  const text = schema.description?.trim() ?? schema.allOf?.map(describe).findLast(Boolean) ?? '';
  return schema.deprecated && !/deprecated/i.test(text) ? `Deprecated. ${text}` : text;
}

/** The schema's doc comment and a line break, or nothing. */
export function commentOn(schema: JsonSchema | undefined): string {
  const text = describe(schema);
  const comment = text && docComment(text);
  return comment && `${comment}\n`;
}
