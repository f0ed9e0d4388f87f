// The rewrites that need to see through references, made once all of those have been read.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { conjuncts, flatten, merge } from '../../runtime/schema/flatten.js';
import { omit, propertyOf, refName, refTo, type Schemas } from '../../runtime/schema/keywords.js';
import { absentNames, type Direction, requiresAbsent, withoutAbsent } from './direction.js';
import { pinTags } from './discriminator.js';
import { relaxOneOf } from './overlap.js';
import { anyPart, IN_PLACE, mapChildren } from './walk.js';

export interface Settling {
  direction: Direction;
  schemas: Schemas;
  /** The name of a shared schema in this direction. */
  rename(name: string): string;
}

interface Surroundings {
  /** Names that the enclosing schemas of the same value mark as not travelling. */
  absent: string[];
  /** Within `not` or `if`, where accepting more would refuse more. */
  tested: boolean;
}

const NONE: Surroundings = { absent: [], tested: false };

const isClosed = (part: JsonSchemaObject): boolean => part.additionalProperties === false && !part.patternProperties;
const hasClosedPart = anyPart(isClosed);

/** Extending a closed object with a required field can be met by no value. It was meant to be closed over all fields. */
function reopenExtended(schema: JsonSchemaObject, parts: JsonSchemaObject[]): JsonSchemaObject {
  const closed = parts.filter(isClosed);
  const required: string[] = parts.flatMap((part) => part.required ?? []);
  if (!closed.some((part) => required.some((name) => propertyOf(part, name) === undefined))) return schema;
  const opened = parts.map((part) => (closed.includes(part) ? omit(part, 'additionalProperties') : part));
  return { ...merge(opened), additionalProperties: false };
}

function travelling(schema: JsonSchema, absent: string[], { direction, schemas }: Settling): JsonSchemaObject {
  const flat = flatten(schema, schemas);
  const names = [...absent, ...absentNames(flat, direction, schemas)];
  return names.length > 0 ? withoutAbsent(flat, names, direction) : flat;
}

export function settle(given: JsonSchema, settling: Settling, around = NONE): JsonSchema {
  if (typeof given === 'boolean') return given;
  const { direction, schemas } = settling;
  let schema = given;
  let { absent } = around;
  if (!around.tested && (schema.properties || schema.allOf || schema.required)) {
    absent = [...absent, ...absentNames(schema, direction, schemas)];
    if ((schema.$ref || schema.allOf) && hasClosedPart(schema, schemas))
      schema = reopenExtended(schema, conjuncts(schema, schemas));
  }
  if (absent.length > 0) {
    if (schema.$ref && requiresAbsent(schema.$ref, absent, direction, schemas)) schema = flatten(schema, schemas);
    schema = withoutAbsent(schema, absent, direction);
  }
  if (schema.discriminator?.tags) schema = pinTags(schema, schemas);
  if (schema.oneOf && !around.tested)
    schema = relaxOneOf(schema, (branch) => travelling(branch, absent, settling), schemas);

  const settled = mapChildren(schema, (child, keyword) => {
    const tested = around.tested || keyword === 'not' || keyword === 'if';
    if (tested) return settle(child, settling, { absent: [], tested });
    return settle(child, settling, IN_PLACE.has(keyword) ? { absent, tested } : NONE);
  });
  if (settled.$ref) settled.$ref = refTo(settling.rename(refName(settled.$ref)));
  return settled;
}
