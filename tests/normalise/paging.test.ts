import { describe, expect, it } from 'vitest';
import { inQuery, json, record, text, toolOf, whole } from '../support/contracts.js';

const list = { type: 'array', items: record({ id: text }) };
const flag = { type: 'boolean' };

async function pagingOf(query: Record<string, object>, reply: object, headers = {}, rest = {}) {
  const parameters = Object.entries(query).map(([name, schema]) => inQuery(name, schema));
  return (await toolOf('GET /things', { parameters, responses: { 200: { ...json(reply), headers } } }, rest)).reply
    ?.paging;
}

describe('inferred paging', () => {
  it.each([
    [
      { page: whole, page_size: whole },
      record({ count: whole, next: text, results: list }),
      { style: 'page', parameter: 'page', items: 'results', total: 'count', more: 'next', sizeParameter: 'page_size' },
    ],
    [
      { page: { ...whole, default: 0 } },
      record({ content: list, totalPages: whole }),
      { style: 'page', parameter: 'page', first: 0, items: 'content', totalPages: 'totalPages' },
    ],
    [{ skip: whole, limit: whole }, list, { style: 'offset', parameter: 'skip', sizeParameter: 'limit' }],
    [
      { marker: text, offset: whole },
      record({ entries: list, next_marker: text, total_count: whole }),
      { style: 'offset', parameter: 'offset', items: 'entries', total: 'total_count' },
    ],
    [
      { cursor: text },
      record({ things: list, meta: record({ next_cursor: text }) }),
      { style: 'cursor', parameter: 'cursor', next: 'meta.next_cursor', items: 'things' },
    ],
    [
      { page: text },
      record({ data: list, next_page: text, has_more: flag }),
      { style: 'cursor', parameter: 'page', next: 'next_page', items: 'data', more: 'has_more' },
    ],
    [
      { starting_after: text },
      record({ data: list, has_more: flag }),
      { style: 'last-item', parameter: 'starting_after', field: 'id', items: 'data', more: 'has_more' },
    ],
    [
      { limit: whole },
      record({ data: list, links: record({ next: text }) }),
      { style: 'link', next: 'links.next', items: 'data', sizeParameter: 'limit' },
    ],
    [
      { Page: whole, PageToken: text },
      record({ calls: list, next_page_uri: text }),
      { style: 'link', next: 'next_page_uri', items: 'calls' },
    ],
    [{ offset: whole }, record({ data: list, count: whole }), { style: 'offset', parameter: 'offset', items: 'data' }],
    [{ page: { ...whole, description: 'Starting at 0' } }, list, { style: 'page', parameter: 'page', first: 0 }],
    [{ page: { ...whole, minimum: 0 } }, list, { style: 'page', parameter: 'page', first: 0 }],
    [{ page: { ...whole, minimum: 0, default: 1 } }, list, { style: 'page', parameter: 'page' }],
    [
      { startIndex: { ...whole, minimum: 1 }, count: { ...whole, description: 'Between 1 and 1,000.' } },
      list,
      { style: 'offset', parameter: 'startIndex', first: 1, sizeParameter: 'count', maxSize: 1000 },
    ],
    [
      { page: record({ number: whole, size: { ...whole, maximum: 50 } }) },
      list,
      { style: 'page', parameter: 'page.number', sizeParameter: 'page.size', maxSize: 50 },
    ],
    [{ page: whole }, record({ title: text }), undefined],
    [{ page: whole }, record({ files: list, commits: list }), undefined],
    [{ after: { ...text, format: 'date-time' } }, record({ data: list, has_more: flag }), undefined],
    [{ start: whole }, list, undefined],
  ])('reads the query %j', async (query, reply, paging) => {
    expect(await pagingOf(query, reply)).toEqual(paging);
  });

  it('follows a declared Link header', async () => {
    expect(await pagingOf({ since: whole }, list, { Link: { schema: text } })).toEqual({ style: 'link' });
  });

  it('finds a cursor in a header of the reply, and in the body of a search', async () => {
    expect(await pagingOf({ continuationToken: text }, list, { 'X-Continuation': { schema: text } })).toEqual({
      style: 'cursor',
      parameter: 'continuationToken',
      header: 'x-continuation',
    });
    const responses = { 200: json(record({ results: list, next_cursor: text })) };
    const { reply } = await toolOf('POST /things/search', { requestBody: json(record({ cursor: text })), responses });
    expect(reply.paging).toEqual({
      style: 'cursor',
      in: 'body',
      parameter: 'cursor',
      next: 'next_cursor',
      items: 'results',
    });
  });

  it("applies the API's own paging only where it fits", async () => {
    const paging = { style: 'page', parameter: 'p', items: 'rows' };
    const rest = { 'x-mcp': { paging: { ...paging, sizeParameter: 'n' } } };
    expect(await pagingOf({ p: whole }, record({ rows: list }), {}, rest)).toEqual(paging);
    expect(await pagingOf({ p: whole }, list, {}, rest)).toBeUndefined();
    expect(await pagingOf({}, record({ rows: list }), {}, rest)).toBeUndefined();
  });
});
