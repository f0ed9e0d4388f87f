// Joins a contract's files into one document. Schemas become named components; all else is put where it is used.
import { posix } from 'node:path';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { keysOf, pointerTo, setKey } from '../contract/pointer.js';
import { LIMITS, survey, tooDeep } from './limits.js';
import { Locator, valueOfOrigin } from './locator.js';
import { OutsideFiles } from './outside-files.js';
import type { ParsedFile } from './parse.js';
import { type Position, positionOf } from './position.js';
import type { Origin, Problems } from './problems.js';

interface Spot {
  origin: Origin;
  /** The pointer in the bundled document. */
  at: string;
  position: Position;
  depth: number;
}

const identityOf = ({ source, pointer }: Origin): string => `${source.file}#${pointer}`;

const step = ({ origin, at, depth }: Spot, key: string | number, position: Position): Spot => ({
  origin: { source: origin.source, pointer: pointerTo(origin.pointer, key) },
  at: pointerTo(at, key),
  position,
  depth: depth + 1,
});

class Bundler {
  readonly files: OutsideFiles;
  private readonly root: ParsedFile;
  private readonly problems: Problems;
  private readonly home: string;
  /** Objects whose `$ref` waits for its target's name, by target. */
  private readonly targets = new Map<string, { origin: Origin; setters: ((ref: string) => void)[] }>();
  private readonly inlined = new Map<string, unknown>();
  private readonly locator: Locator;
  private readonly names = new Map<string, string>();

  constructor(root: ParsedFile, problems: Problems, allowOutside: boolean) {
    this.root = root;
    this.problems = problems;
    this.files = new OutsideFiles(root, allowOutside);
    this.home = isObject(root.value) && 'swagger' in root.value ? '/definitions' : '/components/schemas';
    this.locator = new Locator(root, this.home, this.files, problems);
  }

  async bundle(): Promise<JsonObject> {
    const origin = { source: this.root, pointer: '' };
    const document = (await this.copy(this.root.value, { origin, at: '', position: 'object', depth: 0 })) as JsonObject;
    let schemas = document;
    for (const key of keysOf(this.home)) {
      if (!isObject(schemas[key])) schemas[key] = {};
      schemas = schemas[key] as JsonObject;
    }
    // Hoisting one schema finds others, and a Map's iterator sees them.
    for (const [identity, { origin }] of this.targets) if (!this.names.has(identity)) await this.hoist(origin, schemas);
    for (const [identity, { setters }] of this.targets)
      for (const set of setters) set(`#${encodeURI(pointerTo(this.home, this.names.get(identity) ?? ''))}`);
    return document;
  }

  private async hoist(origin: Origin, schemas: JsonObject): Promise<void> {
    const stem = keysOf(origin.pointer).at(-1) ?? posix.parse(origin.source.file.replaceAll('\\', '/')).name;
    let name = stem;
    for (let count = 2; Object.hasOwn(schemas, name); count++) name = `${stem}${count}`;
    this.names.set(identityOf(origin), name);
    setKey(schemas, name, await this.place(origin, { at: pointerTo(this.home, name), position: 'schema', depth: 0 }));
  }

  private place(origin: Origin, spot: Omit<Spot, 'origin'>): Promise<unknown> {
    this.problems.trace(spot.at, origin);
    return this.copy(valueOfOrigin(origin), { ...spot, origin, depth: spot.depth + 1 });
  }

  private async copy(value: unknown, spot: Spot): Promise<unknown> {
    if (typeof value !== 'object' || value === null || spot.position === 'unused') return value;
    if (spot.depth > LIMITS.depth) throw tooDeep(spot.origin.source.file);
    if (Array.isArray(value)) {
      const position = spot.position === 'names' ? 'object' : spot.position;
      const items: unknown[] = [];
      for (const [index, item] of value.entries()) items.push(await this.copy(item, step(spot, index, position)));
      return items;
    }
    const copied: JsonObject = {};
    for (const [key, member] of Object.entries(value))
      setKey(copied, key, await this.copy(member, step(spot, key, positionOf(spot.position, key))));
    if (spot.at.endsWith('/discriminator/mapping')) await this.linkMapping(copied, spot);
    return typeof copied.$ref === 'string' ? this.follow(copied, copied.$ref, spot) : copied;
  }

  private async linkMapping(mapping: JsonObject, spot: Spot): Promise<void> {
    for (const [key, ref] of Object.entries(mapping)) {
      if (typeof ref !== 'string' || !/[#/]|\.(json|ya?ml)$/i.test(ref)) continue;
      const target = await this.locator.locate(ref, step(spot, key, 'schema'));
      if (target) this.link(target, (local) => setKey(mapping, key, local));
    }
  }

  private link(origin: Origin, set: (ref: string) => void): void {
    if (origin.source === this.root) set(`#${encodeURI(origin.pointer)}`);
    else if (!this.targets.get(identityOf(origin))?.setters.push(set))
      this.targets.set(identityOf(origin), { origin, setters: [set] });
  }

  private async follow(holder: JsonObject, ref: string, spot: Spot): Promise<unknown> {
    if (this.locator.staysAsWritten(ref, spot.origin)) return holder;
    const target = await this.locator.locate(ref, spot);
    if (!target) return holder;
    const identity = identityOf(target);
    const { $ref: _, ...siblings } = holder;
    // `Pet: { $ref: pet.yaml }` among the components gives that file its name.
    const name = spot.at.startsWith(`${this.home}/`) ? keysOf(spot.at.slice(this.home.length)) : [];
    const namesTarget = name.length === 1 && !this.names.has(identity);
    if (target.source === this.root || (spot.position === 'schema' && !namesTarget)) {
      this.link(target, (local) => setKey(holder, '$ref', local));
      return holder;
    }
    if (namesTarget) this.names.set(identity, name[0] ?? '');
    if (!this.inlined.has(identity)) this.inlined.set(identity, await this.place(target, spot));
    const value = this.inlined.get(identity);
    return isObject(value) ? { ...value, ...siblings } : value;
  }
}

export async function bundle(
  root: ParsedFile,
  problems: Problems,
  allowOutside: boolean,
): Promise<{ document: JsonObject; files: ParsedFile[] }> {
  const bundler = new Bundler(root, problems, allowOutside);
  const document = await bundler.bundle();
  survey(document, root.file, bundler.files.textLength);
  return { document, files: bundler.files.read };
}
