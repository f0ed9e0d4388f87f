// Rewrites what older drafts and OpenAPI versions spell differently, as JSON Schema 2020-12 spells it.
import type { JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { BLIND_TO_TYPE, isNullSchema, withNull } from '../../runtime/schema/flatten.js';
import { ANNOTATIONS, asObject, branchesOf, constraintsOf, omit, pick } from '../../runtime/schema/keywords.js';

const NULLABLE = ['nullable', 'x-nullable'];

/** Before 3.1 a reference's siblings do not constrain. Authors still mean the ones that describe it or admit null. */
export const withoutRefSiblings = (raw: JsonObject): JsonObject =>
  pick(raw, (keyword) => ANNOTATIONS.has(keyword) || ['$ref', 'example', ...NULLABLE].includes(keyword));

export function withModernKeywords(raw: JsonObject): JsonObject {
  let modern = raw;
  if (Array.isArray(raw.items)) {
    // One schema in a list, with nothing said of further items, is a slip for the schema itself.
    const isSlip = raw.items.length <= 1 && raw.additionalItems === undefined;
    modern = isSlip ? { ...raw, items: raw.items[0] } : { ...raw, prefixItems: raw.items, items: raw.additionalItems };
  }
  if (!isObject(raw.dependencies)) return modern;
  const { dependencies } = raw;
  const lists = pick(dependencies, (name) => Array.isArray(dependencies[name]));
  return { dependentRequired: lists, dependentSchemas: omit(dependencies, ...Object.keys(lists)), ...modern };
}

const saysNullable = (raw: JsonObject): boolean => NULLABLE.some((key) => raw[key] === true || raw[key] === 'true');

const isNullableNote = (member: unknown): boolean =>
  isObject(member) &&
  saysNullable(member) &&
  constraintsOf(member).every((keyword) => keyword === 'example' || NULLABLE.includes(keyword));

export const isNullable = (raw: JsonObject): boolean =>
  saysNullable(raw) || (Array.isArray(raw.allOf) && raw.allOf.some(isNullableNote));

export function admitNull(schema: JsonSchemaObject): JsonSchemaObject {
  if (!BLIND_TO_TYPE.some((keyword) => keyword in schema)) return withNull(schema);
  if (constraintsOf(schema).length === 1 && branchesOf(schema)?.some(isNullSchema)) return schema;
  const describes = (keyword: string): boolean => ANNOTATIONS.has(keyword) && keyword !== 'discriminator';
  return { ...pick(schema, describes), anyOf: [pick(schema, (keyword) => !describes(keyword)), { type: 'null' }] };
}

/** Contracts before 3.1 leave out `type` where `properties` or `items` makes it obvious. */
export function implyType(schema: JsonSchemaObject): void {
  if (schema.type) return;
  const parts = [omit(schema, 'allOf'), ...(schema.allOf ?? []).map(asObject)];
  const has = (keyword: string): boolean => parts.some((part) => keyword in part);
  if (['type', 'enum', ...BLIND_TO_TYPE].some(has) || has('properties') === has('items')) return;
  schema.type = has('properties') ? 'object' : 'array';
}

/** Removes keywords that do nothing without another, so that no later stage has to ask. */
export function dropIdleKeywords(schema: JsonSchemaObject): void {
  if (!('if' in schema) && ('then' in schema || 'else' in schema)) {
    delete schema.then;
    delete schema.else;
  }
  if (!('contains' in schema) && ('minContains' in schema || 'maxContains' in schema)) {
    delete schema.minContains;
    delete schema.maxContains;
  }
}
