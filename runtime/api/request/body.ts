// Writes a call's body in its media type. The same arguments give the same bytes.
import { createHash } from 'node:crypto';
import type { BodyMapping, Encoding, PartEncoding } from '../../core/declaration/request.js';
import { isContainer, isObject, type JsonObject, stringifyJson } from '../../core/json.js';
import { type Path, reject } from '../arguments/problems.js';
import {
  encodingOf,
  inMediaType,
  isJsonType,
  joinPairs,
  type Pair,
  pairsOf,
  percentEncode,
  textOf,
  urlPairsOf,
  verbatim,
} from './styles.js';

export const FORM_TYPE = 'application/x-www-form-urlencoded';
export const OCTET_STREAM = 'application/octet-stream';

const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+( *;[\x20-\x7e]*)?$/;

export interface GivenFile {
  bytes: Buffer;
  filename?: string;
  contentType?: string;
}

/** The first of a contract's media types, unless that is a range such as `image/*`. */
function concreteType(declared: string | undefined): string | undefined {
  const first = declared?.split(',')[0]?.trim();
  return first && MEDIA_TYPE.test(first) ? first : undefined;
}

/** Node's decoder skips what is not base64, so a path or plain text would become a damaged file without this check. */
function decodeBase64(text: unknown, path: Path): Buffer {
  const compact = typeof text === 'string' ? text.replace(/\r?\n/g, '') : '!';
  if (compact.length % 4 !== 0 || /[^\w+/=-]|=[^=]|===/.test(compact)) reject(path, (say) => say.base64);
  return Buffer.from(compact, 'base64');
}

const FILE_KEYS = ['base64', 'filename', 'contentType'];

const isFile = (value: unknown): boolean =>
  typeof value === 'string' ||
  (isObject(value) && 'base64' in value && Object.keys(value).every((key) => FILE_KEYS.includes(key)));

/** The format that this body is sent in. */
export const formatFor = (body: unknown, { format, orFile }: BodyMapping): BodyMapping['format'] =>
  orFile && isFile(body) ? 'binary' : format;

/** Reads base64, or `{ base64, filename?, contentType? }`. Nothing is ever read from the host's disk. */
export function readFile(value: unknown, path: Path): GivenFile {
  if (!isObject(value)) return { bytes: decodeBase64(value, path) };
  const { base64, filename, contentType } = value;
  if (contentType !== undefined && !(typeof contentType === 'string' && MEDIA_TYPE.test(contentType)))
    reject([...path, 'contentType'], (say) => say.mediaType);
  return {
    bytes: decodeBase64(base64, [...path, 'base64']),
    filename: typeof filename === 'string' ? filename : undefined,
    contentType,
  };
}

interface Part {
  name: string;
  content: Buffer | string;
  filename?: string;
  contentType?: string;
}

/** As browsers do, and the backslash too, which some parsers take for an escape. */
const quoted = (text: string): string => `"${text.replace(/["\\\p{Cc}]/gu, percentEncode)}"`;

function partsOf(name: string, value: unknown, encoding: PartEncoding): Part[] {
  const declared = concreteType(encoding.mediaType);
  if (encoding.file && value !== null) {
    return [value].flat().map((file) => {
      const { bytes, filename = name, contentType = declared ?? OCTET_STREAM } = readFile(file, ['body', name]);
      return { name, content: bytes, filename, contentType };
    });
  }
  if (encoding.style || encoding.explode !== undefined)
    return pairsOf(name, value, { ...encoding, mediaType: undefined }, verbatim).map(([key, content]) => ({
      name: key,
      content,
    }));
  if (declared && isJsonType(declared)) return [{ name, content: inMediaType(value, declared), contentType: declared }];
  return [value].flat().map((item) => ({
    name,
    content: textOf(item),
    contentType: isContainer(item) ? 'application/json' : declared,
  }));
}

function encodePart({ name, content, filename, contentType }: Part): Buffer {
  const file = filename === undefined ? '' : `; filename=${quoted(filename)}`;
  const type = contentType ? `Content-Type: ${contentType}\r\n` : '';
  const head = `Content-Disposition: form-data; name=${quoted(name)}${file}\r\n${type}\r\n`;
  return Buffer.concat([Buffer.from(head), Buffer.from(content)]);
}

/** The boundary is a hash of the parts: the same arguments give the same bytes, and no part can contain it. */
function multipartBody(fields: JsonObject, mapping: BodyMapping): Encoded {
  const parts = Object.entries(fields)
    .flatMap(([name, value]) => partsOf(name, value, encodingOf(mapping.fields, name)))
    .map(encodePart);
  const boundary = parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
  const [opening, lineEnd] = [Buffer.from(`--${boundary}\r\n`), Buffer.from('\r\n')];
  return {
    bytes: Buffer.concat([...parts.flatMap((part) => [opening, part, lineEnd]), Buffer.from(`--${boundary}--\r\n`)]),
    contentType: `${concreteType(mapping.mediaType.split(';')[0]) ?? 'multipart/form-data'}; boundary=${boundary}`,
  };
}

function formPairs(name: string, value: unknown, encoding: Encoding): Pair[] {
  const { style, explode, allowReserved, mediaType } = encoding;
  const styled = style !== undefined || explode !== undefined || allowReserved !== undefined;
  if (styled) return urlPairsOf(name, value, { style, explode, allowReserved });
  if (mediaType && isJsonType(mediaType)) return urlPairsOf(name, value, encoding);
  // With no style, the specification repeats a field for each item, and writes an object as JSON.
  return [value].flat().map((item) => [name, percentEncode(textOf(item))]);
}

function fieldsOf(body: unknown): JsonObject {
  if (!isObject(body)) reject(['body'], (say) => say.type(['object'], Array.isArray(body) ? 'array' : typeof body));
  return body;
}

function plainText(body: unknown, mediaType: string): string {
  if (Array.isArray(body) && /ndjson|jsonl/.test(mediaType))
    return body.map((line) => `${stringifyJson(line)}\n`).join('');
  if (isContainer(body)) reject(['body'], (say) => say.type(['string'], Array.isArray(body) ? 'array' : 'object'));
  return textOf(body);
}

interface Encoded {
  bytes: Buffer;
  contentType: string;
}

/** Text goes as UTF-8. Where that matters, the label says so: servers read `text/plain` alone as Latin-1. */
function inUtf8(text: string, mediaType: string): Encoded {
  const bytes = Buffer.from(text);
  const misleads = bytes.length > text.length && /^text\/|charset=/i.test(mediaType) && !/utf-8/i.test(mediaType);
  return { bytes, contentType: misleads ? `${mediaType.replace(/; *charset=[^;]*/i, '')}; charset=utf-8` : mediaType };
}

export function encodeBody(body: unknown, mapping: BodyMapping): Encoded {
  const declared = concreteType(mapping.mediaType);
  switch (formatFor(body, mapping)) {
    case 'json':
      return inUtf8(stringifyJson(body), declared ?? 'application/json');
    case 'form': {
      const fields = Object.entries(fieldsOf(body));
      const pairs = fields.flatMap(([name, value]) => formPairs(name, value, encodingOf(mapping.fields, name)));
      return { bytes: Buffer.from(joinPairs(pairs)), contentType: declared ?? FORM_TYPE };
    }
    case 'multipart':
      return multipartBody(fieldsOf(body), mapping);
    case 'text':
      return inUtf8(plainText(body, mapping.mediaType), declared ?? 'text/plain');
    case 'binary': {
      const { bytes, contentType } = readFile(body, ['body']);
      return { bytes, contentType: contentType ?? declared ?? OCTET_STREAM };
    }
  }
}
