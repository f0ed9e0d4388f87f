// A request as a person or a model may see it: secrets masked, and each file as its size and hash.
import { createHash } from 'node:crypto';
import type { BodyMapping } from '../../core/declaration/request.js';
import { MASK } from '../../core/field-path.js';
import { holdsMask, maskArguments } from '../../masking/mask.js';
import type { PreparedCall, ShownRequest } from '../client.js';
import type { RequestBuilder } from './builder.js';
import { mapFiles, readFile } from './multipart.js';
import { percentEncode } from './styles.js';

const unescapeMask = (text: string): string => text.replaceAll(percentEncode(MASK), MASK);

function summariseFile(file: unknown): unknown {
  if (holdsMask(file)) return MASK;
  const { bytes, ...described } = readFile(file, []);
  return { ...described, bytes: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') };
}

export const shownBody = (body: unknown, mapping: BodyMapping | undefined): unknown =>
  mapFiles(body, mapping, summariseFile);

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
