// Finds a small value that a schema accepts: candidates are proposed, most natural first, and each is checked.

import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { canonicalJson } from '../../runtime/core/json.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { omit, propertiesOf, type Schemas, typesOf, valuesOf } from '../../runtime/schema/keywords.js';
import { accepts, declaredFor } from './accepts.js';
import { numbers, statedValues, strings } from './example-scalars.js';

/** These end the search in a schema that nothing small satisfies. */
const MAX_STEPS = 20_000;
const MAX_DEPTH = 40;
const MAX_SIZE = 1000;

interface Spot {
  /** The property that the value is for. */
  name: string;
  /** The references on the way here. */
  trail: string[];
  depth: number;
}

const TYPE_HINTS: [type: string, keywords: string[]][] = [
  ['object', ['properties', 'required', 'additionalProperties', 'minProperties']],
  ['array', ['items', 'prefixItems', 'contains']],
  ['number', ['minimum', 'maximum']],
];

function typesToTry(schema: JsonSchemaObject): string[] {
  const hinted = TYPE_HINTS.filter(([, keywords]) => keywords.some((key) => key in schema)).map(([type]) => type);
  const types = typesOf(schema) ?? [...new Set([...hinted, 'string', 'number', 'object', 'array', 'boolean', 'null'])];
  return types.toSorted((left, right) => Number(left === 'null') - Number(right === 'null'));
}

/** Null and the empty string are valid and show nothing. */
const emptyLast = (values: unknown[]): unknown[] =>
  values.toSorted((left, right) => Number(left === null || left === '') - Number(right === null || right === ''));

class ExampleSearch {
  readonly #schemas: Schemas;
  #steps = 0;

  constructor(schemas: Schemas) {
    this.#schemas = schemas;
  }

