import { JSONPathEnvironment, type JSONValue } from 'json-p3';
import { isObject, type JsonObject } from '../../../runtime/core/json.js';
import { pathShape } from '../../contract/path-template.js';
import { type Key, pointerTo, setKey, valueAtPointer } from '../../contract/pointer.js';
import { LIMITS } from '../limits.js';
import type { Origin, Problems } from '../problems.js';

type Container = Record<Key, unknown>;

/** Azure keeps the paths that differ only in their query under a key of its own. To an overlay they are all `paths`. */
export const PATH_MAPS = ['paths', 'x-ms-paths'];

const kindOf = (value: unknown): string =>
  Array.isArray(value) ? 'a list' : isObject(value) ? 'an object' : 'a single value';

const within = ({ source, pointer }: Origin, key: Key): Origin => ({ source, pointer: pointerTo(pointer, key) });

/**
 * A document under edit. YAML aliases and wildcard actions put one object in many places, so an object is copied
 * before its first change: an edit to one operation never reaches another.
 */
export class Draft {
  readonly document: JsonObject;
  private readonly problems: Problems;
  private copies = new WeakSet<object>();
  private pathsByShape: Map<string, string[]> | undefined;

  constructor(document: JsonObject, problems: Problems) {
    this.document = { ...document };
    this.problems = problems;
  }

  /** The contract's paths that differ from `path` at most in parameter names and a trailing slash. */
  pathsLike(path: string): string[] {
    if (!this.pathsByShape) {
      this.pathsByShape = new Map();
      for (const known of this.paths())
        this.pathsByShape.set(pathShape(known), [...(this.pathsByShape.get(pathShape(known)) ?? []), known]);
    }
    return this.pathsByShape.get(pathShape(path)) ?? [];
  }

  paths(): string[] {
    return PATH_MAPS.flatMap((key) => (isObject(this.document[key]) ? Object.keys(this.document[key]) : []));
  }

  /** Call this before a part of the document is put in a second place. */
  share(): void {
    this.copies = new WeakSet();
  }

  replace(path: Key[], value: unknown): void {
    setKey(this.open(path.slice(0, -1)), path.at(-1) ?? '', value);
  }

  remove(paths: Key[][]): void {
    // Deepest first and from the end of each list, so that no removal shifts the place of another.
    const unique = [...new Map(paths.map((path) => [pointerTo('', ...path), path])).values()];
    const index = (path: Key[]): number => (typeof path.at(-1) === 'number' ? Number(path.at(-1)) : 0);
    for (const path of unique.sort((a, b) => b.length - a.length || index(b) - index(a))) {
      const holder = this.open(path.slice(0, -1));
      if (Array.isArray(holder)) holder.splice(index(path), 1);
      else delete holder[path.at(-1) ?? ''];
      if (path.length <= 2) this.pathsByShape = undefined;
    }
  }

  /** Merges as the Overlay specification says: objects by key, lists by appending, other values by replacing. */
  update(path: Key[], update: unknown, origin: Origin): void {
    const pointer = pointerTo('', ...path);
    const current = valueAtPointer(this.document, pointer);
    if (isObject(current) && isObject(update)) this.merge(path, update, origin);
    else if (Array.isArray(current)) this.append(path, update, origin);
    else if (current === undefined || current === null || kindOf(current) === kindOf(update)) {
      this.replace(path, update);
      this.problems.trace(pointer, origin);
      if (path.length <= 2 && PATH_MAPS.includes(String(path[0]))) this.pathsByShape = undefined;
    } else if (update !== null) {
      this.problems.reportAt(origin, {
        severity: 'error',
        code: 'overlay-mismatch',
        message: `The contract has ${kindOf(current)} at ${pointer || '/'}, and this is ${kindOf(update)}.`,
        advice: 'To replace it, remove it in one action and add the new value in the next.',
      });
    }
  }

  private merge(path: Key[], update: JsonObject, origin: Origin): void {
    const holder = this.open(path);
    const isPaths = path.length === 1 && path[0] === 'paths';
    const keyFor = (given: string): string =>
      (isPaths && !Object.hasOwn(holder, given) && this.pathsLike(given)[0]) || given;
    // Every key is matched before any is added, so that the index of paths is built once.
    const keys = Object.keys(update).map((given) => [given, keyFor(given)] as const);
    const azure = isPaths && isObject(this.document['x-ms-paths']) ? this.document['x-ms-paths'] : {};
    for (const [given, key] of keys) {
      const parent = Object.hasOwn(azure, key) ? ['x-ms-paths'] : path;
      this.update([...parent, key], update[given], within(origin, given));
    }
  }

  private append(path: Key[], update: unknown, origin: Origin): void {
    if (update === null) return;
    const list = this.open(path) as unknown as unknown[];
    for (const [index, item] of (Array.isArray(update) ? update : [update]).entries()) {
      this.problems.trace(pointerTo('', ...path, list.length), Array.isArray(update) ? within(origin, index) : origin);
      list.push(item);
    }
  }

  private open(path: Key[]): Container {
    let holder: Container = this.document;
    for (const key of path) {
      let child = holder[key] as Container;
      if (!this.copies.has(child)) {
        child = (Array.isArray(child) ? [...child] : { ...child }) as Container;
        this.copies.add(child);
        setKey(holder, key, child);
      }
      holder = child;
    }
    return holder;
  }
}

export interface Match {
  path: Key[];
  value: unknown;
}

/** `$.paths['/orders/{id}']` at the start of a target, in either kind of quotes. */
const PATH_SELECTOR = /^\$(?:\.paths|\[\s*['"]paths['"]\s*\])\[\s*(?:'([^'\\]*)'|"([^"\\]*)")\s*\]/;

const jsonPath = new JSONPathEnvironment({ maxRecursionDepth: 2 * LIMITS.depth });

const PATHS = /^\$(?:\.paths\b|\[\s*['"]paths['"]\s*\])/;

function evaluate({ document }: Draft, expression: string): Match[] {
  const query = (text: string): Match[] =>
    jsonPath.query(text, document as JSONValue).nodes.map(({ location, value }) => ({ path: location, value }));
  if (!PATHS.test(expression) || !document['x-ms-paths']) return query(expression);
  const azure = query(expression.replace(PATHS, () => "$['x-ms-paths']"));
  return [...query(expression), ...azure.filter(({ path }) => path.length > 1)];
}

export function addressedPath(target: string): string | undefined {
  const [, single, double] = PATH_SELECTOR.exec(target) ?? [];
  return single ?? double;
}

/** The nodes that an RFC 9535 expression selects. Throws when it is not valid. */
export function select(draft: Draft, target: string): Match[] {
  const matches = evaluate(draft, target);
  const path = addressedPath(target);
  if (matches.length > 0 || path === undefined) return matches;
  return draft.pathsLike(path).flatMap((known) =>
    evaluate(
      draft,
      target.replace(PATH_SELECTOR, () => `$.paths[${JSON.stringify(known)}]`),
    ),
  );
}
