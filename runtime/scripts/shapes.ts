// The fields that a script's data really had, place by place, so that a misspelt one is an error and not a silent zero.
import type { JsonSchema } from '../core/declaration/catalog.js';
import { ExactNumber, type JsonObject } from '../core/json.js';
import { refName } from '../schema/keywords.js';
import type { Layout } from './protocol.js';

/** A map whose keys are ids would otherwise have a place for each. */
const MAX_PLACES = 2000;
const MAX_KEYS = 1000;

/** Where objects are found in one tool's data. */
export interface Place {
  tool: string;
  /** From a reply's root or, in a listing, from an item. */
  path: string[];
  inListing: boolean;
  keys: Set<string>;
  layout: Layout;
}

/** A number where a double holds its value, and else its digits. */
function plainNumber({ digits }: ExactNumber): number | string {
  const value = Number(digits);
  const significant = digits
    .replace(/e.*/i, '')
    .replace(/\D/g, '')
    .replace(/^0+|0+$/g, '');
  const fits = significant.length <= 15 || String(value) === digits;
  return fits && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : digits;
}

export class Shapes {
  readonly places: Place[] = [];
  readonly #roots = new Map<string, Place | undefined>();

  /** Notes the fields of `data`, and makes its numbers plain where they are. */
  take(data: unknown, tool: string, inListing: boolean): { data: unknown; layout?: Layout } {
    const name = `${inListing} ${tool}`;
    const root = this.#roots.get(name) ?? this.#add({ tool, inListing, path: [] });
    this.#roots.set(name, root);
    return { data: this.#walk(data, root), layout: root?.layout };
  }

  #add(where: Pick<Place, 'tool' | 'path' | 'inListing'>): Place | undefined {
    if (this.places.length >= MAX_PLACES) return undefined;
    this.places.push({ ...where, keys: new Set(), layout: [this.places.length, Object.create(null)] });
    return this.places.at(-1);
  }

  #below(parent: Place, key: string): Place | undefined {
    const [, children] = parent.layout;
    const known = children[key];
    if (known) return this.places[known[0]];
    const place = this.#add({ ...parent, path: [...parent.path, key] });
    if (place) children[key] = place.layout;
    return place;
  }

  #walk(value: unknown, place: Place | undefined): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof ExactNumber) return plainNumber(value);
    if (Array.isArray(value)) return value.map((item) => this.#walk(item, place));
    const object = value as JsonObject;
    for (const key in object) {
      if (place && place.keys.size <= MAX_KEYS) place.keys.add(key);
      const child = object[key];
      if (typeof child !== 'object' || child === null) continue;
      object[key] = this.#walk(child, place && !(child instanceof ExactNumber) ? this.#below(place, key) : undefined);
    }
    return object;
  }
}

/** Too many fields to be a record's: it is a map, in which any key may be missing. */
export const isMap = ({ keys }: Place): boolean => keys.size > MAX_KEYS;

/** Every object schema that a value of this schema, or an item of it, may match. */
function objectsOf(schema: JsonSchema | undefined, table: Record<string, JsonSchema>, seen: Set<object>): JsonObject[] {
  if (typeof schema !== 'object' || seen.has(schema)) return [];
  seen.add(schema);
  const { $ref, allOf = [], anyOf = [], oneOf = [], items, properties } = schema;
  const parts = [$ref && table[refName($ref)], ...allOf, ...anyOf, ...oneOf, items];
  return [...(properties ? [properties] : []), ...parts.flatMap((part) => objectsOf(part, table, seen))];
}

/** The fields that the contract declares at a path, each with its schemas. */
export function declaredAt(
  schema: JsonSchema | undefined,
  path: string[],
  table: Record<string, JsonSchema>,
): JsonObject[] {
  const here = objectsOf(schema, table, new Set());
  const [key, ...rest] = path;
  if (key === undefined) return here;
  return here.flatMap((fields) => declaredAt(fields[key] as JsonSchema | undefined, rest, table));
}
