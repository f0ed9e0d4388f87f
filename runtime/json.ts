export type JsonObject = Record<string, unknown>;

// The native parser and printer do the work. A number that a double would change passes through them as a string that
// opens with this mark. The mark is random and never printed, so no data can imitate it.
const MARK = `n${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

/** A number, in a place where JSON allows a value, that has a fraction, an exponent, over 15 digits or is `-0`. */
const DOUBTFUL_NUMBER =
  /(?:^|[:,[])\s*(-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][+-]?\d+)?|[eE][+-]?\d+)|-?[1-9]\d{15,}|-0)(?=\s*(?:[,\]}]|$))/g;

let printing: { marked: boolean } | undefined;

/** A JSON number that a double cannot print back digit for digit, such as `10.50` or a 64-bit id. */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    if (!printing) return this.digits;
    printing.marked = true;
    return MARK + this.digits;
  }
}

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

function markInexactNumbers(text: string): string {
  const insideString = stringTracker(text);
  return text.replace(DOUBTFUL_NUMBER, (match, digits: string, position: number) =>
    String(Number(digits)) === digits || insideString(position)
      ? match
      : `${match.slice(0, -digits.length)}"${MARK}${digits}"`,
  );
}

/** Works in place and without recursion, since any depth that `JSON.parse` takes must be taken here. */
function reviveMarks(root: unknown): unknown {
  const top = [root];
  const pending: object[] = [top];
  for (let holder = pending.pop(); holder; holder = pending.pop()) {
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const value = (holder as JsonObject)[key];
      if (typeof value === 'object' && value !== null) pending.push(value);
      else if (typeof value === 'string' && value.startsWith(MARK))
        (holder as JsonObject)[key] = new ExactNumber(value.slice(MARK.length));
    }
  }
  return top[0];
}

/** Like `JSON.parse`, but a number that would not print back digit for digit becomes an `ExactNumber`. */
export function parseJson(text: string): unknown {
  const marked = markInexactNumbers(text);
  if (marked.length === text.length) return JSON.parse(text);
  try {
    return reviveMarks(JSON.parse(marked));
  } catch {
    // The error quotes the text, so it must come from the text without marks.
    return JSON.parse(text);
  }
}

/** The value of a JSON text, or `undefined` when it is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function stringifyJson(value: unknown, indent?: number): string {
  printing = { marked: false };
  try {
    const text = JSON.stringify(value, undefined, indent) ?? 'null';
    return printing.marked ? text.replace(MARKED, '$1') : text;
  } finally {
    printing = undefined;
  }
}

function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortKeys(value[key])]));
}

/** The same text for values that differ only in the order of their keys. */
export const canonicalJson = (value: unknown): string => stringifyJson(sortKeys(value));
