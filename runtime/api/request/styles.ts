// OpenAPI's parameter styles, after RFC 6570.
import type { Encoding, Style } from '../../core/declaration/request.js';
import { isContainer, isObject, stringifyJson } from '../../core/json.js';

export type Escape = (text: string) => string;
export type Pair = [name: string, value: string];

const DELIMITERS: Partial<Record<Style, string>> = { spaceDelimited: ' ', pipeDelimited: '|', tabDelimited: '\t' };

export const verbatim: Escape = (text) => text;

export const percentEncode: Escape = (text) =>
  /^[\w.~-]*$/.test(text)
    ? text
    : encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** An escape that leaves percent-encoded triples, and the characters that `others` does not match, as they are. */
const keeping =
  (others: RegExp): Escape =>
  (text) =>
    text.replace(others, percentEncode);

// `allowReserved` never keeps a character that would end the value.
const keepReservedInQuery = keeping(/%(?![\da-f]{2})|[^\w.~:/?@!$'()*,;=%-]+/gi);
export const keepReservedInPath = keeping(/%(?![\da-f]{2})|[^\w.~:@!$&'()*+,=%-]+/gi);
export const escapeLiteral = keeping(/%(?![\da-f]{2})|[^\w.~:/?@!$&'()*+,;=%[\]-]+/gi);

/** Keeps each slash that stands between two segments. Any other would make an empty one, which routers drop. */
export const bySegment =
  (encode: Escape): Escape =>
  (text) =>
    text
      .split(/(?<=[^/])\/(?=[^/])/)
      .map(encode)
      .join('/');

export const isHeaderValue = (text: string): boolean => !/[^\t\x20-\x7e\x80-\xff]/.test(text);

export const isHttpToken = (text: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(text);

/** These describe the connection or frame the body. The HTTP client writes them, whatever a contract declares. */
export const isTransportHeader = (name: string): boolean =>
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|accept-encoding|proxy-authorization)$/i.test(
    name,
  );

export const isJsonType = (mediaType: string): boolean => /^[^;]*[/+]json\s*(;|$)/i.test(mediaType);

/** Outside JSON, many servers read no exponent: `1e-7` would be refused, or read as 1. */
const inFull = (number: number): string =>
  String(number).includes('e')
    ? number.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 21 })
    : String(number);

export function textOf(value: unknown): string {
  if (isContainer(value)) return stringifyJson(value);
  if (typeof value === 'number') return inFull(value);
  return value === null ? '' : String(value);
}

/** A value that is written in a media type, and not in a style. */
export const inMediaType = (value: unknown, mediaType: string): string =>
  isJsonType(mediaType) ? stringifyJson(value) : textOf(value);

function members(value: unknown, explode: boolean, encode: Escape): string[] {
  if (Array.isArray(value)) return value.map((item) => encode(textOf(item)));
  if (!isObject(value)) return [encode(textOf(value))];
  return Object.entries(value).map(([key, item]) => `${encode(key)}${explode ? '=' : ','}${encode(textOf(item))}`);
}

/** A path or header value, in `simple`, `label` or `matrix` style. */
export function expand(name: string, value: unknown, encoding: Encoding, encode: Escape): string {
  const { style, explode = false, mediaType } = encoding;
  if (mediaType) return encode(inMediaType(value, mediaType));
  const parts = members(value, explode, encode);
  if (style === 'label') return `.${parts.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return parts.join(delimiterOf(style, encode));
  if (!explode) return `;${encode(name)}=${parts.join(',')}`;
  return parts.map((part) => (isObject(value) ? `;${part}` : `;${encode(name)}=${part}`)).join('');
}

function delimiterOf(style: Style | undefined, encode: Escape): string {
  const delimiter = style && DELIMITERS[style];
  return delimiter ? encode(delimiter) : ',';
}

/** `items[0][price]=…`, as Stripe, Rails and PHP read it. */
function bracketed(name: string, value: unknown): Pair[] {
  if (!isContainer(value)) return [[name, textOf(value)]];
  return Object.entries(value).flatMap(([key, item]) => bracketed(`${name}[${key}]`, item));
}

/** The specification stops at one level. Deeper values get brackets, which loses nothing. */
function exploded(name: string, value: unknown): Pair[] {
  if (isObject(value))
    return Object.entries(value).flatMap(([key, item]) =>
      isObject(item) ? bracketed(key, item) : exploded(key, item),
    );
  if (!Array.isArray(value)) return [[name, textOf(value)]];
  return value.some(isContainer)
    ? bracketed(name.replace(/\[\]$/, ''), value)
    : value.map((item) => [name, textOf(item)]);
}

/** A query, cookie or form value as pairs. Values come back escaped, and names do not. */
export function pairsOf(name: string, value: unknown, encoding: Encoding, encode: Escape): Pair[] {
  const { style = 'form', explode = style === 'form' || style === 'cookie', mediaType } = encoding;
  if (mediaType) return [[name, encode(inMediaType(value, mediaType))]];
  if (style === 'deepObject' || explode) {
    const pairs = style === 'deepObject' ? bracketed(name, value) : exploded(name, value);
    return pairs.map(([key, text]) => [key, encode(text)]);
  }
  const parts = isObject(value) ? Object.entries(value).flat() : [value].flat();
  return [[name, parts.map((part) => encode(textOf(part))).join(delimiterOf(style, encode))]];
}

export const urlPairsOf = (name: string, value: unknown, encoding: Encoding): Pair[] =>
  pairsOf(name, value, encoding, encoding.allowReserved ? keepReservedInQuery : percentEncode);

export const joinPairs = (pairs: Pair[]): string =>
  pairs.map(([name, value]) => `${percentEncode(name)}=${value}`).join('&');

const DEFAULT_ENCODING = {};

export const encodingOf = <T extends Encoding>(encodings: Record<string, T> | undefined, name: string): Partial<T> =>
  (encodings && Object.hasOwn(encodings, name) && encodings[name]) || DEFAULT_ENCODING;
