import { describe, expect, it } from 'vitest';
import { canonicalUrl, relocate, resolveTarget } from '../../runtime/api/target.js';
import { UsageError } from '../../runtime/core/errors.js';
import { settings } from './harness.js';

const LIVE = 'https://api.invalid/v1';
const TEST = 'https://test.invalid/v1';
const OTHER = 'http://other.invalid';
const api = settings({
  environments: { production: { baseUrl: `${LIVE}/`, production: true }, test: { baseUrl: TEST, production: false } },
});

describe('the target', () => {
  it.each([
    [{}, 'production', true, LIVE, false],
    [{ SHOP_ENV: ' TEST\r' }, 'test', false, TEST, true],
    [{ SHOP_BASE_URL: `${OTHER}/`, SHOP_ENV: '' }, 'production', true, OTHER, true],
    [{ SHOP_BASE_URL: TEST }, 'test', false, TEST, true],
    [{ SHOP_BASE_URL: OTHER, SHOP_ENV: 'staging' }, 'staging', false, OTHER, true],
    [{ SHOP_BASE_URL: LIVE, SHOP_ENV: 'staging' }, 'staging', true, LIVE, true],
  ])('for %j', (env, environment, production, baseUrl, overridden) => {
    expect(resolveTarget(api, {}, env)).toEqual({ environment, production, baseUrl, overridden });
  });

  it('prefers the option to the variable', () => {
    expect(resolveTarget(api, { baseUrl: OTHER }, { SHOP_BASE_URL: TEST }).baseUrl).toBe(OTHER);
  });

  it.each([
    [{ SHOP_ENV: 'staging' }, /no address for staging. Set SHOP_BASE_URL/],
    [{ SHOP_ENV: 'prod' }, /production, test, staging/],
    [{ SHOP_BASE_URL: 'localhost:3000' }, /absolute URL/],
    [{ SHOP_BASE_URL: 'https://me:hunter2@a.invalid' }, /^(?!.*hunter2).*password/],
  ])('refuses %j', (env, message) => {
    expect(() => resolveTarget(api, {}, env)).toThrow(UsageError);
    expect(() => resolveTarget(api, {}, env)).toThrow(message);
  });
});

it.each([
  [undefined, 'https://auth.invalid/token', 'https://auth.invalid/token'],
  [undefined, '/oauth/token', 'https://api.invalid/oauth/token'],
  [OTHER, 'https://auth.invalid/token', `${OTHER}/token`],
  [OTHER, 'https://files.invalid/v1', OTHER],
  [`${OTHER}/v2`, '/v1/token', `${OTHER}/v2/token`],
  [`${OTHER}/v2`, '/v10/token', `${OTHER}/v10/token`],
  [`${OTHER}/gateway/v1`, '/oauth/token', `${OTHER}/gateway/oauth/token`],
  [`${OTHER}/v1`, '//auth.invalid/token', `${OTHER}/token`],
])('with the base URL %s, %s is at %s', (baseUrl, address, expected) => {
  expect(relocate(address, api, resolveTarget(api, { baseUrl }, {}))).toBe(expected);
});

it('spells an address in one way', () => {
  const same = ['http://localhost/v1', 'HTTPS://LOCALHOST.:443//v1/', 'http://127.1:80/%761', 'http://[::1]/x/../v1'];
  expect(new Set(same.map(canonicalUrl)).size).toBe(1);
  const others = ['http://localhost:81/v1', 'http://localhost/V1', 'http://localhost/v1?a', 'http://localhost/v1%2F'];
  expect(new Set([same[0], ...others].map(canonicalUrl)).size).toBe(5);
});
