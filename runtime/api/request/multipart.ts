// Files, and multipart bodies. A caller gives a file as base64: nothing is ever read from the host's disk.
import { createHash } from 'node:crypto';
import type { BodyMapping, PartEncoding } from '../../core/declaration/request.js';
import { isContainer, isObject, type JsonObject } from '../../core/json.js';
import { type Path, reject } from '../arguments/problems.js';
import { encodingOf, inMediaType, isJsonType, pairsOf, percentEncode, textOf, verbatim } from './styles.js';

export const OCTET_STREAM = 'application/octet-stream';

const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+( *;[\x20-\x7e]*)?$/;

export interface GivenFile {
  bytes: Buffer;
  filename?: string;
  contentType?: string;
}

/** The first of a contract's media types, unless that is a range such as `image/*`. */
export function concreteType(declared: string | undefined): string | undefined {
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
export function formatFor(body: unknown, mapping: BodyMapping): BodyMapping['format'] {
  if (mapping.orFile && isFile(body)) return 'binary';
  if (!mapping.withoutFiles) return mapping.format;
  let hasFile = false;
  mapParts(body, mapping, () => {
    hasFile = true;
  });
  return hasFile ? 'multipart' : 'json';
}

/** Reads base64, or `{ base64, filename?, contentType? }`. */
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

const encodingAt = ({ fields, parts }: BodyMapping, key: string): PartEncoding =>
  parts ? (parts.first[Number(key)] ?? parts.others) : encodingOf(fields, key);

type Change = (file: unknown, path: Path) => unknown;

function mapMembers(container: object, change: (value: unknown, key: string) => unknown): unknown {
  if (Array.isArray(container)) return container.map((item, index) => change(item, String(index)));
  return Object.fromEntries(Object.entries(container).map(([key, value]) => [key, change(value, key)]));
}

/** An empty place is the value itself. */
function mapPlaces(value: unknown, places: string[][], path: Path, change: Change): unknown {
  if (places.length === 0 || value === null) return value;
  if (Array.isArray(value)) return value.map((item, index) => mapPlaces(item, places, [...path, index], change));
  if (places.some(({ length }) => length === 0)) return change(value, path);
  if (!isObject(value)) return value;
  return mapMembers(value, (member, key) => {
    const inside = places.filter(([first]) => first === key).map((keys) => keys.slice(1));
    return mapPlaces(member, inside, [...path, key], change);
  });
}

function mapParts(body: unknown, mapping: BodyMapping, change: Change): unknown {
  if (!isContainer(body)) return body;
  return mapMembers(body, (value, key) => {
    const { file, filesAt = [] } = encodingAt(mapping, key);
    return mapPlaces(value, file ? [[]] : filesAt, ['body', key], change);
  });
}

/** A body with each of its files changed, wherever the mapping has them. */
export function mapFiles(body: unknown, mapping: BodyMapping | undefined, change: Change): unknown {
  const format = mapping && formatFor(body, mapping);
  if (format === 'binary') return change(body, ['body']);
  return mapping && format === 'multipart' ? mapParts(body, mapping, change) : body;
}

interface Part {
  /** The parts of an array have none. */
  name?: string;
  content: Buffer | string;
  filename?: string;
  contentType?: string;
}

/** As browsers do, and the backslash too, which some parsers take for an escape. */
const quoted = (text: string): string => `"${text.replace(/["\\\p{Cc}]/gu, percentEncode)}"`;

const isDecoded = (value: unknown): value is GivenFile => isObject(value) && Buffer.isBuffer(value.bytes);

function filePart(name: string, { bytes, filename, contentType }: GivenFile, declared?: string): Part {
  return { name, content: bytes, filename: filename || name, contentType: contentType ?? declared ?? OCTET_STREAM };
}

/** JSON cannot hold a file, so each leaf is a part: `a[0].b` in `form` style, as .NET writes it, and else `a[0][b]`. */
function nestedParts(name: string, value: unknown, dotted: boolean): Part[] {
  if (isDecoded(value)) return [filePart(name, value)];
  if (!isContainer(value)) return [{ name, content: textOf(value) }];
  return Object.entries(value).flatMap(([key, member]) => {
    const step = dotted && !Array.isArray(value) ? `.${key}` : `[${key}]`;
    // A list of files is its name repeated, as at the top.
    return nestedParts(Array.isArray(value) && isDecoded(member) ? name : name + step, member, dotted);
  });
}

const valuePart = (value: unknown, declared: string | undefined): Part =>
  declared && isJsonType(declared)
    ? { content: inMediaType(value, declared), contentType: declared }
    : { content: textOf(value), contentType: isContainer(value) ? 'application/json' : declared };

function fieldParts(name: string, value: unknown, encoding: PartEncoding): Part[] {
  const declared = concreteType(encoding.mediaType);
  if (encoding.filesAt) return nestedParts(name, value, encoding.style === 'form');
  if (encoding.style || encoding.explode !== undefined) {
    const pairs = pairsOf(name, value, { ...encoding, mediaType: undefined }, verbatim);
    return pairs.map(([key, content]) => ({ name: key, content }));
  }
  const items = !encoding.file && isJsonType(declared ?? '') ? [value] : [value].flat();
  return items.map((item) =>
    isDecoded(item) ? filePart(name, item, declared) : { name, ...valuePart(item, declared) },
  );
}

function itemPart(item: unknown, { mediaType }: PartEncoding): Part {
  const declared = concreteType(mediaType);
  return isDecoded(item) ? { ...filePart('', item, declared), name: undefined } : valuePart(item, declared);
}

function encodePart({ name, content, filename, contentType }: Part): Buffer {
  const file = filename ? `; filename=${quoted(filename)}` : '';
  const disposition = name === undefined ? file && `attachment${file}` : `form-data; name=${quoted(name)}${file}`;
  const head = [disposition && `Content-Disposition: ${disposition}`, contentType && `Content-Type: ${contentType}`];
  return Buffer.concat([
    Buffer.from(`${head.map((line) => (line ? `${line}\r\n` : '')).join('')}\r\n`),
    Buffer.from(content),
  ]);
}

/** The boundary is a hash of the parts: the same arguments give the same bytes, and no part can contain it. */
export function multipartBody(
  body: JsonObject | unknown[],
  mapping: BodyMapping,
): { bytes: Buffer; contentType: string } {
  const parts = Object.entries(mapFiles(body, mapping, readFile) as object)
    .flatMap(([key, value]) =>
      Array.isArray(body)
        ? itemPart(value, encodingAt(mapping, key))
        : fieldParts(key, value, encodingAt(mapping, key)),
    )
    .map(encodePart);
  const boundary = parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
  const [opening, lineEnd] = [Buffer.from(`--${boundary}\r\n`), Buffer.from('\r\n')];
  const declared = concreteType(mapping.mediaType.replace(/; *boundary=[^;]*/i, ''));
  return {
    bytes: Buffer.concat([...parts.flatMap((part) => [opening, part, lineEnd]), Buffer.from(`--${boundary}--\r\n`)]),
    contentType: `${declared ?? 'multipart/form-data'}; boundary=${boundary}`,
  };
}
