// Prints JSON so that a small change is a small diff: what fits stays on one line, and the rest has an item a line.
import { isObject, stringifyJson } from '../../runtime/core/json.js';
import { memoise } from '../memoise.js';

const WIDTH = 100;

const quoted = memoise(JSON.stringify);

function enclose(open: string, items: string[], close: string, margin: string): string {
  // An item that has many lines is itself wider than the limit, so it needs no test of its own.
  let width = 0;
  for (const item of items) width += item.length + 1;
  if (width <= WIDTH) return open + items.join(',') + close;
  const newline = `\n${margin}\t`;
  return `${open}${newline}${items.join(`,${newline}`)}\n${margin}${close}`;
}

function membersOf(value: object, margin: string): string[] {
  const members: string[] = [];
  for (const [key, member] of Object.entries(value))
    if (member !== undefined) members.push(`${quoted(key)}:${printJson(member, margin)}`);
  return members;
}

function printJson(value: unknown, margin: string): string {
  if (typeof value === 'string') return quoted(value);
  const inner = `${margin}\t`;
  if (isObject(value)) return enclose('{', membersOf(value, inner), '}', margin);
  if (!Array.isArray(value)) return stringifyJson(value);
  const items = value.map((item) => printJson(item, inner));
  return enclose('[', items, ']', margin);
}

/** The members of a file's outermost object, each as `"key":value`. */
export const printMembers = (value: object): string[] => membersOf(value, '\t');
