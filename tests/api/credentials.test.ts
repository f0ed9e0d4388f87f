import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { credentialVariables, readCredential } from '../../runtime/api/credential.js';
import { destinationOf, unusedVariables } from '../../runtime/api/variables.js';
import { scratch } from '../support/cli.js';
import { callerWith, settings, tool, useApi } from './harness.js';

const world = useApi();
const read = tool('GET /a');
const write = tool('POST /a');
const only = (scheme) => ({ authSchemes: { main: scheme }, security: [['main']] });
const key = (location, name, prefix?) => ({ type: 'apiKey', in: location, name, prefix });

describe('schemes', () => {
  it.each([
    [{}, { token: 't' }, { headers: { authorization: 'Bearer t', 'user-agent': 'opuntia' } }],
    [only({ type: 'bearer' }), { token: 'Bearer t' }, { headers: { authorization: 'Bearer t' } }],
    [only({ type: 'basic' }), { username: 'u', password: 'p' }, { headers: { authorization: 'Basic dTpw' } }],
    [only({ type: 'basic' }), { username: 'u' }, { headers: { authorization: 'Basic dTo=' } }],
    [only(key('header', 'Authorization', 'Token ')), { token: 't' }, { headers: { authorization: 'Token t' } }],
    [only(key('query', 'key')), { token: 'a&b' }, { url: '/a?key=a%26b' }],
    [only(key('cookie', 'sid')), { token: 't' }, { headers: { cookie: 'sid=t' } }],
  ])('%j', async (api, credential, expected) => {
    await world.open(api).call(read, {}, { credential });
    expect(world.api.requests).toMatchObject([expected]);
  });

  it.each(['Bearer a+b/c=1234', 'Token a+b/c=1234'])('masks each spelling of %s, without its prefix', async (token) => {
    const spellings = ['a+b/c=1234', 'a%2bb%2fc%3d1234', 'a%2Bb/c%3D1234', 'a%252Bb%252Fc%253D1234', 'a+b\\/c=1234'];
    world.script({ body: { spellings } });
    const { result } = await world.open(only(key('header', 'X-Key'))).call(read, {}, { credential: { token } });
    expect(result.data).toEqual({ spellings: spellings.map(() => '********') });
  });

  it('puts a token in a header before a cookie or the address, and never in a switch such as Sudo', async () => {
    const schemes = [key('header', 'Sudo'), key('query', 'token'), key('cookie', 'sid'), key('header', 'X-Key')];
    for (const count of [4, 3, 2]) {
      const authSchemes = { ...schemes.slice(0, count) };
      const api = { authSchemes, security: Object.keys(authSchemes).map((name) => [name]) };
      await world.open(api).call(read, {}, { credential: { token: 't' } });
    }
    expect(world.api.requests.map(({ url, headers }) => [headers['x-key'], headers.cookie, url, headers.sudo])).toEqual(
      [
        ['t', undefined, '/a', undefined],
        [undefined, 'sid=t', '/a', undefined],
        [undefined, undefined, '/a?token=t', undefined],
      ],
    );
  });

  it.each([
    ['sk_0123456789', 'X', '********'],
    ['0123456789abcdef0123', 'a long password', '********'],
    ['ana.souza', 'a long password', 'ana.souza'],
  ])('masks the user name %s only where it is a key', async (username, password, shown) => {
    world.script({ body: { owner: username } });
    const { data } = await world.open(only({ type: 'basic' })).call(read, {}, { credential: { username, password } });
    expect(data).toEqual({ owner: shown });
  });

  it('says, after a 401, what was sent and where', async () => {
    world.script({ status: 401 });
    const messageOf = async (api, credential) => (await world.open(api).call(read, {}, { credential })).result.message;
    expect(await messageOf(only(key('header', 'Authorization', 'token ')), { token: 'abc' })).toContain(
      'SHOP_TOKEN in the header Authorization: token …',
    );
    expect(await messageOf({}, {})).not.toMatch(/refused the credential|SHOP_TOKEN in/);
    expect(world.api.requests).toHaveLength(2);
  });

  it('reads a token file for each call, and again after a 401', async () => {
    const file = join(scratch(), 'token');
    const options = { credential: readCredential(settings(), { SHOP_TOKEN_FILE: file, SHOP_TOKEN: 'unused' }) };
    const { call } = world.open();
    expect((await call(write, {}, options)).result).toMatchObject({
      kind: 'auth',
      message: expect.stringContaining('SHOP_TOKEN_FILE'),
    });
    writeFileSync(file, '\ufefffirst\r\n');
    world.api.reply = ({ headers }) => {
      writeFileSync(file, 'second\n');
      return { status: headers.authorization === 'Bearer second' ? 201 : 401 };
    };
    expect((await call(write, {}, options)).effect).toBe('applied');
    expect(world.api.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer first', 'Bearer second']);
  });

  const several = {
    authSchemes: { appId: key('header', 'X-App'), appKey: key('header', 'X-Key'), login: { type: 'basic' } },
    security: [['appId', 'appKey'], ['login']],
  };

  it('takes the first alternative that the variables satisfy', async () => {
    const env = { SHOP_TOKEN_APP_ID: 'id\r', SHOP_TOKEN_APP_KEY: 'key', SHOP_USERNAME: 'u', SHOP_PASSWORD: '' };
    await world.open(several).call(read, {}, { credential: readCredential(settings(several), env) });
    expect(world.api.requests[0].headers).toMatchObject({ 'x-app': 'id', 'x-key': 'key' });
    expect(world.api.requests[0].headers.authorization).toBeUndefined();
    expect(credentialVariables(settings(several)).map(({ name }) => name)).toEqual(
      expect.arrayContaining(Object.keys(env)),
    );
  });

  it('names the variables that are missing, and sends nothing', async () => {
    const { client, call } = world.open(several);
    const { result } = await client.requireCredential(read, callerWith({ token: 'only-one' })).catch((error) => error);
    expect(result).toMatchObject({ kind: 'auth', fatal: true });
    expect(result.message).toContain('SHOP_TOKEN_APP_ID + SHOP_TOKEN_APP_KEY, or SHOP_USERNAME + SHOP_PASSWORD');
    expect(await call(write)).toMatchObject({ result, effect: 'none' });
    expect(world.api.requests).toEqual([]);
  });

  it('sends none to an operation that takes none, and one where it is optional', async () => {
    const { call } = world.open(only({ type: 'bearer' }));
    for (const security of [[[]], [[], ['main']]])
      await call(tool('GET /a', {}, { request: { security } }), {}, { credential: { token: 't' } });
    expect(world.api.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, 'Bearer t']);
  });
});

