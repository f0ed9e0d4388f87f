import { isUtf8 } from 'node:buffer';
import { isContainer, tryParseJson } from '../../core/json.js';
import { type HttpResponse, headerOf } from '../http.js';
import { MAX_REPLY_DEPTH } from '../limits.js';
import type { Messages } from '../messages.js';
import { OCTET_STREAM } from '../request/body.js';
import { isJsonType } from '../request/styles.js';

export type Decoded =
  /** Parsed JSON, text, or null for an empty body. */
  | { value: unknown }
  | { bytes: Buffer; mimeType: string }
  | { unreadable: keyof Messages['unreadable']; text?: string };

const TEXT_TYPE = /^text\/|[/+-](xml|yaml|javascript|ndjson|jsonl|json-seq|x-www-form-urlencoded|graphql|csv)$/;
const MEDIA_TYPE = /^(image|audio|video)\/|\/pdf$/;
const CONTROL = /[^\t\n\f\r -\xff]/;
const JSON_START = /^\s*[[{]/;
const HTML_START = /^\s*<(!doctype html|html|head|body)\b/i;
/** The charsets that APIs label their text with, beside UTF-8. */
const CHARSET =
  /charset="?(iso-8859-(?:1[035]?|[2-9])|windows-125[0-8]|latin1|utf-16[lb]e|shift_jis|euc-(?:jp|kr)|gbk|big5)\b/i;

/** There are too many types of text to list, so the bytes decide, unless the type is one that a client can show. */
const isText = (body: Buffer, mimeType: string): boolean =>
  TEXT_TYPE.test(mimeType) || (!MEDIA_TYPE.test(mimeType) && isUtf8(body) && !CONTROL.test(body.toString('latin1')));

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!isContainer(value)) return false;
  if (levels === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof child === 'object' && nestsDeeperThan(child, levels - 1)) return true;
  }
  return false;
}

/** `accept` is what the operation answers in, where that is not JSON. */
export function decode(response: HttpResponse, accept: string | undefined): Decoded {
  const { body, damage } = response;
  if (damage) return { unreadable: damage };
  if (body.length === 0) return { value: null };
  const contentType = headerOf(response, 'content-type') ?? '';
  const saysJson = isJsonType(contentType);
  const mimeType = saysJson ? 'application/json' : (contentType.split(';')[0] as string).trim().toLowerCase();
  if (!saysJson && !isText(body, mimeType)) return { bytes: body, mimeType: mimeType || OCTET_STREAM };

  const text = new TextDecoder(CHARSET.exec(contentType)?.[1]).decode(body);
  // Some servers label their JSON as text or HTML.
  const value = saysJson || (!accept && JSON_START.test(text)) ? tryParseJson(text) : undefined;
  if (value !== undefined) return nestsDeeperThan(value, MAX_REPLY_DEPTH) ? { unreadable: 'depth' } : { value };
  if (text.trim() === '') return { value: null };
  const isHtml = HTML_START.test(text) || (mimeType === 'text/html' && /^\s*</.test(text));
  if (isHtml && !/html|\*/.test(accept ?? '')) return { unreadable: 'html', text };
  // A bare `OK` under the label of JSON is a careless reply, and not a damaged one.
  const isBroken = saysJson && JSON_START.test(text) && (!accept || accept.includes('json'));
  return isBroken ? { unreadable: 'json', text } : { value: text };
}
