import { parse } from 'lossless-json';
import { messageOf } from '../../runtime/core/errors.js';
import { type CompileError, fatal } from '../diagnostics.js';
import { type EntryVisitor, lineCounter } from './entries.js';
import type { Source } from './source.js';

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;

/** `JSON.parse` often leaves out the position, so a slower parser reads the text again to find it. */
function syntaxError({ file, text }: Source, cause: unknown): CompileError {
  let reason = messageOf(cause);
  try {
    if (!/ at position \d/.test(reason)) parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) reason = error.message;
  }
  const [, problem = reason, position] = /^(.*?)(?: in JSON)? at position (\d+)/s.exec(reason) ?? [];
  const line = position === undefined ? undefined : lineCounter(text)(Number(position));
  const advice = 'Mend the syntax. JSON allows no comments, single quotes or trailing commas.';
  return fatal('invalid-json', { file, line }, `The file is not valid JSON: ${problem}.`, advice);
}

export function parseJsonSource(source: Source): unknown {
  try {
    return JSON.parse(source.text);
  } catch (error) {
    throw syntaxError(source, error);
  }
}

/** More keys in the text than in the parsed value means that one was repeated. */
export function countJsonKeys(text: string): number {
  const stringOrKey = new RegExp(String.raw`${STRING}(?:\s*:)?`, 'g');
  let keys = 0;
  while (stringOrKey.test(text)) if (text[stringOrKey.lastIndex - 1] === ':') keys++;
  return keys;
}

/** The text must be valid JSON. */
export function walkJson(text: string, visit: EntryVisitor, isDone?: () => boolean): void {
  const path: string[] = [];
  /** For each open array, its next index; for each open object, -1. */
  const open: number[] = [];
  // Each match runs up to the next token, so that none needs an array of groups.
  const tokens = new RegExp(String.raw`(?:${STRING}|[{}[\]]|[\w.+-]+)[\s,:]*`, 'y');
  tokens.lastIndex = text.search(/\S/);
  let isValue = false;
  for (let offset = tokens.lastIndex; !isDone?.() && tokens.test(text); offset = tokens.lastIndex) {
    const token = text[offset];
    if (token === '}' || token === ']') {
      open.pop();
      path.length = open.length;
      continue;
    }
    const top = open.length - 1;
    const index = open[top] ?? -1;
    const isKey: boolean = top >= 0 && index < 0 && !isValue;
    isValue = isKey;
    if (index >= 0) {
      open[top] = index + 1;
      path[top] = String(index);
    } else if (isKey) {
      const key = text.slice(offset + 1, text.lastIndexOf('"', tokens.lastIndex - 1));
      path[top] = key.includes('\\') ? JSON.parse(`"${key}"`) : key;
    }
    if (index >= 0 || isKey) visit(path, offset);
    if (token === '{' || token === '[') open.push(token === '[' ? 0 : -1);
  }
}
