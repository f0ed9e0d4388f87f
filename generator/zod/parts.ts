import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { merge } from '../../runtime/schema/flatten.js';
import { asObject, refName } from '../../runtime/schema/keywords.js';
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
