import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { merge } from '../../runtime/schema/flatten.js';
import { asObject, refName, type Schemas } from '../../runtime/schema/keywords.js';
import { components } from '../schema/graph.js';
import { forEachChild, IN_PLACE, referencesOf } from '../schema/walk.js';
import { objectShape } from './objects.js';
import { hasUnevaluated } from './unevaluated.js';

export interface Parts {
  /** The shared schemas that it takes in. */
  bases: string[];
  /** All that is written in place, as one schema. What would not merge is in its `allOf`. */
  own: JsonSchemaObject;
}

/** Opens `allOf` as far as it goes without following a reference. */
export function partsOf(schema: JsonSchemaObject): Parts {
  if (!schema.$ref && !schema.allOf) return { bases: [], own: schema };
  const bases = new Set<string>();
  const inline: JsonSchemaObject[] = [];
  const sealed: JsonSchemaObject[] = [];
  const open = (part: JsonSchemaObject): void => {
    if (part.$ref) bases.add(refName(part.$ref));
    for (const member of (part.allOf ?? []).map((given: JsonSchema) => asObject(given)))
      if (hasUnevaluated(member)) sealed.push(member);
      else open(member);
    inline.push(part);
  };
  open(schema);
  const own = merge(inline);
  if (sealed.length > 0) own.allOf = [...(own.allOf ?? []), ...sealed];
  return { bases: [...bases], own };
}

// Decides the form of each shared schema's constant before any is written, since others build on it.

export interface Form {
  wrapper?: 'recursive' | 'remembered';
  /** Its merged keywords, where the constant is a zod object. */
  shape?: JsonSchemaObject;
  /** At worst, how many times checking it visits one nested value. */
  visits: number;
  /** The longest chain of constants that lie within it. */
  depth: number;
  /** The longest chain of bases that it takes in. */
  heritage: number;
}

/** Remembering verdicts costs more than repeating this many visits. */
const MAX_VISITS = 200;
/** zod walks a schema's whole depth on the stack, and stops only at a wrapper. */
const MAX_DEPTH = 64;
/** `.extend` copies every field of its base, which is quadratic in a chain. Past this, bases are joined by `allOf`. */
const MAX_HERITAGE = 32;
const WRAPPED = { visits: 1, depth: 0, heritage: 0 };

export function planForms(schemas: Schemas): Map<string, Form> {
  const forms = new Map<string, Form>();
  const shapeOf = (name: string): JsonSchemaObject | undefined => forms.get(name)?.shape;

  function visitsOf(schema: JsonSchema): number {
    if (typeof schema === 'boolean') return 0;
    let inPlace = schema.$ref ? (forms.get(refName(schema.$ref))?.visits ?? 1) : 0;
    let deepest = 0;
    forEachChild(schema, (child, keyword) => {
      if (IN_PLACE.has(keyword)) inPlace += visitsOf(child);
      else deepest = Math.max(deepest, visitsOf(child));
    });
    return inPlace + deepest;
  }

  function formOf(schema: JsonSchema, references: string[]): Form {
    const visits = visitsOf(schema);
    const { own, bases } = partsOf(asObject(schema));
    const most = (names: string[], key: 'depth' | 'heritage'): number =>
      names.reduce((found, name) => Math.max(found, forms.get(name)?.[key] ?? 0), 0);
    const inner = references.filter((name) => !bases.includes(name));
    const depth = Math.max(most(bases, 'depth'), most(inner, 'depth') + 1);
    if (visits > MAX_VISITS || depth > MAX_DEPTH) return { ...WRAPPED, wrapper: 'remembered' };
    const heritage = most(bases, 'heritage') + 1;
    const shape = heritage > MAX_HERITAGE ? undefined : objectShape(own, bases, { shapeOf });
    return { shape, visits: Math.max(visits, 1), depth, heritage };
  }

  const references = new Map(Object.entries(schemas).map(([name, schema]) => [name, [...referencesOf(schema)]]));
  const edgesOf = (name: string): string[] => references.get(name) ?? [];
  for (const { members, cyclic } of components(references.keys(), edgesOf))
    for (const name of members)
      forms.set(name, cyclic ? { ...WRAPPED, wrapper: 'recursive' } : formOf(schemas[name] ?? true, edgesOf(name)));
  return forms;
}
