// Finds a call's values as a lenient API would: in any letter case or spelling, and in whichever part of the request.
import type { ApproveWhen } from '../core/declaration/safety.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { MASK } from '../core/field-path.js';
import { isContainer, tryParseJson } from '../core/json.js';

/** A value that holds no other, under its folded keys joined by dots. Positions in an array are left out. */
export type Leaf = [path: string, value: unknown];

const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** `user[is_admin]`, `User.IsAdmin` and JSON Patch's `/user/admin` are one path. */
const foldPath = (path: string): string =>
  path
    .split(/[./[\]]/)
    .map((key) => fold(key.replace(/^[iI]s(?=[_A-Z-])/, '')))
    .filter((key) => /\D/.test(key))
    .map((key) => `.${key}`)
    .join('');

/** JSON may be sent as text, as the whole body or as one field of a form. */
export const parsed = (value: unknown): unknown =>
  typeof value === 'string' && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value;

export function leavesOf(root: unknown, prefix = ''): Leaf[] {
  const leaves: Leaf[] = [];
  const open: Leaf[] = [[prefix, root]];
  const folded = new Map<string, string>();
  for (const [path, given] of open) {
    const value = parsed(given);
    if (!isContainer(value) || Object.keys(value).length === 0) leaves.push([path, value]);
    else if (Array.isArray(value)) for (const item of value) open.push([path, item]);
    else {
      for (const key in value) {
        if (!folded.has(key)) folded.set(key, foldPath(key));
        open.push([path + folded.get(key), value[key]]);
      }
      if (typeof value.op === 'string' && typeof value.path === 'string')
        open.push([path + foldPath(value.path), value.value ?? null]);
    }
  }
  return leaves;
}

/** `CANCELLED` and `canceled` are one word. */
const spelling = (value: unknown): string => fold(String(value)).replace(/(\p{L})\1/gu, '$1');

function isSame(given: unknown, listed: string | number | boolean): boolean {
  const word = fold(String(given));
  // What is not plainly the harmless one of the two may be read as the other.
  if (listed === true) return !/^(false|f|no|n|off|0|)$/.test(word);
  if (listed === false) return !/^(true|t|yes|y|on|1)$/.test(word);
  if (typeof listed === 'number') return Number(String(given)) === listed;
  return spelling(given) === spelling(listed);
}

function fits({ in: grave, notIn: mild }: ApproveWhen, given: unknown): boolean {
  // The host puts the record's own value back in place of a mask.
  if (given === undefined || given === MASK) return false;
  if (!grave && !mild) return true;
  if (given === null || isContainer(given)) return false;
  const items = typeof given === 'string' ? [given, ...new Set(given.split(','))] : [given];
  if (grave) return items.some((item) => grave.some((listed) => isSame(item, listed)));
  return !mild?.some((listed) => spelling(given) === spelling(listed));
}

/** The first rule that the call meets. Many servers read the body and the query as one. */
export function metRule(rules: ApproveWhen[], { body, query, ...parts }: CallArguments): ApproveWhen | undefined {
  const form = typeof body === 'string' && !isContainer(parsed(body)) && [...new URLSearchParams(body)];
  const sent = form ? form.map(([key, value]) => ({ [key]: value })) : body;
  const leaves = [...leavesOf([sent, query], '.body'), ...leavesOf(parts)];
  return rules.find((rule) => {
    const wanted = foldPath(rule.value.replace(/^query\./, 'body.'));
    // A listed value also counts inside a wrapper that the contract does not show, as in `{ user: { admin } }`.
    const tail = rule.in && wanted.startsWith('.body.') ? wanted.slice('.body'.length) : wanted;
    const isAt = (path: string): boolean => path.endsWith(tail) || path.startsWith(`${wanted}.`);
    return leaves.some(([path, value]) => isAt(path) && fits(rule, value));
  });
}
