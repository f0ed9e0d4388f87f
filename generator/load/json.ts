import { printParseErrorCode, visit } from 'jsonc-parser';
import { messageOf } from '../../runtime/core/errors.js';
import { type CompileError, fatal } from '../diagnostics.js';
import type { EntryVisitor } from './entries.js';
import { LIMITS, tooDeep } from './limits.js';
import type { Source } from './source.js';

/** Thrown to leave the library's walk early. */
const STOP = Symbol('stop');

function walkUntilStopped(text: string, visitor: Parameters<typeof visit>[1]): void {
  try {
    visit(text, visitor, { disallowComments: true });
  } catch (error) {
    if (error !== STOP) throw error;
  }
}

/** `JSON.parse` often leaves out the position, so a slower parser reads the text again to find it. */
function syntaxError({ file, text }: Source, cause: unknown): CompileError {
  let found: { problem: string; line?: number } = { problem: messageOf(cause) };
  const open = (...[, , , , path]: [number, number, number, number, () => unknown[]]): void => {
    if (path().length > LIMITS.depth) throw tooDeep(file);
  };
  walkUntilStopped(text, {
    onObjectBegin: open,
    onArrayBegin: open,
    onError(code, offset, length, line) {
      const problem = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
      const token = length > 0 ? text.slice(offset, offset + Math.min(length, 40)) : 'the end';
      found = { problem: `${problem.toLowerCase()} at ${token}`, line: line + 1 };
      throw STOP;
    },
  });
  const advice = 'Mend the syntax. JSON allows no comments, single quotes or trailing commas.';
  return fatal('invalid-json', { file, line: found.line }, `The file is not valid JSON: ${found.problem}.`, advice);
}

export function parseJsonSource(source: Source): unknown {
  try {
    return JSON.parse(source.text);
  } catch (error) {
    throw syntaxError(source, error);
  }
}

/** More keys in the text than in the parsed value means that one was repeated. Only then is the text walked for it. */
export function countJsonKeys(text: string): number {
  const stringOrKey = /"[^"\\]*(?:\\.[^"\\]*)*"(?:\s*:)?/g;
  let keys = 0;
  while (stringOrKey.test(text)) if (text[stringOrKey.lastIndex - 1] === ':') keys++;
  return keys;
}

/** The text must be valid JSON. */
export function walkJson(text: string, visitEntry: EntryVisitor, isDone?: () => boolean): void {
  const path: string[] = [];
  /** For each open array, its next index; for each open object, nothing. */
  const open: (number | undefined)[] = [];
  const enter = (key: string, offset: number): void => {
    path[open.length - 1] = key;
    visitEntry(path, offset);
    if (isDone?.()) throw STOP;
  };
  const value = (offset: number): void => {
    const index = open.at(-1);
    if (index === undefined) return;
    open[open.length - 1] = index + 1;
    enter(String(index), offset);
  };
  const begin = (first?: number) => (offset: number) => {
    value(offset);
    open.push(first);
  };
  const end = (): void => {
    open.pop();
    path.length = open.length;
  };
  walkUntilStopped(text, {
    onObjectProperty: enter,
    onLiteralValue: (_, offset) => value(offset),
    onObjectBegin: begin(),
    onArrayBegin: begin(0),
    onObjectEnd: end,
    onArrayEnd: end,
  });
}
