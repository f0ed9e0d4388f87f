// Shortens a value to a number of bytes of JSON, and says how to ask for each part that went.
import { ExactNumber, isContainer, isObject, type JsonObject } from '../core/json.js';
import { childOf, ITEMS, itemsOf, type Selection } from './select.js';

export interface Cut {
  /** The `fields` that give the rest of this part. */
  fields: string[];
  /** Counted in items, keys or characters. */
  shown: number;
  omitted: number;
}

/** With less than this for each large field, an object is cut after some of its keys instead. */
const MIN_SHARE = 1000;
const MAX_KEY_LENGTH = 500;

/** The bytes of a value as JSON. It stops counting past `limit`, so a huge value costs no more than a small one. */
export function sizeOf(value: unknown, limit: number): number {
  if (typeof value === 'string') return value.length > limit ? value.length : Buffer.byteLength(JSON.stringify(value));
  if (!isContainer(value)) return String(value).length;
  let size = 2;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    size += (typeof key === 'string' ? sizeOf(key, limit) + 2 : 1) + sizeOf((value as JsonObject)[key], limit - size);
    if (size > limit) break;
  }
  return size;
}

/** How many of the first items fit. */
export function countFitting(items: unknown[], budget: number): number {
  let left = budget - 2;
  const overflowing = items.findIndex((item) => {
    left -= sizeOf(item, left) + 1;
    return left < 0;
  });
  return overflowing === -1 ? items.length : overflowing;
}

function startOf(text: string, budget: number): string {
  let length = Math.min(text.length, budget);
  for (let size = sizeOf(text.slice(0, length), budget); size > budget && length > 2; ) {
    length = Math.floor((length * budget) / size) - 1;
    size = sizeOf(text.slice(0, length), budget);
  }
  return text.slice(0, Math.max(length, 2)).replace(/[\ud800-\udbff]$/, '');
}

/** The size up to which fields stay whole, when the larger ones share equally what those leave. */
function shareOf(sizes: number[], budget: number): number {
  let left = budget;
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [index, size] of ascending.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return budget;
}

/** Where a value is in the reply: its path in `fields`, and the selection that the caller already made there. */
interface Place {
  path: string;
  node?: Selection;
}

const keyPlace = ({ path, node }: Place, key: string): Place => ({
  path: path ? `${path}.${key}` : key,
  node: childOf(node, key),
});

export function firstItemPlace({ path, node }: Place, item: unknown): Place {
  const from = node?.from ?? 0;
  const inner = isObject(item) && !node?.children.has(ITEMS) ? '' : `.${ITEMS}`;
  return { path: `${path}[${from}:${from + 1}]${inner}`, node: node && itemsOf(node) };
}

class Shortener {
  readonly cuts: Cut[] = [];

  shorten(value: unknown, budget: number, place: Place): unknown {
    if (sizeOf(value, budget) <= budget) return value;
    if (Array.isArray(value)) return this.array(value, budget, place);
    if (isObject(value)) return this.object(value, budget, place);
    if (typeof value !== 'string' && !(value instanceof ExactNumber)) return value;
    const start = startOf(String(value), budget);
    this.note(place, start.length, String(value).length);
    return start;
  }

  private note({ path, node }: Place, shown: number, count: number): void {
    if (shown === count) return;
    // The keys of an item of an array have no range of their own until a step goes into it.
    const holder = path.endsWith(']') ? `${path}.${ITEMS}` : path;
    this.cuts.push({
      fields: [`${holder}[${(node?.from ?? 0) + shown}:${node?.to ?? ''}]`],
      shown,
      omitted: count - shown,
    });
  }

  private array(items: unknown[], budget: number, place: Place): unknown[] {
    const count = countFitting(items, budget);
    const kept =
      count > 0
        ? items.slice(0, count)
        : items.slice(0, 1).map((item) => this.shorten(item, budget - 3, firstItemPlace(place, item)));
    this.note(place, kept.length, items.length);
    return kept;
  }

  private object(object: JsonObject, budget: number, place: Place): JsonObject {
    const keys = Object.keys(object);
    // No more fields than bytes can be shown.
    const entries = keys.slice(0, Math.max(budget, 1)).map((key): [string, unknown] => [key, object[key]]);
    const keyBytes = sizeOf(keys, budget) + keys.length;
    const share =
      keyBytes < budget
        ? shareOf(
            entries.map(([, value]) => sizeOf(value, budget)),
            budget - keyBytes,
          )
        : 0;
    const count = share >= MIN_SHARE ? entries.length : countFitting(entries, budget);
    const room = share >= MIN_SHARE ? share : budget - Math.min(keyBytes, MAX_KEY_LENGTH);
    const kept = entries
      .slice(0, Math.max(count, 1))
      .map(([key, value]) => [
        key.slice(0, MAX_KEY_LENGTH),
        share < MIN_SHARE && count > 0 ? value : this.shorten(value, room, keyPlace(place, key)),
      ]);
    this.note(place, kept.length, keys.length);
    return Object.fromEntries(kept);
  }
}

export function shorten(value: unknown, budget: number, place: Place = { path: '' }): { value: unknown; cuts: Cut[] } {
  const shortener = new Shortener();
  return { value: shortener.shorten(value, budget, place), cuts: shortener.cuts };
}
