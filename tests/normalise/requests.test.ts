import { describe, expect, it } from 'vitest';
import { compiled, contractOf, inPath, inQuery, json, record, text, toolOf, whole } from '../support/contracts.js';

const binary = { type: 'string', format: 'binary' };
const sending = (content: object) => toolOf('POST /a', { requestBody: { content } });

describe('parameters', () => {
  it("follows chains of references, and lets an operation replace its path's", async () => {
    const parameters = { a: { $ref: '#/components/parameters/b%20c' }, 'b c': inQuery('size', whole) };
    const item = {
      parameters: [inQuery('size'), { name: 'x-shop', in: 'header', required: true }],
      get: {
        parameters: [
          { $ref: '#/components/parameters/a', description: 'How many' },
          { name: 'X-Shop', in: 'header', schema: text },
        ],
      },
    };
    const { tool } = await compiled(contractOf({ '/a': item }, { components: { parameters } }));
    const closed = (properties: object) => ({ ...record(properties), additionalProperties: false });
    expect(tool('GET /a').input).toEqual(
      closed({ query: closed({ size: { ...whole, description: 'How many' } }), headers: closed({ 'X-Shop': text }) }),
    );
  });

  it.each([
    ['undeclared', [], text],
    ['in another case', [{ ...inPath('ID'), schema: whole }], whole],
    ['under another name', [{ ...inPath('order_id'), schema: whole }], whole],
    ['as a query parameter', [inQuery('id', whole)], whole],
  ])('mends a path parameter that is %s', async (_, parameters, schema) => {
    const { tool, codes } = await compiled(contractOf({ '/a/{id}': { get: { parameters } } }));
    expect(tool('GET /a/{id}').input.properties).toEqual({
      path: expect.objectContaining({ properties: { id: schema }, required: ['id'] }),
    });
    expect(codes).toEqual(['path-parameter']);
  });

  it.each([
    ['a/{id}', '/a/{id}'],
    ['/a/:id', '/a/{id}'],
    ['/a/{id:[0-9]{3}}', '/a/{id}'],
    ['/a/{id}{?page}', '/a/{id}'],
    ['/a/{id}:cancel', '/a/{id}:cancel'],
  ])('reads the path %s as %s', async (given, path) => {
    const { tools } = await compiled(contractOf({ [given]: { GET: { parameters: [inPath('id')] } } }));
    expect(tools[0]?.request).toEqual({ method: 'GET', path });
  });

  it.each(['{+id}', '{id+}', '{*id}', '{id=things/*}', '<path:id>'])('reads %s as several segments', async (mark) => {
    const { tool, codes } = await compiled(contractOf({ [`/a/${mark}`]: { get: { parameters: [inPath('id')] } } }));
    expect(tool('GET /a/{id}').request.encodings).toEqual({ path: { id: { multiSegment: true } } });
    expect(codes).toEqual([]);
  });

  it('leaves the host its own headers, the credential and the idempotency key', async () => {
    const headers = ['Accept', 'content-type', 'Authorization', 'x-api-key', 'Idempotency-Key', 'X-Kept'];
    const securitySchemes = { key: { type: 'apiKey', in: 'header', name: 'X-API-Key' } };
    const tool = await toolOf(
      'POST /a',
      { parameters: headers.map((name) => ({ name, in: 'header', required: true })) },
      { components: { securitySchemes }, security: [{ key: [] }] },
    );
    expect(tool.input.properties.headers.required).toEqual(['X-Kept']);
    expect(tool.safety.idempotency).toEqual({ header: 'Idempotency-Key', honoured: false });
  });

  it('keeps only the encodings that differ from the default', async () => {
    const parameters = [
      { ...inPath('id'), style: 'matrix', explode: true },
      { ...inQuery('usual'), style: 'form', explode: true },
      { ...inQuery('flat'), explode: false, allowReserved: true },
      { ...inQuery('deep'), style: 'deepObject', explode: true },
      { name: 'filter', in: 'query', ...json(record({})) },
    ];
    expect((await toolOf('GET /a/{id}', { parameters })).request.encodings).toEqual({
      path: { id: { style: 'matrix', explode: true } },
      query: {
        flat: { explode: false, allowReserved: true },
        deep: { style: 'deepObject' },
        filter: { mediaType: 'application/json' },
      },
    });
  });

  it('takes __proto__ and constructor for names', async () => {
    const { input } = await toolOf('GET /a', { parameters: [inQuery('__proto__'), inQuery('constructor')] });
    expect(Object.keys(input.properties.query.properties)).toEqual(['__proto__', 'constructor']);
  });
});

