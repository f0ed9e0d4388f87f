// Finds what a reference means: JSON pointers, `$id`, `$anchor` and `$dynamicAnchor`, within one document.

import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { decodeFragment, escapeKey, keysOf } from '../contract/pointer.js';
import { HOLDS } from './walk.js';

/** The nearest schema with an `$id`, or the document. */
export interface Resource {
  uri: string;
  pointer: string;
}

export const DOCUMENT: Resource = { uri: 'contract://document/', pointer: '' };
export const COMPONENTS = '/components/schemas/';

const childOf = (node: unknown, token: string): unknown =>
  typeof node === 'object' && node !== null && Object.hasOwn(node, token) ? (node as JsonObject)[token] : undefined;

const absolute = (reference: string, base: string): string =>
  URL.canParse(reference, base) ? new URL(reference, base).href.replace(/#.*/, '') : reference;

export const enterResource = (node: unknown, pointer: string, outer: Resource): Resource =>
  isObject(node) && typeof node.$id === 'string' && !node.$id.startsWith('#')
    ? { uri: absolute(node.$id, outer.uri), pointer }
    : outer;

interface Index {
  /** Pointers by `uri`, and by `uri#anchor`. */
  places: Map<string, string>;
  /** By the pointer of their resource. */
  dynamicAnchors: Map<string, [name: string, pointer: string][]>;
  references: { ref: string; resource: Resource; pointer: string }[];
}

const DATA_KEYWORDS = new Set(['example', 'examples', 'enum', 'const']);
const holdsNames = (key: string): boolean => HOLDS.get(key) === 'map' || /^(\$defs|definitions|schemas)$/.test(key);

function indexDocument(document: unknown): Index {
  const index: Index = { places: new Map(), dynamicAnchors: new Map(), references: [] };

  function record(node: JsonObject, pointer: string, resource: Resource): void {
    if (resource.pointer === pointer) index.places.set(resource.uri, pointer);
    const draft7Anchor = typeof node.$id === 'string' && node.$id.startsWith('#') ? node.$id.slice(1) : undefined;
    for (const anchor of [node.$anchor, node.$dynamicAnchor, draft7Anchor])
      if (typeof anchor === 'string') index.places.set(`${resource.uri}#${anchor}`, pointer);
    if (typeof node.$dynamicAnchor === 'string') {
      const others = index.dynamicAnchors.get(resource.pointer) ?? [];
      index.dynamicAnchors.set(resource.pointer, [...others, [node.$dynamicAnchor, pointer]]);
    }
    if (typeof node.$ref === 'string') index.references.push({ ref: node.$ref, resource, pointer });
  }

  function visit(node: unknown, pointer: string, outer: Resource, keysAreNames: boolean): void {
    if (typeof node !== 'object' || node === null) return;
    const resource = enterResource(node, pointer, outer);
    if (isObject(node)) record(node, pointer, resource);
    for (const [key, child] of Object.entries(node)) {
      if (typeof child !== 'object' || (!keysAreNames && DATA_KEYWORDS.has(key))) continue;
      visit(child, `${pointer}/${escapeKey(key)}`, resource, !keysAreNames && holdsNames(key));
    }
  }

  visit(document, '', DOCUMENT, false);
  return index;
}

export class Resolver {
  readonly #document: unknown;
  readonly #nodes = new Map<string, unknown>();
  #built?: Index;

  constructor(document: unknown) {
    this.#document = document;
  }

  /** Most contracts refer only to their components, and never pay for this walk. */
  get #index(): Index {
    this.#built ??= indexDocument(this.#document);
    return this.#built;
  }

  nodeAt(pointer: string): unknown {
    if (!this.#nodes.has(pointer)) this.#nodes.set(pointer, keysOf(pointer).reduce(childOf, this.#document));
    return this.#nodes.get(pointer);
  }

  /** The resource that holds the node at a pointer, leaving aside the node's own `$id`. */
  resourceAround(pointer: string): Resource {
    let resource = DOCUMENT;
    let node = this.#document;
    let place = '';
    for (const token of keysOf(pointer).slice(0, -1)) {
      node = childOf(node, token);
      place += `/${escapeKey(token)}`;
      resource = enterResource(node, place, resource);
    }
    return resource;
  }

  dynamicAnchorsOf(resource: Resource): [name: string, pointer: string][] {
    return resource === DOCUMENT ? [] : (this.#index.dynamicAnchors.get(resource.pointer) ?? []);
  }

  /** The pointer to what `ref` names, seen from the node at `from`. */
  resolve(ref: string, resource: Resource, from: string): string | undefined {
    const cut = ref.includes('#') ? ref.indexOf('#') : ref.length;
    const fragment = ref.slice(cut + 1);
    const uri = cut === 0 ? resource.uri : absolute(ref.slice(0, cut), resource.uri);
    if (fragment !== '' && !fragment.startsWith('/'))
      return this.#index.places.get(`${uri}#${decodeFragment(fragment)}`);
    const root = cut === 0 ? resource.pointer : this.#index.places.get(uri);
    if (root === undefined) return undefined;
    if (root === '' && fragment === '') return outermostSchema(from);
    return this.#below(root, fragment) ?? (cut === 0 ? this.#nearby(fragment, from) : undefined);
  }

  /** The target of every reference in the document. */
  allTargets(): string[] {
    return this.#index.references.flatMap(({ ref, resource, pointer }) => this.resolve(ref, resource, pointer) ?? []);
  }

  #below(root: string, fragment: string): string | undefined {
    return [root + decodeFragment(fragment), root + fragment].find((pointer) => this.nodeAt(pointer) !== undefined);
  }

  /** A schema pasted into a contract keeps pointers from its own top, and one with an `$id` may use the contract's. */
  #nearby(fragment: string, from: string): string | undefined {
    return this.#below(outermostSchema(from), fragment) ?? this.#below('', fragment);
  }
}

/** The component, or the schema of a body or parameter, that a pointer lies in. */
const outermostSchema = (pointer: string): string =>
  /^\/components\/schemas\/[^/]*|^.*?\/schema(?=\/|$)/.exec(pointer)?.[0] ?? pointer;
