import { isLocalRef } from '../contract/pointer.js';
import { type CompileError, fatal } from '../diagnostics.js';

const MIB = 1024 * 1024;

export const LIMITS = {
  bytes: 400 * MIB,
  /** Reading YAML takes several times the memory that JSON does. */
  yamlBytes: 128 * MIB,
  depth: 256,
  files: 20_000,
  downloadSeconds: 120,
};

/** With aliases and references written out, a document may be this many times its text, and this much more. */
const EXPANSION = { factor: 20, allowance: 32 * MIB, perValue: 8 };

export const tooLarge = (file: string, limit: number): CompileError =>
  fatal(
    'too-large',
    { file },
    `The file is larger than the limit of ${limit / MIB} MiB.`,
    limit === LIMITS.yamlBytes ? 'Convert it to JSON, which may be larger.' : 'Split the API into several contracts.',
  );

export const tooDeep = (file: string): CompileError =>
  fatal(
    'too-deep',
    { file },
    `Values are nested more than ${LIMITS.depth} levels deep, or a YAML alias contains itself.`,
    'Give the inner schemas names, and refer to them with $ref.',
  );

export interface Survey {
  keys: number;
  /** Some `$ref` is neither a pointer into this file nor an anchor. */
  refersOutside: boolean;
  /** Each embedded schema's `$id`, after those around it. A `$ref` to one of these is not to a file. */
  ids: string[][];
}

/** Walks a document once, and refuses one that would exhaust the stack or the memory of a later stage. */
export function survey(root: unknown, file: string, textLength: number): Survey {
  const found: Survey = { keys: 0, refersOutside: false, ids: [] };
  let room = textLength * EXPANSION.factor + EXPANSION.allowance;

  function visit(value: unknown, depth: number, outerIds: string[]): void {
    room -= EXPANSION.perValue + (typeof value === 'string' ? value.length : 0);
    if (room < 0) {
      const message = `YAML aliases or references expand the document to over ${EXPANSION.factor} times its size.`;
      throw fatal('too-many-aliases', { file }, message, 'Share schemas with $ref, which is never expanded.');
    }
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.depth) throw tooDeep(file);
    if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1, outerIds);
      return;
    }
    const { $id } = value as Record<string, unknown>;
    const ids = typeof $id === 'string' ? [...outerIds, $id] : outerIds;
    if (ids !== outerIds) found.ids.push(ids);
    for (const key in value) {
      const member = (value as Record<string, unknown>)[key];
      found.keys++;
      if (key === '$ref' && typeof member === 'string' && !isLocalRef(member)) found.refersOutside = true;
      visit(member, depth + 1, ids);
    }
  }

  visit(root, 1, []);
  return found;
}