  *valid(schema: JsonSchema, spot: Spot): Generator<unknown> {
    for (const candidate of this.#candidates(schema, spot)) {
      if (++this.#steps > MAX_STEPS) return;
      if (accepts(schema, candidate, this.#schemas)) yield candidate;
    }
  }

  *#candidates(schema: JsonSchema, outer: Spot): Generator<unknown> {
    const ref = typeof schema === 'object' ? schema.$ref : undefined;
    const visits = outer.trail.filter((other) => other === ref).length;
    if (schema === false || visits > 1 || outer.depth > MAX_DEPTH || ++this.#steps > MAX_STEPS) return;
    const spot = ref ? { ...outer, trail: [...outer.trail, ref] } : outer;
    const flat = flatten(schema, this.#schemas);
    yield* statedValues(flat, spot.name);
    const values = valuesOf(flat);
    const choices = values ? [] : choicesOf(flat);
    if (values) yield* emptyLast(values);
    else if (choices.length === 0) for (const type of typesToTry(flat)) yield* this.#ofType(type, flat, spot);
    // Each branch gives its best few, so that a hopeless one does not use up the search.
    for (const [rest, branch] of choices) {
      const trail = typeof branch === 'object' && branch.$ref ? [...spot.trail, branch.$ref] : spot.trail;
      if (trail.filter((other) => other === trail.at(-1)).length > 2) continue;
      yield* take(this.valid({ allOf: [rest, branch] }, { ...spot, trail, depth: spot.depth + 1 }), 8);
    }
  }

  #ofType(type: string, schema: JsonSchemaObject, spot: Spot): Iterable<unknown> {
    if (type === 'object') return this.#objects(schema, spot);
    if (type === 'array') return this.#arrays(schema, spot);
    if (type === 'string') return strings(schema);
    if (type === 'boolean') return [true, false];
    return type === 'null' ? [null] : numbers(schema, type === 'integer');
  }

  *#objects(schema: JsonSchemaObject, spot: Spot): Generator<unknown> {
    const parts = [schema, ...(schema.allOf ?? [])];
    const valuesFor = (name: string): Generator<unknown> => {
      const declared = parts.flatMap((part) => {
        const own = declaredFor(part, name);
        return own.length > 0 ? own : (part.additionalProperties ?? []);
      });
      const field = declared.length === 1 ? declared[0] : { allOf: declared };
      return this.valid(field, { ...spot, name, depth: spot.depth + 1 });
    };
    const add = (fields: Map<string, unknown>, name: string): boolean => {
      if (fields.has(name)) return true;
      const [value] = take(valuesFor(name), 1);
      if (value === undefined) return false;
      fields.set(name, value);
      const needed = Object.entries<string[]>(schema.dependentRequired ?? {}).find(([given]) => given === name);
      return needed?.[1].every((other) => add(fields, other)) ?? true;
    };

    const fields = new Map<string, unknown>();
    if (!(schema.required ?? []).every((name: string) => add(fields, name))) return;
    const optional = propertiesOf(schema).filter(([name, field]) => !fields.has(name) && !isDiscouraged(field));
    const spare = optional.map(([name]) => name);
    if (fields.size < schema.minProperties) {
      for (const name of [...spare, ...this.#keys(schema, spot)])
        if (fields.size < schema.minProperties) add(fields, name);
    }
    // A call is shown with its body, and an object with at least one field: a form cannot carry an empty one.
    const shown: string[] = spot.depth === 0 ? spare.filter((name) => name === 'body') : [];
    if (spot.depth > 0 && fields.size === 0) shown.push(...spare);
    const withEach = function* (names: string[]): Generator<unknown> {
      for (const name of names) {
        const more = new Map(fields);
        if (add(more, name)) yield Object.fromEntries(more);
      }
    };
    yield* withEach(shown);
    yield Object.fromEntries(fields);
    yield* withEach(spare);
    for (const name of fields.keys())
      for (const value of take(valuesFor(name), 4)) yield { ...Object.fromEntries(fields), [name]: value };
  }

  #keys(schema: JsonSchemaObject, spot: Spot): string[] {
    const patterns = [schema, ...(schema.allOf ?? [])].flatMap((part) => Object.keys(part.patternProperties ?? {}));
    const kinds = [...patterns.map((pattern) => ({ pattern })), {}];
    return kinds.flatMap((kind) => {
      const key = { allOf: [{ type: 'string', ...kind }, schema.propertyNames ?? true] };
      return [...take(this.valid(key, { ...spot, name: '' }), Math.min(schema.minProperties, MAX_SIZE) + 4)].map(
        String,
      );
    });
  }

  *#arrays(schema: JsonSchemaObject, spot: Spot): Generator<unknown> {
    const { minItems = 0, prefixItems = [], contains } = schema;
    const matching = contains === undefined ? 0 : (schema.minContains ?? 1);
    const wanted = Math.min(Math.max(minItems, prefixItems.length, matching, 1), schema.maxItems ?? MAX_SIZE, MAX_SIZE);
    // A list of the schema's own kind is where recursion ends.
    if (minItems === 0 && spot.trail.includes(schema.items?.$ref)) yield [];
    const items: unknown[] = [];
    const used = new Set<string>();
    while (items.length < wanted) {
      const base = prefixItems[items.length] ?? schema.items ?? true;
      const item = items.length < matching ? { allOf: [base, contains] } : base;
      const value = find(
        this.valid(item, { ...spot, depth: spot.depth + 1 }),
        (found) => !used.has(canonicalJson(found)),
      );
      if (value === undefined) break;
      items.push(value);
      if (schema.uniqueItems) used.add(canonicalJson(value));
    }
    yield* [items, items.slice(0, minItems)];
  }
}

const isDiscouraged = (field: JsonSchema): boolean => typeof field === 'object' && (field.deprecated || field.readOnly);

/** The schema's first open choice, as pairs of what is left and one way to go. */
function choicesOf(schema: JsonSchemaObject): [JsonSchemaObject, JsonSchema][] {
  const parts: JsonSchemaObject[] = [omit(schema, 'allOf'), ...(schema.allOf ?? [])];
  for (const [index, part] of parts.entries()) {
    const without = (...keywords: string[]): JsonSchemaObject => ({
      allOf: parts.with(index, omit(part, ...keywords)),
    });
    const keyword = ['oneOf', 'anyOf'].find((key) => key in part);
    if (keyword) {
      const isNull = (branch: JsonSchemaObject): number => Number(branch.type === 'null');
      const branches: JsonSchemaObject[] = part[keyword];
      const rest = without(keyword);
      return branches.toSorted((left, right) => isNull(left) - isNull(right)).map((branch) => [rest, branch]);
    }
    if ('if' in part) {
      const ways = [{ allOf: [{ not: part.if }, part.else ?? true] }, { allOf: [part.if, part.then ?? true] }];
      return ways.map((way) => [without('if', 'then', 'else'), way]);
    }
  }
  return [];
}

function* take<Item>(items: Iterable<Item>, count: number): Generator<Item> {
  let left = count;
  for (const item of items) {
    yield item;
    if (--left === 0) return;
  }
}

function find<Item>(items: Iterable<Item>, test: (item: Item) => boolean): Item | undefined {
  for (const item of items) if (test(item)) return item;
  return undefined;
}

/** Gives an empty object for a schema that nothing was found to satisfy. */
export function exampleOf(schema: JsonSchema, schemas: Schemas): unknown {
  const [example = {}] = new ExampleSearch(schemas).valid(schema, { name: '', trail: [], depth: 0 });
  return example;
}
