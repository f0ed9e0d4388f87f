// Lays out code as a formatter would. Every piece starts at column 0, and is indented by the piece that holds it.
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import { docComment, propertyKey } from './text.js';

/** Leaves room for the indent and the key before it. */
const WIDTH = 88;

const indent = (code: string): string => `  ${code.replaceAll('\n', '\n  ')}`;

export const block = (open: string, lines: string[], close: string, end = ','): string =>
  lines.length === 0 ? open + close : `${open}\n${indent(lines.join(`${end}\n`))}${end}\n${close}`;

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
