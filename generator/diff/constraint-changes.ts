import type { JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { canonicalJson } from '../../runtime/core/json.js';
import { allowsType, typesOf, valuesOf } from '../../runtime/schema/keywords.js';
import { missingFrom, same, transition } from './finding.js';

/** How the set of allowed values changed. Whether that breaks anyone depends on who writes the value. */
export interface Shift {
  kind: 'narrowed' | 'widened' | 'replaced';
  detail: string;
}

const LOWER_BOUNDS = ['minLength', 'minItems', 'minProperties', 'minContains', 'minimum', 'exclusiveMinimum'];
const UPPER_BOUNDS = ['maxLength', 'maxItems', 'maxProperties', 'maxContains', 'maximum', 'exclusiveMaximum'];

const shift = (lost: boolean, gained: boolean, detail: string): Shift[] =>
  lost || gained ? [{ kind: lost && gained ? 'replaced' : lost ? 'narrowed' : 'widened', detail }] : [];

const listed = (values: string[]): string => (values.length > 3 ? `${values.length} values: ` : '') + values.join(', ');

/** Null is left out: it can be allowed in several ways, and is compared once for all of them. */
export function valueTypesOf(schema: JsonSchemaObject): string[] | undefined {
  const types = typesOf(schema) ?? (schema.properties ? ['object'] : schema.items && ['array']);
  return types?.filter((type: string) => type !== 'null').sort();
}

export function typeShift(before: JsonSchemaObject, after: JsonSchemaObject): Shift[] {
  const [old, now] = [valueTypesOf(before), valueTypesOf(after)];
  const exceeds = (some?: string[], others?: string[]): boolean =>
    others !== undefined && (some?.some((type) => !allowsType(others, type)) ?? true);
  const name = (types?: string[]): string => (types ? types.join(' or ') || 'null' : 'any type');
  return shift(exceeds(old, now), exceeds(now, old), transition(name(old), name(now)));
}

function choiceShifts(before: JsonSchemaObject, after: JsonSchemaObject): Shift[] {
  const [old, now] = [before, after].map((schema) =>
    valuesOf(schema)
      ?.filter((value) => value !== null)
      .map((value) => canonicalJson(value)),
  );
  if (!old || !now) {
    if (now) return shift(true, false, `now only ${listed(now)}`);
    return old ? shift(false, true, `no longer only ${listed(old)}`) : [];
  }
  const [lost, gained] = [missingFrom(old, now), missingFrom(now, old)];
  return [
    ...shift(lost.length > 0, false, `no longer ${listed(lost)}`),
    ...shift(false, gained.length > 0, `may also be ${listed(gained)}`),
  ];
}

function keywordShift(keyword: string, old: unknown, now: unknown): Shift[] {
  if (same(old, now)) return [];
  const detail = `${keyword} ${transition(old, now)}`;
  if (typeof old !== 'number' || typeof now !== 'number') return shift(now !== undefined, old !== undefined, detail);
  if (keyword === 'multipleOf') return shift(!Number.isInteger(old / now), !Number.isInteger(now / old), detail);
  const isTighter = LOWER_BOUNDS.includes(keyword) === now > old;
  return shift(isTighter, !isTighter, detail);
}

/** A count of at least nothing, or a flag that is off, constrains nothing. */
const constraint = (schema: JsonSchemaObject, keyword: string): unknown =>
  schema[keyword] === false || (/^min[A-Z]/.test(keyword) && schema[keyword] === 0) ? undefined : schema[keyword];

const KEYWORDS = [
  ...LOWER_BOUNDS,
  ...UPPER_BOUNDS,
  'multipleOf',
  'pattern',
  'format',
  'uniqueItems',
  'dependentRequired',
];

/** The changes to the keywords that hold no schema. */
export const constraintShifts = (before: JsonSchemaObject, after: JsonSchemaObject): Shift[] => [
  ...choiceShifts(before, after),
  ...KEYWORDS.flatMap((keyword) => keywordShift(keyword, constraint(before, keyword), constraint(after, keyword))),
];
