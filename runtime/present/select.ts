// `fields`: paths to keep, such as `customer.email`, with ranges such as `[50:]` or `lines[200:]` to read on after a cut.
import { isContainer, isObject, type JsonObject } from '../core/json.js';

export interface Selection {
  children: Map<string, Selection>;
  /** A path ends here, so all that is below is kept. */
  whole: boolean;
  matched: boolean;
  from: number;
  to?: number;
}

export interface Fields {
  paths: string[];
  root: Selection;
  /** Each path that names a key, with the place where it ends. */
  ends: Map<string, Selection>;
  /** The paths start at the reply's root, and not at each item of a list. */
  fromRoot: boolean;
}

const RANGE = /\[(\d*):(\d*)\]$/;
const MAX_STEPS = 256;

const selection = (): Selection => ({ children: new Map(), whole: false, matched: false, from: 0 });

/** A step of `*` goes into the items of an array, to give them a range of their own. */
export const ITEMS = '*';
export const ROOT = '$';

function stepInto({ children }: Selection, key: string): Selection {
  const child = children.get(key) ?? selection();
  children.set(key, child);
  return child;
}

export const hasRange = (path: string): boolean => /\[\d*:\d*\]/.test(path);

export function parseFields(paths: string[]): Fields {
  const fields: Fields = { paths, root: selection(), ends: new Map(), fromRoot: false };
  for (const path of paths) {
    let node = fields.root;
    for (const step of path
      .trim()
      .replace(/\[\*?\]/g, '')
      .split('.', MAX_STEPS)) {
      const [range = '', from, to] = RANGE.exec(step) ?? [];
      const key = step.slice(0, step.length - range.length);
      if (key === ROOT && node === fields.root) fields.fromRoot = true;
      else if (key) node = stepInto(node, key);
      if (range) Object.assign(node, { from: Number(from), to: to ? Number(to) : undefined });
    }
    if (node === fields.root) continue;
    node.whole = true;
    fields.ends.set(path, node);
  }
  return fields;
}

/** A key of the data may itself hold dots. */
export function childOf(node: Selection | undefined, key: string): Selection | undefined {
  if (!key.includes('.')) return node?.children.get(key);
  return key.split('.').reduce<Selection | undefined>((parent, step) => parent?.children.get(step), node);
}

/** What applies to each item of an array: the same keys, and no range unless one is given for the items. */
export const itemsOf = (node: Selection): Selection => node.children.get(ITEMS) ?? { ...node, from: 0, to: undefined };

function selectKeys(object: JsonObject, node: Selection): JsonObject {
  const keepsAll = node.whole || node.children.size === 0;
  const entries = Object.entries(object)
    .slice(node.from, node.to)
    .flatMap(([key, value]) => {
      const child = childOf(node, key);
      if (!child) return keepsAll ? [[key, value]] : [];
      child.matched = true;
      return [[key, select(value, child, keepsAll)]];
    });
  return Object.fromEntries(entries);
}

/** Keeps what a selection names, and marks the paths that matched. */
export function select(value: unknown, chosen: Selection, whole = false): unknown {
  const node = whole && !chosen.whole ? { ...chosen, whole } : chosen;
  if (typeof value === 'string') return value.slice(node.from, node.to);
  if (!isContainer(value) || (node.children.size === 0 && node.from === 0 && node.to === undefined)) return value;
  if (isObject(value)) return selectKeys(value, node);
  const items = itemsOf(node);
  items.matched = true;
  return value.slice(node.from, node.to).map((item) => select(item, items));
}
