import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { offline, refusal, tool } from './harness.js';

const BASE = 'http://127.0.0.1:1';
const client = offline();
const any = z.any().optional();
const urlOf = (declaration, args) => client.prepare(declaration, args).request.url.slice(BASE.length);
const complaint = (declaration, args, using = client) => refusal(() => using.prepare(declaration, args)).message;
const styled = (route, location, encoding) =>
  tool(route, { [location]: { c: any } }, { request: { encodings: { [location]: { c: encoding } } } });
const withBody = (format, mediaType, fields = {}, safety = {}) =>
  tool('POST /a', { body: any }, { safety, request: { body: { format, mediaType, fields } } });

describe('styles', () => {
  const values = ['x y', ['a', 'b'], { R: 1, G: 2 }];

  it.each([
    ['simple', false, ['x%20y', 'a,b', 'R,1,G,2']],
    ['simple', true, ['x%20y', 'a,b', 'R=1,G=2']],
    ['label', false, ['.x%20y', '.a,b', '.R,1,G,2']],
    ['label', true, ['.x%20y', '.a.b', '.R=1.G=2']],
    ['matrix', false, [';c=x%20y', ';c=a,b', ';c=R,1,G,2']],
    ['matrix', true, [';c=x%20y', ';c=a;c=b', ';R=1;G=2']],
  ])('in a path: %s, explode %s', (style, explode, expected) => {
    const declaration = styled('GET /{c}', 'path', { style, explode });
    expect(values.map((c) => urlOf(declaration, { path: { c } }).slice(1))).toEqual(expected);
  });

  it.each([
    [{}, ['c=x%20y', 'c=a&c=b', 'R=1&G=2']],
    [{ explode: false }, ['c=x%20y', 'c=a,b', 'c=R,1,G,2']],
    [{ style: 'spaceDelimited' }, ['c=x%20y', 'c=a%20b', 'c=R%201%20G%202']],
    [{ style: 'pipeDelimited' }, ['c=x%20y', 'c=a%7Cb', 'c=R%7C1%7CG%7C2']],
    [{ style: 'tabDelimited' }, ['c=x%20y', 'c=a%09b', 'c=R%091%09G%092']],
    [{ style: 'deepObject' }, ['c=x%20y', 'c%5B0%5D=a&c%5B1%5D=b', 'c%5BR%5D=1&c%5BG%5D=2']],
    [{ mediaType: 'application/json' }, values.map((value) => `c=${encodeURIComponent(JSON.stringify(value))}`)],
    [
      { style: 'querystring', mediaType: 'application/json' },
      values.map((value) => encodeURIComponent(JSON.stringify(value))),
    ],
  ])('in a query: %j', (encoding, expected) => {
    expect(values.map((c) => urlOf(styled('GET /', 'query', encoding), { query: { c } }).slice(2))).toEqual(expected);
  });

  it('keeps reserved characters where allowed, but none that would end the value', () => {
    const declaration = styled('GET /', 'query', { allowReserved: true });
    expect(urlOf(declaration, { query: { c: 'a/b:c%2F&d#e+😀%' } })).toBe('/?c=a/b:c%2F%26d%23e%2B%F0%9F%98%80%25');
  });

  it('leaves out a null, and keeps an empty string', () => {
    expect(urlOf(tool('GET /', { query: { a: any, b: any } }), { query: { a: null, b: '' } })).toBe('/?b=');
  });

  it('writes headers and cookies', () => {
    const declaration = tool('GET /', { headers: { 'X-A': any, 'Content-Length': any }, cookies: { a: any, b: any } });
    const args = { headers: { 'X-A': { R: 1 }, 'Content-Length': 9 }, cookies: { a: 'x; y', b: 2 } };
    expect(client.prepare(declaration, args).request.headers).toEqual({
      accept: 'application/json',
      'x-a': 'R,1',
      cookie: 'a=x%3B%20y; b=2',
    });
  });

  it("keeps a path's fixed query, and drops its fragment", () => {
    const declaration = tool('GET /é/{id}?beta=true#second', { path: { id: any }, query: { a: any, beta: any } });
    expect(urlOf(declaration, { path: { id: 1 }, query: { a: 2, beta: true } })).toBe('/%C3%A9/1?beta=true&a=2');
    expect(complaint(declaration, { path: { id: 1 }, query: { beta: false } })).toContain('query.beta');
  });
});

