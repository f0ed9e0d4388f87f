// A reply as a model gets it: selected, paged, cut to size and worded. Nothing else in the host reads what this gives.

import type { PreparedCall } from '../api/client.js';
import { inMebibytes, MAX_ATTACHMENT_BYTES, MAX_RESULT_BYTES } from '../api/limits.js';
import type { Reply } from '../api/reply/reply.js';
import type { Language } from '../core/declaration/api.js';
import type { Call } from '../core/declaration/tool.js';
import { isContainer, isObject, type JsonObject } from '../core/json.js';
import { nearest } from '../core/nearest.js';
import { ATTACHMENT, type Success, type ToolResult } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import { type Page, pageOf } from '../paging/page.js';
import { isReadCall } from '../risk/gate.js';
import { shapeList } from './list.js';
import { type Fields, parseFields, ROOT, select } from './select.js';
import { shorten } from './shorten.js';

const MAX_KEYS_LISTED = 40;
const MAX_DETAILS_BYTES = 4000;
const MAX_HEADER_LENGTH = 2000;

type Presented = Call & Pick<PreparedCall, 'undeclared'>;

export interface PresentOptions {
  language: Language;
  /** The paths to keep of each item of the reply. */
  fields?: string[];
}

function shapeValue(reply: Reply, read: boolean, fields: Fields, say: Messages['api']): JsonObject {
  const body = reply.data;
  const selected = select(body, fields.root);
  // A write cannot be asked again, so a slip in `fields` must not cost its reply.
  const slipped = !read && fields.ends.size > 0 && [...fields.ends.values()].every(({ matched }) => !matched);
  const data = slipped ? body : selected;
  // JSON prints no longer than it came, but text grows with its escapes.
  if (reply.size <= MAX_RESULT_BYTES && typeof data !== 'string') return { data };
  const { value, cuts } = shorten(data, MAX_RESULT_BYTES, { path: fields.fromRoot ? ROOT : '', node: fields.root });
  if (cuts.length === 0) return { data };
  const nextStep = read ? `${say.followCuts} ${say.useFields}` : say.readInstead;
  return { data: value, truncated: { message: say.cutParts, next_step: nextStep, cuts } };
}

function unmatchedIn({ ends }: Fields, sample: unknown, say: Messages['api']): JsonObject | undefined {
  const unmatched = [...ends].filter(([, { matched }]) => !matched).map(([path]) => path);
  if (unmatched.length === 0 || sample === undefined || sample === null) return undefined;
  const keys = isObject(sample) ? Object.keys(sample) : [];
  const near = unmatched.slice(0, MAX_KEYS_LISTED).flatMap((path) => nearest(path, keys.slice(0, 1000), 1));
  const known = [...new Set([...near, ...keys.slice(0, MAX_KEYS_LISTED)])];
  return { unmatched_fields: unmatched, warning: say.unmatched(unmatched, known) };
}

function fileResult({ mimeType, bytes }: NonNullable<Reply['file']>, say: Messages['api']): Omit<Success, 'ok'> {
  const data = { content_type: mimeType, bytes: bytes.length };
  if (bytes.length > MAX_ATTACHMENT_BYTES)
    return { data, truncated: { message: say.fileTooLarge(inMebibytes(MAX_ATTACHMENT_BYTES)) } };
  const base64 = bytes.toString('base64');
  // Many clients show a model only the text, so a small file that is not a picture or a sound goes there.
  const inline = base64.length <= MAX_RESULT_BYTES && !/^(image|audio)\//.test(mimeType);
  return inline ? { data: { ...data, base64 } } : { data, [ATTACHMENT]: { mimeType, base64 } };
}

/** An object that merely holds an array is a listing only where the contract or the reply says so. */
function listingOf(reply: Reply, call: Call): Page | undefined {
  const page = pageOf(reply, call);
  if (!page?.itemsPath || page.isDeclared) return page;
  return page.saysMore !== undefined &&
    (page.signs.more !== undefined || !page.isUnpaged || page.isPositioned || page.stepAfter())
    ? page
    : undefined;
}

/** What the contract declares beside the body, and what the reply says of itself. */
function notesOf(
  { data, headers, replayed, partial }: Reply,
  { tool, undeclared }: Presented,
  say: Messages['api'],
): JsonObject {
  const declared = (tool.reply?.headers ?? []).filter((name) => headers[name] !== undefined);
  const shown = declared.map((name) => [name, headers[name]?.slice(0, MAX_HEADER_LENGTH)]);
  return {
    ...(shown.length > 0 && { headers: Object.fromEntries(shown) }),
    // With no body, the address is all that tells of the record that was made.
    ...(data === null && headers.location && { location: headers.location }),
    ...(undeclared && { undeclared_fields: undeclared, warning: say.undeclaredSent }),
    ...(replayed && { replayed }),
    ...(partial && { partial, note: say.openStream }),
  };
}

export function present(reply: Reply, call: Presented, options: PresentOptions): ToolResult {
  const { data, failure, file, status } = reply;
  if (failure) return isContainer(data) ? { ...failure, details: shorten(data, MAX_DETAILS_BYTES).value } : failure;
  const say = MESSAGES[options.language].api;
  if (file) return { ok: true, http_status: status, ...fileResult(file, say), ...notesOf(reply, call, say) };

  const read = isReadCall(call.tool, call.args);
  const fields = parseFields(options.fields ?? []);
  const page = read && !fields.fromRoot && !reply.partial ? listingOf(reply, call) : undefined;
  const shaped = page ? shapeList(page, fields, say) : shapeValue(reply, read, fields, say);
  const sample = page ? page.items[fields.root.from] : Array.isArray(data) ? data[0] : data;
  return {
    ok: true,
    http_status: status,
    ...shaped,
    ...notesOf(reply, call, say),
    ...unmatchedIn(fields, sample, say),
  };
}
