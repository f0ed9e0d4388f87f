import { body, gives, json, list, object, passes, ref, refuses, sends, table, text, whole } from './table.js';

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

const offers = (content) => ({ requestBody: { content } });
const PATCH = [{ op: 'add', path: '/a', value: 1 }];
const JSON_PATCH = 'application/json-patch+json';
const xml = (inner) => ({ body: `<?xml version="1.0" encoding="UTF-8"?>${inner}` });

table(
  'bodies that contracts describe loosely',
  [
    [
      'an array as a JSON Patch, and an object as a merge patch',
      'PATCH /both',
      offers({
        [JSON_PATCH]: { schema: { type: 'object' } },
        'application/merge-patch+json': { schema: { type: 'object' } },
      }),
      sends({ body: PATCH }, typed(JSON_PATCH, { json: PATCH })),
      sends({ body: { a: 1 } }, typed('application/merge-patch+json', { json: { a: 1 } })),
    ],
    [
      'a JSON Patch typed as its .NET class',
      'PATCH /dotnet',
      offers(
        Object.fromEntries(
          [JSON_PATCH, 'application/json'].map((type) => [type, { schema: object({ operations: list({}) }) }]),
        ),
      ),
      sends({ body: PATCH }, typed(JSON_PATCH, { json: PATCH })),
      refuses({ body: { operations: PATCH } }, 'array'),
    ],
    [
      'an ordinary body under that media type',
      'POST /not-a-patch',
      body(JSON_PATCH, object({ name: text })),
      passes({ name: 'a' }),
    ],
    [
      'the media type that has a schema',
      'POST /described',
      offers({ 'application/json': {}, [FORM]: { schema: object({ a: text }) } }),
      sends({ body: { a: 'b' } }, typed(FORM, { body: 'a=b' })),
    ],
    [
      'JSON typed as a string, with JSON for an example',
      'POST /raw',
      body('application/json', text, { example: '{\n  "a": 1\n}' }),
      sends({ body: '{"a":10.50}' }, { body: '{"a":10.50}' }),
      passes({ a: 1 }, 'plain'),
    ],
    [
      'JSON labelled as text, with its real type in a header',
      'POST /labelled',
      {
        ...body('text/plain', text),
        parameters: [{ in: 'header', name: 'Content-Type', example: 'application/json' }],
      },
      sends({ body: { a: 1 } }, typed('application/json', { json: { a: 1 } })),
    ],
    ...[{ tags: list(text), photo: FILE }, { tags: list(text) }].map((fields, index) => [
      `multipart with a file, and JSON without (${index})`,
      `POST /either${index}`,
      offers({
        'application/json': { schema: object(fields) },
        [MULTIPART]: { schema: object({ tags: list(text), photo: FILE }) },
      }),
      sends({ body: { tags: [] } }, typed('application/json', { json: { tags: [] } })),
      sends({ body: { tags: ['a'], photo: 'aGk=' } }, typed(MULTIPART, { body_includes: ['filename=', '\r\nhi\r\n'] })),
    ]),
    [
      'files inside objects and lists',
      'POST /nested',
      body(MULTIPART, object({ user: object({ name: text, avatar: FILE, pets: list(object({ photo: FILE })) }) })),
      sends(
        { body: { user: { name: 'a', avatar: 'aGk=', pets: [{ photo: { base64: 'b2s=', filename: 'p.png' } }] } } },
        {
          body_includes: [
            'name="user[name]"\r\n\r\na\r\n',
            'name="user[avatar]"; filename=',
            '\r\nhi\r\n',
            'name="user[pets][0][photo]"; filename="p.png"',
            '\r\nok\r\n',
          ],
        },
      ),
      refuses({ body: { user: { avatar: '/etc/hosts' } } }, 'body.user.avatar'),
    ],
    [
      'parts with no names',
      'POST /related',
      body(
        'multipart/related',
        { type: 'array', prefixItems: [object({ title: text })] },
        { prefixEncoding: [{ contentType: 'application/json' }], itemEncoding: { contentType: 'image/png' } },
      ),
      sends(
        { body: [{ title: 'a' }, 'aGk='] },
        typed('multipart/related; boundary=', {
          body_includes: [
            '\r\nContent-Type: application/json\r\n\r\n{"title":"a"}\r\n',
            '\r\nContent-Type: image/png\r\n\r\nhi\r\n',
          ],
        }),
      ),
    ],
    [
      'XML from fields, in the order of the contract',
      'POST /xml-fields',
      body('application/xml', ref('Order')),
      sends(
        {
          body: {
            tags: ['a', 'b'],
            note: 'x<y &amp; ]]>',
            id: 7,
            lines: [{ sku: 's', parts: [{ sku: 't' }] }],
            extra: true,
          },
        },
        xml(
          '<o:Order xmlns:o="urn:shop" id="7"><note>x&lt;y &amp;amp; ]]&gt;</note><lines><line><sku>s</sku><line><sku>t</sku></line></line></lines><tags>a</tags><tags>b</tags><extra>true</extra></o:Order>',
        ),
      ),
      sends({ body: '<Order/>' }, { body: '<Order/>' }),
      refuses({ body: { id: 'seven' } }, 'body.id'),
      refuses({ body: { 'a><b': 1 } }, 'XML'),
      refuses({ body: { note: '\u0000' } }, 'XML'),
    ],
    [
      'XML in a default namespace, with text beside an attribute',
      'POST /xml-text',
      body('text/xml', {
        ...object({
          price: object({
            currency: { ...text, xml: { nodeType: 'attribute' } },
            value: { xml: { nodeType: 'text' } },
          }),
        }),
        xml: { name: 'Offer', namespace: 'urn:shop' },
      }),
      sends(
        { body: { price: { value: 1.5, currency: '"R$"' } } },
        xml('<Offer xmlns="urn:shop"><price currency="&quot;R$&quot;">1.5</price></Offer>'),
      ),
    ],
    [
      'a near miss where the contract invites other fields',
      'POST /invited',
      json({
        ...object({
          title: text,
          tags: list({ ...object({ name: text }), additionalProperties: {} }),
          by: object({ name: text }),
        }),
        additionalProperties: true,
      }),
      ...passes({ titles: 'a' }, { tags: [{ names: 'a' }] }),
      refuses({ body: { by: { names: 'a' } } }, 'did you mean name?'),
    ],
    [
      'a misspelt field, and not one that is only undeclared',
      'POST /slips',
      json(
        object({
          title: text,
          dueDate: text,
          date: text,
          line1: text,
          labels: list(object({ name: text })),
          meta: { type: 'object', additionalProperties: text },
        }),
      ),
      ...['titel', 'Title', 'tittle'].map((name) => refuses({ body: { [name]: 'a' } }, 'did you mean title?')),
      refuses({ body: { due_date: 'a' } }, 'did you mean dueDate?'),
      refuses({ body: { labels: [{ nmae: 'a' }] } }, 'body.labels[0].nmae'),
      gives({}, { undeclared_fields: ['body.other'] }, { body: { other: 2 } }),
      passes({ title: 'a', titles: 'b' }, { data: 'a', line2: 'b', other: 1 }, { meta: { titel: 'a' } }),
    ],
  ],
  {
    components: {
      schemas: {
        Order: {
          ...object({
            id: { ...whole, xml: { attribute: true } },
            note: text,
            lines: { ...list(ref('Line')), xml: { wrapped: true } },
            tags: list(text),
          }),
          xml: { prefix: 'o', namespace: 'urn:shop' },
        },
        Line: { ...object({ sku: text, parts: list(ref('Line')) }), xml: { name: 'line' } },
      },
    },
  },
);
