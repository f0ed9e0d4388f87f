import { describe, expect, it } from 'vitest';
import { compiled, contractOf, errorsOf, toolOf } from '../support/contracts.js';

const apiOf = (rest: object, get: object = {}) => compiled(contractOf({ '/a': { get } }, rest));

describe('servers', () => {
  it.each([
    [
      { url: 'https://{region}.shop.test/{v}/', variables: { region: { enum: ['eu'] }, v: { default: 2 } } },
      'https://eu.shop.test/2',
    ],
    [{ url: 'api.shop.test/v1' }, 'https://api.shop.test/v1'],
    [{ url: '//shop.test' }, 'https://shop.test'],
    [{ url: '/v1' }, undefined],
    [{ url: 'https://{tenant}.shop.test' }, undefined],
  ])('reads %j', async (server, baseUrl) => {
    const { api, codes } = await apiOf({ servers: [server] });
    expect(api.environments.production?.baseUrl).toBe(baseUrl);
    expect(codes).toEqual(baseUrl ? [] : ['no-server']);
  });

  it('counts every server as production until an overlay says otherwise', async () => {
    const servers = [{ url: 'https://shop.test' }, { url: 'https://other.test', description: 'Staging' }];
    expect((await apiOf({ servers })).api.environments).toEqual({
      production: { baseUrl: 'https://shop.test', production: true },
      staging: { baseUrl: 'https://other.test', production: true },
    });
    const declared = await apiOf({ servers, 'x-mcp': { environments: { staging: { production: false } } } });
    expect(declared.api.environments.staging).toEqual({ production: false });
  });

  it.each([
    ['https://files.test/', 'https://files.test'],
    ['/files', 'https://shop.test/files'],
    ['https://shop.test', undefined],
  ])("reads an operation's server %s", async (url, server) => {
    expect((await toolOf('GET /a', { servers: [{ url }] })).request.server).toBe(server);
  });
});

