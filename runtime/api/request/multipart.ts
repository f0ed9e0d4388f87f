import { createHash } from 'node:crypto';
import type { BodyMapping, PartEncoding } from '../../core/declaration/request.js';
import { isContainer, type JsonObject } from '../../core/json.js';
import { concreteType, OCTET_STREAM, readFile } from './files.js';
import { encodingOf, inMediaType, isJsonType, pairsOf, percentEncode, textOf, verbatim } from './styles.js';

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
export function multipartBody(fields: JsonObject, mapping: BodyMapping): { bytes: Buffer; contentType: string } {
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
