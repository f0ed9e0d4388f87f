import type { Paging } from '../../declaration/tool.js';
import { changeAt, valueAt } from '../../field-path.js';
import { isObject, type JsonObject, stringifyJson } from '../../json.js';
import { declaredKeys } from '../arguments/shape.js';
import { MAX_RESULT_BYTES, MAX_RESULT_ITEMS } from '../limits.js';
import type { Messages } from '../messages.js';
import { headerOf } from '../send/transport.js';
import { nextLink } from './links.js';
import { hasMore, type Page, resize, type Step, stepAfter, totalOf } from './paging.js';
import { type Fields, itemsOf, select } from './select.js';
import type { Shaping } from './shape.js';
import { countFitting, shorten, shortenItem } from './shorten.js';

const MAX_ENVELOPE_BYTES = 4000;
const PAGE_LINK = /^(next|prev|previous)(_?(page|url|link))?$/i;
const BY_LINK: Paging = { style: 'link' };

/** The reply as a page, if it is a list. A bare array is one even where no paging is declared. */
export function pageOf(body: unknown, { call, reply }: Shaping): Page | undefined {
  const paging = call.tool.reply?.paging ?? BY_LINK;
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

/** With no paging declared and no `Link`, a list is known to be whole only if no query could have narrowed it. */
function isUnknownExtent({ paging, call, reply }: Page): boolean {
  return (
    paging === BY_LINK && !nextLink(headerOf(reply, 'link')) && declaredKeys(call.tool.input, ['query']).length > 0
  );
}

function nextOf(step: Step, { call }: Page, say: Messages): JsonObject {
  if (Object.keys(step.changes).length > 0)
    return { ...step.named, next_query: { ...call.args.query, ...step.changes } };
  return step.undeclared?.length ? { note: say.undeclaredPaging(step.undeclared) } : {};
}

/** The caller's `fields` without a range on the list itself. */
const keysOnly = ({ ends }: Fields): string[] => [...ends.keys()].map((path) => path.replace(/^\s*\[\d*:\d*\]\.?/, ''));

/** Where the page's items after `end` are to be had: by another query if the API allows, or else by a range. */
function resumeAt(
  end: number,
  step: Step | undefined,
  page: Page,
  fields: Fields,
  say: Messages,
): [JsonObject, string] {
  if (step) return [nextOf(step, page, say), say.followQuery];
  const nextFields = [...keysOnly(fields), `[${end}:]`];
  return [
    { next_query: page.call.args.query ?? {}, next_fields: nextFields },
    say.followFields(stringifyJson(nextFields)),
  ];
}

/** A list's items as `data`, cut to what fits, with advice that leads to every item that is not shown. */
export function shapeList(page: Page, fields: Fields, { reply, scrub, say, fields: given }: Shaping): JsonObject {
  const { items, paging } = page;
  const { from, to = items.length } = fields.root;
  const each = itemsOf(fields.root);
  each.matched = true;
  const window = items.slice(from, Math.min(to, from + MAX_RESULT_ITEMS)).map((item) => select(item, each));
  const large = reply.body.length > MAX_RESULT_BYTES;
  const whole = envelopeOf(page);
  const envelope = large ? shorten(whole, MAX_ENVELOPE_BYTES) : { value: whole, cuts: [] };
  const budget = MAX_RESULT_BYTES - (whole === undefined ? 0 : Buffer.byteLength(stringifyJson(envelope.value)));
  const fitting = large ? countFitting(window, budget) : window.length;
  const oversize = fitting === 0 && window.length > 0 ? shortenItem(window[0], budget, fields.root) : undefined;

  let count = oversize ? 1 : fitting;
  const cut = from + count < items.length;
  const resized = cut && from === 0 && count > 0 ? resize(page, count) : undefined;
  count = resized?.count ?? count;
  const more = cut || hasMore(page);
  const step =
    resized?.step ??
    (more && from + count > 0
      ? stepAfter(page, Math.min(from + count, items.length))
      : more && !cut
        ? stepAfter(page, 0)
        : undefined);
  const [next, advice] = cut ? resumeAt(from + count, step, page, fields, say) : [step ? nextOf(step, page, say) : {}];
  if (!next.next_fields && next.next_query && given?.length && (from > 0 || fields.root.to !== undefined))
    next.next_fields = keysOnly(fields);

  const result: JsonObject = { data: oversize ? [oversize.value] : window.slice(0, count) };
  if (cut || !isUnknownExtent(page)) {
    const complete = paging === BY_LINK && !isUnknownExtent(page) && !hasMore(page);
    const total = totalOf(page) ?? (complete ? items.length : null);
    result.pagination = scrub.value({
      total,
      page_size: count,
      has_more: more,
      ...(paging.style === 'page' && { next_page: null }),
      ...next,
    });
  }
  if (envelope.value !== undefined) result.envelope = envelope.value;
  if (cut || oversize || envelope.cuts.length > 0) {
    const smaller = cut && !step && paging.sizeParameter && say.smallerPage(paging.sizeParameter, count);
    result.truncated = {
      shown: count,
      omitted: Math.max(0, items.length - from - count),
      message: [cut && say.cutList(count, items.length), oversize && say.cutParts].filter(Boolean).join(' '),
      next_step: [advice, smaller, oversize && say.followCuts, say.useFields].filter(Boolean).join(' '),
      ...(oversize && { cuts: oversize.cuts }),
    };
  }

  return result;
}
