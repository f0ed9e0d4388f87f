// Writes a call's body in its media type. The same arguments give the same bytes.
import type { BodyMapping, Encoding } from '../../core/declaration/request.js';
import { isContainer, isObject, type JsonObject, stringifyJson } from '../../core/json.js';
import { reject } from '../arguments/problems.js';
import { concreteType, formatFor, multipartBody, OCTET_STREAM, readFile } from './multipart.js';
import { encodingOf, isJsonType, joinPairs, type Pair, percentEncode, textOf, urlPairsOf } from './styles.js';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

let xmlWriter: typeof import('./xml.js') | undefined;

/** Its library is slow to load, and few APIs need it. */
export async function loadXmlWriter(): Promise<void> {
  xmlWriter ??= await import('./xml.js');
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

function plainText(body: unknown, { mediaType, xml }: BodyMapping): string {
  if (xml && xmlWriter && isContainer(body)) return xmlWriter.xmlOf(body, xml);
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
    case 'json': {
      const special = mapping.withoutFiles ?? (Array.isArray(body) ? mapping.arrayMediaType : undefined);
      return inUtf8(stringifyJson(body), special ?? declared ?? 'application/json');
    }
    case 'form': {
      const fields = Object.entries(fieldsOf(body));
      const pairs = fields.flatMap(([name, value]) => formPairs(name, value, encodingOf(mapping.fields, name)));
      return { bytes: Buffer.from(joinPairs(pairs)), contentType: declared ?? FORM_TYPE };
    }
    case 'multipart':
      return multipartBody(mapping.parts && Array.isArray(body) ? body : fieldsOf(body), mapping);
    case 'text':
      return inUtf8(plainText(body, mapping), declared ?? 'text/plain');
    case 'binary': {
      const { bytes, contentType } = readFile(body, ['body']);
      return { bytes, contentType: contentType ?? declared ?? OCTET_STREAM };
    }
  }
}
