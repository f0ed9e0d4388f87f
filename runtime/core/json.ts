export type JsonObject = Record<string, unknown>;

// The native parser and printer do the work. Raw text passes through the printer as a string that opens with this mark.
// The mark is random and never printed, so no data can imitate it.
const MARK = `n${Math.random().toString(36).slice(2, 10)}${Math.random().toString(36).slice(2, 10)}:`;
const MARKED = new RegExp(`"${MARK}(\\d+)"`, 'g');

// An exact number passes through the parser as a multiple of this, which is its place in a table. A number of the text
// that is this large is exact itself, so none can be taken for a place.
const PLACE = 1e280;
/** Prices repeat, so this many spellings share one `ExactNumber` each. */
const MAX_SHARED_NUMBERS = 100_000;
const PIECES_IN_A_CHUNK = 8192;

/**
 * A number, in a place where JSON allows a value, that has a fraction, an exponent, over 15 digits or is `-0`. Most are
 * short, are not tiny and do not end in 0. Those always print back, and are passed over.
 */
const DOUBTFUL_NUMBER =
  /(?:^|[:,[])\s*(?=[-\d])(?!-?(?!0\.0{6})[\d.]{0,14}[1-9][\s,\]}])(-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][+-]?\d+)?|[eE][+-]?\d+)|-?[1-9]\d{15,}|-0)(?=\s*(?:[,\]}]|$))/g;

const DIGITS_OF_A_DOUBLE = 15;

/** The raw texts that the running `stringifyJson` has met. */
let spliced: string[] | undefined;

/** Stands, in `toJSON`, for text that `stringifyJson` puts in as it is. Any other printer gets `plain()`. */
export function rawJson(text: string, plain: () => unknown): unknown {
  return spliced ? MARK + (spliced.push(text) - 1) : plain();
}

/** A JSON number that a double cannot print back digit for digit, such as `10.50` or a 64-bit id. */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): unknown {
    return rawJson(this.digits, () => this.digits);
  }
}

/** One UTF-16 unit, as JSON and JavaScript escape it. */
export const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const isUnsafeInteger = (value: number): boolean => Number.isInteger(value) && !Number.isSafeInteger(value);

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);

/** An array or an object. */
export const isContainer = (value: unknown): value is JsonObject | unknown[] => Array.isArray(value) || isObject(value);

/** The same shape with each child changed. It gives the container itself when no child changes. */
export function mapChildren(container: JsonObject | unknown[], change: (child: unknown) => unknown): unknown {
  let copy: JsonObject | undefined;
  const source = container as JsonObject;
  for (const key of Array.isArray(container) ? container.keys() : Object.keys(container)) {
    const changed = change(source[key]);
    if (changed === source[key]) continue;
    copy ??= (Array.isArray(container) ? [...container] : { ...container }) as JsonObject;
    copy[key] = changed;
  }
  return copy ?? container;
}

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!isContainer(value)) return false;
  if (levels === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof child === 'object' && nestsDeeperThan(child, levels - 1)) return true;
  }
  return false;
}

function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === '\\') start--;
  return (at - start) % 2 === 1;
}

/** Answers whether a position is inside a string. Positions must be asked in order, which keeps it linear. */
function stringTracker(text: string): (position: number) => boolean {
  let inside = false;
  let quote = text.indexOf('"');
  return (position) => {
    for (; quote !== -1 && quote < position; quote = text.indexOf('"', quote + 1)) {
      if (!isEscaped(text, quote)) inside = !inside;
    }
    return inside;
  };
}

/** Says whether a number, as written, may become a double. */
type IsPlain = (digits: string) => boolean;

const printsBack: IsPlain = (digits) => String(Number(digits)) === digits;