describe('a value never changes the request around it', () => {
  const order = tool('POST /orders/{id}', { path: { id: any } });

  it.each(['', '.', '..', '/', ' ', '../users', 'a/..', '..\\a', '..;', {}, null])(
    'refuses the path value %j',
    (id) => {
      expect(complaint(order, { path: { id } })).toContain('path.id');
    },
  );

  it('keeps any other path value as one segment', () => {
    const text = fc.string({ unit: fc.constantFrom(...'./\\%2eEfF?#;a é') });
    const property = fc.property(text, (id) => {
      let url: URL;
      try {
        url = new URL(client.prepare(order, { path: { id } }).request.url);
      } catch (error) {
        return error.result.kind === 'validation';
      }
      expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'orders', id]);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it("refuses a value that spells another operation's path", () => {
    const paths = ['/orders/{id}', '/orders/purge', '/orders/{order}/refund/', '/orders/{id}.void'];
    const routed = offline({}, { routes: paths.map((path) => ({ method: 'POST', path })) });
    expect(complaint(order, { path: { id: 'purge' } }, routed)).toContain('POST /orders/purge');
    expect(complaint(order, { path: { id: '7/refund' } }, routed)).toContain('POST /orders/{order}/refund/');
    expect(complaint(order, { path: { id: '7.void' } }, routed)).toContain('POST /orders/{id}.void');
    expect(routed.prepare(order, { path: { id: '2026/07' } }).request.url).toBe(`${BASE}/orders/2026%2F07`);
  });

  it('refuses a line break in a header or a raw cookie, and half a surrogate pair', () => {
    expect(complaint(styled('GET /', 'headers', {}), { headers: { c: 'a\r\nX-B: 1' } })).toContain('headers.c');
    expect(complaint(styled('GET /', 'cookies', { style: 'cookie' }), { cookies: { c: 'a; b=1' } })).toContain(
      'cookies.c',
    );
    expect(complaint(order, { path: { id: '\ud800' } })).toContain('surrogate');
  });

  it.each([
    ['query', { query: { c: { Key: 'mine' } } }],
    ['header', { headers: { KEY: 'mine' } }],
    ['cookie', { cookies: { c: { Key: 'mine' } } }],
  ])('refuses to override a credential in a %s', (location, args) => {
    const keyed = offline({ authSchemes: { k: { type: 'apiKey', in: location, name: 'Key' } }, security: [['k']] });
    const declaration = tool('GET /', { query: { c: any }, headers: { key: any }, cookies: { c: any } });
    expect(complaint(declaration, args, keyed)).toContain('cannot be overridden');
  });
});

describe('bodies', () => {
  it('writes a form: brackets where deep, JSON for an object with no style, and null as empty', () => {
    const declaration = withBody('form', 'application/x-www-form-urlencoded', { items: { style: 'deepObject' } });
    const body = { items: [{ price: 'p', tax: ['t'] }], address: { zip: '1' }, tags: ['a', 'b'], note: null };
    expect(decodeURIComponent(`${client.prepare(declaration, { body }).request.body}`)).toBe(
      'items[0][price]=p&items[0][tax][0]=t&address={"zip":"1"}&tags=a&tags=b&note=',
    );
  });

  const upload = withBody('multipart', 'multipart/form-data', {
    files: { file: true, mediaType: 'image/png, image/gif' },
  });

  it('writes multipart that another parser reads back, in the same bytes each time', async () => {
    const files = ['AP8=', { base64: 'aGk=', filename: 'a"\r\nb.txt', contentType: 'text/plain' }];
    const { request } = client.prepare(upload, { body: { title: 'ação', files } });
    const form = await new Response(request.body, { headers: request.headers }).formData();
    const [first, second] = form.getAll('files');
    expect(form.get('title')).toBe('ação');
    expect([first.type, [...new Uint8Array(await first.arrayBuffer())]]).toEqual(['image/png', [0, 255]]);
    expect([second.name, second.type, await second.text()]).toEqual(['a"\r\nb.txt', 'text/plain', 'hi']);
    expect(client.prepare(upload, { body: { title: 'ação', files } }).request).toEqual(request);
  });

  it.each(['/tmp/a.png', 'https://a.invalid/b', 'plain words!', { base64: 'aGk=', contentType: 'a/b\r\nX: 1' }])(
    'refuses %j as a file',
    (files) => expect(complaint(upload, { body: { files } })).toContain('body.files'),
  );

  it.each([
    ['json', 'application/merge-patch+json', null, 'application/merge-patch+json', 'null'],
    ['json', '*/*', { a: 1 }, 'application/json', '{"a":1}'],
    ['text', 'application/xml', '<a/>', 'application/xml', '<a/>'],
    ['text', 'application/x-ndjson', [{ a: 1 }, 2], 'application/x-ndjson', '{"a":1}\n2\n'],
    ['binary', 'image/*', 'aGk=', 'application/octet-stream', 'hi'],
  ])('writes %s as %s', (format, mediaType, body, contentType, text) => {
    const { request } = client.prepare(withBody(format, mediaType), { body });
    expect([request.headers['content-type'], `${request.body}`]).toEqual([contentType, text]);
  });

  it('shows a file by its size and hash', () => {
    expect(client.show(client.prepare(upload, { body: { files: 'aGk=' } })).body).toEqual({
      files: { bytes: 2, sha256: expect.stringMatching(/^8f434346/) },
    });
  });
});

it('shows a request with its secrets masked, and sends them whole', () => {
  const secrets = { request: ['path.token', 'query.a.b', 'headers.X-Pin', 'body.cards.number'] };
  const parts = { path: { token: any }, query: { 'a.b': any }, headers: { 'X-Pin': any }, body: any };
  const args = {
    path: { token: 't' },
    query: { 'a.b': 'q' },
    headers: { 'x-pin': 1 },
    body: { cards: [{ number: 4, n: 1 }] },
  };
  const call = client.prepare(tool('POST /{token}', parts, { safety: { secrets } }), args);
  expect(client.show(call)).toEqual({
    method: 'POST',
    url: `${BASE}/********?a.b=********`,
    headers: { 'x-pin': '********' },
    body: { cards: [{ number: '********', n: 1 }] },
  });
  expect(call.request.url).toBe(`${BASE}/t?a.b=q`);
});

it('keeps any text as text in XML', async () => {
  const xml = { root: { name: 'r', fields: [['a', { as: 'attribute' }]] } };
  const declaration = tool(
    'POST /a',
    { body: z.any() },
    { request: { body: { mediaType: 'application/xml', format: 'text', xml } } },
  );
  await client.load(declaration);
  const names = { amp: '&', lt: '<', gt: '>', quot: '"' };
  const decode = (text) =>
    text.replace(/&(#?)(\w+);/g, (_, hash, name) => (hash ? String.fromCharCode(name) : names[name]));
  const unit = fc.constantFrom(...'<>&"\'; \n\r\té😀a', '&amp;', '&lt;', '&#38;', '&nbsp;', ']]>', '<!--', '</t>');
  const property = fc.property(fc.string({ unit, minLength: 1 }), (text) => {
    const { body } = client.prepare(declaration, { body: { t: text, a: text } }).request;
    const [, ...found] = /<r a="([^"<\n\r\t]*)"><t>([^<\r]*)<\/t><\/r>$/.exec(`${body}`) ?? [];
    expect(found.map(decode)).toEqual([text, text]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(complaint(declaration, { body: { t: Array(100_001).fill(1) } })).toContain('finished XML text');
});
