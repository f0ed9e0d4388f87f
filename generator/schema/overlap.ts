// Contracts often write `oneOf` for branches that overlap. Read exactly, it would refuse what they were written to allow.

import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { canonicalJson } from '../../runtime/core/json.js';
import { flatten } from '../../runtime/schema/flatten.js';
import {
  branchesOf,
  commonTypes,
  omit,
  propertyOf,
  type Schemas,
  typesOf,
  valuesOf,
} from '../../runtime/schema/keywords.js';
import { JSON_TYPES } from './plain-keywords.js';

/** A branch as one object, without the fields that do not travel in the direction at hand. */
type View = (branch: JsonSchema) => JsonSchemaObject;

const RANGES = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength'];

/** Comparing branches takes the square of their number, and so long a list is never a rule of exclusion. */
const MAX_EXCLUSIVE_BRANCHES = 32;

const sharedTypes = (left: JsonSchemaObject, right: JsonSchemaObject): string[] =>
  commonTypes(typesOf(left) ?? JSON_TYPES, typesOf(right) ?? JSON_TYPES);

function haveNoCommonValue(left: JsonSchemaObject, right: JsonSchemaObject): boolean {
  const [ours, theirs] = [valuesOf(left), valuesOf(right)];
  if (!ours || !theirs) return sharedTypes(left, right).length === 0;
  const taken = new Set(theirs.map(canonicalJson));
  return !ours.some((value) => taken.has(canonicalJson(value)));
}

const shutsOut = (closed: JsonSchemaObject, other: JsonSchemaObject): boolean =>
  closed.additionalProperties === false &&
  !closed.patternProperties &&
  other.required?.some((name: string) => propertyOf(closed, name) === undefined);

/** No value can fit both. */
function areDisjoint(left: JsonSchemaObject, right: JsonSchemaObject, schemas: Schemas): boolean {
  if (haveNoCommonValue(left, right)) return true;
  if (sharedTypes(left, right).some((type) => type !== 'object')) return false;
  if (shutsOut(left, right) || shutsOut(right, left)) return true;
  return [...(left.required ?? []), ...(right.required ?? [])].some((name) =>
    haveNoCommonValue(
      flatten(propertyOf(left, name) ?? true, schemas),
      flatten(propertyOf(right, name) ?? true, schemas),
    ),
  );
}

/** Whether `other` asks for something that a typical value of `branch` lacks. */
function asksMore(other: JsonSchemaObject, branch: JsonSchemaObject): boolean {
  if (other.not || other.patternProperties) return true;
  if (other.required?.some((name: string) => !branch.required?.includes(name))) return true;
  if (shutsOut(other, branch)) return true;
  if (valuesOf(branch) || valuesOf(other)) return false;
  if (other.type && !branch.type) return true;
  return RANGES.some((keyword) => keyword in other && !(keyword in branch));
}

const isNullableToo = (branch: JsonSchemaObject): boolean => typesOf(branch)?.includes('null') ?? false;

/** What a branch that is itself a choice may stand for. */
function leavesOf(branch: JsonSchema, view: View): JsonSchemaObject[] {
  const leaves: JsonSchemaObject[] = [];
  const pending = [branch];
  for (const next of pending) {
    const flat = view(next);
    const inner = flat.required || pending.length > MAX_EXCLUSIVE_BRANCHES ? undefined : branchesOf(flat);
    if (inner) pending.push(...inner);
    else leaves.push(flat);
  }
  return leaves;
}

function isExclusionMeant(branches: JsonSchema[], view: View, schemas: Schemas): boolean {
  if (branches.some((branch) => typeof branch === 'boolean')) return true;
  const leaves = branches.map((branch) => leavesOf(branch, view));
  if (leaves.flat().length > MAX_EXCLUSIVE_BRANCHES) return false;
  if (leaves.filter((group) => group.some(isNullableToo)).length > 1) return false;
  const overlaps = leaves.flatMap((group, index) =>
    group.flatMap((branch) =>
      leaves
        .toSpliced(index, 1)
        .flat()
        .filter((other) => !areDisjoint(branch, other, schemas))
        .map((other) => asksMore(other, branch)),
    ),
  );
  return overlaps.length > 0 && overlaps.every(Boolean);
}

/**
 * `oneOf` stays where branches can overlap and each has values of its own, as in "an id or an email, not both".
 * It becomes `anyOf` where that means the same, and where one branch would swallow another.
 */
export function relaxOneOf(schema: JsonSchemaObject, view: View, schemas: Schemas): JsonSchemaObject {
  if (isExclusionMeant(schema.oneOf, view, schemas)) return schema;
  const rest = omit(schema, 'oneOf');
  const choice = { anyOf: schema.oneOf };
  return schema.anyOf ? { ...rest, allOf: [...(schema.allOf ?? []), choice] } : { ...rest, ...choice };
}
