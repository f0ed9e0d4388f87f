// A listing as a model gets it: the items that fit, and how to ask for the rest.
import { MAX_DEFAULT_PAGE_BYTES, MAX_RESULT_BYTES, MAX_RESULT_ITEMS } from '../api/limits.js';
import { changeAt } from '../core/field-path.js';
import { isObject, type JsonObject, stringifyJson } from '../core/json.js';
import { type Messages, sentences } from '../i18n/index.js';
import { maskArguments } from '../masking/mask.js';
import type { Page, Step } from '../paging/page.js';
import { type Fields, hasRange, itemsOf, ROOT, type Selection, select } from './select.js';
import { type Cut, countFitting, firstItemPlace, shorten, sizeOf } from './shorten.js';

/** A large envelope gives way to the items, down to this size. */
const MIN_ENVELOPE_BYTES = 5000;
const PAGE_LINK = /^(next|prev|previous)(_?(page|url|link))?$/i;
const MIN_DEFAULT_PAGE_ITEMS = 10;
const MAX_NEXT_BODY_BYTES = 4000;

interface Content {
  items: unknown[];
  envelope: unknown;
  cuts: Cut[];
}

/** What the reply holds beside its items and what `pagination` already says. */
function envelopeOf({ reply: { data: body }, paging, itemsPath }: Page): unknown {
  if (!isObject(body)) return undefined;
  const told = [itemsPath, paging.total, paging.more, 'next' in paging ? paging.next : undefined];
  const rest = told.reduce<unknown>((value, path) => (path ? changeAt(value, path, () => undefined) : value), body);
  const entries = Object.entries(rest as JsonObject).filter(([key, value]) => {
    if (isObject(value)) return Object.keys(value).length > 0;
    return !(PAGE_LINK.test(key) && (value === null || /^(https?:\/)?\//.test(String(value))));
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The API's own page stays whole, though a little large, so that the next one's number is enough to go on. */
const isDefaultPage = (page: Page, items: unknown[]): boolean =>
  page.paging.style === 'page' &&
  page.askedSize === undefined &&
  items.length === page.items.length &&
  items.length >= MIN_DEFAULT_PAGE_ITEMS &&
  sizeOf(items, MAX_DEFAULT_PAGE_BYTES) <= MAX_DEFAULT_PAGE_BYTES;

/** As many of the chosen items as a result holds. An item that is too large by itself is shortened. */
function contentOf(page: Page, chosen: Selection): Content {
  const { from, to = Infinity } = chosen;
  const each = itemsOf(chosen);
  each.matched = true;
  const items = page.items.slice(from, Math.min(to, from + MAX_RESULT_ITEMS)).map((item) => select(item, each));
  if (page.reply.size <= MAX_RESULT_BYTES) return { items, envelope: envelopeOf(page), cuts: [] };

  const spare = Math.max(MIN_ENVELOPE_BYTES, MAX_RESULT_BYTES - sizeOf(items, MAX_RESULT_BYTES));
  const { value: envelope, cuts } = shorten(envelopeOf(page), spare, { path: ROOT });
  const budget = isDefaultPage(page, items) ? Infinity : MAX_RESULT_BYTES - sizeOf(envelope, MAX_RESULT_BYTES);
  const count = countFitting(items, budget);
  if (count > 0 || items.length === 0) return { items: items.slice(0, count), envelope, cuts };
  const first = shorten(items[0], budget, firstItemPlace({ path: '', node: chosen }, items[0]));
  return { items: [first.value], envelope, cuts: [...first.cuts, ...cuts] };
}

/** The arguments of the next call. With no step, the rest of this same page is asked for with a range. */
function nextCall(page: Page, end: number, step: Step | undefined, fields: string[], say: Messages['api']): JsonObject {
  if (!step && end === page.items.length) return { note: say.noNextPage };
  const { tool, args } = page.call;
  const { query, headers, body } = maskArguments({ tool, args: step?.args ?? args });
  const next: JsonObject = { ...step?.named };
  if (query || page.place === 'query') next.next_query = query ?? {};
  if (page.place === 'headers') next.next_headers = headers;
  if (body !== undefined && sizeOf(body, MAX_NEXT_BODY_BYTES) <= MAX_NEXT_BODY_BYTES) next.next_body = body;
  else if (isObject(body) && step && page.place === 'body') {
    const changed = Object.entries(step.args.body as JsonObject).filter(
      ([key, value]) => value !== (args.body as JsonObject)[key],
    );
    Object.assign(next, {
      next_body: Object.fromEntries(changed.map(([key]) => [key, body[key]])),
      note: say.keepBody,
    });
  }
  // A range that was kept for the next page would skip its first items.
  const keys = fields.filter((path) => !hasRange(path));
  if (!step || keys.length < fields.length) next.next_fields = step ? keys : [...keys, `[${end}:]`];
  return next;
}

function truncationOf(
  page: Page,
  { items, cuts }: Content,
  omitted: number,
  next: JsonObject,
  say: Messages['api'],
): JsonObject {
  const { sizeParameter } = page.paging;
  const byRange = Array.isArray(next.next_fields) && next.next_fields.some(hasRange);
  const advice = [
    omitted > 0 && (byRange ? say.followFields(stringifyJson(next.next_fields)) : say.followNext(page.place)),
    byRange && sizeParameter && say.smallerPage(`${page.place}.${sizeParameter}`, items.length),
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
export function shapeList(page: Page, { root, paths }: Fields, say: Messages['api']): JsonObject {
  const { length } = page.items;
  const content = contentOf(page, root);
  const shown = content.items.length;
  const resized = root.from === 0 && shown > 0 && shown < length ? page.resize(shown) : undefined;
  if (resized) content.items.length = resized.count;

  const end = Math.min(length, root.from + content.items.length);
  const more = end < length || page.hasMore;
  const pagination = {
    total: page.signs.total ?? (page.isUnpaged && !page.hasMore ? length : null),
    page_size: content.items.length,
    has_more: more,
    ...(page.paging.style === 'page' && { next_page: null }),
    ...(more && nextCall(page, end, resized?.step ?? page.stepAfter(end), paths, say)),
  };

  const result: JsonObject = { data: content.items };
  // With no paging declared and no sign in the reply, a list is known to be whole only where nothing could page it.
  if (more || page.isDeclared || page.isUnpaged || page.saysMore === false) result.pagination = pagination;
  if (content.envelope !== undefined) result.envelope = content.envelope;
  if (end < length || content.cuts.length > 0)
    result.truncated = truncationOf(page, content, length - end, pagination, say);
  return result;
}
