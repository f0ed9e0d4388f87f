import { MAX_RESULT_BYTES } from '../api/limits.js';
import type { Messages } from '../api/messages.js';
import type { PreparedCall } from '../api/port.js';
import type { Reply } from '../api/send/transport.js';
import { isObject, type JsonObject } from '../core/json.js';
import { nearest } from '../core/nearest.js';
import type { Success } from '../core/result.js';
import { pageOf, shapeList } from './list.js';

import { type Fields, parseFields, ROOT, select } from './select.js';
import { shorten } from './shorten.js';

const MAX_KEYS_LISTED = 40;

export interface Shaping {
  call: PreparedCall;
  reply: Reply;
  fields: string[] | undefined;
  secrets: string[];
  say: Messages;
}

function shapeValue(body: unknown, fields: Fields, { call, reply, say }: Shaping): JsonObject {
  const read = call.tool.safety.risk === 'read';
  const selected = select(body, fields.root);
  // A write cannot be asked again, so a slip in `fields` must not cost its reply.
  const slipped = !read && fields.ends.size > 0 && [...fields.ends.values()].every(({ matched }) => !matched);
  const data = slipped ? body : selected;
  // JSON prints no longer than it came, but text grows with its escapes.
  if (reply.body.length <= MAX_RESULT_BYTES && typeof data !== 'string') return { data };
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

/** A successful reply as the caller gets it: projected, paged and cut to size. `body` has its secrets masked. */
export function shape(body: unknown, shaping: Shaping): Success {
  const { call, reply, say } = shaping;
  const fields = parseFields(shaping.fields ?? []);
  const page = call.tool.safety.risk === 'read' && !fields.fromRoot ? pageOf(body, shaping) : undefined;
  const shaped = page ? shapeList(page, fields, shaping) : shapeValue(body, fields, shaping);
  const sample = page ? page.items[fields.root.from] : Array.isArray(body) ? body[0] : body;
  return { ok: true, http_status: reply.status, ...shaped, ...unmatchedIn(fields, sample, say) };
}