describe('bodies', () => {
  it.each([
    [['application/xml', 'application/x-www-form-urlencoded', 'application/json'], 'application/json', 'json'],
    [['text/plain', 'application/merge-patch+json'], 'application/merge-patch+json', 'json'],
    [['*/*'], 'application/json', 'json'],
    [['application/*+json'], 'application/json', 'json'],
    [['multipart/form-data', 'application/x-www-form-urlencoded'], 'application/x-www-form-urlencoded', 'form'],
    [['application/xml'], 'application/xml', 'text'],
    [['image/png'], 'image/png', 'binary'],
  ])('chooses from %j', async (offered, mediaType, format) => {
    const { request } = await sending(
      Object.fromEntries(offered.map((each) => [each, { schema: record({ a: text }) }])),
    );
    expect(request.body).toEqual({ mediaType, format });
  });

  it('takes base64 for each kind of file part', async () => {
    const schema = {
      allOf: [
        record({
          one: binary,
          many: { type: 'array', items: binary },
          note: text,
          encoded: { ...text, format: 'byte' },
        }),
        record({ maybe: { anyOf: [binary, { type: 'null' }] }, raw: {}, typed: { contentMediaType: 'image/png' } }),
      ],
    };
    const media = { schema, encoding: { raw: { contentType: 'application/pdf' } } };
    const { request, input } = await sending({ 'application/json': { schema }, 'multipart/form-data': media });
    const file = { file: true };
    expect(request.body?.fields).toEqual({
      one: file,
      many: file,
      maybe: file,
      typed: file,
      raw: { ...file, mediaType: 'application/pdf' },
    });
    const { one, many, note } = input.properties.body.properties;
    expect(one.anyOf).toMatchObject([{ contentEncoding: 'base64' }, { required: ['base64'] }]);
    expect([many.items, note]).toEqual([one, text]);
  });

  it('keeps a stated form style, even the default', async () => {
    const encoding = { meta: { style: 'form', explode: true } };
    const { request } = await sending({
      'application/x-www-form-urlencoded': { schema: record({ meta: record({}) }), encoding },
    });
    expect(request.body?.fields).toEqual(encoding);
  });

  it('drops the empty body of a read, and keeps a real one', async () => {
    const empty = { requestBody: json({ ...record({}), additionalProperties: false }) };
    expect((await toolOf('GET /a', empty)).request.body).toBeUndefined();
    expect((await toolOf('GET /a', { requestBody: json(record({ q: text })) })).request.body?.format).toBe('json');
  });
});

describe('replies', () => {
  it.each([
    [['application/xml', 'application/json'], undefined],
    [['*/*'], undefined],
    [['application/vnd.api+json'], 'application/vnd.api+json'],
    [['image/png', 'image/jpeg'], 'image/png, image/jpeg'],
  ])('asks for %j as %s', async (offered, accept) => {
    const content = Object.fromEntries(offered.map((each) => [each, {}]));
    expect((await toolOf('GET /a', { responses: { 200: { content } } })).request.accept).toBe(accept);
  });

  it('describes every success and no error', async () => {
    const responses = { 200: json(text), 201: json(text), '2XX': json(whole), default: json(record({})) };
    expect((await toolOf('GET /a', { responses })).output).toEqual({ anyOf: [text, whole] });
  });
});

describe('OpenAPI 3.2', () => {
  it('reads QUERY, other methods, whole queries, shared media types and item schemas', async () => {
    const form = { 'application/x-www-form-urlencoded': { schema: { ...record({ q: text }), required: ['q'] } } };
    const lines = { 'application/jsonl': { $ref: '#/components/mediaTypes/lines' } };
    const item = {
      query: { parameters: [{ name: 'all', in: 'querystring', content: form }] },
      get: { parameters: [{ name: 'all', in: 'querystring', ...json(record({})) }] },
      additionalOperations: { LINK: { requestBody: { content: lines } } },
    };
    const components = { mediaTypes: { lines: { itemSchema: whole } } };
    const { tool } = await compiled(contractOf({ '/a': item }, { openapi: '3.2.0', components }));
    expect(tool('QUERY /a')).toMatchObject({
      safety: { risk: 'read' },
      input: { properties: { query: { required: ['q'] } } },
    });
    expect(tool('GET /a').request.encodings).toEqual({
      query: { all: { style: 'querystring', mediaType: 'application/json' } },
    });
    expect(tool('LINK /a')).toMatchObject({
      safety: { risk: 'write' },
      input: { properties: { body: { type: 'array', items: whole } } },
    });
  });
});
