import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { asObject, refName, type Schemas, typesOf } from '../../runtime/schema/keywords.js';

/** All that a value may be, over every branch of its schema. An array counts as its items, as in a field path. */
export interface Shape {
  parts: JsonSchemaObject[];
  types: Set<string>;
  fields: Map<string, JsonSchema[]>;
  /** The schemas of a map's values, whose keys are not known. */
  values: JsonSchema[];
}

function alternativesOf(part: JsonSchemaObject, schemas: Schemas): (JsonSchema | undefined)[] {
  const { $ref, allOf = [], anyOf = [], oneOf = [], prefixItems = [], items } = part;
  return [$ref && schemas[refName($ref)], ...allOf, ...anyOf, ...oneOf, ...prefixItems, items, part.then, part.else];
}

/** Answers "may this value have that field?", which inference asks of schemas that `flatten` leaves as unions. */
export class Shapes {
  private readonly known = new Map<JsonSchema, Shape>();
  private readonly schemas: Schemas;

  constructor(schemas: Schemas) {
    this.schemas = schemas;
  }

  of(schema: JsonSchema): Shape {
    const shape = this.known.get(schema) ?? this.read(schema);
    this.known.set(schema, shape);
    return shape;
  }

  /** The shapes that a field may have. Empty where the schema does not describe it. */
  at(schema: JsonSchema | undefined, path: string): Shape[] {
    let shapes = schema === undefined ? [] : [this.of(schema)];
    for (const key of path.split('.'))
      shapes = [...new Set(shapes.flatMap(({ fields }) => fields.get(key) ?? []).map((field) => this.of(field)))];
    return shapes;
  }

  private read(schema: JsonSchema): Shape {
    const parts = new Set([asObject(schema)]);
    const shape: Shape = { parts: [], types: new Set(), fields: new Map(), values: [] };
    for (const part of parts) {
      for (const next of alternativesOf(part, this.schemas)) if (typeof next === 'object') parts.add(next);
      shape.parts.push(part);
      for (const type of typesOf(part) ?? []) shape.types.add(type);
      if (part.items) shape.types.add('array');
      for (const key in part.properties)
        if (!shape.fields.get(key)?.push(part.properties[key])) shape.fields.set(key, [part.properties[key]]);
      for (const value of [part.additionalProperties, ...Object.values(part.patternProperties ?? {})])
        if (typeof value === 'object') shape.values.push(value);
    }
    return shape;
  }
}
