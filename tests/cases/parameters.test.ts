import { json, list, object, ref, refuses, sends, table, takes, text, whole } from './table.js';

const COLOURS = ['blue', 'black'];
const RGB = { R: 100, G: 200 };

/** The specification's own table of styles: what a string, an array and an object become. */
const styled = (where, style, explode, ...written) => {
  const base = `/${where}-${style}-${explode}`;
  const part = { path: 'path_params', header: 'headers', cookie: 'cookies' }[where] ?? where;
  const sent = (wire) =>
    ({ path: { url: `${base}/${wire}` }, query: { url: `${base}?${wire}` }, header: { headers: { c: wire } } })[
      where
    ] ?? {
      headers: { cookie: wire },
    };
  const calls = ['blue', COLOURS, RGB].flatMap((value, index) =>
    written[index] ? sends({ [part]: { c: value } }, sent(written[index])) : [],
  );
  const route = `GET ${base}${where === 'path' ? '/{c}' : ''}`;
  return [`${style} in a ${where}, explode ${explode}`, route, takes(where, 'c', {}, { style, explode }), ...calls];
};

const inJson = (schema) => ({ content: { 'application/json': { schema } } });

table(
  'parameters',
  [
    styled('path', 'simple', false, 'blue', 'blue,black', 'R,100,G,200'),
    styled('path', 'simple', true, 'blue', 'blue,black', 'R=100,G=200'),
    styled('path', 'label', false, '.blue', '.blue,black', '.R,100,G,200'),
    styled('path', 'label', true, '.blue', '.blue.black', '.R=100.G=200'),
    styled('path', 'matrix', false, ';c=blue', ';c=blue,black', ';c=R,100,G,200'),
    styled('path', 'matrix', true, ';c=blue', ';c=blue;c=black', ';R=100;G=200'),
    styled('query', 'form', false, 'c=blue', 'c=blue,black', 'c=R,100,G,200'),
    styled('query', 'form', true, 'c=blue', 'c=blue&c=black', 'R=100&G=200'),
    styled('query', 'spaceDelimited', false, '', 'c=blue%20black', 'c=R%20100%20G%20200'),
    styled('query', 'pipeDelimited', false, '', 'c=blue%7Cblack', 'c=R%7C100%7CG%7C200'),
    styled('query', 'pipeDelimited', true, '', 'c=blue&c=black'),
    styled('query', 'deepObject', true, '', '', 'c%5BR%5D=100&c%5BG%5D=200'),
    styled('header', 'simple', false, 'blue', 'blue,black', 'R,100,G,200'),
    styled('header', 'simple', true, 'blue', 'blue,black', 'R=100,G=200'),
    styled('cookie', 'form', false, 'c=blue', 'c=blue,black', 'c=R,100,G,200'),
    styled('cookie', 'cookie', true, 'c=blue', 'c=blue; c=black', 'R=100; G=200'),
    [
      'a value in a media type, in every location',
      'GET /content/{p}',
      { parameters: ['path', 'query', 'header', 'cookie'].map((at) => ({ in: at, name: at[0], ...inJson({}) })) },
      sends(
        { path_params: { p: [1] }, query: { q: { a: 'b&c' } }, headers: { h: { a: 'ã€' } }, cookies: { c: 'x' } },
        {
          url: '/content/%5B1%5D?q=%7B%22a%22%3A%22b%26c%22%7D',
          headers: { h: '{"a":"\\u00e3\\u20ac"}', cookie: 'c=%22x%22' },
        },
      ),
    ],
    [
      'allowReserved keeps what cannot end the value',
      'GET /reserved',
      takes('query', 'q', text, { allowReserved: true }),
      sends({ query: { q: 'a/b:c,d?e@f%20g' } }, { url: '/reserved?q=a/b:c,d?e@f%20g' }),
      sends({ query: { q: 'a&b#c+d 5%' } }, { query: [['q', 'a&b#c+d 5%']] }),
    ],
    [
      'a comma within an item is not a delimiter',
      'GET /commas',
      takes('query', 'q', list(text), { explode: false }),
      sends({ query: { q: ['a,b', 'c'] } }, { url: '/commas?q=a%2Cb,c' }),
    ],
    ['an empty value', 'GET /empty', takes('query', 'q', text), sends({ query: { q: '' } }, { url: '/empty?q=' })],
    [
      'null for an optional parameter that may be null is left out',
      'GET /nullable',
      takes('query', 'q', { anyOf: [whole, { type: 'null' }] }),
      sends({ query: { q: null } }, { url: '/nullable' }),
      sends({ query: { q: 0 } }, { url: '/nullable?q=0' }),
    ],
    [
      'a small or large number has no exponent',
      'GET /numbers/{n}',
      { parameters: ['path', 'query'].map((at) => ({ in: at, name: 'n', schema: { type: 'number' } })) },
      sends({ path_params: { n: 0 }, query: { n: 0.0000001 } }, { url: '/numbers/0?n=0.0000001' }),
      sends({ path_params: { n: -1.5 }, query: { n: 1.5e21 } }, { url: '/numbers/-1.5?n=1500000000000000000000' }),
    ],
    [
      'a 64-bit id as its digits',
      'DELETE /ids/{id}',
      takes('path', 'id', { ...whole, format: 'int64', minimum: 1 }),
      ['9223372036854775807', '1234567890123456800'].map((id) => sends({ path_params: { id } }, { url: `/ids/${id}` })),
      refuses({ path_params: { id: 2 ** 53 } }, 'id'),
    ],
    [
      'a 64-bit integer in a body, as its digits',
      'POST /ids',
      json(object({ id: whole })),
      sends({ body: { id: '1234567890123456800' } }, { body: '{"id":1234567890123456800}' }),
    ],
    [
      'a long integer that the schema lists',
      'POST /pinned',
      json(object({ shard: { enum: [1, 2 ** 53] }, kind: { const: 1e18 }, id: whole })),
      sends(
        { body: { shard: 2 ** 53, kind: 1e18 } },
        { body: '{"shard":9007199254740992,"kind":1000000000000000000}' },
      ),
      refuses({ body: { shard: 2 ** 53, id: 2 ** 53 } }, 'body.id'),
    ],
    [
      'several values in one segment, beside literals',
      'GET /files/{name}.{ext}:read',
      { parameters: ['name', 'ext'].map((name) => ({ in: 'path', name, schema: text })) },
      sends({ path_params: { name: '$& {ext}', ext: 'pdf' } }, { url: '/files/%24%26%20%7Bext%7D.pdf:read' }),
      sends({ path_params: { name: 'v1.2', ext: 'tar.gz' } }, { url: '/files/v1.2.tar.gz:read' }),
    ],
    [
      'one value twice, and a slash at the end',
      'GET /twice/{id}/copy/{id}/',
      takes('path', 'id', whole),
      sends({ path_params: { id: 7 } }, { url: '/twice/7/copy/7/' }),
    ],
    [
      'a fixed query in the path',
      'GET /fixed?beta=true',
      takes('query', 'q', text),
      sends({ query: { q: 'a' } }, { url: '/fixed?beta=true&q=a' }),
    ],
    [
      'a free-form object spreads into the query',
      'GET /free',
      takes('query', 'extra', { type: 'object', additionalProperties: text }),
      sends({ query: { extra: { a: '1', 'b c': '2' } } }, { url: '/free?a=1&b%20c=2' }),
    ],
    [
      'an object by reference, also as JSON text',
      'GET /pageable',
      takes('query', 'pageable', ref('Pageable')),
      [{ page: 0, sort: ['a,asc', 'b'] }, '{"page":0,"sort":["a,asc","b"]}'].map((pageable) =>
        sends({ query: { pageable } }, { url: '/pageable?page=0&sort=a%2Casc&sort=b' }),
      ),
    ],
    [
      'names that every object has',
      'GET /inherited',
      { parameters: ['constructor', 'toString', '__proto__'].map((name) => ({ in: 'query', name, schema: text })) },
      sends({}, { url: '/inherited' }),
      sends(
        { query: JSON.parse('{"__proto__":"a","constructor":"b"}') },
        { url: '/inherited?__proto__=a&constructor=b' },
      ),
    ],
    [
      'a default is not sent, and does not stand in for a required value',
      'GET /defaults',
      takes('query', 'v', { ...text, default: '1' }, { required: true }),
      refuses({}, 'query.v'),
    ],
    [
      'a header in any case, and never with a line break',
      'GET /header',
      takes('header', 'X-Note', text),
      sends({ headers: { 'x-note': 'a b' } }, { headers: { 'x-note': 'a b' } }),
      refuses({ headers: { 'X-Note': 'a\r\nX-Admin: 1' } }, 'X-Note'),
    ],
    [
      'an idempotency header that the caller gives',
      'POST /keyed',
      takes('header', 'Idempotency-Key', text, { required: true }),
      sends({ headers: { 'idempotency-key': 'mine' } }, { headers: { 'idempotency-key': 'mine' } }),
      refuses({ headers: { 'Idempotency-Key': ' ' } }, 'Idempotency-Key'),
    ],
    [
      'a cookie cannot add another',
      'GET /cookie',
      takes('cookie', 'a', text),
      sends({ cookies: { a: '1; admin=1' } }, { headers: { cookie: 'a=1%3B%20admin%3D1' } }),
    ],
    [
      'the whole query as one parameter',
      'GET /whole',
      takes('querystring', 'q', undefined, inJson(object({ a: whole }))),
      sends({ query: { q: { a: 1 } } }, { url: '/whole?%7B%22a%22%3A1%7D' }),
    ],
  ],
  { openapi: '3.2.0', components: { schemas: { Pageable: object({ page: whole, sort: list(text) }) } } },
);