describe('security', () => {
  const flow = { tokenUrl: 'oauth/token', scopes: {} };

  it.each([
    [{ type: 'http', scheme: 'Bearer' }, { type: 'bearer' }],
    [{ type: 'http', scheme: 'basic' }, { type: 'basic' }],
    [
      { type: 'http', scheme: 'Token' },
      { type: 'apiKey', name: 'Authorization', prefix: 'Token ' },
    ],
    [
      { type: 'apiKey', in: 'cookie', name: 'sid' },
      { type: 'apiKey', in: 'cookie', name: 'sid' },
    ],
    [
      { type: 'oauth2', flows: { clientCredentials: flow } },
      { type: 'clientCredentials', tokenUrl: '/oauth/token' },
    ],
    [{ type: 'oauth2', flows: { authorizationCode: flow } }, { type: 'bearer' }],
    [{ type: 'openIdConnect' }, { type: 'bearer' }],
    [
      { type: 'oauth2', flows: { password: flow } },
      { type: 'password', tokenUrl: '/oauth/token' },
    ],
    [{ type: 'apiKey', in: 'header', name: 'Authorization: Bearer' }, { type: 'bearer' }],
    [
      { type: 'http', scheme: 'apikey' },
      { type: 'apiKey', name: 'X-API-Key' },
    ],
  ])('reads %j', async (main, scheme) => {
    const { api } = await apiOf({ components: { securitySchemes: { main } }, security: [{ main: [] }] });
    expect(api).toMatchObject({ authSchemes: { main: scheme }, security: [['main']] });
  });

  it('gathers the scopes that operations name for client credentials', async () => {
    const securitySchemes = {
      app: { type: 'oauth2', flows: { clientCredentials: flow } },
      user: { type: 'oauth2', flows: { authorizationCode: flow } },
    };
    const paths = { '/a': { get: {}, post: { security: [{ app: ['write', 'read'] }, { user: ['own'] }] } } };
    const { api } = await compiled(
      contractOf(paths, { components: { securitySchemes }, security: [{ app: ['read'] }] }),
    );
    expect(api.contractScopes).toEqual({ app: ['read', 'write'] });
  });

  const components = {
    securitySchemes: {
      key: { type: 'apiKey', in: 'query', name: 'key' },
      token: { type: 'http', scheme: 'bearer' },
      tls: { type: 'mutualTLS' },
    },
  };

  it.each([
    [undefined, undefined, []],
    [[], [[]], []],
    [
      [{ key: [], token: ['a', 'b'] }, {}],
      [['key', 'token'], []],
      ['a', 'b'],
    ],
    [[{ tls: [] }, { key: [] }], [['key']], []],
    [[{ tls: [], key: [] }], [['key']], []],
  ])("reads an operation's %j", async (security, expected, scopes) => {
    const { tool } = await apiOf({ components, security: [{ token: [] }] }, { security });
    expect([tool('GET /a').request.security, tool('GET /a').safety.scopes]).toEqual([expected, scopes]);
  });

  it('makes a credential optional where schemes are declared and never asked for', async () => {
    expect((await apiOf({ components })).api.security).toEqual([['key'], ['token'], []]);
    expect((await apiOf({})).api).toMatchObject({ authSchemes: {}, security: [] });
  });

  const securityOf = async (securitySchemes, operation, root = {}) => {
    const { api, tool } = await apiOf({ components: { securitySchemes }, ...root }, operation);
    return (tool('GET /a').request.security ?? api.security).map((names) => names.map((name) => api.authSchemes[name]));
  };
  const inHeader = (name, more = {}) => ({ type: 'apiKey', in: 'header', name, ...more });

  it.each([
    ['Write it as: Bearer {token}', 'Bearer '],
    ['API tokens must be prepended with "token" followed by a space.', 'token '],
    ['Token-based authentication with required prefix "Token"', 'Token '],
    ['Send `Authorization: Api-Key <key>`', 'Api-Key '],
    ['Your key, without the Bearer prefix', undefined],
    ['Your "Token" from the settings page', undefined],
  ])('finds the prefix of a key in %s', async (description, prefix) => {
    const [[scheme]] = await securityOf(
      { main: inHeader('Authorization', { description }) },
      { security: [{ main: [] }] },
    );
    expect(scheme.prefix).toBe(prefix);
  });

  it('mends schemes that are undeclared, unused or invented', async () => {
    const key = inHeader('access_token');
    const parameters = [{ in: 'header', name: 'access_token', required: true }];
    const postman = { apikeyAuth: { type: 'http', scheme: 'apikey' }, noauthAuth: { type: 'http', scheme: 'noauth' } };
    const root = { security: [{ apikeyAuth: [] }] };
    expect(await securityOf({ key }, { security: [{ Authorization: [] }] })).toEqual([[key]]);
    expect(await securityOf({ key }, { security: [] })).toEqual([[key], []]);
    expect(await securityOf({}, { parameters })).toEqual([[key], []]);
    expect(await securityOf(postman, { parameters }, root)).toEqual([[key]]);
    expect(await securityOf(postman, { security: [{ noauthAuth: [] }] }, root)).toEqual([[]]);
  });

  it("offers each flow of a scheme, and a person's sign-in", async () => {
    const authorizationCode = {
      ...flow,
      authorizationUrl: 'https://id.test/go',
      scopes: { offline_access: '', admin: '' },
    };
    const securitySchemes = {
      main: { type: 'oauth2', flows: { clientCredentials: flow, password: flow, authorizationCode } },
    };
    const { api } = await apiOf(
      { components: { securitySchemes }, 'x-mcp': { login: { clientId: 'app' } } },
      { security: [{ main: ['read'] }] },
    );
    expect(api.security.map(([name]) => api.authSchemes[name].type)).toEqual(['clientCredentials', 'password']);
    expect(api.login).toEqual({
      authorizationUrl: 'https://id.test/go',
      tokenUrl: '/oauth/token',
      scopes: ['read', 'offline_access'],
      clientId: 'app',
    });
  });

  it('lets x-mcp.auth replace it all', async () => {
    const { api, tool } = await apiOf(
      { components, 'x-mcp': { auth: { type: 'basic' } } },
      { security: [{ key: [] }] },
    );
    expect([api.authSchemes, tool('GET /a').request.security]).toEqual([{ auth: { type: 'basic' } }, undefined]);
  });
});

describe("the API's name", () => {
  it('comes from the option, x-mcp, the default or the title, in that order', async () => {
    const named = contractOf({ '/a': { get: {} } }, { 'x-mcp': { name: 'declared' } });
    const plain = contractOf({ '/a': { get: {} } }, { info: { title: '6MM Cobrança' } });
    expect((await compiled(named, { name: 'My-API' })).api.name).toBe('my_api');
    expect((await compiled(named, { defaultName: 'folder' })).api.name).toBe('declared');
    expect((await compiled(plain, { defaultName: 'folder' })).api.name).toBe('folder');
    expect((await compiled(plain)).api.name).toBe('api_6mm_cobranca');
    expect(await errorsOf(plain, { name: 'x'.repeat(34) })).toMatchObject([{ code: 'bad-name' }]);
  });
});
