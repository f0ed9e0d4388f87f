// Turns a response's bytes into JSON, text or a file.
import { isUtf8 } from 'node:buffer';
import { createParser } from 'eventsource-parser';
import { nestsDeeperThan, tryParseJson } from '../../core/json.js';
import type { Messages } from '../../i18n/index.js';
import { type HttpResponse, headerOf } from '../http.js';
import { MAX_REPLY_CONTAINERS, MAX_REPLY_DEPTH } from '../limits.js';
import { isJsonType } from '../request/styles.js';

export type Decoded =
  | { kind: 'empty' | 'json'; value: unknown }
  | { kind: 'text' | 'html'; value: string; mimeType: string }
  | { kind: 'file'; value: null; mimeType: string }
  | { kind: 'unreadable'; value: null; why: keyof Messages['api']['unreadable'] };

const TEXT_TYPE = /^text\/|[/+-](xml|yaml|javascript|ndjson|jsonl|json-seq|x-www-form-urlencoded|graphql|csv)$/;
const LINES_TYPE = /ndjson|jsonl|json-seq|stream\+json/;
const MEDIA_TYPE = /^(image|audio|video)\/|\/pdf$/;
/** The charsets that APIs label their text with, beside UTF-8. */
const CHARSET =
  /charset="?(iso-8859-(?:1[035]?|[2-9])|windows-125[0-8]|latin1|utf-16[lb]e|shift_jis|euc-(?:jp|kr)|gbk|big5)\b/i;
const CONTROL = /[^\t\n\f\r -\xff]/;
const JSON_START = /^\s*[[{]/;
const HTML_START = /^\s*<(!doctype html|html|head|body)\b/i;
const UTF_8 = new TextDecoder();
const RECORD_SEPARATOR = '\x1e';

const unreadable = (why: keyof Messages['api']['unreadable']): Decoded => ({ kind: 'unreadable', value: null, why });

/** There are too many types of text to list, so the bytes decide, unless the type is one that a client can show. */
const isText = (body: Buffer, mimeType: string): boolean =>
  !MEDIA_TYPE.test(mimeType) && isUtf8(body) && (TEXT_TYPE.test(mimeType) || !CONTROL.test(body.toString('latin1')));

/** At least the number of objects and arrays. An empty one takes 3 bytes of text and 64 of memory. */
function countBrackets(text: string): number {
  let count = 0;
  for (const bracket of '{[')
    for (let at = text.indexOf(bracket); at !== -1; at = text.indexOf(bracket, at + 1)) count++;
  return count;
}

/** A JSON text on each line, or after each separator (RFC 7464). An open stream may end in the middle of one. */
function parseLines(text: string, isOpen: boolean): unknown[] | undefined {
  const values: unknown[] = [];
  const lines = text.split(text.startsWith(RECORD_SEPARATOR) ? RECORD_SEPARATOR : '\n');
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const value = tryParseJson(line);
    if (value !== undefined) values.push(value);
    else if (!isOpen || index < lines.length - 1) return undefined;
  }
  return values;
}

function parseEvents(text: string): unknown[] {
  const events: unknown[] = [];
  const parser = createParser({
    onEvent: ({ event, id, data }) =>
      events.push({
        ...(event && { event }),
        ...(id && { id }),
        data: (JSON_START.test(data) && tryParseJson(data)) || data,
      }),
  });
  parser.feed(`${text}\n\n`);
  return events;
}

/** `accept` is what the operation answers in, where that is not plain JSON. */
export function decode(response: HttpResponse, accept: string | undefined): Decoded {
  const { body, damage } = response;
  if (damage && damage !== 'open') return unreadable(damage);
  const contentType = headerOf(response, 'content-type') ?? '';
  const saysJson = isJsonType(contentType);
  const mimeType = (contentType.split(';')[0] as string).trim().toLowerCase();
  const charset = CHARSET.exec(contentType)?.[1];
  if (body.length > 0 && !saysJson && !charset && !isText(body, mimeType))
    return { kind: 'file', value: null, mimeType: mimeType || 'application/octet-stream' };

  const text = (charset ? new TextDecoder(charset) : UTF_8).decode(body);
  const isEvents = mimeType === 'text/event-stream';
  const isLines = LINES_TYPE.test(mimeType);
  if (!isEvents && !isLines && !/\S/.test(text)) return { kind: 'empty', value: null };
  const wantsJson = !accept || /json/.test(accept);
  // Some servers label their JSON as text or HTML, and their lines of JSON as one JSON text.
  const looksJson = wantsJson && JSON_START.test(text);
  const brackets = saysJson || looksJson || isEvents || isLines ? countBrackets(text) : 0;
  if (brackets > MAX_REPLY_CONTAINERS) return unreadable('values');
  let value = isEvents ? parseEvents(text) : !isLines && (saysJson || looksJson) ? tryParseJson(text) : undefined;
  if (value === undefined && (isLines || looksJson)) value = parseLines(text, damage === 'open');
  if (brackets >= MAX_REPLY_DEPTH - 1 && nestsDeeperThan(value, MAX_REPLY_DEPTH)) return unreadable('depth');
  if (value !== undefined) return { kind: 'json', value };

  if (looksJson && (saysJson || isLines)) return unreadable('json');
  const isHtml = HTML_START.test(text) || (mimeType === 'text/html' && /^\s*</.test(text));
  return { kind: isHtml ? 'html' : 'text', value: text, mimeType };
}
