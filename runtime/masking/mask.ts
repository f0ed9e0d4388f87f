import type { CallArguments, FieldPath, ToolFacts } from '../core/declaration/tool.js';
import { MASK, maskAt, valuesAt } from '../core/field-path.js';
import { ExactNumber, isContainer, isObject, mapChildren } from '../core/json.js';

// A short secret, such as a card's security code, also turns up by chance in ordinary data.
const MIN_LENGTH_IN_ERRORS = 3;
const MIN_LENGTH_IN_DATA = 6;
const MIN_LENGTH_WITHIN_A_WORD = 8;

/** A listing may hold a secret in each item. Past this many, they are looked up word by word, which stays linear. */
const MAX_SEARCHED = 64;
const WORD = /[\w-]+/g;

const leavesOf = (value: unknown): string[] =>
  isContainer(value) ? Object.values(value).flatMap(leavesOf) : [typeof value === 'boolean' ? '' : String(value ?? '')];

interface Call {
  tool: ToolFacts;
  args: CallArguments;
}

/** A call's values as a person or a model may see them. */
export const maskArguments = ({ tool, args }: Call, hide: readonly FieldPath[] = []): CallArguments =>
  maskAt(args, [...(tool.safety.secrets?.request ?? []), ...hide]);

/** The values that the caller gave in secret fields. */
export const requestSecrets = ({ tool, args }: Call): string[] =>
  tool.safety.secrets?.request?.flatMap((path) => valuesAt(args, path).flatMap(leavesOf)) ?? [];

function spellingsOf(secret: string): string[] {
  if (/^[\w.-]*$/.test(secret)) return [secret];
  const form = new URLSearchParams({ '': secret }).toString().slice(1);
  // Read back from the form, it has no broken surrogate to make an encoder throw.
  const sound = decodeURIComponent(form.replaceAll('+', ' '));
  const loose = encodeURIComponent(sound);
  const strict = loose.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const encoded = [form, strict, loose].flatMap((text) => [
    text,
    text.replace(/%../g, (triple) => triple.toLowerCase()),
    text.replaceAll('%2F', '/'),
    // Within an address that is itself the value of a parameter.
    text.replaceAll('%', '%25'),
  ]);
  const json = JSON.stringify(secret).slice(1, -1);
  return [...new Set([secret, ...encoded, json, json.replaceAll('/', '\\/')])];
}

function withoutSecret(text: string, secret: string): string {
  if (text.length < secret.length || !text.includes(secret)) return text;
  if (secret.length >= MIN_LENGTH_WITHIN_A_WORD) return text.replaceAll(secret, MASK);
  const standsAlone = (at: number): boolean => !/\w/.test(text.charAt(at - 1) + text.charAt(at + secret.length));
  return text.replaceAll(secret, (found, at: number) => (standsAlone(at) ? MASK : found));
}

function createScrubber(secrets: string[], inError: boolean): (value: unknown) => unknown {
  const all = new Set(secrets.filter(({ length }) => length >= (inError ? MIN_LENGTH_IN_ERRORS : MIN_LENGTH_IN_DATA)));
  // The longest goes first, so that one which contains another is masked whole.
  const searched = [...all]
    .slice(0, MAX_SEARCHED)
    .sort((a, b) => b.length - a.length)
    .flatMap(spellingsOf);
  const numeric = secrets.some((secret) => /^\d+$/.test(secret));

  function text(original: string): string {
    const scrubbed = searched.reduce(withoutSecret, original);
    if (all.size <= MAX_SEARCHED) return scrubbed;
    return all.has(scrubbed) ? MASK : scrubbed.replace(WORD, (word) => (all.has(word) ? MASK : word));
  }

  function value(original: unknown): unknown {
    if (typeof original === 'string') return text(original);
    if (numeric && (typeof original === 'number' || original instanceof ExactNumber))
      return all.has(String(original)) ? MASK : original;
    if (!isContainer(original)) return original;
    const scrubbed = mapChildren(original, value);
    if (!isObject(scrubbed) || Object.keys(scrubbed).every((key) => text(key) === key)) return scrubbed;
    return Object.fromEntries(Object.entries(scrubbed).map(([key, child]) => [text(key), child]));
  }

  return value;
}

/** Masks every known secret in a value, wherever it stands. */
export const scrub = <T>(value: T, secrets: string[], inError = false): T =>
  secrets.length > 0 ? (createScrubber(secrets, inError)(value) as T) : value;

/** A reply's body with its secret fields masked, and scrubbed of those and of the other secrets. */
export function conceal(body: unknown, paths: FieldPath[] | undefined, secrets: string[], inError = false): unknown {
  const found = paths?.flatMap((path) => valuesAt(body, path).filter((value) => typeof value === 'string')) ?? [];
  return scrub(maskAt(body, paths), secrets.concat(found), inError);
}
