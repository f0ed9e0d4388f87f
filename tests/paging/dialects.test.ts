// Listings as well-known APIs and frameworks page them, compiled with no overlay and read both ways.
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { compile } from '../../generator/compile.js';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { useApi } from '../api/harness.js';
import { asFile, scratch } from '../support/cli.js';
import { contractOf, inQuery, json, record, replying, text, whole } from '../support/contracts.js';
import { follow, records, walk } from './listings.js';

const world = useApi();
const ALL = records(12, 100);
const list = { type: 'array', items: record({ id: whole }) };
const flag = { type: 'boolean' };
const from = (start = 0) => ALL.slice(Number(start), Number(start) + 5);
const past = (id) => from(id === undefined ? 0 : id - 99);
/** Where the next page starts, if there is one. */
const next = (start = 0) => (Number(start) + 5 < ALL.length ? String(Number(start) + 5) : undefined);
const link = (name, start) => next(start) && `https://a.invalid/a?${name}=${next(start)}`;

const get = (query, reply) => ({
  get: { parameters: Object.entries(query).map(([name, schema]) => inQuery(name, schema)), ...replying(reply) },
});
const post = (fields, reply) => ({
  post: { 'x-mcp': { risk: 'read' }, requestBody: json(record(fields)), ...replying(reply) },
});

const DIALECTS = {
  'a link in a contract with no parameters': [
    get({}, record({ data: list, next_page_url: text })),
    ({ page }) => ({ data: from(page), next_page_url: link('page', page) ?? null }),
  ],
  "OData's undeclared token": [
    get({ $top: whole }, record({ value: list, '@odata.nextLink': text })),
    ({ $skiptoken }) => ({ value: from($skiptoken), '@odata.nextLink': link('$skiptoken', $skiptoken) }),
  ],
  'OData 2': [
    get({ $skiptoken: text }, record({ d: record({ results: list, __next: text }) })),
    ({ $skiptoken }) => ({ d: { results: from($skiptoken), __next: link('$skiptoken', $skiptoken) } }),
  ],
  HAL: [
    get({ page: whole }, record({ _embedded: record({ things: list }), page: record({ totalPages: whole }) })),
    ({ page = 0 }) => ({ _embedded: { things: from(page * 5) }, page: { number: Number(page), totalPages: 3 } }),
  ],
  "Spring's pageable": [
    get({ pageable: record({ page: whole, size: whole }) }, record({ content: list, last: flag })),
    ({ page = 0 }) => ({ content: from(page * 5), number: Number(page), last: page >= 2 }),
  ],
  'a bare after': [get({ after: text, limit: whole }, list), ({ after }) => past(after)],
  since_id: [get({ since_id: text }, record({ orders: list })), ({ since_id }) => ({ orders: past(since_id) })],
  'first and max': [get({ first: whole, max: whole }, list), ({ first }) => from(first)],
  Kubernetes: [
    get({ continue: text }, record({ items: list, metadata: record({ continue: text }) })),
    ({ continue: at }) => ({ items: from(at), metadata: { continue: next(at) } }),
  ],
  'a cursor that outlasts the stream': [
    get({ cursor: text }, record({ tickets: list, after_cursor: text, end_of_stream: flag })),
    ({ cursor }) => ({ tickets: from(cursor), after_cursor: next(cursor) ?? 'end', end_of_stream: !next(cursor) }),
  ],
  'a cursor called offset': [
    get({ offset: text }, record({ records: list, offset: text })),
    ({ offset = 'c0' }) => ({ records: from(offset.slice(1)), offset: next(offset.slice(1))?.replace(/^/, 'c') }),
  ],
  'a total of 0 where nothing was counted': [
    get({ offset: whole }, record({ data: list, total: whole })),
    ({ offset }) => ({ data: from(offset), total: 0 }),
  ],
  Elasticsearch: [
    post({ from: whole, size: whole }, record({ hits: record({ hits: list }) })),
    (asked) => ({ timed_out: false, hits: { total: { value: 10, relation: 'gte' }, hits: from(asked.from) } }),
  ],
  DynamoDB: [
    post({ ExclusiveStartKey: { type: 'object' } }, record({ Items: list, LastEvaluatedKey: { type: 'object' } })),
    ({ ExclusiveStartKey: key }) => ({ Items: from(key?.N), LastEvaluatedKey: next(key?.N) && { N: next(key?.N) } }),
  ],
  'two lists, of which one is counted': [
    post({ options: record({ offset: whole }) }, record({ accounts: list, payments: list, total_payments: whole })),
    ({ options }) => ({ accounts: [{ id: 1 }], payments: from(options?.offset), total_payments: 12 }),
  ],
  'a starting_after that is no id': [
    post({ starting_after: text }, record({ data: list, pages: record({ next: record({ starting_after: text }) }) })),
    ({ starting_after: at }) => ({ data: from(at), pages: { next: next(at) && { starting_after: next(at) } } }),
  ],
};
const OTHERS = { filtered: [get({ status: text }, list)] };

const tools = {};
beforeAll(async () => {
  const rows = Object.entries({ ...DIALECTS, ...OTHERS });
  const paths = rows.map(([, [item]], index) => {
    const [[method, operation]] = Object.entries(item);
    return [`/a${index}`, { [method]: { operationId: `row${index}`, ...operation } }];
  });
  const out = join(scratch(), 'generated');
  await compile({ contract: asFile(contractOf(Object.fromEntries(paths))), name: 'api', out });
  const compiled = loadFolder(out);
  for (const [index, [name]] of rows.entries()) tools[name] = await compiled.loadTool(`row${index}`);
});

it.each(Object.entries(DIALECTS))('%s', async (name, [item, answer]) => {
  world.api.reply = ({ query, body }) => ({ body: answer(body ? JSON.parse(body) : Object.fromEntries(query)) });
  const [{ call }, args] = [world.open(), item.post ? { body: {} } : {}];
  expect(await follow(call, tools[name], args)).toEqual(ALL);
  expect(await walk(call, tools[name], args)).toEqual(ALL);
});

it.each([
  ['keeps a filter that the link forgets', ({ status }) => status === 'paid'],
  ['drops a filter that the API refuses beside its cursor', ({ status, page_info }) => !(status && page_info)],
])('%s', async (_, isTaken) => {
  world.api.reply = ({ query }) => {
    const asked = Object.fromEntries(query);
    const onward = link('page_info', asked.page_info);
    return isTaken(asked)
      ? { body: from(asked.page_info), headers: onward ? { link: `<${onward}>; rel="next"` } : {} }
      : { status: 400 };
  };
  expect(await walk(world.open().call, tools.filtered, { query: { status: 'paid' } })).toEqual(ALL);
});

it.each([
  ['a search that timed out', 'Elasticsearch', { timed_out: true, hits: { hits: [] } }],
  ['an error beside an empty list', 'since_id', { status: 'OVER_QUERY_LIMIT', orders: [] }],
  ['a since_id in a list that has the newest first', 'since_id', { orders: from().toReversed() }],
  ['a cursor that no parameter takes', 'filtered', { data: from(), scroll_id: 'c1' }],
])('gives no total for %s', async (_, name, body) => {
  world.script({ body });
  await expect(walk(world.open().call, tools[name])).rejects.toThrow();
  expect(world.api.requests).toHaveLength(1);
});
