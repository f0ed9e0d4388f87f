import type { FieldPath } from '../../declaration/tool.js';
import { MASK, maskAt, valuesAt } from '../../field-path.js';
import { ExactNumber, isContainer, isObject, mapChildren } from '../../json.js';
import type { PreparedCall } from '../port.js';
import { percentEncode } from '../request/styles.js';

/** A shorter secret, such as a card's security code, is also found by chance in ordinary data. */
const MIN_LENGTH = 6;
const MIN_LENGTH_IN_ERRORS = 3;

/** A listing may hold a secret in each item. Past this many, they are looked up word by word, which stays linear. */
const MAX_SEARCHED = 64;
const WORD = /[\w-]+/g;

const leavesOf = (value: unknown): string[] =>
  isContainer(value) ? Object.values(value).flatMap(leavesOf) : [typeof value === 'boolean' ? '' : String(value ?? '')];

/** The values that the caller gave in secret fields. */
export const requestSecrets = ({ tool, args }: PreparedCall): string[] =>
  tool.safety.secrets?.request?.flatMap((path) => valuesAt(args, path).flatMap(leavesOf)) ?? [];

function spellingsOf(secret: string): string[] {
  if (/^[\w.-]*$/.test(secret)) return [secret];
  const form = new URLSearchParams({ '': secret }).toString().slice(1);
  // Read back from the form, it has no broken surrogate to make an encoder throw.
  const sound = decodeURIComponent(form.replaceAll('+', ' '));
  return [secret, form, percentEncode(sound), encodeURIComponent(sound), JSON.stringify(secret).slice(1, -1)];
}

/** In an error, a short secret is masked too, where it is a whole word. */
function createScrubber(secrets: string[], inError: boolean): (value: unknown) => unknown {
  const all = new Set(secrets.filter(({ length }) => length >= (inError ? MIN_LENGTH_IN_ERRORS : MIN_LENGTH)));
  const long = [...all].filter(({ length }) => length >= MIN_LENGTH).slice(0, MAX_SEARCHED);
  // The longest goes first, so that one which contains another is masked whole.
  const searched = long.sort((a, b) => b.length - a.length).flatMap(spellingsOf);
  const byWord = long.length < all.size;
  const numeric = secrets.some((secret) => /^\d+$/.test(secret));

  function text(original: string): string {
    let scrubbed = original;
    for (const secret of searched) {
      if (scrubbed.length >= secret.length && scrubbed.includes(secret)) scrubbed = scrubbed.replaceAll(secret, MASK);
    }
    if (!byWord) return scrubbed;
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
