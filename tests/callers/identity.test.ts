import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ApiClient } from '../../runtime/api/client.js';
import { CredentialHolder, missingScopes } from '../../runtime/core/caller.js';
import { createLog } from '../../runtime/core/log.js';
import { resolveMode, resolveOidc } from '../../runtime/hosting/access.js';
import { Keys } from '../../runtime/hosting/keys.js';
import { mockApi } from '../support/mock-api.js';

const ISSUED = { type: 'clientCredentials', tokenUrl: '/token', clientAuth: 'body', sendGrantType: true };

const apiWith = (authSchemes: object, security = Object.keys(authSchemes).map((name) => [name])) =>
  ({
    name: 'my_shop',
    language: 'en',
    environments: { production: { production: true } },
    authSchemes,
    security,
  }) as never;

const issuing = apiWith({ main: ISSUED });
const plain = apiWith({ main: { type: 'bearer' } });

describe('a caller id', () => {
  const idOf = (api: never, credential: object) => new CredentialHolder(api, credential).id;

  it('survives a new client secret only where the API can check that secret', () => {
    const [old, rotated] = ['one', 'two'].map((clientSecret) => ({ clientId: 'a', clientSecret }));
    expect(idOf(issuing, old)).toBe(idOf(issuing, rotated));
    expect(idOf(plain, old)).not.toBe(idOf(plain, rotated));
  });

  it('is the same exactly for the same credential, and neither it nor the label holds a secret', () => {
    const part = fc.constantFrom('sk-secret-a', 'sk-secret-b', 'sk-secret-a:sk-secret-b');
    const credential = fc.record(
      { token: part, username: part, password: part, tokens: fc.record({ x: part }) },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(credential, credential, (a, b) => {
        const { id, label } = new CredentialHolder(issuing, a);
        expect(id === idOf(issuing, b)).toBe(JSON.stringify(a) === JSON.stringify(b));
        expect(idOf(issuing, Object.fromEntries(Object.entries(a).reverse()))).toBe(id);
        expect(id + label).not.toContain('secret');
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

it.each([
  ['required', [['main']]],
  ['optional', [[], ['main']]],
  ['one of two', [['other'], ['main']]],
  ['named only on operations', [['other'], []]],
])('never takes a client id on trust where its scheme is %s', async (_, security) => {
  const refusing = await mockApi(() => ({ status: 401, body: { error: 'invalid_client' } }));
  const api = apiWith({ main: ISSUED, other: { type: 'bearer' } }, security);
  const target = { environment: 'test', production: false, baseUrl: refusing.url, overridden: true };
  const client = new ApiClient({ api, target, log: createLog('silent'), routes: [] });
  const keys = new Keys(api, client);
  for (const secret of [{}, { 'x-my-shop-client-secret': 'wrong' }, { 'x-my-shop-client-secret': ' ' }]) {
    const proving = keys.admit({ 'x-my-shop-client-id': 'known', ...secret })?.caller.prove();
    await expect(proving).rejects.toMatchObject({ result: { kind: 'auth' } });
  }
  await Promise.all([client.close(), refusing.close()]);
});

it('needs every declared scope, or else the API’s read or write scope', () => {
  const caller = { ...new CredentialHolder(plain, {}), scopes: new Set(['a', 'my_shop:read']) };
  expect(missingScopes(plain, caller, { risk: 'read', scopes: ['a', 'b'] })).toEqual(['b']);
  expect(missingScopes(plain, caller, { risk: 'read', scopes: [] })).toEqual([]);
  expect(missingScopes(plain, caller, { risk: 'destructive', scopes: [] })).toEqual(['my_shop:write']);
  expect(missingScopes(plain, new CredentialHolder(plain, {}), { risk: 'write', scopes: ['a'] })).toEqual([]);
});

describe('settings', () => {
  const [local, exposed] = [false, true];
  const withKey = { api: plain, credential: { token: 't' } };
  const keyless = { api: plain, credential: {} };
  const open = { api: apiWith({}), credential: {} };

  it.each([
    [{}, withKey, local, 'operator'],
    [{}, keyless, local, 'keys'],
    [{}, keyless, exposed, 'keys'],
    [{}, open, local, 'operator'],
    [{}, open, exposed, 'keys'],
    [{ callers: 'keys' }, withKey, exposed, 'keys'],
    [{ oidcIssuer: 'https://id.test' }, withKey, exposed, 'oauth'],
  ] as const)('%j with %j and %j', (settings, operator, http, mode) => {
    expect(resolveMode(settings, operator.api, Boolean(operator.credential.token), http)).toBe(mode);
  });

  it.each([
    [{}, exposed, 'Refusing to serve beyond loopback'],
    [{ callers: 'operator' }, exposed, 'Refusing to serve beyond loopback'],
    [{ callers: 'keys', oidcAudience: 'a' }, local, 'cannot go with --callers keys'],
  ] as const)('refuses %j with %j', (settings, http, message) => {
    expect(() => resolveMode(settings, plain, true, http)).toThrow(message);
  });

  it.each([
    [{ oidcClientId: 'c' }, '--oidc-issuer must be'],
    [{ oidcIssuer: 'http://127.0.0.1.id.test', oidcClientId: 'c' }, '--oidc-issuer must be'],
    [{ oidcIssuer: 'https://id.test/.well-known/openid-configuration', oidcClientId: 'c' }, 'the issuer itself'],
    [{ oidcIssuer: 'https://id.test' }, '--oidc-client-id is missing'],
  ])('refuses %j', (settings, message) => {
    expect(() => resolveOidc(settings, {})).toThrow(message);
  });
});
