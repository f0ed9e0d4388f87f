// Turns a discriminator into plain JSON Schema: each branch states the tags that select it.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { flatten } from '../../runtime/schema/flatten.js';
import {
  ANNOTATIONS,
  branchesOf,
  omit,
  pick,
  propertyOf,
  refTo,
  type Schemas,
  typesOf,
  valuesOf,
} from '../../runtime/schema/keywords.js';
import { escapeKey, keysOf } from '../contract/pointer.js';
import { isComponent, type RawDiscriminator } from './family.js';
import type { Warn } from './plain-keywords.js';
import { COMPONENTS } from './resolver.js';
import type { Scope, Targets } from './targets.js';

/** The tags that the contract gives a branch. The `rest` branch takes those that no other has. */
type BranchTags = string[] | 'rest';

interface Place {
  pointer: string;
  scope: Scope;
  targets: Targets;
  warn: Warn;
}

/** A mapping's value is a component's key or a reference. */
function locateMapped(target: string, { pointer, scope, targets }: Place): string | undefined {
  const component = COMPONENTS + escapeKey(target.replace(/^#\/definitions\//, ''));
  return targets.resolver.nodeAt(component) ? component : targets.locate(target, pointer, scope);
}

function mappedTags({ mapping }: RawDiscriminator, place: Place): Map<string, string[]> | undefined {
  const tags = new Map<string, string[]>();
  for (const [tag, target] of mapping) {
    const pointer = locateMapped(target, place);
    if (pointer !== undefined) tags.set(pointer, [...(tags.get(pointer) ?? []), tag]);
    else {
      const message = `The mapping of ${JSON.stringify(tag)} names no schema, so the discriminator is not used.`;
      place.warn('dangling-mapping', 'discriminator', message, 'Mend or remove the entry.');
      return undefined;
    }
  }
  return tags;
}

function implicitTags(pointer: string, { targets }: Place): string[] {
  const node = targets.resolver.nodeAt(pointer);
  const stated = isObject(node) ? (node['x-discriminator-value'] ?? node['x-ms-discriminator-value']) : undefined;
  if (typeof stated === 'string') return [stated];
  return isComponent(pointer) ? keysOf(pointer).slice(-1) : [];
}

/** Notes each branch's tags for `pinTags`. A parent with no branches becomes a choice of its children and itself. */
export function readDiscriminator(
  discriminator: RawDiscriminator,
  raw: JsonObject,
  schema: JsonSchemaObject,
  place: Place,
): JsonSchemaObject {
  const { pointer, scope, targets } = place;
  const { propertyName, defaultMapping } = discriminator;
  const mapped = mappedTags(discriminator, place);
  if (!mapped) return schema;
  const fallback = defaultMapping === undefined ? undefined : locateMapped(defaultMapping, place);
  const tagsOf = (target?: string): BranchTags => {
    if (target === undefined) return [];
    return target === fallback ? 'rest' : (mapped.get(target) ?? implicitTags(target, place));
  };

  if (branchesOf(schema)) {
    const tags = (raw[schema.oneOf ? 'oneOf' : 'anyOf'] as ({ $ref?: unknown } | null)[]).map((branch) =>
      tagsOf(typeof branch?.$ref === 'string' ? targets.locate(branch.$ref, pointer, scope) : undefined),
    );
    return { ...schema, discriminator: { propertyName, tags } };
  }

  const children = [...targets.families.descendants(pointer)].filter((child) => child !== pointer);
  if (children.length === 0) return schema;
  const names = [...children.map((child) => targets.name(child, scope)), targets.name(pointer, scope, true)];
  return {
    ...pick(schema, (keyword) => ANNOTATIONS.has(keyword)),
    anyOf: names.map((name) => ({ $ref: refTo(name) })),
    discriminator: { propertyName, tags: [...children.map(tagsOf), 'rest'] },
  };
}

/** A mapping's keys are text, whatever the type of the property. */
function typedTag(tag: string, property: JsonSchemaObject): unknown {
  const types = typesOf(property) ?? ['string'];
  if (types.includes('string')) return tag;
  return types.includes('boolean') ? tag === 'true' : Number(tag);
}

/** The tags that select a branch, and whether the branch itself already says just that. */
function selection(branch: JsonSchema, name: string, tags: string[], schemas: Schemas): [unknown[], boolean] {
  const flat = flatten(branch, schemas);
  const property = flatten(propertyOf(flat, name) ?? true, schemas);
  const own = valuesOf(property);
  // A branch that is a choice itself has its tags further down.
  if (!own && branchesOf(flat)) return [[], true];
  if (!own) return [tags.map((tag) => typedTag(tag, property)), tags.length === 0];
  const agreed = own.filter((value) => tags.includes(String(value)));
  return agreed.length === 0 ? [own, true] : [agreed, agreed.length === own.length];
}

export function pinTags(schema: JsonSchemaObject, schemas: Schemas): JsonSchemaObject {
  const { propertyName, tags } = schema.discriminator as { propertyName: string; tags: BranchTags[] };
  const keyword = schema.oneOf ? 'oneOf' : 'anyOf';
  const branches: JsonSchema[] = schema[keyword];
  const selections = branches.map((branch, index) => {
    const given = tags[index] ?? [];
    return given === 'rest' ? undefined : selection(branch, propertyName, given, schemas);
  });
  const claimed = [...new Set(selections.flatMap((selected) => selected?.[0] ?? []))];
  const pinned = branches.map((branch, index) => {
    const selected = selections[index];
    if (selected ? selected[1] : claimed.length === 0) return branch;
    const tag = selected ? { enum: selected[0] } : { not: { enum: claimed } };
    return { allOf: [branch], properties: { [propertyName]: tag } };
  });
  // The tag chooses the branch, so it does not matter that a value would fit another too.
  const rest =
    schema.oneOf && schema.anyOf ? { ...schema, oneOf: pinned } : { ...omit(schema, keyword), anyOf: pinned };
  return { ...rest, discriminator: { propertyName } };
}
