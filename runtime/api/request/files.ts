import type { BodyMapping } from '../../core/declaration/request.js';
import { isObject } from '../../core/json.js';
import { type Path, reject } from '../arguments/problem.js';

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
