// Inheritance as OpenAPI writes it: a child takes in its parent with `allOf`, and the parent may stand for any child.
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { escapeKey } from '../contract/pointer.js';
import { COMPONENTS, DOCUMENT, type Resolver } from './resolver.js';

export const isComponent = (pointer: string): boolean =>
  pointer.startsWith(COMPONENTS) && !pointer.includes('/', COMPONENTS.length);

export class Families {
  readonly #resolver: Resolver;
  readonly #children = new Map<string, string[]>();

  constructor(resolver: Resolver, componentKeys: string[]) {
    this.#resolver = resolver;
    for (const key of componentKeys.toSorted()) {
      const child = COMPONENTS + escapeKey(key);
      const node = resolver.nodeAt(child);
      for (const parent of this.#targets(isObject(node) ? node.allOf : [], child)) {
        if (!this.#children.has(parent)) this.#children.set(parent, []);
        this.#children.get(parent)?.push(child);
      }
    }
  }

  descendants(parent: string): Set<string> {
    const found = new Set(this.#children.get(parent));
    for (const member of found) for (const child of this.#children.get(member) ?? []) found.add(child);
    return found;
  }

  /** Whether `child` inherits only the parent's own fields, and not the parent's choice among its children. */
  inheritsBase(child: string, parent: string): boolean {
    const node = this.#resolver.nodeAt(parent);
    if (!isObject(node) || !isComponent(child)) return false;
    if (!node.oneOf && !node.anyOf) return discriminatorOf(node) !== undefined;
    const listed = this.#targets(node.oneOf ?? node.anyOf, parent);
    if (listed.includes(child)) return true;
    const below = this.descendants(child);
    return listed.some((branch) => below.has(branch) || this.descendants(branch).has(child));
  }

  #targets(members: unknown, from: string): string[] {
    return (Array.isArray(members) ? members : []).flatMap((member) =>
      typeof member?.$ref === 'string' ? (this.#resolver.resolve(member.$ref, DOCUMENT, from) ?? []) : [],
    );
  }
}

export interface RawDiscriminator {
  propertyName: string;
  mapping: [tag: string, target: string][];
  defaultMapping?: string;
}

export function discriminatorOf({ discriminator }: JsonObject): RawDiscriminator | undefined {
  if (typeof discriminator === 'string') return { propertyName: discriminator, mapping: [] };
  if (!isObject(discriminator) || typeof discriminator.propertyName !== 'string') return undefined;
  const { propertyName, mapping, defaultMapping } = discriminator;
  return {
    propertyName,
    mapping: Object.entries(isObject(mapping) ? mapping : {}).map(([tag, target]) => [tag, String(target)]),
    defaultMapping: typeof defaultMapping === 'string' ? defaultMapping : undefined,
  };
}
