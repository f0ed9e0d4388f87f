// Names the schemas that references lead to, and queues each to be read once.
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { shortHash } from '../names.js';
import { Families } from './family.js';
import { SchemaNames } from './names.js';
import { DOCUMENT, enterResource, Resolver, type Resource } from './resolver.js';

export interface Scope {
  resource: Resource;
  /** For each `$dynamicAnchor`, the outermost one on the way here. */
  dynamic: ReadonlyMap<string, string>;
  /** Within `not` or `if`, where a change to what a schema accepts has the opposite effect or none. */
  tested?: boolean;
}

export interface Target {
  name: string;
  pointer: string;
  raw: unknown;
  scope: Scope;
  /** Only what the schema's children inherit. */
  base: boolean;
}

/** Dynamic scopes can multiply without end. Past this many copies, `$dynamicRef` is read as `$ref`. */
const MAX_DYNAMIC_COPIES = 10_000;
const OUTERMOST: Scope = { resource: DOCUMENT, dynamic: new Map() };

export class Targets {
  readonly resolver: Resolver;
  readonly families: Families;
  readonly names: SchemaNames;
  /** Named, and not yet read. */
  readonly pending: Target[] = [];
  readonly #named = new Set<string>();
  #dynamicCopies = 0;

  constructor(document: unknown) {
    this.resolver = new Resolver(document);
    const components = this.resolver.nodeAt('/components/schemas');
    const keys = isObject(components) ? Object.keys(components) : [];
    this.families = new Families(this.resolver, keys);
    this.names = new SchemaNames(keys, () => this.resolver.allTargets());
  }

  /** The scope in which to read the node at a pointer. */
  scopeAround(pointer: string, from = OUTERMOST): Scope {
    const resource = this.resolver.resourceAround(pointer);
    const node = this.resolver.nodeAt(pointer);
    const isOwnResource = enterResource(node, pointer, resource) !== resource;
    return isOwnResource ? { resource, dynamic: from.dynamic } : this.#within(resource, { ...from, tested: false });
  }

  enter(node: JsonObject, pointer: string, outer: Scope): Scope {
    const resource = enterResource(node, pointer, outer.resource);
    return resource === outer.resource ? outer : this.#within(resource, outer);
  }

  locate(ref: string, from: string, scope: Scope, dynamic = false): string | undefined {
    const pointer = this.resolver.resolve(ref, scope.resource, from);
    if (!dynamic || pointer === undefined) return pointer;
    const anchor = ref.slice(ref.indexOf('#') + 1);
    const node = this.resolver.nodeAt(pointer);
    return isObject(node) && node.$dynamicAnchor === anchor ? (scope.dynamic.get(anchor) ?? pointer) : pointer;
  }

  inheritsBase(heir: string | undefined, parent: string): boolean {
    return heir !== undefined && this.families.inheritsBase(heir, parent);
  }

  name(pointer: string, from: Scope, base = false): string {
    const isDynamic = from.dynamic.size > 0 && this.#dynamicCopies < MAX_DYNAMIC_COPIES;
    let name = this.names.of(pointer);
    if (base) name = this.names.variant(name, 'Base');
    if (isDynamic) name = this.names.variant(name, `_${shortHash(String([...from.dynamic].sort()))}`);
    if (!this.#named.has(name)) {
      this.#named.add(name);
      if (isDynamic) this.#dynamicCopies++;
      const scope = this.scopeAround(pointer, isDynamic ? from : OUTERMOST);
      this.pending.push({ name, pointer, raw: this.resolver.nodeAt(pointer), scope, base });
    }
    return name;
  }

  #within(resource: Resource, outer: Scope): Scope {
    const anchors = this.resolver.dynamicAnchorsOf(resource);
    const dynamic = anchors.length > 0 ? new Map([...anchors, ...outer.dynamic]) : outer.dynamic;
    return { ...outer, resource, dynamic };
  }
}
