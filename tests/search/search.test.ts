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

test("the right operation is among the first five for 90% of Cakto's intents", async () => {
  expect(shareWithin(await tryIntents(join(ROOT, 'openapi/cakto'), 'cakto.tuning'), 5)).toBeGreaterThanOrEqual(0.9);
});