describe('variables', () => {
  const api = settings({
    authSchemes: { basic: { type: 'basic' }, inUrl: key('query', 'token'), inHeader: key('header', 'X-Key') },
    security: [['basic'], ['inUrl'], ['inHeader']],
  });

  it('each say where they go', () => {
    expect(credentialVariables(api).map((variable) => `${variable.name} ${destinationOf(api, variable)}`)).toEqual([
      'SHOP_USERNAME in the header Authorization: Basic …',
      'SHOP_PASSWORD in the header Authorization: Basic …',
      'SHOP_TOKEN in the header X-Key',
      'SHOP_TOKEN_IN_URL in the address, as token',
      'SHOP_TOKEN_IN_HEADER in the header X-Key',
    ]);
  });

  it.each([
    [{ SHOP_TOKEN: 't', SHOP_BASE_URL: 'u', SHOP_ACTIONS: 'another program', SHOP_PASSWORD: ' ' }, undefined],
    [{ SHOP_TOKEN_FILE: 'f', SHOP_USERNAME: `\${user_config.shop_username}` }, undefined],
    [{ SHOP_TOKEN: 't', SHOP_TOKEN_FILE: 'f' }, /^SHOP_TOKEN is set but not used: SHOP_TOKEN_FILE/],
    [{ SHOP_TOKEN: 't', SHOP_USERNAME: 'u' }, /^SHOP_TOKEN is set but not used where SHOP_USERNAME/],
    [{ SHOP_CLIENT_ID: 'id' }, /^SHOP_CLIENT_ID is set but not used.*reads SHOP_USERNAME/],
    [{ SHOP_API_TOKEN: 't' }, /Did you mean SHOP_TOKEN\?/],
    [{ shop_token: 't' }, /Did you mean SHOP_TOKEN\?/],
    [{ SHOP_TOKEN: 't', SHOP_BASEURL: 'u' }, /Did you mean SHOP_BASE_URL\?/],
  ])('that do nothing are pointed out: %j', (env, sentence) => {
    expect(unusedVariables(api, env)).toEqual(sentence ? [expect.stringMatching(sentence)] : []);
  });
});

