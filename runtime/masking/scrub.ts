// Masks secrets whose values are known, such as the credential, wherever and however they are repeated.
import { MASK } from '../core/field-path.js';
import { ExactNumber, isContainer, isObject, mapChildren } from '../core/json.js';

// A short secret, such as a card's security code, also turns up by chance in ordinary data.
const MIN_LENGTH_IN_ERRORS = 3;
const MIN_LENGTH_IN_DATA = 6;
const MIN_LENGTH_WITHIN_A_WORD = 8;

/** A listing may hold a secret in each item. Past this many, they are looked up word by word, which stays linear. */
const MAX_SEARCHED = 300;
/** A pattern has a limit of size. A longer secret is found where it is the whole value. */
const MAX_SEARCHED_LENGTH = 4000;
const MAX_SEARCHED_IN_BYTES = 4;
const WORD = /[\w-]+/g;

function spellingsOf(secret: string): string[] {
  if (/^[\w.-]*$/.test(secret)) return [secret];
  const form = new URLSearchParams({ '': secret }).toString().slice(1);
  // Read back from the form, it has no broken surrogate to make an encoder throw.
  const loose = encodeURIComponent(decodeURIComponent(form.replaceAll('+', ' ')));
  const strict = loose.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const encoded = [form, strict, loose].flatMap((text) => [
    text,
    text.replace(/%../g, (triple) => triple.toLowerCase()),
    text.replaceAll('%2F', '/'),
    // Within an address that is itself the value of a parameter.
    text.replaceAll('%', '%25'),
  ]);
  const json = JSON.stringify(secret).slice(1, -1);
  // An API often repeats a card's number without its spaces.
  const digits = /^[\d -]{12,}$/.test(secret) ? [secret.replace(/\D/g, '')] : [];
  return [...new Set([secret, ...encoded, json, json.replaceAll('/', '\\/'), ...digits])];
}

/** The longest goes first, so that one which contains another is masked whole. */
function patternOf(secrets: string[]): RegExp {
  const sources = secrets
    .flatMap(spellingsOf)
    .sort((a, b) => b.length - a.length)
    .map((text) => {
      const source = text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
      return text.length < MIN_LENGTH_WITHIN_A_WORD ? `(?<!\\w)${source}(?!\\w)` : source;
    });
  return new RegExp(sources.join('|') || '(?!)', 'g');
}

/** Masks every known secret in a value, in its keys too. */
export function scrub<T>(root: T, secrets: string[], inError = false): T {
  const shortest = inError ? MIN_LENGTH_IN_ERRORS : MIN_LENGTH_IN_DATA;
  const all = new Set(secrets.filter((secret) => secret.length >= shortest && secret !== MASK));
  if (all.size === 0) return root;
  const searched = [...all].slice(0, MAX_SEARCHED).filter(({ length }) => length <= MAX_SEARCHED_LENGTH);
  const pattern = patternOf(searched);
  const cleanKeys = new Set<string>();

  function text(original: string): string {
    if (original.length < shortest) return original;
    const scrubbed = original.search(pattern) === -1 ? original : original.replace(pattern, MASK);
    if (all.size === searched.length) return scrubbed;
    return all.has(original) ? MASK : scrubbed.replace(WORD, (word) => (all.has(word) ? MASK : word));
  }

  const isClean = (key: string): boolean => cleanKeys.has(key) || (text(key) === key && Boolean(cleanKeys.add(key)));

  function value(original: unknown): unknown {
    if (typeof original === 'string') return text(original);
    if (typeof original === 'number' || original instanceof ExactNumber)
      return all.has(String(original)) ? MASK : original;
    if (!isContainer(original)) return original;
    const scrubbed = mapChildren(original, value);
    if (!isObject(scrubbed) || Object.keys(scrubbed).every(isClean)) return scrubbed;
    return Object.fromEntries(Object.entries(scrubbed).map(([key, child]) => [text(key), child]));
  }

  return value(root) as T;
}

/** False only where the bytes lack every secret, and have no escape or wide character that could spell one. */
export const mayHold = (bytes: Buffer | string, secrets: string[]): boolean =>
  secrets.length > 0 &&
  (secrets.length > MAX_SEARCHED_IN_BYTES ||
    ['\\u00', '\0', ...secrets.flatMap(spellingsOf)].some((text) => bytes.includes(text) || /[^ -~\0]/.test(text)));
