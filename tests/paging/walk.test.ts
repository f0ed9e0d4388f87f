import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { pages } from '../../runtime/paging/walk.js';
import { tool, useApi } from '../api/harness.js';
import { follow, listing, number, records, STYLES, serve, walk } from './listings.js';

const world = useApi();
const text = z.string().optional();
const answer = (reply) => {
  world.api.reply = (request) =>
    reply({ ...request.headers, ...Object.fromEntries(request.query), ...JSON.parse(request.body || '{}') });
};
const failureOf = (walking) =>
  walking.then(
    () => expect.unreachable('it gave a total'),
    ({ result }) => result,
  );
const ALL = records(25);
const from = (start, size = 10) => ALL.slice(Number(start), Number(start) + Number(size));

describe('a walk gives every item once, in order', () => {
  it.each(Object.entries(STYLES).filter(([, style]) => style))('%s', async (_, style) => {
    const { call } = world.open();
    const scenario = fc.record({
      count: fc.oneof(fc.integer({ min: 0, max: 320 }), fc.constantFrom(30, 100, 200)),
      cap: fc.constantFrom(30, 100, 1000),
      sized: fc.boolean(),
      ahead: fc.constantFrom(0, 1, 8),
    });
    const property = fc.asyncProperty(scenario, async ({ count, cap, sized, ahead }) => {
      serve(world, records(count), style, 50, cap);
      const declaration = listing({ ...style, sizeParameter: sized ? 'limit' : undefined });
      expect(await walk(call, declaration, {}, { ahead })).toEqual(records(count));
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
  });
});

describe('what the reply says beats what was inferred', () => {
  const byPage = { style: 'page', parameter: 'page', items: 'data' };
  const byOffset = { style: 'offset', parameter: 'start', items: 'data' };
  const search = (paging) =>
    tool('POST /a', { body: z.any().optional() }, { safety: { risk: 'read' }, reply: { paging } });
  const get = (query, paging) => tool('GET /a', { query }, { reply: { paging } });
  const onward = (start, make) => (Number(start) + 10 < ALL.length ? make(Number(start) + 10) : undefined);

  it.each([
    [
      'pages that turn out to start at 0',
      get({ page: number }, byPage),
      ({ page = 0 }) => ({ body: { data: from(page * 10), number: Number(page) } }),
    ],
    [
      'pages that turn out to start at 1',
      get({ page: number }, { ...byPage, first: 0 }),
      ({ page = 1 }) => ({ body: { data: from(page * 10 - 10), page: Number(page) } }),
    ],
    [
      'a flag for the last page',
      get({ page: number }, byPage),
      ({ page = 1 }) => (page > 3 ? { status: 500 } : { body: { data: from(page * 10 - 10), last: page >= 3 } }),
    ],
    [
      'a link beside an offset that is ignored',
      get({ start: number, cursor: text }, byOffset),
      ({ cursor = 0 }) => ({
        body: { data: from(cursor), _links: { next: onward(cursor, (next) => `/a?start=10&cursor=${next}`) } },
      }),
    ],
    [
      'a cursor beside an offset',
      get({ start: number, marker: text }, byOffset),
      ({ marker = 0 }) => ({ body: { data: from(marker), next_marker: onward(marker, String) ?? null } }),
    ],
    [
      'a cursor that no contract describes',
      get({ cursor: text }),
      ({ cursor = 0 }) => ({
        body: { members: from(cursor), response_metadata: { next_cursor: onward(cursor, String) ?? '' } },
      }),
    ],
    [
      'a cursor that looks like a credential',
      get({ token: text }, { style: 'cursor', parameter: 'token', items: 'data', next: 'token' }),
      ({ token = 'x9-made-up-0' }) => ({
        body: { data: from(token.slice(11)), token: onward(token.slice(11), (next) => `x9-made-up-${next}`) },
      }),
    ],
    [
      'a cursor in headers',
      tool(
        'GET /a',
        { headers: { 'x-from': text } },
        { reply: { paging: { style: 'cursor', in: 'headers', parameter: 'x-from', header: 'x-token' } } },
      ),
      ({ 'x-from': start = '00000000' }) => ({
        body: from(start),
        headers: onward(start, (next) => ({ 'x-token': `000000${next}` })),
      }),
    ],
    [
      'an offset in the body',
      search({ ...byOffset, in: 'body', parameter: 'paging.start' }),
      ({ paging }) => ({ body: { data: from(paging?.start ?? 0) } }),
    ],
    [
      'a cursor that is an object',
      search({ style: 'cursor', in: 'body', parameter: 'key', items: 'data', next: 'end' }),
      ({ key }) => ({ body: { data: from(key?.at ?? 0), end: onward(key?.at ?? 0, (at) => ({ at })) } }),
    ],
    [
      'an offset that starts at 1',
      get({ start: number }, byOffset),
      ({ start = 1 }) => ({ body: { data: from(start - 1), start: Number(start) } }),
    ],
    [
      'links as a list',
      get({ start: number }),
      ({ start = 0 }) => ({
        body: {
          data: from(start),
          links: [
            { rel: 'self', href: '/a?start=0' },
            onward(start, (next) => ({ rel: 'next', href: `/a?start=${next}` })) ?? {},
          ],
          hasMore: start < 20,
        },
      }),
    ],
    [
      'a link that never stops',
      get({ page: number }, byPage),
      ({ page = 1 }) => ({ body: { data: from(page * 10 - 10), next: `/a?page=${Number(page) + 1}` } }),
    ],
    [
      'an empty page before the end',
      get({ cursor: text }, { style: 'cursor', parameter: 'cursor', items: 'data', next: 'cursor' }),
      ({ cursor }) => ({
        body: { a: { cursor: 'b' }, b: { data: from(10, 15) } }[cursor] ?? { data: from(0), cursor: 'a' },
      }),
    ],
  ])('%s', async (_, declaration, reply) => {
    answer(reply);
    const { call } = world.open();
    const args = declaration.request.method === 'POST' ? { body: {} } : {};
    expect(await follow(call, declaration, args)).toEqual(ALL);
    expect(await walk(call, declaration, args)).toEqual(ALL);
  });

  const sized = get({ page: number, limit: number }, { ...byPage, sizeParameter: 'limit' });
  it.each([
    ['pages from 0 that do not say so', ({ page = 0 }) => ({ body: { data: from(page * 10) } })],
    ['a cap that skips what it cuts', ({ page = 1, limit }) => ({ body: { data: from((page - 1) * limit) } })],
    [
      'a refused page size',
      ({ page = 1, limit }) => (limit ? { status: 400 } : { body: { data: from(page * 10 - 10) } }),
    ],
    ['a 404 past the end', ({ page = 1 }) => (page > 3 ? { status: 404 } : { body: { data: from(page * 10 - 10) } })],
    ['the last page again past the end', ({ page = 1 }) => ({ body: { data: from(Math.min(page, 3) * 10 - 10) } })],
  ])('%s', async (_, reply) => {
    answer(reply);
    expect(await walk(world.open().call, sized)).toEqual(ALL);
  });
});

describe('a walk throws rather than give fewer', () => {
  const paging = { style: 'page', parameter: 'page', items: 'data', total: 'count' };
  /** Pages of 10, of a listing that changes before the third is read. */
  const changing = (change, counted = true) => {
    let items = records(60);
    return ({ page = 1 }) => {
      if (page === '3') items = change(records(60));
      return { body: { data: items.slice(page * 10 - 10, page * 10), count: counted ? items.length : undefined } };
    };
  };

  it.each([
    ['a page fails', ({ page }) => (page === '2' ? { status: 500 } : { body: { data: from(0), count: 25 } }), 'server'],
    ['a page is missing', ({ page }) => (page === '2' ? { status: 404 } : { body: { data: from(0) } }), 'not_found'],
    [
      'a page says that it failed',
      ({ page }) => ({ body: page === '2' ? { ok: false } : { data: from(0) } }),
      'conflict',
    ],
    ['a page is no list', ({ page }) => ({ body: page === '2' ? 'Down' : { data: from(0) } }), 'server'],
    ['the rate limit outlasts the wait', () => ({ status: 429, headers: { 'retry-after': '3600' } }), 'rate_limit'],
    ['the page is ignored', () => ({ body: { data: from(0) } }), 'conflict'],
    ['it ends before its total', ({ page = 1 }) => ({ body: { data: from(page * 10 - 10), count: 40 } }), 'conflict'],
    ['its total is only the page', ({ page = 1 }) => ({ body: { data: from(page * 10 - 10), count: 10 } }), 'conflict'],
    ['the next link cannot be followed', () => ({ body: { data: from(0), next: '/a?skiptoken=1' } }), 'server'],
    ['a record comes', changing((items) => [{ id: -1 }, ...items]), 'conflict'],
    ['a record comes, with no total', changing((items) => [{ id: -1 }, ...items], false), 'conflict'],
    ['a record goes', changing((items) => items.slice(1)), 'conflict'],
    ['a record goes, with no total', changing((items) => items.toSpliced(15, 1), false), 'conflict'],
    ['one goes and another comes', changing((items) => [...items.slice(1), { id: 60 }]), 'conflict'],
  ])('when %s', async (_, reply, kind) => {
    answer(reply);
    expect(await failureOf(walk(world.open().call, listing(paging), {}, { ahead: 0 }))).toMatchObject({ kind });
  });

  it('when nothing says how a list with a limit goes on, and not when nothing could page it', async () => {
    world.script({ body: ALL });
    const { call } = world.open();
    expect(await failureOf(walk(call, listing(undefined)))).toMatchObject({ code: 'paging' });
    expect(await walk(call, tool('GET /a', { query: { status: text } }))).toEqual(ALL);
    expect(await walk(call, tool('GET /a', { query: { from: text, start: text } }))).toEqual(ALL);
    expect(await failureOf(walk(call, tool('GET /a', { query: { from_id: text } })))).toMatchObject({ code: 'paging' });
    for (const sign of [{ has_more: true }, { total: 500 }, { resume_cursor: 'abc' }]) {
      world.script({ body: { data: ALL, ...sign } });
      expect(await failureOf(walk(call, tool('GET /a')))).toMatchObject({ code: 'paging' });
    }
  });
});

describe('reading ahead', () => {
  const declaration = listing({ ...STYLES.page, sizeParameter: 'limit' });

  it('keeps a few pages on their way, asks for none past the end, and stops with its reader', async () => {
    serve(world, records(3000), STYLES.page, 20, 100);
    const { call } = world.open();
    const asked = [];
    const read = (args, signal) => {
      asked.push({ page: args.query.page ?? 1, signal });
      return call(declaration, args, { signal });
    };
    for await (const _ of pages(declaration, {}, read, { language: 'en', ahead: 4 })) break;
    expect(asked.map(({ page }) => page)).toEqual([1, 2, 3, 4, 5]);
    expect(asked.every(({ signal }) => signal.aborted)).toBe(true);

    asked.length = 0;
    for await (const _ of pages(declaration, {}, read, { language: 'en' }));
    expect(asked.map(({ page }) => page)).toEqual([...records(30, 1).map(({ id }) => id), 1]);
  });

  it('slows down at a rate limit, and goes on', async () => {
    serve(world, records(900), STYLES.page, 20, 100);
    const { reply } = world.api;
    let refusals = 3;
    world.api.reply = (request) =>
      request.url.includes('page=3') && refusals-- > 0
        ? { status: 429, headers: { 'retry-after': '0' } }
        : reply(request);
    expect(await walk(world.open().call, declaration)).toEqual(records(900));
  });
});
