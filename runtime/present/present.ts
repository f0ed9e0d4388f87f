import type { PreparedCall } from '../api/client.js';
import { inMebibytes, MAX_ATTACHMENT_BYTES, MAX_RESULT_BYTES } from '../api/limits.js';
import { MESSAGES, type Messages } from '../api/messages.js';
import type { Reply } from '../api/reply/reply.js';
import type { Language } from '../core/declaration/api.js';
import { isContainer, isObject, type JsonObject } from '../core/json.js';
import { nearest } from '../core/nearest.js';
import { ATTACHMENT, type Success, type ToolResult } from '../core/result.js';
import { pageOf, shapeList } from './list.js';
import { type Fields, parseFields, ROOT, select } from './select.js';
import { shorten } from './shorten.js';

const MAX_KEYS_LISTED = 40;
const MAX_DETAILS_BYTES = 4000;

export interface Shaping {
  call: PreparedCall;
  reply: Reply;
  fields: string[] | undefined;
  say: Messages;
}

function shapeValue(body: unknown, fields: Fields, { call, reply, say }: Shaping): JsonObject {
  const read = call.tool.safety.risk === 'read';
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

function unmatchedIn({ ends }: Fields, sample: unknown, say: Messages): JsonObject | undefined {
  const unmatched = [...ends].filter(([, { matched }]) => !matched).map(([path]) => path);
  if (unmatched.length === 0 || sample === undefined || sample === null) return undefined;
  const keys = isObject(sample) ? Object.keys(sample) : [];
  const near = unmatched.slice(0, MAX_KEYS_LISTED).flatMap((path) => nearest(path, keys.slice(0, 1000), 1));
  const known = [...new Set([...near, ...keys.slice(0, MAX_KEYS_LISTED)])];
  return { unmatched_fields: unmatched, warning: say.unmatched(unmatched, known) };
}

function fileResult({ mimeType, bytes }: NonNullable<Reply['file']>, say: Messages): Omit<Success, 'ok'> {
  const data = { content_type: mimeType, bytes: bytes.length };
  if (bytes.length > MAX_ATTACHMENT_BYTES)
    return { data, truncated: { message: say.fileTooLarge(inMebibytes(MAX_ATTACHMENT_BYTES)) } };
  const base64 = bytes.toString('base64');
  // Many clients show a model only the text, so a small file that is not a picture or a sound goes there.
  const inline = base64.length <= MAX_RESULT_BYTES && !/^(image|audio)\//.test(mimeType);
  return inline ? { data: { ...data, base64 } } : { data, [ATTACHMENT]: { mimeType, base64 } };
}

/** A reply as a model gets it: selected, paged, cut to size and worded. */
export function present(
  reply: Reply,
  call: PreparedCall,
  options: { language: Language; fields?: string[] },
): ToolResult {
  const { data, failure, file, headers, status } = reply;
  if (failure) return isContainer(data) ? { ...failure, details: shorten(data, MAX_DETAILS_BYTES).value } : failure;
  const say = MESSAGES[options.language];
  if (file) return { ok: true, http_status: status, ...fileResult(file, say) };

  const shaping = { call, reply, fields: options.fields, say };
  const fields = parseFields(options.fields ?? []);
  const page = call.tool.safety.risk === 'read' && !fields.fromRoot ? pageOf(data, shaping) : undefined;
  const shaped = page ? shapeList(page, fields, shaping) : shapeValue(data, fields, shaping);
  const sample = page ? page.items[fields.root.from] : Array.isArray(data) ? data[0] : data;
  const result: Success = { ok: true, http_status: status, ...shaped, ...unmatchedIn(fields, sample, say) };
  // With no body, the address is all that tells of the record that was made.
  if (data === null && headers.location) result.location = headers.location;
  return result;
}
