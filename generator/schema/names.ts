// A schema's name is a constant, a type and a file, on any file system.

import { escapeKey, keysOf } from '../contract/pointer.js';
import { shortHash } from '../names.js';
import { COMPONENTS } from './resolver.js';

const MAX_LENGTH = 80;

/** In lower case: the language's globals, names that generated files use, and names that Windows keeps. */
const RESERVED = new RegExp(
  `^(${[
    'object|function|array|string|number|boolean|symbol|bigint|date|regexp|promise|proxy|reflect|json|math|intl',
    'map|set|weak(map|set|ref)|iterator|atomics|dataview|(shared)?arraybuffer|finalizationregistry|infinity|nan',
    '(aggregate|eval|range|reference|suppressed|syntax|type|uri)?error|(big)?(u?int|float)\\d+(clamped)?array|temporal',
    'record|partial|input|output|tooldeclaration|index|z|con|prn|aux|nul|(com|lpt)\\d',
  ].join('|')})$`,
);

/** Steps of a pointer that tell a reader nothing. */
const NOISE = /^(components|schemas?|paths|properties|content|\$defs|definitions|application\/json)$/;

const pascalCase = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .split(/[^A-Za-z0-9]+/)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('');

function identifier(words: string[], pointer: string): string {
  const name = words.map(pascalCase).filter(Boolean).join('_');
  if (name === '') return `Schema${shortHash(pointer)}`;
  if (RESERVED.test(name.toLowerCase())) return `${name}Schema`;
  const started = /^\d/.test(name) ? `Schema${name}` : name;
  return started.length > MAX_LENGTH ? `${started.slice(0, MAX_LENGTH - 7)}_${shortHash(pointer)}` : started;
}

const innerName = (pointer: string): string =>
  identifier(
    keysOf(pointer).filter((token) => !NOISE.test(token)),
    pointer,
  );

/** Names depend on the document alone, and not on the order in which they are asked for. */
export class SchemaNames {
  readonly #taken = new Set<string>();
  readonly #names = new Map<string, string>();
  #innerTargets: (() => string[]) | undefined;

  constructor(componentKeys: string[], allTargets: () => string[]) {
    this.#innerTargets = allTargets;
    const wishes = componentKeys.toSorted().map((key) => ({ key, pointer: COMPONENTS + escapeKey(key) }));
    // A component that is already spelt as its name has the first claim on it.
    for (const { key, pointer } of wishes) if (identifier([key], pointer) === key) this.#claim(pointer, key);
    for (const { key, pointer } of wishes) this.#claim(pointer, identifier([key], pointer));
  }

  of(pointer: string): string {
    const known = this.#names.get(pointer);
    if (known) return known;
    for (const target of this.#innerTargets?.().sort() ?? []) this.#claim(target, innerName(target));
    this.#innerTargets = undefined;
    return this.#claim(pointer, innerName(pointer));
  }

  /** Another form of a named schema, such as the one for requests. */
  variant(name: string, suffix: string): string {
    return this.#claim(`${name} ${suffix}`, name + suffix);
  }

  #claim(key: string, wish: string): string {
    const known = this.#names.get(key);
    if (known) return known;
    const name = this.#taken.has(wish.toLowerCase()) ? `${wish}_${shortHash(key)}` : wish;
    this.#taken.add(name.toLowerCase());
    this.#names.set(key, name);
    return name;
  }
}