const server = (url, variables) => ({ servers: [{ url, variables }] });

table(
  'servers',
  [
    ['a base path with a slash at its end', 'GET /a', {}, sends({}, { url: '/api/v1/a' })],
    ['the root', 'GET /', {}, sends({}, { url: '/api/v1/' })],
    ['a literal beyond ASCII', 'GET /cobranças/a%20b', {}, sends({}, { url: '/api/v1/cobran%C3%A7as/a%20b' })],
    [
      'OData',
      "GET /Users('{id}')/$count",
      takes('path', 'id', text),
      sends({ path_params: { id: 'a@b.c' } }, { url: "/api/v1/Users('a%40b.c')/$count" }),
    ],
    ['one with no base path', 'GET /b', server('http://127.0.0.1:1'), sends({}, { url: '/b' })],
    ['a relative one', 'GET /c', server('/v2'), sends({}, { url: '/v2/c' })],
    [
      'variables that hold a host and a path',
      'GET /d',
      server('{scheme}://{host}{base}', {
        scheme: { default: 'http', enum: ['https', 'http'] },
        host: { default: '127.0.0.1:1' },
        base: { default: '/x/y' },
      }),
      sends({}, { url: '/x/y/d' }),
    ],
  ],
  server('http://127.0.0.1:1/api/v1/'),
);

