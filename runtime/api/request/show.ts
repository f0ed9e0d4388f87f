import { createHash } from 'node:crypto';
import type { BodyMapping } from '../../core/declaration/request.js';
import { MASK } from '../../core/field-path.js';
import { isObject } from '../../core/json.js';
import { maskArguments } from '../../masking/mask.js';
import type { PreparedCall, ShownRequest } from '../client.js';
import { formatFor, readFile } from './body.js';
import type { RequestBuilder } from './builder.js';
import { encodingOf, percentEncode } from './styles.js';

const unescapeMask = (text: string): string => text.replaceAll(percentEncode(MASK), MASK);

function summariseFile(file: unknown): unknown {
  if (Array.isArray(file)) return file.map(summariseFile);
  if (file === null || file === MASK || (isObject(file) && file.base64 === MASK)) return file;
  const { bytes, ...described } = readFile(file, []);
  return { ...described, bytes: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') };
}

export function shownBody(body: unknown, mapping: BodyMapping | undefined): unknown {
  if (mapping && formatFor(body, mapping) === 'binary') return summariseFile(body);
  if (mapping?.format !== 'multipart' || !isObject(body)) return body;
  return Object.fromEntries(
    Object.entries(body).map(([name, value]) => [
      name,
      encodingOf(mapping.fields, name).file ? summariseFile(value) : value,
    ]),
  );
}

export function showRequest(call: PreparedCall, builder: RequestBuilder, hide?: string[]): ShownRequest {
  const { tool, request } = call;
  const masked = maskArguments(call, hide);
  const shown: ShownRequest = { method: request.method, url: unescapeMask(builder.url(masked)) };
  const headers = builder.headers(masked);
  if (headers.cookie) headers.cookie = unescapeMask(headers.cookie);
  if (Object.keys(headers).length > 0) shown.headers = headers;
  if (masked.body !== undefined) shown.body = shownBody(masked.body, tool.request.body);
  return shown;
}
