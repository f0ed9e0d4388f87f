// Flaws of real contracts whose meaning is plain.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compiled, contractOf, errorsOf, fileOf, folderOf, json, record, text, toolOf } from '../support/contracts.js';

const pet = record({ name: text });
const JSON_BODY = { mediaType: 'application/json', format: 'json' };

describe('a body in the wrong place', () => {
  it.each([
    { parameters: [{ name: 'pet', in: 'body', schema: pet }] },
    { requestBody: pet },
    { requestBody: { schema: pet } },
    { requestBody: { content: { schema: pet } } },
    { requestBody: { content: { 'application/json': pet } } },
    { requestBody: { content: { '': { schema: pet } } } },
    { requestBody: { content: { 'application/json, text/plain': { schema: pet } } } },
  ])('is found in %j', async (operation) => {
    const { request, input } = await toolOf('POST /a', operation);
    expect([request.body, input.properties.body]).toEqual([JSON_BODY, pet]);
  });

  it.each([
    { required: true, content: {} },
    { content: { '*/*': { schema: {} } } },
    { content: { 'application/json': null } },
  ])('takes any JSON for %j', async (requestBody) => {
    expect((await toolOf('POST /a', { requestBody })).request.body).toEqual(JSON_BODY);
  });

  it('is none where it is optional and empty', async () => {
    expect((await toolOf('GET /a', { requestBody: { content: {} } })).request.body).toBeUndefined();
  });

  it('is a form where its fields are parameters', async () => {
    const name = { name: 'name', in: 'formData', type: 'string', required: true };
    const form = await toolOf('POST /a', { parameters: [name] });
    expect([form.request.body?.format, form.input.properties.body]).toEqual(['form', { ...pet, required: ['name'] }]);
    const upload = await toolOf('POST /a', { parameters: [name, { name: 'photo', in: 'formData', type: 'file' }] });
    expect(upload.request.body).toMatchObject({ format: 'multipart', fields: { photo: { file: true } } });
  });
});

describe('paths', () => {
  it.each([
    ['/a/{{id}}', '/a/{id}'],
    ['/a/<int:id>', '/a/{id}'],
    ['/a/:id.json', '/a/{id}.json'],
    ['/a/:id?', '/a/{id}'],
    ['/a/{id', '/a/{id'],
  ])('reads %s as %s, with a warning', async (given, path) => {
    const { tools, codes } = await compiled(contractOf({ [given]: { get: {} } }));
    expect([tools[0]?.request.path, codes[0]]).toEqual([path, 'odd-path']);
  });

  it('takes the server from a path that is a whole address', async () => {
    const { tool } = await compiled(contractOf({ 'https://files.test/a': { get: {} } }));
    expect(tool('GET /a').request.server).toBe('https://files.test');
  });

  it('drops no operation in silence', async () => {
    const item = { delete: [], gett: { summary: 'A' }, 'x-amazon-apigateway-any-method': {} };
    const { tools, codes } = await compiled(contractOf({ '/a': item }));
    expect([tools.length, codes]).toEqual([1, ['skipped-operation', 'skipped-operation']]);
  });
});

describe('references', () => {
  it.each([
    ['Pet', 'odd-ref'],
    ['#components/schemas/Pet', 'odd-ref'],
    ['inner.json', 'odd-ref'],
    ['inner.json#$defs/pet', 'odd-ref'],
    ['inner.json#animal', undefined],
    ['https://shop.test/openapi#/components/schemas/Pet', undefined],
  ])('follows %s', async ($ref, code) => {
    const rest = { $self: 'https://shop.test/openapi', components: { schemas: { Pet: pet } } };
    const folder = folderOf({
      'api.json': contractOf({ '/a': { post: { requestBody: json({ $ref }) } } }, rest),
      'inner.json': { $ref: '#/components/schemas/Pet', $defs: { pet: { $anchor: 'animal', ...pet } } },
    });
    const { schemas, codes } = await compiled(join(folder, 'api.json'));
    expect(Object.values(schemas)).toContainEqual(pet);
    expect(codes[0]).toBe(code);
  });
});

it('reads bare server addresses, and says when the first is passed over', async () => {
  const { api, codes } = await compiled(contractOf({ '/a': { get: {} } }, { servers: ['{{url}}', 'https://b.test'] }));
  expect([api.environments.production?.baseUrl, codes]).toEqual(['https://b.test', ['later-server']]);
});

it('sends a credential that is given to the operations that say nothing of one', async () => {
  const paths = {
    '/a': { get: { security: [{ key: [] }] } },
    '/b': { get: { parameters: [{ name: 'Authorization', in: 'header' }] }, put: {} },
  };
  const components = { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } };
  const { api, tool } = await compiled(contractOf(paths, { components }));
  expect([api.security, tool('GET /b').request.security]).toEqual([[['key'], []], undefined]);
  expect(tool('PUT /b').request.security).toBeUndefined();
});

it('reads foreign tags, control characters and codes in YAML as written', async () => {
  const content = `openapi: 3.1.0
paths:
  /a:
    get:
      description: it\u0092s pasted
      x-integration: { uri: !Sub 'arn:x', role: !GetAtt [a, b] }
      parameters:
        - { name: 007, in: query, required: yes, schema: { type: [string, 'null'], enum: [001, !!timestamp 2024-01-01] } }
`;
  const { description, summary, input } = (await compiled(fileOf('api.yaml', content))).tool('GET /a');
  expect(description ?? summary).toBe('it\u0092s pasted');
  expect(input.properties.query).toMatchObject({ required: ['007'] });
  expect(input.properties.query.properties['007'].enum).toEqual(expect.arrayContaining(['001', '2024-01-01']));
});

it.each([
  ['api.yaml', '```yaml\nopenapi: 3.1.0\n```', 'Markdown fence'],
  ['api.yaml', 'openapi:\u00a03.1.0\npaths: {}', 'Line 1 has a no-break space'],
  ['api.json', '// Ours\n{\n"openapi": "3.1.0"\n}', 'no comments'],
])('names what pasting left in %s: %j', async (name, content, cause) => {
  expect(await errorsOf(fileOf(name, content))).toMatchObject([{ advice: expect.stringContaining(cause) }]);
});
