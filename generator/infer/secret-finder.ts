// Finds the secret fields below a schema. Real schemas form one large cyclic graph, so each is examined only once.
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { FieldPath } from '../../runtime/core/declaration/tool.js';
import { isObject } from '../../runtime/core/json.js';
import type { Shapes } from '../normalise/shapes.js';
import { innerSecret, isAlwaysSecret, isSecretField, onlyLooksSecret } from './secret-names.js';

/** Ends the path of a field that only looks secret, so that one search finds both kinds. */
export const NOT_SECRET = '\0';

/** Past these, a list of paths is no longer easy to review, and `**` says "at any depth" in its place. */
const MAX_PATHS = 8;
const MAX_STEPS = 200;

interface Holder {
  /** The secrets among its own fields, and `card.number` for a card among them. */
  own: FieldPath[];
  /** The same for all that it leads to. */
  reachable: Set<FieldPath>;
  /** A map's values have no key. */
  children: { key?: string; holder: Holder }[];
  parents: Holder[];
}

export class SecretFinder {
  private readonly holders = new Map<JsonSchema, Holder>();
  /** Secrets that only an example shows, by the schema that should have had them. */
  private readonly sampled = new Map<JsonSchema, Set<FieldPath>>();
  private readonly shapes: Shapes;

  constructor(shapes: Shapes) {
    this.shapes = shapes;
  }

  /** Call this for every example before asking for paths: what one shows holds wherever its schema is used. */
  learn(schema: JsonSchema, example: unknown): void {
    if (Array.isArray(example)) for (const item of example) this.learn(schema, item);
    if (!isObject(example)) return;
    const { parts, fields, values } = this.shapes.of(schema);
    const owner = parts.find((part) => part.properties) ?? schema;
    for (const key in example) {
      const member = fields.get(key)?.[0] ?? values[0];
      if (member !== undefined && typeof example[key] === 'object') this.learn(member, example[key]);
      if (member !== undefined) continue;
      for (const path of secretsIn(example[key], key, key))
        this.sampled.set(owner, (this.sampled.get(owner) ?? new Set<FieldPath>()).add(path));
    }
  }

  pathsIn(schema: JsonSchema): FieldPath[] {
    const root = this.explore(schema);
    const inner = innerSecret('', this.shapes.of(schema));
    const paths = listPaths(root) ?? [...root.reachable].map((path) => `**.${path}`);
    return [...new Set(inner ? [inner, ...paths] : paths)].sort();
  }

  private explore(schema: JsonSchema): Holder {
    const fresh: [JsonSchema, Holder][] = [];
    const holderOf = (each: JsonSchema): Holder => {
      const known = this.holders.get(each);
      if (known) return known;
      const holder: Holder = { own: [], reachable: new Set(), children: [], parents: [] };
      this.holders.set(each, holder);
      fresh.push([each, holder]);
      return holder;
    };
    const root = holderOf(schema);
    for (const [each, holder] of fresh) this.examine(each, holder, holderOf);
    for (const [, holder] of fresh) {
      spread(holder, holder.own);
      for (const child of holder.children) spread(holder, child.holder.reachable);
    }
    return root;
  }

  private examine(schema: JsonSchema, holder: Holder, holderOf: (schema: JsonSchema) => Holder): void {
    const link = (key: string | undefined, member: JsonSchema): void => {
      const shape = this.shapes.of(member);
      if (key !== undefined && isSecretField(key, shape)) holder.own.push(key);
      else if (key !== undefined && onlyLooksSecret(key, shape)) holder.own.push(key + NOT_SECRET);
      if (shape.fields.size === 0 && shape.values.length === 0 && !this.sampled.has(member)) return;
      const inner = key !== undefined && innerSecret(key, shape);
      if (inner) holder.own.push(`${key}.${inner}`);
      const child = holderOf(member);
      holder.children.push({ key, holder: child });
      child.parents.push(holder);
    };
    const { parts, fields, values } = this.shapes.of(schema);
    for (const part of parts) holder.own.push(...(this.sampled.get(part) ?? []));
    for (const [key, members] of fields) for (const member of members) link(key, member);
    for (const member of values) link(undefined, member);
  }
}

/** The paths of the text values in a sample that are named as secrets. */
function secretsIn(value: unknown, path: FieldPath, key: string): FieldPath[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, path, key));
  if (isObject(value)) return Object.keys(value).flatMap((inner) => secretsIn(value[inner], `${path}.${inner}`, inner));
  return typeof value === 'string' && isAlwaysSecret(key) ? [path] : [];
}

function spread(start: Holder, paths: Iterable<FieldPath>): void {
  for (const path of paths) {
    const pending = [start];
    for (const holder of pending) {
      if (holder.reachable.has(path)) continue;
      holder.reachable.add(path);
      for (const parent of holder.parents) pending.push(parent);
    }
  }
}

/** Every path to a secret, or `undefined` where there are too many or one leads through a map or a cycle. */
function listPaths(root: Holder): FieldPath[] | undefined {
  const paths = new Set<FieldPath>();
  const pending: [string, Holder][] = [['', root]];
  for (const [prefix, { own, children }] of pending) {
    for (const path of own) paths.add(prefix + path);
    for (const { key, holder } of children) {
      if (holder.reachable.size === 0) continue;
      if (key === undefined) return undefined;
      pending.push([`${prefix}${key}.`, holder]);
    }
    if (paths.size > MAX_PATHS || pending.length > MAX_STEPS) return undefined;
  }
  return [...paths];
}
