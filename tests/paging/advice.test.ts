import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { tool, useApi } from '../api/harness.js';
import { listing, records, STYLES, serve } from './listings.js';

const world = useApi();
const MAX_BYTES = 33_000;

describe('following the advice gives every item once, in order', () => {
  it.each(Object.entries(STYLES))('%s', async (_, style) => {
    const { call } = world.open();
    const scenario = fc.record({
      weights: fc.array(
        fc.oneof({ arbitrary: fc.constant(0), weight: 12 }, fc.constantFrom(2000, 2000, 9000, 40_000)),
        { maxLength: 160, size: 'max' },
      ),
      defaultSize: fc.integer({ min: 15, max: 130 }),
      cap: fc.constantFrom(60, 100, 1000),
      limit: fc.option(fc.integer({ min: 15, max: 200 }), { nil: undefined }),
      sized: fc.boolean(),
      fields: fc.constantFrom(undefined, ['text']),
    });
    const property = fc.asyncProperty(scenario, async ({ weights, defaultSize, cap, limit, sized, fields }) => {
      const items = weights.map((weight, id) => ({ id, text: `${id}:${'x'.repeat(weight)}` }));
      const declaration = listing(style && { ...style, sizeParameter: sized ? 'limit' : undefined });
      serve(world, items, style, defaultSize, cap);
      const seen = [];
      let next = { query: sized && limit ? { limit } : {}, fields };
      for (let calls = 0; next && calls < 200; calls++) {
        const { result } = await call(declaration, { query: next.query }, { fields: next.fields });
        expect(JSON.stringify(result).length).toBeLessThan(
          style?.style === 'page' && !(sized && next.query.limit) ? 50_000 : MAX_BYTES,
        );
        expect(result.data.length).toBeLessThanOrEqual(50);
        seen.push(...result.data.map(({ text }) => Number.parseInt(text, 10)));
        const { has_more, next_query, next_fields } = result.pagination ?? {};
        next = has_more && { query: next_query, fields: next_fields ?? next.fields };
      }
      expect(next).toBeFalsy();
      expect(seen).toEqual(items.map(({ id }) => id));
    });
    await fc.assert(property, { seed: 1, numRuns: 14 });
  });
});

describe('pagination', () => {
  const items = Array.from({ length: 120 }, (_, id) => ({ id }));
  const paged = listing({ ...STYLES.page, sizeParameter: 'limit' });

  it('replaces the links, and keeps the rest of the envelope', async () => {
    world.script({
      body: { count: 5, next: 'https://a.invalid/?page=2', previous: null, sum: '9.90', results: [1, 2] },
    });
    expect((await world.open().call(paged, { query: { status: 'paid' } })).result).toEqual({
      ok: true,
      http_status: 200,
      data: [1, 2],
      pagination: { total: 5, page_size: 2, has_more: true, next_page: 2, next_query: { status: 'paid', page: 2 } },
      envelope: { sum: '9.90' },
    });
  });

  it('gives no next_page that would skip the items which were cut', async () => {
    serve(world, items, STYLES.page, 100, 100);
    expect((await world.open().call(paged, { query: { limit: 100 } })).result).toMatchObject({
      pagination: { page_size: 50, has_more: true, next_page: null, next_query: { page: 2, limit: 50 } },
      truncated: { shown: 50, omitted: 50 },
    });
  });

  it("keeps the API's own page whole, so that next_page is enough to go on", async () => {
    const results = records(20).map((item) => ({ ...item, text: 'x'.repeat(2000) }));
    world.script({ body: { count: 45, next: 'https://a.invalid/?page=2', results } });
    const { result } = await world.open().call(paged);
    expect(result.pagination.next_page).toBe(2);
    expect(result.data).toHaveLength(20);
    expect(result.truncated).toBeUndefined();
  });

  it('repeats no secret of the call in its advice', async () => {
    world.script({ body: { results: [1], cursor: 'c2' } });
    const paging = { style: 'cursor', in: 'body', parameter: 'from', items: 'results', next: 'cursor' };
    const search = tool('POST /a', { body: z.any() }, { safety: { risk: 'read' }, reply: { paging } });
    const { result } = await world.open().call(search, { body: { password: 'made-up-1', text: 'a' } });
    expect(result.pagination.next_body).toEqual({ password: '********', text: 'a', from: 'c2' });
  });

  it('gives a 64-bit cursor in a form that can be sent back', async () => {
    world.script({ body: '{"results":[1],"next":9007199254740993}' });
    const paging = { style: 'cursor', parameter: 'from', items: 'results', next: 'next' };
    const declaration = tool('GET /a', { query: { from: z.number().optional() } }, { reply: { paging } });
    const { call } = world.open();
    const { pagination } = (await call(declaration)).result;
    await call(declaration, { query: JSON.parse(JSON.stringify(pagination.next_query)) });
    expect(world.api.requests[1].url).toBe('/a?from=9007199254740993');
  });

  it("takes an undeclared parameter only once the operation's own link has named it", async () => {
    world.script({ body: [1], headers: { link: '</a?since=9>; rel=next' } });
    const [{ call }, declaration] = [world.open(), listing(undefined)];
    await expect(call(declaration, { query: { since: '9' } })).rejects.toThrow('since');
    const { pagination } = (await call(declaration)).result;
    await call(declaration, { query: pagination.next_query });
    expect(world.api.requests.at(-1).query).toEqual([['since', '9']]);
    await expect(call(declaration, { query: { until: '9' } })).rejects.toThrow('until');
    await expect(call(listing(undefined), { query: { since: '9' } })).rejects.toThrow('since');
  });

  it('leaves a reply alone that is not the declared list', async () => {
    world.script({ body: { results: 'none' } });
    expect((await world.open().call(paged)).result).toEqual({ ok: true, http_status: 200, data: { results: 'none' } });
  });
});

describe('a huge reply can be read to its end through its cuts', () => {
  const words = (count) => Array.from({ length: count }, (_, n) => `<${n}>`);
  const text = words(9000).join('é"😀');
  const keys = Object.fromEntries(words(6000).map((word, n) => [`key${n}`, word]));

  it.each([
    ['a string', text],
    ['an object of many keys', keys],
    ['large fields', { id: 1, a: text, b: { 'c.d': words(9000) } }],
    ['one item', [{ id: 1, text }]],
    ['an item of many keys', [keys]],
    ['nested arrays', { rows: [[text]] }],
    ['an envelope', { results: [1], included: words(9000) }],
  ])('%s', async (_, body) => {
    world.script({ body: JSON.stringify(body) });
    const { call } = world.open();
    const declaration = listing({ style: 'link', items: 'results' });
    const pending = [undefined];
    let seen = '';
    for (let calls = 0; pending.length > 0 && calls < 50; calls++) {
      const { result } = await call(declaration, {}, { fields: pending.pop() });
      expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(MAX_BYTES);
      expect(result.unmatched_fields).toBeUndefined();
      seen += leaves([result.data, result.envelope ?? []]);
      pending.push(...(result.truncated?.cuts ?? []).map(({ fields }) => fields));
    }
    expect(pending).toEqual([]);
    expect([...seen].sort().join('')).toBe([...leaves(body)].sort().join(''));
  });

  const leaves = (value) => (typeof value === 'object' ? Object.values(value).map(leaves).join('') : String(value));

  it('but a write is not advised to go again', async () => {
    world.script({ body: { text } });
    const { truncated } = (await world.open().call(tool('POST /a'))).result;
    expect(truncated.next_step).toMatch(/^Do not repeat the write/);
  });
});
