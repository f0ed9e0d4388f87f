import { body, json, list, object, passes, refuses, sends, table, text, whole } from './table.js';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
const FILE = { type: 'string', format: 'binary' };
const BYTES = Buffer.from([0, 255, 13, 10, 128]);
const typed = (mediaType, more) => ({ headers: { 'content-type': mediaType }, ...more });

const JSON_TYPES = [
  'application/merge-patch+json',
  'application/vnd.api+json',
  'application/json; charset=utf-8',
  'application/vnd.shop.v2+json;version=2',
  'text/json',
];

table('bodies', [
  ...JSON_TYPES.map((mediaType, index) => [
    mediaType,
    `PATCH /json${index}`,
    body(mediaType, object({ a: {} })),
    sends({ body: { a: null } }, typed(mediaType, { json: { a: null } })),
  ]),
  ...['*/*', 'application/*+json'].map((range, index) => [
    `an object under ${range}`,
    `POST /range${index}`,
    body(range, object({ a: whole })),
    sends({ body: { a: 1 } }, typed('application/json', { json: { a: 1 } })),
  ]),
  [
    'JSON or a file under */* with no schema',
    'POST /anything',
    body('*/*'),
    passes({ a: 1 }, [1], { base64: 'aGk=', other: 1 }),
    sends({ body: '{"a":2}' }, typed('application/json', { json: { a: 2 } })),
    sends({ body: BYTES.toString('base64') }, typed('application/octet-stream', { bytes: BYTES })),
    sends({ body: { base64: 'aGk=', contentType: 'text/csv' } }, typed('text/csv', { body: 'hi' })),
    refuses({ body: '/etc/hosts' }, 'base64'),
  ],
  [
    'bytes that are described by their fields',
    'POST /described-bytes',
    body('application/octet-stream', object({ a: whole }, 'a')),
    sends({ body: { a: 1 } }, typed('application/octet-stream', { json: { a: 1 } })),
    sends({ body: { base64: BYTES.toString('base64') } }, { bytes: BYTES }),
    refuses({ body: { a: 'one' } }, 'body'),
  ],
  [
    'JSON among other types',
    'POST /choice',
    { requestBody: { content: { 'application/xml': {}, [FORM]: {}, 'application/json': {} } } },
    sends({ body: { a: [1] } }, typed('application/json', { json: { a: [1] } })),
  ],
  ['values that are empty or false', 'POST /falsy', json({}), passes({}, [], '', 0, false, null)],
  ['text that looks like JSON stays text', 'POST /text-in-json', json(text), passes('{"a":1}', 'true', '12')],
  [
    'an object as JSON text, with its digits',
    'POST /stringified',
    json(object({ amount: { type: 'number' }, id: whole })),
    sends({ body: '{"amount":10.50,"id":9007199254740993}' }, { body: '{"amount":10.50,"id":9007199254740993}' }),
  ],
  [
    'keys named like our own arguments, or like those of every object',
    'POST /keys',
    json(object({ body: text, confirm: text, constructor: text })),
    passes({ body: 'a', confirm: 'b' }, JSON.parse('{"__proto__":{"a":1},"constructor":"c"}')),
  ],
  [
    '__proto__ as a key of a map',
    'POST /proto-map',
    json({ type: 'object', additionalProperties: whole }),
    passes(JSON.parse('{"__proto__":1}')),
  ],
  [
    'an optional body that is left out',
    'POST /optional',
    json(object({ a: text }, 'a')),
    sends({}, { body: '', headers: { 'content-type': undefined, 'content-length': '0' } }),
  ],
  [
    'a required body that is left out',
    'POST /required',
    { requestBody: { ...json(object({ a: text })).requestBody, required: true } },
    refuses({}, 'body'),
    passes({}),
  ],
  ['a body on a DELETE', 'DELETE /many', json(list(whole)), passes([1, 2])],
  ['a body on a GET', 'GET /search', json(object({ q: text })), passes({ q: 'ação 😀' })],
  [
    'a body where none is declared',
    'POST /none',
    {},
    sends({ body: {} }, { body: '' }),
    refuses({ body: { a: 1 } }, 'body'),
  ],
  [
    'a form with no encoding',
    'POST /form',
    body(FORM, object({ s: text, o: object({}), l: list(whole), b: {} })),
    sends(
      { body: { s: 'a+b &é', o: { k: 1 }, l: [1, 2], b: false } },
      typed(FORM, { body: 's=a%2Bb%20%26%C3%A9&o=%7B%22k%22%3A1%7D&l=1&l=2&b=false' }),
    ),
  ],
  [
    'a form with a list of objects and a null',
    'POST /form-list',
    body(FORM, { allOf: [object({ l: list(object({})) }), object({ n: {} })] }),
    sends(
      { body: { l: [{ a: 1 }, { a: 2 }], n: null } },
      {
        form: [
          ['l', '{"a":1}'],
          ['l', '{"a":2}'],
          ['n', ''],
        ],
      },
    ),
  ],
  [
    'a form with an exploded object and a delimited list',
    'POST /form-styles',
    body(FORM, object({}), { encoding: { o: { style: 'form', explode: true }, l: { style: 'pipeDelimited' } } }),
    sends(
      { body: { o: { a: 1 }, l: [1, 2] } },
      {
        form: [
          ['a', '1'],
          ['l', '1|2'],
        ],
      },
    ),
  ],
  [
    'scalars in a multipart body',
    'POST /scalars',
    body(MULTIPART, object({ n: whole, b: { type: 'boolean' }, s: { ...text, format: 'byte' } })),
    sends(
      { body: { n: 0, b: false, s: 'aGk=' } },
      { body_includes: ['name="n"\r\n\r\n0\r\n', 'name="b"\r\n\r\nfalse\r\n', '\r\n\r\naGk=\r\n'] },
    ),
  ],
  [
    'a list of operations',
    'PATCH /json-patch',
    body('application/json-patch+json', list(object({ op: text }, 'op'))),
    sends({ body: [{ op: 'remove' }] }, typed('application/json-patch+json', { json: [{ op: 'remove' }] })),
    sends({ body: '[{"op":"remove"}]' }, { json: [{ op: 'remove' }] }),
  ],
  [
    'a form with lists of objects in brackets',
    'POST /deep-form',
    body(FORM, object({ items: list(object({})) }), { encoding: { items: { style: 'deepObject', explode: true } } }),
    sends({ body: { items: [{ tax: ['a'] }] } }, { form: [['items[0][tax][0]', 'a']] }),
  ],
  [
    'files in a multipart body, with their declared type',
    'POST /files',
    body(MULTIPART, object({ files: list(FILE) }), { encoding: { files: { contentType: 'image/png, image/gif' } } }),
    sends(
      { body: { files: ['b25l', { base64: 'dHdv', filename: 'ação".gif', contentType: 'image/gif' }] } },
      {
        body_includes: [
          'name="files"; filename="files"\r\nContent-Type: image/png\r\n\r\none\r\n',
          'filename="ação%22.gif"\r\nContent-Type: image/gif\r\n\r\ntwo\r\n',
        ],
      },
    ),
    refuses({ body: { files: ['/tmp/report.pdf'] } }, 'files'),
  ],
  [
    'a file as 3.1 describes it, optional and nullable',
    'POST /file-3-1',
    body(MULTIPART, object({ f: { anyOf: [{ ...text, contentMediaType: 'image/png' }, { type: 'null' }] } })),
    sends({ body: { f: 'b25l' } }, { body_includes: ['name="f"; filename="f"', '\r\n\r\none\r\n'] }),
  ],
  [
    'a part with its own type',
    'POST /parts',
    body(MULTIPART, object({ tags: list(text), csv: text }), {
      encoding: { tags: { contentType: 'application/json' }, csv: { contentType: 'text/csv' } },
    }),
    sends(
      { body: { tags: ['a', 'b'], csv: 'x,y' } },
      { body_includes: ['application/json\r\n\r\n["a","b"]\r\n', 'text/csv\r\n\r\nx,y\r\n'] },
    ),
  ],
  [
    'an object part with a +json type',
    'POST /json-part',
    body(MULTIPART, object({ meta: object({}) }), { encoding: { meta: { contentType: 'application/ld+json' } } }),
    sends({ body: { meta: { a: 1 } } }, { body_includes: ['application/ld+json\r\n\r\n{"a":1}\r\n'] }),
  ],
  [
    'bytes',
    'PUT /bytes',
    body('application/pdf', FILE),
    sends({ body: BYTES.toString('base64') }, typed('application/pdf', { bytes: BYTES })),
  ],
  [
    'format byte stays base64',
    'POST /byte',
    json(object({ data: { ...text, format: 'byte' } })),
    passes({ data: 'aGk=' }),
  ],
  [
    'XML as text',
    'POST /xml',
    body('application/xml', object({ a: text })),
    sends({ body: '<a>é</a>' }, typed('application/xml', { body: '<a>é</a>' })),
  ],
  ...['text/plain', 'text/plain; charset=ISO-8859-1'].map((mediaType, index) => [
    `text beyond ASCII is labelled as UTF-8 under ${mediaType}`,
    `POST /charset${index}`,
    body(mediaType, text),
    sends({ body: 'ação' }, typed('text/plain; charset=utf-8', { body: 'ação' })),
  ]),
  ['a number as text', 'PUT /count', body('text/plain', whole), sends({ body: 0 }, { body: '0' })],
  [
    'a line for each item',
    'POST /lines',
    body('application/x-ndjson', object({ a: whole })),
    sends({ body: [{ a: 1 }, { a: 2 }] }, { body: '{"a":1}\n{"a":2}\n' }),
  ],
]);
