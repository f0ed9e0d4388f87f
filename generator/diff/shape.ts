import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { ANNOTATIONS, omit, propertiesOf, refName, type Schemas, valuesOf } from '../../runtime/schema/keywords.js';
import { valueTypesOf } from './constraint-changes.js';

/** A schema with its many spellings of "or null" and "one of" brought to one. */
export interface Shape {
  own: JsonSchemaObject;
  nullable: boolean;
  /** The alternatives other than null, where the schema has any. */
  branches?: JsonSchema[];
}

export const nameOf = (schema: JsonSchema): string | undefined =>
  typeof schema === 'object' && schema.$ref ? refName(schema.$ref) : undefined;

export function shapeOf(schema: JsonSchema, schemas: Schemas): Shape {
  const { anyOf, oneOf, ...own } = flatten(schema, schemas);
  const union: JsonSchema[] | undefined = anyOf ?? oneOf;
  const allowsNull = valuesOf(own)?.includes(null) !== false && [own.type ?? 'null'].flat().includes('null');
  if (!union) return { own, nullable: allowsNull };

  const parts = union.map((branch) => ({ branch, shape: shapeOf(branch, schemas) }));
  return {
    own,
    nullable: allowsNull && parts.some(({ shape }) => shape.nullable),
    branches: parts.filter(({ shape }) => valueTypesOf(shape.own)?.length !== 0).map(({ branch }) => branch),
  };
}

/** A schema's alternatives, each with what the schema says of them all. One with several types has one for each. */
export function alternativesOf({ own, branches }: Shape): JsonSchema[] {
  const shared = omit(own, ...ANNOTATIONS);
  if (!branches) return valueTypesOf(own)?.map((type) => ({ ...shared, type })) ?? [shared];
  return Object.keys(shared).length > 0 ? branches.map((branch) => ({ allOf: [shared, branch] })) : branches;
}

/** What tells an alternative from its neighbours, from the surest mark to the loosest. */
export function marksOf(branch: JsonSchema, schemas: Schemas): (string | undefined)[] {
  const flat = flatten(branch, schemas);
  const tags = propertiesOf(flat).flatMap(([key, property]) => {
    const choices = valuesOf(flatten(property, schemas));
    return choices?.length === 1 ? [`${key} ${JSON.stringify(choices[0])}`] : [];
  });
  const label = nameOf(branch) ?? flat.title ?? (tags.join(', ') || undefined);
  const types = valueTypesOf(flat)?.join(' or ') ?? 'any value';
  return [JSON.stringify(branch), label, Object.keys(flat.properties ?? {}).join(', ') || undefined, types];
}
