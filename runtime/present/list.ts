import { declaredKeys } from '../api/arguments/problems.js';
import { MAX_RESULT_BYTES, MAX_RESULT_ITEMS } from '../api/limits.js';
import { sentences } from '../api/messages.js';
import type { Paging } from '../core/declaration/tool.js';
import { changeAt, valueAt } from '../core/field-path.js';
import { isObject, type JsonObject, stringifyJson } from '../core/json.js';
import { hasMore, nextLink, type Page, resize, type Step, stepAfter, totalOf } from '../paging/page.js';
import type { Shaping } from './present.js';
import { type Fields, hasRange, itemsOf, ROOT, type Selection, select } from './select.js';
import { type Cut, countFitting, firstItemPlace, shorten, sizeOf } from './shorten.js';

/** A large envelope gives way to the items, down to this size. */
const MIN_ENVELOPE_BYTES = 5000;
const PAGE_LINK = /^(next|prev|previous)(_?(page|url|link))?$/i;
const UNDECLARED: Paging = { style: 'link' };

interface Content {
  items: unknown[];
  envelope: unknown;
  cuts: Cut[];
}

/** The reply as a page, if it is a list. A bare array is one even where no paging is declared. */
export function pageOf(body: unknown, { call, reply }: Shaping): Page | undefined {
  const paging = call.tool.reply?.paging ?? UNDECLARED;
  const items = Array.isArray(body) || !paging.items ? body : valueAt(body, paging.items);
  return Array.isArray(items) ? { paging, call, reply, body, items } : undefined;
}

/** What the reply holds beside its items and what `pagination` already says. */
function envelopeOf({ body, paging }: Page): unknown {
  if (!isObject(body)) return undefined;
  const told = [paging.items, paging.total, paging.more, 'next' in paging ? paging.next : undefined];
  const rest = told.reduce<unknown>((value, path) => (path ? changeAt(value, path, () => undefined) : value), body);
  const entries = Object.entries(rest as JsonObject).filter(([key, value]) => {
    if (isObject(value)) return Object.keys(value).length > 0;
    return !(PAGE_LINK.test(key) && (value === null || /^(https?:\/)?\//.test(String(value))));
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** As many of the chosen items as a result holds. An item that is too large by itself is shortened. */
function contentOf(page: Page, chosen: Selection): Content {
  const { from, to = Infinity } = chosen;
  const each = itemsOf(chosen);
  each.matched = true;
  const items = page.items.slice(from, Math.min(to, from + MAX_RESULT_ITEMS)).map((item) => select(item, each));
  if (page.reply.size <= MAX_RESULT_BYTES) return { items, envelope: envelopeOf(page), cuts: [] };

  const spare = Math.max(MIN_ENVELOPE_BYTES, MAX_RESULT_BYTES - sizeOf(items, MAX_RESULT_BYTES));
  const { value: envelope, cuts } = shorten(envelopeOf(page), spare, { path: ROOT });
  const budget = MAX_RESULT_BYTES - sizeOf(envelope, MAX_RESULT_BYTES);
  const count = countFitting(items, budget);
  if (count > 0 || items.length === 0) return { items: items.slice(0, count), envelope, cuts };
  const first = shorten(items[0], budget, firstItemPlace({ path: '', node: chosen }, items[0]));
  return { items: [first.value], envelope, cuts: [...first.cuts, ...cuts] };
}

/** The arguments of the next call. With no step, the rest of this same page is asked for with a range. */
function nextCall(page: Page, end: number, step: Step | undefined, { fields = [], say }: Shaping): JsonObject {
  const { query } = page.call.args;
  const keys = fields.filter((path) => !hasRange(path));
  if (!step) return end < page.items.length ? { next_query: query ?? {}, next_fields: [...keys, `[${end}:]`] } : {};
  if (Object.keys(step.changes).length === 0)
    return step.undeclared?.length ? { note: say.undeclaredPaging(step.undeclared) } : {};
  // A range that was kept for the next page would skip its first items.
  const reset = keys.length < fields.length && { next_fields: keys };
  return { ...step.named, next_query: { ...query, ...step.changes }, ...reset };
}

/** With no paging declared and no `Link`, a list is known to be whole only where no query could page it. */
function extentOf({ paging, call, reply }: Page): 'paged' | 'whole' | 'unknown' {
  if (paging !== UNDECLARED || nextLink(reply.headers.link)) return 'paged';
  return declaredKeys(call.tool.input, ['query']).length === 0 ? 'whole' : 'unknown';
}

function truncationOf(
  page: Page,
  { items, cuts }: Content,
  omitted: number,
  next: JsonObject,
  { say }: Shaping,
): JsonObject {
  const { sizeParameter } = page.paging;
  const byRange = Array.isArray(next.next_fields) && next.next_fields.some(hasRange);
  const advice = [
    omitted > 0 && (byRange ? say.followFields(stringifyJson(next.next_fields)) : say.followQuery),
    byRange && sizeParameter && say.smallerPage(sizeParameter, items.length),
    cuts.length > 0 && say.followCuts,
    say.useFields,
  ];
  return {
    shown: items.length,
    omitted,
    message: sentences(omitted > 0 && say.cutList(items.length, page.items.length), cuts.length > 0 && say.cutParts),
    next_step: sentences(...advice),
    ...(cuts.length > 0 && { cuts }),
  };
}

/** A list's items as `data`, cut to what fits, with advice that leads to every item that is not shown. */
export function shapeList(page: Page, { root }: Fields, shaping: Shaping): JsonObject {
  const { length } = page.items;
  const content = contentOf(page, root);
  const shown = content.items.length;
  const resized = root.from === 0 && shown > 0 && shown < length ? resize(page, shown) : undefined;
  if (resized) content.items.length = resized.count;

  const end = Math.min(length, root.from + content.items.length);
  const more = end < length || hasMore(page);
  const next = more ? nextCall(page, end, resized?.step ?? stepAfter(page, end), shaping) : {};
  const extent = extentOf(page);
  const pagination = {
    total: totalOf(page) ?? (extent === 'whole' ? length : null),
    page_size: content.items.length,
    has_more: more,
    ...(page.paging.style === 'page' && { next_page: null }),
    ...next,
  };

  const result: JsonObject = { data: content.items };
  if (more || extent !== 'unknown') result.pagination = pagination;
  if (content.envelope !== undefined) result.envelope = content.envelope;
  if (end < length || content.cuts.length > 0)
    result.truncated = truncationOf(page, content, length - end, next, shaping);
  return result;
}
