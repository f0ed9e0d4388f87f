import { parse } from 'lossless-json';
import { messageOf } from '../../runtime/errors.js';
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
export function walkJson(text: string, visit: EntryVisitor): void {
  const path: string[] = [];
  /** For each open array, its next index; for each open object, -1. */
  const open: number[] = [];
  for (const { 0: token, 1: key, index: offset } of text.matchAll(
    new RegExp(String.raw`(${STRING})\s*:|${STRING}|[{}[\]]|[\w.+-]+`, 'g'),
  )) {
    if (token === '}' || token === ']') {
      open.pop();
      path.length = open.length;
      continue;
    }
    const top = open.length - 1;
    const index = open[top] ?? -1;
    if (index >= 0) {
      open[top] = index + 1;
      path[top] = String(index);
    } else if (key) path[top] = key.includes('\\') ? JSON.parse(key) : key.slice(1, -1);
    if (index >= 0 || key) visit(path, offset);
    if (token === '{' || token === '[') open.push(token === '[' ? 0 : -1);
  }
}
