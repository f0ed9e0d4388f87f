// The schema that a model is shown: references inlined, cycles cut, and only keywords that every client takes.
// It may accept more than the real schema, which is the one that validates, and never accepts less.
import type { JsonSchema, JsonSchemaObject } from '../core/declaration/catalog.js';
import { flatten } from './flatten.js';
import {
  allowsType,
  asObject,
  branchesOf,
  omit,
  propertiesOf,
  type Schemas,
  typeOfValue,
  typesOf,
  valuesOf,
} from './keywords.js';

interface Spot {
  /** Lower ranks are filled in first. */
  rank: number;
  /** How many objects lie around the value. */
  depth: number;
  /** The schemas on the way here. */
  trail: unknown[];
}

type Step = { rank: number; run(): void };

/** How far behind its parent each kind of detail is served. */
const AFTER = { requiredObject: 1, description: 2, values: 2, optionalObject: 3 };
/** The fields of the top two levels are what a caller needs most, and may take this many budgets. */
const TOP_LEVEL_ALLOWANCE = 4;
const MAX_TRAIL = 24;
const SHORT_ENUM = 200;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

class Outliner {
  readonly #schemas: Schemas;
  readonly #budget: number;
  readonly #queue: Step[][] = [];
  #spent = 0;
  /** Alternatives drawn for the object in hand, since nested lists of choices multiply. */
  #drawn = 0;

  constructor(schemas: Schemas, budget: number) {
    this.#schemas = schemas;
    this.#budget = budget;
  }

  draw(schema: JsonSchema): JsonSchemaObject {
    const steps: Step[] = [];
    const root = this.#sketch(schema, { rank: 0, depth: 0, trail: [] }, true, steps);
    this.#enqueue(steps);
    for (const rank of this.#queue) for (const step of rank ?? []) step.run();
    return tidy(root);
  }

  #enqueue(steps: Step[]): void {
    for (const step of steps) {
      this.#queue[step.rank] ??= [];
      this.#queue[step.rank]?.push(step);
    }
  }

  /** Adds a detail if it fits, and then lines up the steps that depend on it. */
  #offer(target: JsonSchemaObject, detail: JsonSchemaObject, steps: Step[] = [], limit = this.#budget): boolean {
    const size = sizeOf(detail);
    if (this.#spent + size > limit) return false;
    this.#spent += size;
    Object.assign(target, detail);
    this.#enqueue(steps);
    return true;
  }

