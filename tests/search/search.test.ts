import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { shareWithin, tryIntents } from '../../bench/search/score.js';
import { readModel } from '../../generator/compile.js';
import { buildSearchData } from '../../generator/search/search-data.js';
import { createSearch } from '../../runtime/search/search.js';
import { asFile, ROOT } from '../support/cli.js';

const responses = { 200: { description: 'OK' } };
const parameters = [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }];
const resource = (name) => ({
  [`/${name}`]: { get: { responses }, post: { responses } },
  [`/${name}/{id}`]: { parameters, get: { responses }, patch: { responses }, delete: { responses } },
});
const contract = asFile({
  openapi: '3.1.0',
  info: { title: 'Bare', version: '1' },
  'x-mcp': { synonyms: [['tab de bar', 'invoice']] },
  paths: { ...resource('invoices'), ...resource('notificacoes'), ...resource('webhooks') },
});
const { model } = await readModel({ contract });
const { search } = createSearch(buildSearchData(model));
const routes = new Map(model.tools.map(({ name, request }) => [name, `${request.method} ${request.path}`]));

describe('with no summary and no operation id', () => {
  test.each([
    ['a synonym of the verb', 'erase an invoice', 'DELETE /invoices/{id}'],
    ['another language', 'criar fatura', 'POST /invoices'],
    ['accents and inflection', 'alterar notificação', 'PATCH /notificacoes/{id}'],
    ['swapped letters', 'list invocies', 'GET /invoices'],
    ['a typo in a synonym', 'apagar fatrua', 'DELETE /invoices/{id}'],
    ['a word written as two', 'add a web hook', 'POST /webhooks'],
    ["the overlay's phrase", 'nova tab de bar', 'POST /invoices'],
  ])('search copes with %s', (_, query, route) => {
    expect(routes.get(search(query, 1)[0])).toBe(route);
  });

  test('a query with no verb finds a read first', () => {
    expect(routes.get(search('invoices', 1)[0])).toMatch(/^GET/);
  });
});

test('a query that matches nothing finds nothing', () => {
  expect(search('zzyzx constructor __proto__', 5)).toEqual([]);
});

test('any text gives distinct tools, within the limit', () => {
  const query = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('invoice', '(', '\\', 'list')));
  const property = fc.property(query, (words) => {
    const found = search(words.join(' '), 3);
    expect(new Set(found.filter((name) => routes.has(name))).size).toBe(found.length);
    expect(found.length).toBeLessThanOrEqual(3);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

describe('a task of several calls', async () => {
  const get = (summary, rest) => ({ get: { summary, responses, ...rest } });
  const post = (summary) => ({ post: { summary, responses } });
  const filler = ['taxes', 'coupons', 'events', 'banners'].flatMap((name) => Object.entries(resource(name)));
  const paths = {
    '/me': get('Get the profile'),
    '/lookup/authors': get('Search authors', { parameters: [{ name: 'q', in: 'query', schema: { type: 'string' } }] }),
    '/authors/{id}/books': get('List the books of an author'),
    '/books/{id}/reserve': post('Reserve a book'),
    '/users/{user_id}/shelves': post('Create a shelf'),
    '/printer/pause': post('Pause the printer'),
    ...Object.fromEntries(filler),
  };
  const { model } = await readModel({
    contract: asFile({ openapi: '3.1.0', info: { title: 'Library', version: '1' }, paths }),
  });
  const { search } = createSearch(buildSearchData(model));
  const found = (query) => search(query, 4).map((name) => model.tools.find((tool) => tool.name === name).request.path);

  test.each([
    ['looks a name up', 'which books did Clarice Lispector write', ['/authors/{id}/books', '/lookup/authors']],
    ["finds the caller's own id", "make me a shelf called 'Taxes'", ['/users/{user_id}/shelves', '/me']],
    ['serves each part', 'reserve a book, and then pause the printer', ['/books/{id}/reserve', '/printer/pause']],
  ])('%s', (_, query, wanted) => {
    expect(found(query)).toEqual(expect.arrayContaining(wanted));
  });

  test.each(['list the weather for tomorrow', 'delete my horoscope'])('nothing fits "%s"', (query) => {
    expect(found(query)).toEqual([]);
  });
});

test("the right operation is among the first five for 90% of Cakto's held-out intents", async () => {
  expect(shareWithin(await tryIntents(join(ROOT, 'openapi/cakto'), 'cakto.held-out'), 5)).toBeGreaterThanOrEqual(0.9);
});
