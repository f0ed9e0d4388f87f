import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { isContainer, tryParseJson } from '../../json.js';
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
const HTML_START = /^\s*<(!doctype html|html|head|body)\b/i;
const utf8 = new TextDecoder();

function textOf(body: Buffer, contentType: string): string {
  const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1];
  try {
    return (!charset || /^utf-?8$/i.test(charset) ? utf8 : new TextDecoder(charset)).decode(body);
  } catch {
    return utf8.decode(body);
  }
}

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
  const unlabelled = mimeType === '' || (mimeType === OCTET_STREAM && !accept);
  if (!saysJson && !TEXT_TYPE.test(mimeType) && !(unlabelled && isUtf8(body) && !body.includes(0)))
    return { bytes: body, mimeType: mimeType || OCTET_STREAM };

  const text = textOf(body, contentType);
  // Some servers label their JSON as text or HTML.
  const value = saysJson || (!accept && /^\s*[[{]/.test(text)) ? tryParseJson(text) : undefined;
  if (value !== undefined) return nestsDeeperThan(value, MAX_REPLY_DEPTH) ? { unreadable: 'depth' } : { value };
  if (text.trim() === '') return { value: null };
  const isHtml = HTML_START.test(text) || (mimeType === 'text/html' && /^\s*</.test(text));
  if (isHtml && !/html|\*/.test(accept ?? '')) return { unreadable: 'html', text };
  return saysJson && (!accept || accept.includes('json')) ? { unreadable: 'json', text } : { value: text };
}
