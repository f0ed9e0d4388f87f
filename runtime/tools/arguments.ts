// The top level of a tool's arguments. What lies inside `query`, `body` and the rest is checked by the tool's own schema.
import type { JsonSchemaObject } from '../core/declaration/catalog.js';
import { isObject, type JsonObject, tryParseJson } from '../core/json.js';
import { nearest } from '../core/nearest.js';
import { Refusal } from '../core/result.js';
import type { Messages } from './messages.js';

/** A kind of value: how it is advertised, and how it is read. `read` gives `undefined` for a wrong value. */
export interface Kind<T> {
  schema: JsonSchemaObject;
  read(value: unknown): T | undefined;
  expected(words: Messages['expected']): string;
  required?: boolean;
}

export type Shape = Record<string, Kind<unknown>>;

type ValueOf<K> = K extends Kind<infer T> ? (K extends { required: true } ? T : T | undefined) : never;
export type Values<S extends Shape> = { [Name in keyof S]: ValueOf<S[Name]> };

/** Some clients send an object or a list as JSON text. */
const structured = (value: unknown): unknown => (typeof value === 'string' ? tryParseJson(value) : value);

const matching = (pattern: RegExp, word: 'text' | 'key' | 'version'): Kind<string> => ({
  schema: { type: 'string' },
  read: (value) => (typeof value === 'string' && pattern.test(value) ? value : undefined),
  expected: (words) => words[word],
});

export const text = matching(/\S/, 'text');
export const key = matching(/^\P{Cc}{1,255}$/u, 'key');
export const version = matching(/^[0-9a-f]{64}$/, 'version');

export const flag: Kind<boolean> = {
  schema: { type: 'boolean' },
  read: (value) => (typeof value === 'boolean' ? value : undefined),
  expected: (words) => words.flag,
};

export const integer = (minimum: number, maximum?: number): Kind<number> => ({
  schema: { type: 'integer', minimum, maximum },
  read: (value) =>
    typeof value === 'number' && Number.isInteger(value) && value >= minimum && value <= (maximum ?? value)
      ? value
      : undefined,
  expected: (words) => words.integer(minimum, maximum),
});

export const object: Kind<JsonObject> = {
  schema: { type: 'object' },
  read: (value) => [structured(value)].find(isObject),
  expected: (words) => words.object,
};

export const texts: Kind<string[]> = {
  schema: { type: 'array', items: { type: 'string' } },
  read(value) {
    const list = structured(value);
    return Array.isArray(list) && list.every((item) => text.read(item)) ? list : undefined;
  },
  expected: (words) => words.texts,
};

/** Passed on as it came, `null` included. */
export const anything: Kind<unknown> = { ...object, read: (value) => value };

export const required = <T>(kind: Kind<T>): Kind<T> & { required: true } => ({ ...kind, required: true });

export const quoted = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(', ');

/** Enough of a caller's word to recognise it by. */
export const excerpt = (word: string): string => word.slice(0, 100);

const MAX_PROBLEMS = 10;

export interface ArgumentReader {
  messages: Messages;
  /** The names to advise, where the tool quietly takes others too. */
  advertised: readonly string[];
  /** The part of the request that has a member of this name. */
  partOf?(name: string): string | undefined;
}

export function refuseArguments(problems: string[], { messages, advertised }: ArgumentReader): never {
  throw new Refusal('validation', problems.join(' '), messages.mendArguments(quoted(advertised)));
}

function describeUnknown(name: string, { messages, advertised, partOf }: ArgumentReader): string {
  const part = partOf?.(name);
  const near = nearest(name, advertised);
  const advice = part ? messages.belongsIn(part) : near.length > 0 ? messages.didYouMean(quoted(near)) : '';
  return `${messages.unknownArgument(excerpt(name))} ${advice}`.trim();
}

/** Throws a `Refusal` that names every problem. A `null` counts as absent: strict clients send one for each omission. */
export function readArguments<S extends Shape>(shape: S, given: JsonObject, reader: ArgumentReader): Values<S> {
  const { messages } = reader;
  const values: JsonObject = Object.create(null);
  const problems: string[] = [];
  for (const [name, value] of Object.entries(given)) {
    if (problems.length >= MAX_PROBLEMS) break;
    const kind = Object.hasOwn(shape, name) ? shape[name] : undefined;
    values[name] = kind?.read(value);
    if (!kind) problems.push(describeUnknown(name, reader));
    else if (values[name] === undefined && value != null)
      problems.push(messages.badArgument(name, kind.expected(messages.expected)));
  }
  for (const name in shape) {
    if (shape[name]?.required && given[name] == null) problems.push(messages.missingArgument(name));
  }
  return problems.length > 0 ? refuseArguments(problems, reader) : (values as Values<S>);
}