describe('access tokens', () => {
  const oauth = (changes = {}) =>
    only({
      type: 'clientCredentials',
      tokenUrl: 'https://auth.invalid/token',
      clientAuth: 'basic',
      sendGrantType: true,
      ...changes,
    });
  const options = { credential: { clientId: 'id', clientSecret: 'client-secret' } };
  const paths = () => world.api.requests.map(({ path }) => path);

  function issue(answer = (_request) => ({})) {
    let issued = 0;
    world.api.reply = (request) =>
      request.path === '/token'
        ? { body: { access_token: `token-${++issued}`, expires_in: 3600, scope: 'read write' } }
        : answer(request);
  }

  afterEach(() => void vi.useRealTimers());

  it('are asked for as the scheme says', async () => {
    issue();
    await world.open(oauth({ scopes: ['a', 'b'] })).call(read, {}, options);
    await world.open(oauth({ clientAuth: 'body', sendGrantType: false })).call(read, {}, options);
    expect(world.api.requests).toMatchObject([
      {
        body: 'grant_type=client_credentials&scope=a+b',
        headers: { authorization: `Basic ${btoa('id:client-secret')}` },
      },
      { headers: { authorization: 'Bearer token-1' } },
      { body: 'client_id=id&client_secret=client-secret' },
      { headers: { authorization: 'Bearer token-2' } },
    ]);
  });

  it('are asked for with more parameters, or with a password', async () => {
    issue();
    const password = oauth({ type: 'password' });
    const user = { username: 'ana', password: 'p&w' };
    await world.open(oauth({ parameters: { audience: 'shop' } })).call(read, {}, options);
    for (const client of [{}, { clientId: 'app' }, options.credential])
      await world.open(password).call(read, {}, { credential: { ...user, ...client } });
    const form = 'grant_type=password&username=ana&password=p%26w';
    const basic = `Basic ${btoa('id:client-secret')}`;
    expect(
      world.api.requests
        .filter(({ path }) => path === '/token')
        .map(({ body, headers }) => [body, headers.authorization]),
    ).toEqual([
      ['grant_type=client_credentials&audience=shop', basic],
      [form, undefined],
      [`${form}&client_id=app`, undefined],
      [form, basic],
    ]);
    expect(world.api.requests.at(-1).headers.authorization).toBe('Bearer token-4');
  });

  it("are asked for with the contract's scopes, and without them only where one is refused", async () => {
    const api = { ...oauth(), contractScopes: { main: ['a', 'b'] } };
    const asked = async (settings, error) => {
      world.api.requests = [];
      world.api.reply = ({ body }) =>
        error && body.includes('scope') ? { status: 400, body: { error } } : { body: { access_token: 'token' } };
      const { result } = await world.open(settings).call(read, {}, options);
      const forms = world.api.requests.filter(({ path }) => path === '/token');
      return [result.ok, ...forms.map(({ body }) => new URLSearchParams(body).get('scope'))];
    };
    expect(await asked(api)).toEqual([true, 'a b']);
    expect(await asked(api, 'invalid_scope')).toEqual([true, 'a b', null]);
    expect(await asked(api, 'invalid_client')).toEqual([false, 'a b']);
    expect(await asked(oauth({ scopes: ['a'] }), 'invalid_scope')).toEqual([false, 'a']);
  });

  it('are fetched once for many calls, and renewed once when all are refused', async () => {
    issue(({ headers }) => ({ status: headers.authorization === 'Bearer token-1' ? 401 : 201 }));
    const { call } = world.open(oauth());
    const all = await Promise.all(Array.from({ length: 10 }, () => call(write, {}, options)));
    expect(all.map(({ effect }) => effect)).toEqual(Array(10).fill('applied'));
    expect(paths().filter((path) => path === '/token')).toHaveLength(2);
  });

  it('are renewed only once for one call', async () => {
    issue(() => ({ status: 401 }));
    expect(await world.open(oauth()).call(write, {}, options)).toMatchObject({
      effect: 'none',
      result: { kind: 'auth' },
    });
    expect(paths()).toEqual(['/token', '/a', '/token', '/a']);
  });

  it('are renewed just before they expire, and never shared with another secret', async () => {
    issue();
    vi.useFakeTimers({ toFake: ['Date'] });
    const { call } = world.open(oauth());
    for (const seconds of [0, 3500, 50]) {
      vi.setSystemTime(Date.now() + seconds * 1000);
      await call(read, {}, options);
    }
    await call(read, {}, { credential: { clientId: 'id', clientSecret: 'other' } });
    expect(paths()).toEqual(['/token', '/a', '/a', '/token', '/a', '/token', '/a']);
  });

  it.each([
    [{ status: 400, body: { error: 'invalid_client: client-secret' } }, 'auth', 1],
    [{ status: 503 }, 'server', 3],
    [{ body: { token: 'x' } }, 'server', 1],
    ['drop', 'network', 3],
  ])('that cannot be had leave a write unsent: %j', async (reply, kind, attempts) => {
    world.script(reply);
    const { call, client } = world.open(oauth());
    const { result, effect } = await call(write, {}, options);
    expect([effect, result.kind, paths()]).toEqual(['none', kind, Array(attempts).fill('/token')]);
    expect(result.next_step).toMatch(/^Nothing was sent/);
    expect(JSON.stringify(result)).not.toContain('client-secret');
    await expect(client.identify(callerWith(options.credential))).rejects.toMatchObject({ result: { kind } });
    issue();
    expect((await call(write, {}, options)).effect).toBe('applied');
  });

  it('tell who the caller is', async () => {
    const claims = { sub: 'shop-1', exp: 2_000_000_000, scope: 'read orders' };
    world.script({ body: { access_token: `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x` } });
    expect(await world.open(oauth()).client.identify(callerWith(options.credential))).toEqual({
      clientId: 'id',
      scopes: ['read', 'orders'],
      expiresAt: new Date(2_000_000_000_000),
      claims,
    });
  });
});