/** The text with each exact number replaced by its place in `table`, counted from 1. */
function withPlaces(text: string, isPlain: IsPlain, table: ExactNumber[]): string {
  const insideString = stringTracker(text);
  const places = new Map<string, string>();
  const chunks: string[] = [];
  let pieces: string[] = [];
  let done = 0;
  DOUBTFUL_NUMBER.lastIndex = 0;
  for (let match = DOUBTFUL_NUMBER.exec(text); match; match = DOUBTFUL_NUMBER.exec(text)) {
    const digits = match[1] as string;
    let place = places.get(digits);
    if ((!place && isPlain(digits) && Math.abs(Number(digits)) < PLACE / 2) || insideString(match.index)) continue;
    if (!place) {
      place = `${table.push(new ExactNumber(digits))}e280`;
      if (places.size < MAX_SHARED_NUMBERS) places.set(digits, place);
    }
    pieces.push(text.slice(done, DOUBTFUL_NUMBER.lastIndex - digits.length), place);
    done = DOUBTFUL_NUMBER.lastIndex;
    // Millions of small pieces would take many times the memory of their text.
    if (pieces.length < PIECES_IN_A_CHUNK) continue;
    chunks.push(pieces.join(''));
    pieces = [];
  }
  return table.length === 0 ? text : [...chunks, ...pieces, text.slice(done)].join('');
}

/** Works in place and without recursion, since any depth that `JSON.parse` takes must be taken here. */
function revive(root: unknown, table: ExactNumber[]): unknown {
  const top = [root];
  const pending: object[] = [top];
  const exactOf = (value: unknown): ExactNumber | undefined => {
    if (typeof value === 'object' && value !== null) pending.push(value);
    return typeof value === 'number' && value > PLACE / 2 ? table[Math.round(value / PLACE) - 1] : undefined;
  };
  for (let holder = pending.pop(); holder; holder = pending.pop()) {
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const exact = exactOf((holder as JsonObject)[key]);
      if (exact) (holder as JsonObject)[key] = exact;
    }
  }
  return top[0];
}

function parseWith(text: string, isPlain: IsPlain): unknown {
  const table: ExactNumber[] = [];
  const placed = withPlaces(text, isPlain, table);
  if (table.length === 0) return JSON.parse(text);
  try {
    return revive(JSON.parse(placed), table);
  } catch {
    // The error quotes the text, so it must come from the text as it was.
    return JSON.parse(text);
  }
}

/**
 * Like `JSON.parse`, but a number that would not print back digit for digit becomes an `ExactNumber`. So does every
 * integer beyond 2^53, which as a double could not be told from a rounded one.
 */
export const parseJson = (text: string): unknown =>
  parseWith(text, (digits) => printsBack(digits) && !isUnsafeInteger(Number(digits)));

/**
 * As `parseJson`, for text that a client has printed from its own doubles. There `7.0` is how some languages print 7,
 * and a long integer that a double prints may have been rounded already, so neither is exact.
 */
export const parseClientJson = (text: string): unknown =>
  parseWith(text, (digits) => printsBack(digits.replace(/\.0$/, '')));

/** The value of a JSON text, or `undefined` when it is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function stringifyJson(value: unknown, indent?: number): string {
  const texts: string[] = [];
  spliced = texts;
  try {
    const text = JSON.stringify(value, undefined, indent) ?? 'null';
    return texts.length > 0 ? text.replace(MARKED, (_, index: string) => texts[Number(index)] as string) : text;
  } finally {
    spliced = undefined;
  }
}

/** One spelling for each value: `10.50` and `1.05e1` are `10.5`. */
function shortestSpelling({ digits }: ExactNumber): ExactNumber {
  const mantissa = digits.replace(/e.*/i, '');
  const lastDigit = [...mantissa].findLastIndex((character) => character !== '0');
  const significant = mantissa.slice(0, lastDigit + 1).replace(/^[-0.]+|\./g, '');
  if (significant.length <= DIGITS_OF_A_DOUBLE && Number.isFinite(Number(digits)))
    return new ExactNumber(String(Number(digits)));
  const isDecimal = mantissa === digits && digits.includes('.');
  return new ExactNumber(isDecimal ? digits.slice(0, lastDigit + 1).replace(/\.$/, '') : digits);
}

function canonical(value: unknown): unknown {
  if (value instanceof ExactNumber) return shortestSpelling(value);
  if (Array.isArray(value)) return value.map(canonical);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, canonical(value[key])]));
}

/** The same text for values that differ only in the order of their keys and the spelling of their numbers. */
export const canonicalJson = (value: unknown): string => stringifyJson(canonical(value));
