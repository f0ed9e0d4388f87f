import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { isContainer, tryParseJson } from '../../core/json.js';
import { MAX_REPLY_DEPTH } from '../limits.js';
import type { Messages } from '../messages.js';
import { OCTET_STREAM } from '../request/files.js';
import { isJsonType } from '../request/styles.js';
import { headerOf, type Reply } from '../send/transport.js';

export type Decoded =
  /** Parsed JSON, text, or null for an empty body. */
  | { value: unknown }
  | { bytes: Buffer; mimeType: string }
  | { unreadable: keyof Messages['unreadable']; text?: string };

const TEXT_TYPE = /^text\/|[/+-](xml|yaml|javascript|ndjson|jsonl|json-seq|x-www-form-urlencoded|graphql|csv)$/;
const MEDIA_TYPE = /^(image|audio|video)\/|\/pdf$/;
const CONTROL = /[^\t\n\f\r -\xff]/;
const MARKED_CHARSETS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
const JSON_START = /^\s*[[{]/;
const HTML_START = /^\s*<(!doctype html|html|head|body)\b/i;
const utf8 = new TextDecoder();

/** A byte order mark comes first, then the label. Unlabelled text that is not UTF-8 is read as browsers read it. */
function textOf(body: Buffer, contentType: string): string {
  const charset =
    MARKED_CHARSETS[body.toString('hex', 0, 2)] ??
    /charset="?([\w-]+)/i.exec(contentType)?.[1] ??
    (isUtf8(body) ? 'utf-8' : 'windows-1252');
  try {
    return (/^utf-?8$/i.test(charset) ? utf8 : new TextDecoder(charset)).decode(body);
  } catch {
    return utf8.decode(body);
  }
}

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
export function decode(reply: Reply, accept: string | undefined): Decoded {
  const { body, damage } = reply;
  if (damage) return { unreadable: damage };
  if (body.length === 0) return { value: null };
  const contentType = headerOf(reply, 'content-type') ?? '';
  const saysJson = isJsonType(contentType);
  const mimeType = saysJson ? 'application/json' : (contentType.split(';')[0] as string).trim().toLowerCase();
  if (!saysJson && !isText(body, mimeType)) return { bytes: body, mimeType: mimeType || OCTET_STREAM };

  const text = textOf(body, contentType);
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
