import { isObject, type JsonObject } from '../../runtime/core/json.js';
import type { Report } from '../diagnostics.js';
import { fragmentPointer, pointerTo, valueAtPointer } from './pointer.js';

/** An object of the contract, with its place. */
export interface Node {
  value: JsonObject;
  pointer: string;
}

export const asList = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined;
}

/** Some contracts quote their booleans, or spell them as YAML 1.1 did. */
export const isTrue = (value: unknown): boolean =>
  value === true || (typeof value === 'string' && /^(true|yes)$/i.test(value));

/** Drops the members that are `undefined`, so that the model is plain JSON. */
export function defined<T extends object>(members: T): T {
  const kept: Partial<T> = {};
  for (const key in members) if (members[key] !== undefined) kept[key] = members[key];
  return kept as T;
}

export const unlessEmpty = <T extends object>(value: T): T | undefined =>
  Object.keys(value).length > 0 ? value : undefined;

/** Reads a contract's objects through their references, and reports what is wrong on the way. */
export class Reader {
  readonly document: JsonObject;
  readonly root: Node;
  private readonly report: Report;

  constructor(document: JsonObject, report: Report) {
    this.document = document;
    this.root = { value: document, pointer: '' };
    this.report = report;
  }

  error(code: string, pointer: string, message: string, advice: string): void {
    this.report({ severity: 'error', code, pointer, message, advice });
  }

  warn(code: string, pointer: string, message: string, advice: string): void {
    this.report({ severity: 'warning', code, pointer, message, advice });
  }

  /** The same document, for parts whose flaws cannot change a request. */
  lenient(): Reader {
    return new Reader(this.document, (problem) => this.report({ ...problem, severity: 'warning' }));
  }

  /** The same document, for parts that are only looked at. */
  silent(): Reader {
    return new Reader(this.document, () => {});
  }

  /** Follows a chain of `$ref`s. What is written beside a `$ref` wins over its target. */
  resolve(given: unknown, at: string): Node | undefined {
    let value = given;
    let pointer = at;
    let beside: JsonObject | undefined;
    const seen: string[] = [];
    while (isObject(value) && typeof value.$ref === 'string') {
      const { $ref: ref, ...siblings } = value;
      const target = ref.startsWith('#/') ? valueAtPointer(this.document, fragmentPointer(ref)) : undefined;
      if (target === undefined || seen.includes(ref)) {
        const fault = target === undefined ? 'leads nowhere' : 'leads back to itself';
        this.error('bad-ref', pointer, `The reference ${ref} ${fault}.`, 'Mend it in the contract or an overlay.');
        return undefined;
      }
      seen.push(ref);
      beside = unlessEmpty({ ...siblings, ...beside });
      [value, pointer] = [target, fragmentPointer(ref)];
    }
    if (isObject(value)) return { value: beside ? { ...value, ...beside } : value, pointer };
    if (value !== undefined && value !== null && asList(value).length > 0)
      this.error('bad-structure', pointer, 'An object is expected here.', 'Mend it in the contract or an overlay.');
    return undefined;
  }

  child(node: Node | undefined, key: string): Node | undefined {
    if (!node || !Object.hasOwn(node.value, key)) return undefined;
    return this.resolve(node.value[key], pointerTo(node.pointer, key));
  }

  /** The objects of a map, less its extensions. */
  entries(node: Node | undefined): [string, Node][] {
    return Object.keys(node?.value ?? {}).flatMap((key): [string, Node][] => {
      const member = key.startsWith('x-') ? undefined : this.child(node, key);
      return member ? [[key, member]] : [];
    });
  }

  list(node: Node, key: string): Node[] {
    const given = node.value[key];
    if (isObject(given) && !unlessEmpty(given)) return [];
    return asList(given).flatMap((item, index) => this.resolve(item, pointerTo(node.pointer, key, index)) ?? []);
  }
}
