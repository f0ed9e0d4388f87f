// A listing in each style of paging, and the two ways to read one to its end.
import { z } from 'zod';
import { pages } from '../../runtime/paging/walk.js';
import { tool } from '../api/harness.js';

export const number = z.int().optional();
const query = {
  page: number,
  limit: number,
  offset: number,
  after: z.string().optional(),
  status: z.string().optional(),
};
export const listing = (paging) => tool('GET /a', { query }, { reply: { paging } });

export const STYLES = {
  page: { style: 'page', parameter: 'page', items: 'results', total: 'count', more: 'next' },
  'page with only a total': { style: 'page', parameter: 'page', items: 'results', total: 'count' },
  'page from 0 with no sign of its end': { style: 'page', parameter: 'page', items: 'results', first: 0 },
  offset: { style: 'offset', parameter: 'offset', items: 'results', total: 'count' },
  cursor: { style: 'cursor', parameter: 'after', items: 'results', next: 'meta.cursor' },
  'last-item': { style: 'last-item', parameter: 'after', items: 'results', field: 'id', more: 'next' },
  'link in the body': { style: 'link', items: 'results', next: 'next' },
  'link in a header': { style: 'link' },
  none: undefined,
};

/** Serves items in every style at once. It caps the page size without saying so. */
export function serve(world, items, paging, defaultSize, cap) {
  world.api.reply = (request) => {
    if (!paging) return { body: items };
    const { page, limit = defaultSize, offset = 0, after } = Object.fromEntries(request.query);
    const size = Math.min(limit, cap);
    const start = after ? Number(after) + 1 : page ? (page - (paging.first ?? 1)) * size : Number(offset);
    const results = items.slice(start, start + size);
    const more = start + size < items.length;
    const position = { page: `page=${Number(page ?? paging.first ?? 1) + 1}`, cursor: `after=${start + size - 1}` };
    const onward = position[paging.style === 'last-item' ? 'cursor' : paging.style] ?? `offset=${start + size}`;
    const isLinked = paging.more || paging.style === 'link';
    const next = more ? `https://shop.invalid/a?limit=${limit}&${onward}` : null;
    if (!paging.items)
      return { body: results, headers: next ? { link: `</a>; rel="first", <${next}>; rel="next"` } : {} };
    return {
      body: {
        count: items.length,
        ...(isLinked && { next }),
        previous: null,
        meta: { cursor: more ? results.at(-1).id : null },
        results,
      },
    };
  };
}

export const records = (count, from = 0) => Array.from({ length: count }, (_, index) => ({ id: from + index }));

/** As a script's `.all` does. */
export async function walk(call, declaration, args = {}, options = {}) {
  const read = (next, signal) => call(declaration, next, { signal });
  const items = [];
  for await (const page of pages(declaration, args, read, { language: 'en', ...options })) items.push(...page);
  return items;
}

/** As a model does, by the advice in each result. */
export async function follow(call, declaration, args = {}) {
  const items = [];
  let next = { ...args, fields: undefined };
  for (let calls = 0; calls < 100; calls++) {
    const { fields, ...given } = next;
    const { result } = await call(declaration, JSON.parse(JSON.stringify(given)), { fields });
    if (!Array.isArray(result.data)) throw new Error(`no list: ${JSON.stringify(result)}`);
    items.push(...result.data);
    const { has_more, next_query, next_body, next_headers, next_fields } = result.pagination ?? {};
    if (!has_more) return items;
    next = { query: next_query, body: next_body, headers: next_headers, fields: next_fields };
  }
  throw new Error('the advice has no end');
}