const collection = (collectionFormat, wire) => [
  `collectionFormat ${collectionFormat}`,
  `GET /${collectionFormat}`,
  takes('query', 'c', undefined, { ...list(text), collectionFormat }),
  sends({ query: { c: COLOURS } }, { url: `/v1/${collectionFormat}?${wire}` }),
];

table(
  'Swagger 2.0',
  [
    collection('csv', 'c=blue,black'),
    collection('ssv', 'c=blue%20black'),
    collection('tsv', 'c=blue%09black'),
    collection('pipes', 'c=blue%7Cblack'),
    collection('multi', 'c=blue&c=black'),
    [
      'a list in a form is csv unless it says otherwise',
      'POST /form',
      { consumes: ['application/x-www-form-urlencoded'], ...takes('formData', 'c', undefined, list(text)) },
      sends({ body: { c: COLOURS } }, { body: 'c=blue,black' }),
    ],
    [
      'a file',
      'POST /file',
      { consumes: ['multipart/form-data'], ...takes('formData', 'f', undefined, { type: 'file' }) },
      sends({ body: { f: 'aGk=' } }, { body_includes: ['name="f"; filename=', '\r\n\r\nhi\r\n'] }),
    ],
    [
      'a body with no consumes is JSON, and x-nullable admits null',
      'POST /body',
      takes('body', 'payload', object({ a: { ...text, 'x-nullable': true } })),
      sends({ body: { a: null } }, { json: { a: null }, headers: { 'content-type': 'application/json' } }),
    ],
  ],
  { swagger: '2.0', host: '127.0.0.1:1', basePath: '/v1/', schemes: ['http'] },
);

