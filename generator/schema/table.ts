import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import { isObject } from '../../runtime/core/json.js';
import type { Report } from '../diagnostics.js';
import { type Direction, isDirectional } from './direction.js';
import { components } from './graph.js';
import { SchemaReader } from './reader.js';
import { settle } from './settle.js';
import { Targets } from './targets.js';
import { IN_PLACE, referencesOf } from './walk.js';

export interface SchemaTable {
  /** Normalises the schema found at a JSON pointer of the contract, and takes in all that it refers to. */
  add(raw: unknown, pointer: string, direction: Direction): JsonSchema;
  /** The target of every `$ref` that `add` has given. */
  readonly schemas: Record<string, JsonSchema>;
}

/** `document` is one bundled OpenAPI 3.x contract. */
export function createSchemaTable(document: unknown, report: Report): SchemaTable {
  const targets = new Targets(document);
  const legacy = !/^3\.[1-9]/.test(String(targets.resolver.nodeAt('/openapi')));
  const reported = new Set<string>();
  // A parameter or a body that many operations share is read for each of them.
  const reportOnce: Report = (diagnostic) => {
    const key = `${diagnostic.code} ${diagnostic.pointer}`;
    if (!reported.has(key)) report(diagnostic);
    reported.add(key);
  };
  const reader = new SchemaReader(targets, reportOnce, legacy);
  /** Shared schemas as read, before a direction is chosen. */
  const neutral: Record<string, JsonSchema> = {};
  /** Those with a separate form for requests. */
  const directional = new Set<string>();
  const schemas: Record<string, JsonSchema> = {};

  /** Gives the pointers of the schemas that it has read, by name. */
  function readPending(): Map<string, string> {
    const fresh = new Map<string, string>();
    for (let target = targets.pending.pop(); target; target = targets.pending.pop()) {
      const { name, raw, pointer, scope, base } = target;
      neutral[name] = base && isObject(raw) ? reader.readBase(raw, pointer, scope) : reader.read(raw, pointer, scope);
      fresh.set(name, pointer);
    }
    return fresh;
  }

  const referencesFrom = (name: string, through?: ReadonlySet<string>): string[] => [
    ...referencesOf(neutral[name] ?? true, through),
  ];

  function refuseLoops(fresh: Map<string, string>): void {
    const edges = (name: string): string[] => referencesFrom(name, IN_PLACE).filter((other) => fresh.has(other));
    for (const { members, cyclic } of components(fresh.keys(), edges)) {
      if (!cyclic) continue;
      const pointers = members.map((name) => fresh.get(name) ?? '').sort();
      const message = `The schema is defined by itself, through ${pointers.slice(0, 5).join(', ')}.`;
      const advice = 'A schema may refer to itself only for a property or an item.';
      reportOnce({ severity: 'error', code: 'ref-loop', pointer: pointers[0] ?? '', message, advice });
      for (const name of members) neutral[name] = true;
    }
  }

  function findDirectional(fresh: Map<string, string>): void {
    const references = new Map([...fresh.keys()].map((name) => [name, referencesFrom(name)]));
    const differs = (name: string): boolean =>
      references.get(name)?.some((other) => directional.has(other)) || isDirectional(neutral[name] ?? true, neutral);
    const edges = (name: string): string[] => references.get(name)?.filter((other) => fresh.has(other)) ?? [];
    for (const { members } of components(fresh.keys(), edges))
      if (members.some(differs)) for (const name of members) directional.add(name);
  }

  function settleAll(root: JsonSchema, direction: Direction): JsonSchema {
    const unsettled: [name: string, source: string][] = [];
    const rename = (source: string): string => {
      const name = direction === 'request' && directional.has(source) ? targets.names.variant(source, 'Input') : source;
      if (!(name in schemas)) {
        schemas[name] = true;
        unsettled.push([name, source]);
      }
      return name;
    };
    const settling = { direction, schemas: neutral, rename };
    const settled = settle(root, settling);
    for (const [name, source] of unsettled) {
      // A schema that serves both directions must not depend on which of them came first.
      const own = directional.has(source) ? direction : 'request';
      schemas[name] = settle(neutral[source] ?? true, { ...settling, direction: own });
    }
    return settled;
  }

  function add(raw: unknown, pointer: string, direction: Direction): JsonSchema {
    const root = reader.read(raw, pointer, targets.scopeAround(pointer));
    const fresh = readPending();
    if (fresh.size > 0) {
      refuseLoops(fresh);
      findDirectional(fresh);
    }
    return settleAll(root, direction);
  }

  return { add, schemas };
}
