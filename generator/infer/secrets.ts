// Finds the secret fields below a schema. Real schemas form one large cyclic graph, so each is examined only once.
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { Safety, ValueRef } from '../../runtime/core/declaration/safety.js';
import type { FieldPath } from '../../runtime/core/declaration/tool.js';
import { isObject } from '../../runtime/core/json.js';
import { topicSegments } from '../contract/path-template.js';
import { defined, unlessEmpty } from '../contract/reader.js';
import { snakeCase } from '../names.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import type { Shapes } from '../normalise/shapes.js';
import { innerSecret, isSecretField, isSecretName } from './secret-names.js';
import { checkField, extensionPointer, resolveValue } from './values.js';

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
  return typeof value === 'string' && isSecretName(key) ? [path] : [];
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

/** On `/access_tokens` or `/api_keys`, a plain `token` or `key` in the reply is the credential itself. */
function issuedSecrets({ path, reply }: Endpoint, { shapes }: Context): ValueRef[] {
  if (!/(^|_)(tokens?|api_?keys?)$/.test(snakeCase(topicSegments(path).at(-1) ?? ''))) return [];
  return ['token', 'key', 'data.token', 'data.key']
    .filter((field) => reply.schemas.some((schema) => shapes.at(schema, field)[0]?.types.has('string')))
    .map((field) => `reply.${field}`);
}

function secretsOf(endpoint: Endpoint, finder: SecretFinder, context: Context): Safety['secrets'] {
  const { parameters, body, reply, extension } = endpoint;
  const { request: inRequest = [], reply: inReply = [], reveal = [] } = extension.secrets ?? {};
  const at = (key: string, index: number): string => extensionPointer(endpoint, 'secrets', key, index);
  const inferred = [
    ...parameters.flatMap(({ location, name, schema }) => {
      const isSecret = location !== 'path' && isSecretField(name, context.shapes.of(schema));
      return isSecret ? [`${location}.${name}`] : finder.pathsIn(schema).map((path) => `${location}.${name}.${path}`);
    }),
    ...(body ? finder.pathsIn(body.schema) : []).map((path) => `body.${path}`),
    ...reply.schemas.flatMap((schema) => finder.pathsIn(schema)).map((path) => `reply.${path}`),
    ...issuedSecrets(endpoint, context),
  ].filter((ref) => !reveal.includes(ref));
  for (const [index, path] of inReply.entries()) checkField(reply.schemas, path, at('reply', index), context);
  const declared = inRequest.map((ref, index) => resolveValue(ref, endpoint, at('request', index), context));
  const all = [...new Set([...inferred, ...declared, ...inReply.map((path) => `reply.${path}`)])].sort();
  return unlessEmpty(
    defined({
      request: unlessEmpty(all.filter((ref) => !ref.startsWith('reply.'))),
      reply: unlessEmpty(all.filter((ref) => ref.startsWith('reply.')).map((ref) => ref.slice('reply.'.length))),
    }),
  );
}

/** Gives each operation's secrets. It needs them all, since what one example shows holds wherever its schema is used. */
export function secretsAmong(endpoints: Endpoint[], context: Context): (endpoint: Endpoint) => Safety['secrets'] {
  const finder = new SecretFinder(context.shapes);
  for (const { reply } of endpoints) for (const schema of reply.schemas) finder.learn(schema, reply.examples);
  return (endpoint) => secretsOf(endpoint, finder, context);
}