  /** A value's types, with steps that would say more of it. */
  #sketch(schema: JsonSchema, spot: Spot, required: boolean, steps: Step[]): JsonSchemaObject {
    const flat = flatten(schema, this.#schemas);
    const mark = asObject(schema).$ref ?? schema;
    const alternatives = alternativesOf(flat, this.#schemas);
    const sketches = alternatives.map(([alternative, ref]) => {
      const marks = ref ? [mark, ref] : [mark];
      const isCut = spot.trail.length > MAX_TRAIL || marks.some((seen) => spot.trail.includes(seen));
      if (isCut || ++this.#drawn > this.#budget) return headOf(alternative);
      const depth =
        alternatives.filter(([other]) => other.properties).length > 1 ? Math.max(spot.depth, 2) : spot.depth;
      return this.#sketchOne(alternative, { ...spot, depth, trail: [...spot.trail, ...marks] }, required, steps);
    });
    const sketch = sketches.length === 1 && sketches[0] ? sketches[0] : { anyOf: sketches };
    const description = shorten(flat.description ?? '', this.#budget / 20);
    if (flat.deprecated) sketch.deprecated = true;
    if (description)
      steps.push({ rank: spot.rank + AFTER.description, run: () => this.#offer(sketch, { description }) });
    return sketch;
  }

  #sketchOne(schema: JsonSchemaObject, spot: Spot, required: boolean, steps: Step[]): JsonSchemaObject {
    const sketch = headOf(schema);
    if (schema.enum && sizeOf(schema.enum) <= SHORT_ENUM) sketch.enum = schema.enum;
    else if (schema.enum)
      steps.push({ rank: spot.rank + AFTER.values, run: () => this.#offer(sketch, { enum: schema.enum }) });
    if (sketch.items && schema.items && !schema.prefixItems)
      sketch.items = this.#sketch(schema.items, spot, required, steps);
    if ((schema.type ?? 'object') === 'object' && (schema.properties || schema.additionalProperties)) {
      const rank = spot.rank + (spot.depth < 2 ? 0 : required ? AFTER.requiredObject : AFTER.optionalObject);
      steps.push({ rank, run: () => this.#open(sketch, schema, { ...spot, rank }) });
    }
    return sketch;
  }

  #open(target: JsonSchemaObject, schema: JsonSchemaObject, spot: Spot): void {
    const limit = this.#budget * (spot.depth < 2 ? TOP_LEVEL_ALLOWANCE : 1);
    const inner = { ...spot, depth: spot.depth + 1 };
    const required: string[] = schema.required ?? [];
    const offerFields = (fields: [string, JsonSchema][]): boolean => {
      // No field is written in less, so a hopeless object is not drawn.
      if (this.#spent + fields.length * '"a":{"type":"null"}'.length > limit) return false;
      this.#drawn = 0;
      const steps: Step[] = [];
      const detail: JsonSchemaObject = {};
      const sketches = fields.map(([name, field]) => [
        name,
        this.#sketch(field, inner, required.includes(name), steps),
      ]);
      if (sketches.length > 0) detail.properties = Object.fromEntries(sketches);
      else if (typeof schema.additionalProperties === 'object' && !schema.properties && !schema.patternProperties)
        detail.additionalProperties = this.#sketch(schema.additionalProperties, inner, false, steps);
      const listed = fields.map(([name]) => name).filter((name) => required.includes(name));
      if (listed.length > 0) detail.required = listed;
      return this.#offer(target, detail, steps, limit);
    };
    // In a request, a bare `readOnly` stands for a field that the caller has no reason to send.
    const fields = propertiesOf(schema).filter(([, field]) => field !== false && !isPlaceholder(field));
    if (!offerFields(fields)) offerFields(fields.filter(([name]) => required.includes(name)));
  }
}

const isPlaceholder = (field: JsonSchema): boolean =>
  typeof field === 'object' && field.readOnly && Object.keys(field).length === 1;

/** `budget` is in characters of JSON. Detail is added breadth first for as long as it fits. */
export const outline = (schema: JsonSchema, schemas: Schemas, budget: number): JsonSchemaObject =>
  new Outliner(schemas, budget).draw(schema);

/** A schema of at most one type and no choice, with the reference that led to it. */
export type Alternative = [schema: JsonSchemaObject, ref?: string];

const MAX_BRANCHES = 500;

function byType(schema: JsonSchemaObject): JsonSchemaObject[] {
  const values = valuesOf(schema);
  if (typeof schema.type === 'string' && !values) return [schema];
  const types = typesOf(schema);
  if (!types?.length) return [omit(schema, 'type', 'enum')];
  return types.map((type) => {
    const own = values?.filter((value) => allowsType([type], typeOfValue(value)));
    return { ...schema, type, enum: type !== 'null' && own?.length ? own : undefined };
  });
}

/** Nested choices and lists of types, as one flat list. */
export function alternativesOf(flat: JsonSchemaObject, schemas: Schemas): Alternative[] {
  const found: Alternative[] = [];
  const pending: Alternative[] = [[flat]];
  let opened = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [schema, ref] = next;
    const branches = branchesOf(schema) ?? [];
    opened += branches.length;
    if (opened > MAX_BRANCHES) return byType(flat).map((typed) => [typed]);
    // Branches that only say which of an object's fields go together are not worth a copy of it each.
    const addsShape = (branch: JsonSchema): boolean => !schema.properties || 'properties' in flatten(branch, schemas);
    if (!branches.some(addsShape)) {
      for (const typed of byType(schema)) found.push([typed, ref]);
      continue;
    }
    const rest = omit(schema, schema.oneOf ? 'oneOf' : 'anyOf', 'discriminator', 'description', 'title');
    for (const branch of branches.toReversed()) {
      const joined = Object.keys(rest).length > 0 ? { allOf: [rest, branch] } : branch;
      pending.push([flatten(joined, schemas), asObject(branch).$ref ?? ref]);
    }
  }
  return found;
}

/** Above this, a bound is the size of a column or of a machine word, and tells a model nothing. */
const TELLING = { length: 1000, number: 1e9 };
/** Clients compile patterns too, in other dialects and with no deadline. */
const PORTABLE_PATTERN = /^(?!.*(\\[pPu]|\(\?[^:]|\)[*+{]|\\\d)).{1,80}$/;

/** What is said of a value without looking inside it. */
export function headOf(schema: JsonSchemaObject): JsonSchemaObject {
  const { type } = schema;
  const head: JsonSchemaObject = type ? { type } : {};
  if (type === 'string') {
    if (schema.format && !schema.enum) head.format = schema.format;
    if (schema.contentEncoding) head.contentEncoding = schema.contentEncoding;
    if (schema.minLength > 1) head.minLength = schema.minLength;
    if (schema.maxLength < TELLING.length && !schema.enum) head.maxLength = schema.maxLength;
    if (PORTABLE_PATTERN.test(schema.pattern ?? '')) head.pattern = schema.pattern;
  } else if (type === 'integer' || type === 'number') {
    for (const bound of ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'])
      if (Math.abs(schema[bound]) < TELLING.number) head[bound] = schema[bound];
  } else if (type === 'array') {
    head.items = {};
    if (schema.minItems) head.minItems = schema.minItems;
  }
  const isShort = typeof schema.default !== 'object' && String(schema.default).length <= 40;
  if (type && isShort && allowsType([type], typeOfValue(schema.default))) head.default = schema.default;
  return head;
}

/** Whole sentences of the first paragraph where they fit, without Markdown's link targets or HTML's tags. */
export function shorten(description: string, limit: number): string {
  const [paragraph = ''] = description
    .slice(0, limit * 4)
    .trim()
    .split(/\n\s*\n/, 1);
  const text = paragraph
    .replace(/\[([^[\]]*)\]\([^()]*\)|<\/?(?:a|p|br|b|code|em|strong)\b[^<>]*>/g, '$1')
    .replace(/\s+/g, ' ');
  if (text.length <= limit) return text.trim();
  const end = text.lastIndexOf('. ', limit);
  if (end > limit / 5) return text.slice(0, end + 1);
  return `${text.slice(0, Math.max(text.lastIndexOf(' ', limit), 0))}…`;
}

/** Joins alternatives that came out alike, or that only list values of one type. */
function distinct(alternatives: JsonSchemaObject[]): JsonSchemaObject[] {
  const kept = new Map<string, JsonSchemaObject>();
  for (const alternative of alternatives) {
    const key = JSON.stringify({ ...alternative, enum: Boolean(alternative.enum) });
    const alike = kept.get(key);
    kept.set(key, alike?.enum ? { ...alike, enum: [...new Set([...alike.enum, ...alternative.enum])] } : alternative);
  }
  return [...kept.values()];
}

export function tidy(sketch: JsonSchemaObject): JsonSchemaObject {
  for (const keyword of ['items', 'additionalProperties']) if (sketch[keyword]) sketch[keyword] = tidy(sketch[keyword]);
  for (const name in sketch.properties) sketch.properties[name] = tidy(sketch.properties[name]);
  if (!sketch.anyOf) return sketch;
  const { anyOf, ...notes } = sketch;
  const alternatives = distinct(anyOf.map(tidy));
  if (alternatives.some((alternative) => Object.keys(alternative).length === 0)) return notes;
  return alternatives.length === 1 ? { ...alternatives[0], ...notes } : { anyOf: alternatives, ...notes };
}