describe('no secret reaches a result', () => {
  const token = 'sk/live+0123456789';
  const secrets = { request: ['body.card', 'body.cvc'], reply: ['fields.secret'] };
  const charge = tool('POST /a', { body: z.any() }, { safety: { secrets } });

  it.each([200, 400, 500])('when a %i echoes it', async (status) => {
    world.api.reply = ({ url, body }) => ({
      status,
      body: `{"detail":"bad ${url}","${token}":["${token.replace('/', '\\/')}"],"card":${JSON.parse(body).card},"fields":{"secret":"whsec_1"},"log":"sent whsec_1"}`,
    });
    const { call } = world.open(only(key('query', 'key')));
    const { result } = await call(charge, { body: { card: '4111111111111111' } }, { credential: { token } });
    expect(JSON.stringify(result)).toContain('bad /a?key=********');
    expect(JSON.stringify(result)).not.toMatch(/0123456789|41111|whsec_1/);
  });

  it('when an error quotes a short one', async () => {
    world.script({ status: 400, body: { detail: 'cvc 123 is wrong for 51234' } });
    const { result } = await world.open().call(charge, { body: { cvc: '123' } });
    expect(result.message).toContain('cvc ******** is wrong for 51234');
  });

  it('through fields or a range', async () => {
    world.script({ body: { fields: { secret: 'whsec_1' } } });
    const { result, data } = await world.open().call(charge, { body: {} }, { fields: ['fields.secret[0:5]'] });
    expect([result.data, data]).toEqual([{ fields: { secret: '*****' } }, { fields: { secret: '********' } }]);
  });

  it('in a listing that has hundreds', async () => {
    world.script({
      body: Array.from({ length: 200 }, (_, n) => ({ fields: { secret: `whsec_${n}x` }, log: `got whsec_${n}x.` })),
    });
    const { result } = await world.open().call(tool('GET /a', {}, { safety: { secrets } }), {}, { fields: ['[150:]'] });
    expect(result.data).toEqual(Array(50).fill({ fields: { secret: '********' }, log: 'got ********.' }));
  });
});
