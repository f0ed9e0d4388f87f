import { MASK, valuesAt } from '../../field-path.js';
import { ExactNumber, isContainer, isObject, mapChildren } from '../../json.js';
import type { PreparedCall } from '../port.js';
import { percentEncode } from '../request/styles.js';

/** A shorter secret, such as a card's security code, is also found by chance in ordinary data. */
const MIN_LENGTH = 6;
const MIN_LENGTH_IN_ERRORS = 3;

export interface Scrubber {
  text(text: string): string;
  /** The same value when it holds no secret, and otherwise a copy. */
  value(value: unknown): unknown;
}

const leavesOf = (value: unknown): string[] =>
  isContainer(value) ? Object.values(value).flatMap(leavesOf) : [typeof value === 'boolean' ? '' : String(value ?? '')];

/** The values that the caller gave in secret fields. */
export const requestSecrets = ({ tool, args }: PreparedCall): string[] =>
  tool.safety.secrets?.request?.flatMap((path) => valuesAt(args, path).flatMap(leavesOf)) ?? [];

function spellingsOf(secret: string): string[] {
  if (/^[\w.-]*$/.test(secret)) return [secret];
  const form = new URLSearchParams({ '': secret }).toString().slice(1);
  const plain = decodeURIComponent(form.replaceAll('+', ' '));
  return [secret, form, percentEncode(plain), encodeURIComponent(plain), JSON.stringify(secret).slice(1, -1)];
}

/** Masks secrets wherever an API echoes them. In an error, a short one is masked too, where it is a whole word. */
export function createScrubber(secrets: string[], inError = false): Scrubber {
  const long: string[] = [];
  // The longest goes first, so that one which contains another is masked whole.
  for (const secret of [...new Set(secrets)].sort((a, b) => b.length - a.length)) {
    if (secret.length >= MIN_LENGTH) long.push(...spellingsOf(secret));
  }
  const short = secrets.filter(({ length }) => inError && length >= MIN_LENGTH_IN_ERRORS && length < MIN_LENGTH);
  const numeric = secrets.some((secret) => /^\d+$/.test(secret));

  function text(original: string): string {
    let scrubbed = original;
    for (const secret of long) if (scrubbed.includes(secret)) scrubbed = scrubbed.replaceAll(secret, MASK);
    return short.length > 0
      ? scrubbed.replace(/[^\s"'`,.:;=()[\]{}]+/g, (word) => (short.includes(word) ? MASK : word))
      : scrubbed;
  }

  function value(original: unknown): unknown {
    if (typeof original === 'string') return text(original);
    if (numeric && (typeof original === 'number' || original instanceof ExactNumber))
      return long.includes(String(original)) || short.includes(String(original)) ? MASK : original;
    if (!isContainer(original)) return original;
    const scrubbed = mapChildren(original, value);
    if (!isObject(scrubbed) || Object.keys(scrubbed).every((key) => text(key) === key)) return scrubbed;
    return Object.fromEntries(Object.entries(scrubbed).map(([key, child]) => [text(key), child]));
  }

  return { text, value: long.length + short.length > 0 ? value : (original) => original };
}