const named = (name) => ({ path_params: { name } });
const spanning = (more) => takes('path', 'name', text, more);
const MULTI = { 'x-multi-segment': true };

table('a path value with slashes', [
  ...[
    ['/plus', '{+name}'],
    ['/greedy', '{name+}'],
    ['/stars', '{name=**}'],
    ['/extension', '{name}', MULTI],
    ['/reserved', '{name}', { allowReserved: true }],
  ].map(([base, variable, more]) => [
    `keeps them in ${base}/${variable}`,
    `GET ${base}/${variable}`,
    spanning(more),
    sends(named('a/b c/d?e#f'), { url: `${base}/a/b%20c/d%3Fe%23f` }),
    sends(named('/a//b/'), { url: `${base}/%2Fa%2F%2Fb%2F` }),
    ['..', 'a/../b', 'a/.', '/', 'a\\..\\b'].map((name) => refuses(named(name), 'path.name')),
  ]),
  [
    'cannot reach a longer operation',
    'GET /branches/{name}',
    spanning(MULTI),
    sends(named('protection/a'), { url: '/branches/protection/a' }),
    ['a/protection', 'a/b/c/protection', 'a/b:lock'].map((name) => refuses(named(name), 'another operation')),
  ],
  [
    'may come before a fixed segment',
    'GET /branches/{name}/protection',
    spanning(MULTI),
    sends(named('a/b'), { url: '/branches/a/b/protection' }),
  ],
  [
    'may come before a verb',
    'GET /branches/{+name}:lock',
    spanning(),
    sends(named('a/b'), { url: '/branches/a/b:lock' }),
  ],
  [
    'cannot fill the variables of another',
    'GET /files/{+name}',
    spanning(),
    refuses(named('a/1'), '/files/{name}/{v}'),
  ],
  [
    'has them encoded where unmarked',
    'GET /files/{name}/{v}',
    {},
    sends({ path_params: { name: 'a/b', v: '1' } }, { url: '/files/a%2Fb/1' }),
  ],
  [
    'is told from its twin by a pattern',
    'GET /v1/{+name}',
    takes('path', 'name', { ...text, pattern: '^topics/[^/]+$' }),
    sends(named('topics/a'), { url: '/v1/topics/a' }),
    refuses(named('queues/a'), 'path.name'),
  ],
  [
    'stays one segment in a twin with no pattern',
    'GET /v1/{+queue}',
    {},
    sends({ path_params: { queue: 'topics/a' } }, { url: '/v1/topics%2Fa' }),
  ],
]);

table(
  'values that the server fills in',
  [
    [
      "the query of the server's address, and the overlay's headers",
      'GET /filled',
      {
        parameters: [
          { in: 'query', name: 'api-version', required: true, schema: text },
          { in: 'query', name: 'q', schema: text },
          { in: 'header', name: 'Shop-Version', required: true, schema: text },
        ],
      },
      sends({ query: { q: 'a' } }, { url: '/shop/filled?api-version=2&q=a', headers: { 'shop-version': '7' } }),
      sends({ query: { 'api-version': '2' }, headers: { 'Shop-Version': '7' } }, { url: '/shop/filled?api-version=2' }),
      refuses({ query: { 'api-version': '3' } }, 'set by the server'),
    ],
    [
      "the query of an operation's own server",
      'GET /own',
      { servers: [{ url: 'http://127.0.0.1:1/files/?v=1' }] },
      sends({}, { url: '/files/own?v=1' }),
    ],
    [
      'a required header with one value, and not an optional one',
      'GET /constant',
      {
        parameters: [
          { in: 'header', name: 'X-Format', required: true, schema: { const: 2 } },
          { in: 'header', name: 'X-Force', schema: { enum: ['yes'] } },
        ],
      },
      ...[{}, { 'x-format': 2 }].map((headers) =>
        sends({ headers }, { headers: { 'x-format': '2', 'x-force': undefined } }),
      ),
    ],
  ],
  { servers: [{ url: 'http://127.0.0.1:1/shop?api-version=2' }], 'x-mcp': { headers: { 'Shop-Version': 7 } } },
);
