// Judges a value at build time, when there is no generated code yet: an example, or a member of an enum.
import { z } from 'zod';
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { canonicalJson, isObject, type JsonObject } from '../../runtime/core/json.js';
import { conjuncts } from '../../runtime/schema/flatten.js';
import { allowsType, FORMATS, propertyOf, type Schemas, typeOfValue, typesOf } from '../../runtime/schema/keywords.js';
import { contributions, evaluatesAllItems, evaluatesAllKeys } from './evaluated.js';
import { testPattern } from './pattern/speed.js';
import { checkedFormat } from './plain-keywords.js';

type Fits = (schema: JsonSchema | undefined, value: unknown) => boolean;

const MAX_DEPTH = 200;

const within = (size: number, min = -Infinity, max = Infinity): boolean => size >= min && size <= max;

function fitsString(schema: JsonSchemaObject, text: string): boolean {
  const format = checkedFormat(schema);
  return (
    within([...text].length, schema.minLength, schema.maxLength) &&
    (!format || FORMATS[format].test(text)) &&
    (!schema.pattern || testPattern(schema.pattern, text))
  );
}

const fitsNumber = (schema: JsonSchemaObject, number: number): boolean =>
  within(number, schema.minimum, schema.maximum) &&
  !(number <= schema.exclusiveMinimum || number >= schema.exclusiveMaximum) &&
  (!schema.multipleOf || z.core.util.floatSafeRemainder(number, schema.multipleOf) === 0);

function fitsArray(schema: JsonSchemaObject, items: unknown[], fits: Fits): boolean {
  const matching = (): number => items.filter((item) => fits(schema.contains, item)).length;
  return (
    within(items.length, schema.minItems, schema.maxItems) &&
    items.every((item, index) => fits(schema.prefixItems?.[index] ?? schema.items, item)) &&
    (!schema.uniqueItems || new Set(items.map(canonicalJson)).size === items.length) &&
    (!('contains' in schema) || within(matching(), schema.minContains ?? 1, schema.maxContains))
  );
}

/** The schemas that `properties` and `patternProperties` give a key. */
export function declaredFor(schema: JsonSchemaObject, key: string): JsonSchema[] {
  const patterned = Object.entries<JsonSchema>(schema.patternProperties ?? {});
  const matching = patterned.filter(([pattern]) => testPattern(pattern, key)).map(([, child]) => child);
  const own = propertyOf(schema, key);
  return own === undefined ? matching : [own, ...matching];
}

function fitsObject(schema: JsonSchemaObject, object: JsonObject, fits: Fits): boolean {
  const keys = Object.keys(object);
  const has = (name: string): boolean => Object.hasOwn(object, name);
  const triggered = <Rule>(rules: Record<string, Rule> = {}): Rule[] =>
    Object.entries(rules).flatMap(([name, rule]) => (has(name) ? [rule] : []));
  const fitsField = (key: string): boolean => {
    const declared = declaredFor(schema, key);
    return (declared.length > 0 ? declared : [schema.additionalProperties]).every((child) => fits(child, object[key]));
  };
  return (
    within(keys.length, schema.minProperties, schema.maxProperties) &&
    [schema.required ?? [], ...triggered<string[]>(schema.dependentRequired)].flat().every(has) &&
    keys.every((key) => fits(schema.propertyNames, key) && fitsField(key)) &&
    triggered<JsonSchema>(schema.dependentSchemas).every((dependent) => fits(dependent, object))
  );
}

function fitsUnevaluated(schema: JsonSchemaObject, value: unknown, fits: Fits, schemas: Schemas): boolean {
  if (!('unevaluatedProperties' in schema || 'unevaluatedItems' in schema)) return true;
  const parts = contributions(schema, schemas)
    .filter(({ when }) => when.every((condition) => fits(condition, value)))
    .map(({ part }) => part);
  const hasKey = (key: string): boolean =>
    parts.some((part) => evaluatesAllKeys(part) || declaredFor(part, key).length > 0);
  const hasItem = (item: unknown, index: number): boolean =>
    parts.some(
      (part) => evaluatesAllItems(part) || index < part.prefixItems?.length || fits(part.contains ?? false, item),
    );
  if (Array.isArray(value))
    return value.every((item, index) => hasItem(item, index) || fits(schema.unevaluatedItems, item));
  return (
    !isObject(value) || Object.keys(value).every((key) => hasKey(key) || fits(schema.unevaluatedProperties, value[key]))
  );
}

function fitsOwnType(schema: JsonSchemaObject, value: unknown, fits: Fits): boolean {
  if (schema.type && !allowsType(typesOf(schema) ?? [], typeOfValue(value))) return false;
  if (typeof value === 'string') return fitsString(schema, value);
  if (typeof value === 'number') return fitsNumber(schema, value);
  if (Array.isArray(value)) return fitsArray(schema, value, fits);
  return !isObject(value) || fitsObject(schema, value, fits);
}

const listed = new WeakMap<unknown[], Set<string>>();

function isListed(values: unknown[], value: unknown): boolean {
  const texts = listed.get(values) ?? new Set(values.map(canonicalJson));
  listed.set(values, texts);
  return texts.has(canonicalJson(value));
}

const fitsLogic = (schema: JsonSchemaObject, value: unknown, fits: Fits): boolean =>
  (!('const' in schema) || isListed([schema.const], value)) &&
  (!schema.enum || isListed(schema.enum, value)) &&
  (!schema.anyOf || schema.anyOf.some((branch: JsonSchema) => fits(branch, value))) &&
  (!schema.oneOf || schema.oneOf.filter((branch: JsonSchema) => fits(branch, value)).length === 1) &&
  !fits(schema.not ?? false, value) &&
  (!('if' in schema) || fits(fits(schema.if, value) ? schema.then : schema.else, value));

export function accepts(root: JsonSchema, rootValue: unknown, schemas: Schemas): boolean {
  const verdicts = new Map<JsonSchemaObject, Map<unknown, boolean>>();
  let depth = 0;

  function fitsPart(part: JsonSchemaObject, value: unknown): boolean {
    const known = verdicts.get(part)?.get(value);
    if (known !== undefined) return known;
    const verdict =
      fitsOwnType(part, value, fits) && fitsLogic(part, value, fits) && fitsUnevaluated(part, value, fits, schemas);
    // Only a choice visits a value more than once.
    if (part.anyOf || part.oneOf) verdicts.set(part, (verdicts.get(part) ?? new Map()).set(value, verdict));
    return verdict;
  }

  function fits(schema: JsonSchema | undefined, value: unknown): boolean {
    if (typeof schema !== 'object') return schema ?? true;
    depth++;
    const parts = schema.$ref || schema.allOf ? conjuncts(schema, schemas) : [schema];
    const verdict = depth < MAX_DEPTH && parts.every((part) => fitsPart(part, value));
    depth--;
    return verdict;
  }

  return fits(root, rootValue);
}
