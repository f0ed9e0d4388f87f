import { describe, expect, it } from 'vitest';
import { Reader } from '../../generator/contract/reader.js';
import { loadContract } from '../../generator/load/contract.js';
import { flatten } from '../../runtime/schema/flatten.js';
import { asFile } from '../support/cli.js';
import { compiled, errorsOf, fileOf, overlayOf, record, text } from '../support/contracts.js';

const swagger = (paths: object, rest: object = {}) => ({
  swagger: '2.0',
  info: { title: 'Old', version: '1' },
  host: 'old.test',
  paths,
  ...rest,
});

const list = (name: string, location: string, collectionFormat?: string) => ({
  name,
  in: location,
  type: 'array',
  items: text,
  collectionFormat,
});

describe('Swagger 2.0', () => {
  it.each([
    [{}, 'https://old.test'],
    [{ schemes: ['http', 'https'], basePath: '/v1/' }, 'https://old.test/v1'],
    [{ schemes: ['http'], basePath: 'v1' }, 'http://old.test/v1'],
    [{ host: undefined, basePath: '/v1' }, undefined],
    [{ host: 'https://old.test/api/', basePath: '/' }, 'https://old.test/api'],
    [{ host: '{tenant}.old.test' }, undefined],
    [{ 'x-ms-parameterized-host': { hostTemplate: '{a}.old.test', parameters: [{ name: 'a' }] } }, undefined],
    [
      { 'x-ms-parameterized-host': { hostTemplate: '{a}.old.test', parameters: [{ name: 'a', default: 'eu' }] } },
      'https://eu.old.test',
    ],
  ])('finds the base URL of %j', async (rest, baseUrl) => {
    const { api } = await compiled(swagger({ '/a': { get: {} } }, rest));
    expect(api.environments.production?.baseUrl).toBe(baseUrl);
  });

  it('stays on HTTPS where an operation offers both schemes', async () => {
    const { tool } = await compiled(
      swagger({ '/a': { get: { schemes: ['http', 'https'] }, put: { schemes: ['http'] } } }),
    );
    expect([tool('GET /a').request.server, tool('PUT /a').request.server]).toEqual([undefined, 'http://old.test']);
  });

  it('reads a schema on a query parameter, and warns of a second body', async () => {
    const bodies = ['a', 'b'].map((name) => ({ name, in: 'body', schema: text }));
    const parameters = [{ name: 'n', in: 'query', schema: { type: 'integer' } }, ...bodies];
    const { tool, codes } = await compiled(swagger({ '/a': { post: { parameters } } }));
    expect(tool('POST /a').input.properties.query.properties.n).toEqual({ type: 'integer' });
    expect(codes).toEqual(['bad-parameter']);
  });

  it('keeps every collectionFormat, in a query, a header and a form', async () => {
    const formats = [undefined, 'ssv', 'tsv', 'pipes', 'multi'];
    const parameters = ['query', 'formData'].flatMap((place) =>
      formats.map((each) => list(each ?? 'csv', place, each)),
    );
    const { tool } = await compiled(
      swagger({ '/a': { post: { parameters: [...parameters, list('H', 'header', 'pipes')] } } }),
    );
    const { encodings, body } = tool('POST /a').request;
    expect(encodings).toEqual({
      query: {
        csv: { explode: false },
        ssv: { style: 'spaceDelimited' },
        tsv: { style: 'tabDelimited' },
        pipes: { style: 'pipeDelimited' },
      },
      headers: { H: { style: 'pipeDelimited' } },
    });
    expect(body?.fields).toMatchObject({
      csv: { style: 'form', explode: false },
      tsv: { style: 'tabDelimited' },
      multi: { style: 'form', explode: true },
    });
  });

  it('takes a body from the path or a shared parameter, and sends a file as multipart', async () => {
    const paths = {
      '/a': { parameters: [{ $ref: '#/parameters/pet' }], put: {} },
      '/b': { post: { parameters: [{ name: 'photo', in: 'formData', type: 'file', required: true }] } },
    };
    const pet = { name: 'pet', in: 'body', required: true, schema: { $ref: '#/definitions/Pet' } };
    const definitions = { Pet: record({ name: { ...text, 'x-nullable': true } }) };
    const { tool, schemas } = await compiled(swagger(paths, { parameters: { pet }, definitions }));
    expect(tool('PUT /a').input).toMatchObject({ required: ['body'], properties: { body: { $ref: '#/$defs/Pet' } } });
    expect(schemas.Pet).toEqual(record({ name: { type: ['string', 'null'] } }));
    expect(tool('POST /b').request.body).toEqual({
      mediaType: 'multipart/form-data',
      format: 'multipart',
      fields: { photo: { file: true } },
    });
  });

  it('keeps what an operation produces, its security and an overlay written for 2.0', async () => {
    const securityDefinitions = { app: { type: 'oauth2', flow: 'application', tokenUrl: 'https://id.test/token' } };
    const get = { produces: ['application/pdf'], responses: { 200: { description: 'A slip' } } };
    const contract = swagger({ '/a': { get } }, { securityDefinitions, security: [{ app: ['read'] }] });
    const overlay = overlayOf({ target: '$', update: { host: 'new.test', 'x-mcp': { language: 'pt-BR' } } });
    const { api, tool } = await compiled(contract, { overlay });
    expect(tool('GET /a')).toMatchObject({ request: { accept: 'application/pdf' }, safety: { scopes: ['read'] } });
    expect(api).toMatchObject({
      language: 'pt-BR',
      environments: { production: { baseUrl: 'https://new.test' } },
      authSchemes: { app: { type: 'clientCredentials', tokenUrl: 'https://id.test/token' } },
    });
  });

  it('points a diagnostic at the 2.0 file, whose version may be unquoted', async () => {
    const content = `swagger: 2.0
host: old.test
definitions:
  Pet:
    $ref: '#/definitions/Missing'
paths:
  /a:
    post:
      parameters: [{ name: pet, in: body, schema: { $ref: '#/definitions/Pet' } }]
`;
    const [error] = await errorsOf(fileOf('old.yaml', content));
    expect(error?.place).toMatchObject({ pointer: expect.stringMatching(/^\/definitions\/Pet/) });
  });

  it('keeps a boolean `required`, and follows a reference into a reply', async () => {
    const body = (schema: object) => ({ parameters: [{ name: 'body', in: 'body', required: true, schema }] });
    const paths = {
      '/a': { post: body(record({ sku: { ...text, required: true } })) },
      '/b': { post: body({ $ref: '#/responses/Pet/schema/properties/tag' }) },
    };
    const responses = { Pet: { description: 'A pet', schema: record({ tag: { type: 'integer' } }) } };
    const { tool, codes, schemas } = await compiled(swagger(paths, { responses }));
    expect(tool('POST /a').input.properties.body.required).toEqual(['sku']);
    expect(codes).toContain('boolean-required');
    expect(flatten(tool('POST /b').input.properties.body, schemas).type).toBe('integer');
  });
});

it('gives a shared reply the media types of each operation that uses it', async () => {
  const responses = { 200: { $ref: '#/responses/Page' } };
  const paths = { '/html': { get: { produces: ['text/html'], responses } }, '/json': { get: { responses } } };
  const shared = { produces: ['application/json'], responses: { Page: { description: 'OK', schema: text } } };
  const { document } = await loadContract({ contract: asFile(swagger(paths, shared)) });
  const reader = new Reader(document, () => {});
  const typesAt = (path: string) =>
    Object.keys(reader.resolve(document.paths[path].get.responses[200], '').value.content);
  expect([typesAt('/html'), typesAt('/json')]).toEqual([['text/html'], ['application/json']]);
});
