import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { gives, list, object, sends, table, takes, text, whole } from './table.js';

const as = (type, body, more) => ({ headers: { 'content-type': type }, body, ...more });
const packed = (coding, body) => gives({ headers: { 'content-encoding': coding }, body }, { data: { a: 1 } });
const answers = (type, schema) => ({ responses: { 200: { description: '', content: { [type]: { schema } } } } });
const listing = (properties, ...names) => ({
  parameters: names.map((name) => ({ in: 'query', name, schema: /cursor|after|token/i.test(name) ? text : whole })),
  ...answers('application/json', object({ ...properties, items: list(object({ id: text })) })),
});
const ITEMS = [{ id: 'a' }, { id: 'b' }];
const page = (rest, next_query, query) =>
  gives({ body: { items: ITEMS, ...rest } }, { data: ITEMS, pagination: { has_more: true, next_query } }, { query });

table('replies', [
  [
    'empty',
    'DELETE /empty/{id}',
    {},
    [200, 202, 204].map((status) => gives({ status, body: '' }, { data: null }, { path_params: { id: 'a' } })),
  ],
  ['to a HEAD', 'HEAD /head', {}, gives({}, { http_status: 200 })],
  [
    'bare values',
    'GET /bare',
    {},
    ['0', 'false', 'null', '"a"', '[]'].map((body) => gives({ body }, { data: JSON.parse(body) })),
  ],
  [
    'JSON under other labels',
    'GET /labels',
    {},
    [
      'application/hal+json',
      'APPLICATION/JSON;charset="utf-8"',
      'text/plain',
      'text/html',
      'application/octet-stream',
    ].map((type) => gives(as(type, '{"a":1}'), { data: { a: 1 } })),
    gives({ body: '\ufeff{"a":1}' }, { data: { a: 1 } }),
  ],
  ['plain text under the label of JSON', 'POST /ok', {}, gives({ body: 'OK' }, { data: 'OK' })],
  [
    'a line for each item',
    'GET /lines',
    {},
    gives(as('application/x-ndjson', '{"a":1}\n{"a":2}\n'), { data: [{ a: 1 }, { a: 2 }] }),
  ],
  [
    'charsets',
    'GET /charsets',
    {},
    gives(as('text/csv; charset=ISO-8859-1', Buffer.from('ação', 'latin1')), { data: 'ação' }),
    gives(as('application/json; charset=utf-16le', Buffer.from('"ação"', 'utf16le')), { data: 'ação' }),
    gives(as('application/json; charset=utf8mb4', '"ação"'), { data: 'ação' }),
  ],
  [
    'compression',
    'GET /packed',
    {},
    packed('gzip', gzipSync('{"a":1}')),
    packed('br', brotliCompressSync('{"a":1}')),
    packed('deflate', deflateSync('{"a":1}')),
    packed('gzip, br', brotliCompressSync(gzipSync('{"a":1}'))),
    packed('identity', '{"a":1}'),
  ],
  [
    'a page that was asked for',
    'GET /page',
    answers('text/html'),
    gives(as('text/html', '<html>a</html>'), { data: '<html>a</html>' }),
  ],
  [
    'a page that is offered beside JSON',
    'GET /either',
    { responses: { 200: { description: '', content: { 'text/html': {}, 'application/json': {} } } } },
    sends({}, { headers: { accept: 'application/json' } }),
  ],
  [
    'the declared type is asked for',
    'GET /vendor',
    answers('application/vnd.a+json'),
    sends({}, { headers: { accept: 'application/vnd.a+json' } }),
  ],
  [
    'with no declared type, any is taken',
    'GET /undeclared',
    {},
    gives(as('application/xml', '<a>1</a>'), { data: '<a>1</a>' }),
    gives(as('application/x-pem-file', '-----BEGIN'), { data: '-----BEGIN' }),
  ],
  [
    'bytes',
    'GET /pdf',
    answers('application/pdf'),
    gives(as('application/pdf', Buffer.from([0, 255])), { data: { content_type: 'application/pdf', base64: 'AP8=' } }),
  ],
  [
    'digits, and keys that every object has',
    'POST /digits',
    {},
    {
      reply: { body: '{"__proto__":{"a":10.50},"n":1e400}' },
      expect: { result_includes: ['{"__proto__":{"a":10.50},"n":1e400}'] },
    },
  ],
  [
    'a new record with only an address',
    'POST /made',
    {},
    gives({ status: 201, headers: { location: '/made/7' }, body: '' }, { location: '/made/7' }),
  ],
  ['pages by number', 'GET /pages', listing({ total: whole }, 'page', 'per_page'), page({ total: 5 }, { page: 2 })],
  [
    'pages by offset',
    'GET /offsets',
    listing({ total: whole }, 'offset', 'limit'),
    page({ total: 5 }, { offset: 4 }, { offset: 2 }),
  ],
  [
    'pages by cursor',
    'GET /cursors',
    listing({ nextPageToken: text }, 'pageToken'),
    page({ nextPageToken: 't' }, { pageToken: 't' }),
  ],
  [
    'pages by last item',
    'GET /last',
    listing({ has_more: { type: 'boolean' } }, 'starting_after'),
    page({ has_more: true }, { starting_after: 'b' }),
  ],
  [
    'pages by a Link that is not declared',
    'GET /links',
    takes('query', 'since', whole),
    gives(
      { headers: { link: '</links?since=1>; rel="prev", </links?since=9>; rel="next"' }, body: ITEMS },
      { pagination: { has_more: true, next_query: { since: 9 } } },
    ),
  ],
]);

const schemes = {
  bearer: { type: 'http', scheme: 'Bearer' },
  basic: { type: 'http', scheme: 'basic' },
  head: { type: 'apiKey', in: 'header', name: 'X-Key' },
  query: { type: 'apiKey', in: 'query', name: 'key' },
  jar: { type: 'apiKey', in: 'cookie', name: 'sid' },
};
const secured = (...security) => ({
  security: security.map((names) => Object.fromEntries(names.map((name) => [name, []]))),
});

table(
  'authentication',
  [
    [
      'the default of the contract',
      'GET /default',
      {},
      sends({}, { headers: { authorization: 'Bearer bearer-secret' } }),
    ],
    ['none', 'GET /open', secured(), sends({}, { headers: { authorization: undefined } })],
    ['optional', 'GET /optional', secured([], ['head']), sends({}, { headers: { 'x-key': 'head-secret' } })],
    [
      'the alternative that is set',
      'GET /either',
      secured(['basic'], ['head']),
      sends({}, { headers: { authorization: undefined, 'x-key': 'head-secret' } }),
    ],
    [
      'three together, beside the cookies of the caller',
      'GET /all',
      { ...secured(['head', 'query', 'jar']), ...takes('cookie', 'a', text) },
      sends(
        { cookies: { a: '1' } },
        { url: '/all?key=query%2Bsecret', headers: { 'x-key': 'head-secret', cookie: 'sid=jar-secret; a=1' } },
      ),
    ],
    [
      'a key that the reply repeats is masked',
      'GET /echo',
      secured(['query']),
      gives(
        { body: { self: '/echo?key=query%2bsecret', key: 'query+secret' } },
        { data: { self: '/echo?key=********', key: '********' } },
      ),
    ],
  ],
  {
    ...secured(['bearer']),
    components: { securitySchemes: schemes },
    env: {
      API_TOKEN_BEARER: 'bearer-secret',
      API_TOKEN_HEAD: 'head-secret',
      API_TOKEN_QUERY: 'query+secret',
      API_TOKEN_JAR: 'jar-secret',
    },
  },
);
