// The listings of real contracts, against mocks that page as each vendor's contract describes and not as we inferred.
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { tool, useApi } from '../api/harness.js';
import { realContract } from '../support/contracts.js';
import { follow, walk } from './listings.js';

const world = useApi();
const ALL = Array.from({ length: 45 }, (_, index) => ({ id: `id_${index}` }));

/** No page has more than 20 items, whatever was asked. */
function slice(start, size = 15) {
  const items = ALL.slice(Number(start), Number(start) + Math.min(size, 20));
  const end = Number(start) + items.length;
  return { items, end, more: end < ALL.length };
}
const numbered = (page = 1, size = 15) => slice((page - 1) * Math.min(size, 20), size);
const afterId = (id, size) => slice(ALL.findIndex((item) => item.id === id) + 1, size);

function byLinkHeader({ page = 1, per_page }) {
  const { items, more } = numbered(page, per_page);
  const link = `</a?page=${Number(page) + 1}${per_page ? `&per_page=${per_page}` : ''}>; rel="next"`;
  return { body: items, headers: more ? { link } : {} };
}

/** Each gets the request's values, the key of the list and the names of the operation's parameters. */
const VENDORS = {
  'stripe-2023-09.yaml': ({ starting_after, page, limit }, _, names) => {
    const { items, more, end } = names.includes('page')
      ? slice(page?.slice(1) ?? 0, limit)
      : afterId(starting_after, limit);
    const next_page = names.includes('page') ? (more ? `p${end}` : null) : undefined;
    return { body: { object: 'list', url: '/v1/things', data: items, has_more: more, next_page } };
  },
  'openai.yaml': ({ after, page, limit }) => {
    const { items, more } = afterId(after ?? page, limit);
    const next = more ? items.at(-1).id : null;
    return { body: { data: items, has_more: more, last_id: items.at(-1)?.id, next, next_page: next } };
  },
  'box.json': ({ offset = 0, marker, limit }, _, names) => {
    const { items, more, end } = slice(marker?.slice(1) ?? offset, limit);
    const place = names.includes('offset')
      ? { total_count: ALL.length, offset: Number(offset) }
      : { next_marker: more ? `m${end}` : null };
    return { body: { entries: items, limit, ...place } };
  },
  'airflow-fastapi.yaml': ({ offset, page_offset, limit, page_limit }, key) => ({
    body: { [key]: slice(offset ?? page_offset ?? 0, limit ?? page_limit).items, total_entries: ALL.length },
  }),
  'authentik-drf-spectacular.yaml': ({ page = 1, page_size = 15 }) => {
    const { items, more } = numbered(page, page_size);
    const total_pages = Math.ceil(ALL.length / Math.min(page_size, 20));
    const pagination = { next: more ? Number(page) + 1 : 0, count: ALL.length, current: Number(page), total_pages };
    return items.length > 0 ? { body: { pagination, results: items } } : { status: 404 };
  },
  'slack-web.json': ({ cursor, page = 1, limit, count }, key, names) => {
    if (!names.includes('cursor')) {
      const paging = {
        page: Number(page),
        total: ALL.length,
        pages: Math.ceil(ALL.length / Math.min(count ?? 15, 20)),
      };
      return { body: { ok: true, [key]: numbered(page, count).items, paging } };
    }
    const { items, more, end } = slice(cursor?.slice(1) ?? 0, limit);
    return { body: { ok: true, [key]: items, response_metadata: { next_cursor: more ? `c${end}` : '' } } };
  },
  'kobana-v2.json': ({ page = 1, cursor, per_page }, _, names) => {
    const { items, more, end } = names.includes('page') ? numbered(page, per_page) : slice(cursor ?? 0, per_page);
    const onward = names.includes('page') ? `page=${Number(page) + 1}` : `cursor=${end}`;
    return {
      body: { data: items, pagination: { prev_url: null, next_url: more ? `https://a.invalid/a?${onward}` : null } },
    };
  },
  'kobana-v1.json': byLinkHeader,
  'netlify.yaml': byLinkHeader,
};

/** The operation on the mock's one path, with its plain parameters as the contract types them and none required. */
function onMock({ input, request, reply }, schemas) {
  const place = reply?.paging?.in ?? 'query';
  const holder = input.properties?.[place] ?? {};
  const { properties = {} } = holder.$ref ? schemas[holder.$ref.split('/').at(-1)] : holder;
  const typed = ({ type, minimum, maximum }) =>
    /^(integer|number|string)$/.test(type) ? z.fromJSONSchema({ type, minimum, maximum }) : z.any();
  const shape = Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => [name, typed(schema).optional()]),
  );
  const parts = place === 'body' ? { body: z.object(shape) } : { query: shape };
  return {
    declaration: tool(`${request.method} /a`, parts, { safety: { risk: 'read' }, reply }),
    names: Object.keys(shape),
    place,
  };
}

describe.skipIf(!process.env.OPUNTIA_SHARED)('the listings of real contracts', () => {
  it.each(Object.entries(VENDORS))('%s', async (file, vendor) => {
    const { tools, schemas } = await realContract(file);
    const { call } = world.open();
    const listings = tools
      .filter(({ safety }) => safety.risk === 'read')
      .map((each) => ({ ...onMock(each, schemas), path: each.request.path }))
      .filter(({ declaration, names }) => declaration.reply?.paging || names.includes('cursor'));
    // Most listings of one API are paged alike, so one of each kind is read.
    const kinds = new Map(listings.map((each) => [JSON.stringify(each.declaration.reply?.paging), each]));
    expect(listings.length).toBeGreaterThan(10);
    for (const { declaration, names, place, path } of kinds.values()) {
      world.api.reply = ({ query, body }) =>
        vendor(
          { ...Object.fromEntries(query), ...JSON.parse(body || '{}') },
          declaration.reply?.paging?.items ?? 'members',
          names,
        );
      expect(await walk(call, declaration, { [place]: {} }), path).toEqual(ALL);
      expect(await follow(call, declaration, { [place]: {} }), path).toEqual(ALL);
    }
  });
});
