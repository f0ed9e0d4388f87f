// The one road by which a contract's text reaches generated code.
import { memoise } from '../memoise.js';

/** Controls, line separators, lone surrogates, odd spaces, and the invisible marks that reorder a line on screen. */
const UNSEEN = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escapeCharacter = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;

export const stringLiteral = memoise((text): string => {
  const escaped = text
    .replace(/['\\]/g, '\\$&')
    .replace(UNSEEN, escapeCharacter)
    // Linters take this for a template that lost its backticks.
    .replace(/\$(?=\{)/g, '\\x24');
  return `'${escaped}'`;
});

/** A key of an object literal. */
export function propertyKey(name: string): string {
  // Unless it is computed, this key sets the object's prototype.
  if (name === '__proto__') return `['__proto__']`;
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : stringLiteral(name);
}

/** Markdown's backslash keeps the comment open, and keeps tags and directives from the tools that obey them. */
const disarm = (line: string): string =>
  line
    .replace(UNSEEN, ' ')
    .replace(/\*(?=\/)|(?<!\w)(?=[@#]__)|(?<![\w\\])(?=@)|(?:biome|eslint)(?=-)|source(?:Mapping)?URL(?==)/g, '$&\\')
    .replace(/^(\s*)(?=[*/])/, '$1\\')
    .trimEnd();

/** A reviewer reads a diff, where a paragraph on one line runs off the screen. */
const wrap = (line: string): string[] => (line.length > 110 && line.match(/.{1,110}(?: |$)|[^ ]+ ?/g)) || [line];

const commentLines = memoise((text): readonly string[] =>
  text
    .trim()
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .flatMap(wrap)
    .map(disarm),
);

/** A doc comment with each line indented and no line break after it. Blank text gives the empty string. */
export function docComment(text: string, indent = ''): string {
  const lines = commentLines(text);
  if (lines.length === 1) return lines[0] ? `${indent}/** ${lines[0]} */` : '';
  const body = lines.map((line) => `${indent} *${line && ` ${line}`}\n`).join('');
  return `${indent}/**\n${body}${indent} */`;
}

/** Any JSON value, on one line. */
export function valueLiteral(value: unknown): string {
  if (typeof value === 'string') return stringLiteral(value);
  // Written out in full, a large number has digits that it does not hold.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(valueLiteral).join(', ')}]`;
  const entries = Object.entries(value).map(([key, member]) => `${propertyKey(key)}: ${valueLiteral(member)}`);
  return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
}
