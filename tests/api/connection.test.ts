import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { readConnection, readNetwork } from '../../runtime/api/connection.js';
import { fetchOver } from '../../runtime/api/network.js';
import { inSpan } from '../../runtime/core/trace.js';
import { scratch } from '../support/cli.js';
import { mockApi } from '../support/mock-api.js';
import { callerWith, refusal, settings, tool, useApi } from './harness.js';

const world = useApi();
const [read, write] = [tool('GET /a'), tool('POST /a', { body: z.any().optional() })];
const at = (baseUrl) => ({ baseUrl, overridden: true });
const oauth = {
  authSchemes: { main: { type: 'clientCredentials', tokenUrl: '/token', clientAuth: 'body', sendGrantType: true } },
  security: [['main']],
};
const client = { credential: { clientId: 'id', clientSecret: 'client-secret' } };

describe('fixed headers', () => {
  const api = { headers: { 'Api-Version': '2030-01-15', 'X-Tenant': 'overlay', 'X-Gateway': 'placeholder' } };
  const env = { SHOP_HEADERS: '\ufeff{"X-Tenant":"variable","X-Gateway":"gateway-pass"}' };
  const open = (more = {}) =>
    world.open({ ...api, ...more }, { connection: readConnection(settings(api), env, ['x-TENANT:  acme-inc ']) });

  it('go with each request and token request, and only secrets are masked', async () => {
    world.script({ body: { access_token: 'access-token' } }, { body: ['2030-01-15', 'acme-inc', 'gateway-pass'] });
    const { call, client: opened } = open(oauth);
    expect((await call(read, {}, client)).data).toEqual(['2030-01-15', 'acme-inc', '********']);
    const headers = { 'api-version': '2030-01-15', 'x-tenant': 'acme-inc', 'x-gateway': 'gateway-pass' };
    expect(world.api.requests).toMatchObject([{ headers }, { headers }]);
    const prepared = opened.prepare(write, {});
    expect(JSON.stringify([prepared.request, opened.show(prepared)])).toMatch(/^(?!.*gateway).*acme-inc.*acme-inc/);
  });

  it('stay behind when a redirect leaves the origin', async () => {
    const other = await mockApi();
    onTestFinished(other.close);
    world.script({ status: 302, headers: { location: `${other.url}/x` } });
    await open().call(read);
    expect(JSON.stringify(other.requests[0].headers)).not.toMatch(/gateway|acme/);
  });

  it('stand for a required parameter or a key, and no caller can change them', async () => {
    const declared = tool('GET /a', { headers: { 'X-Tenant': z.string() } });
    const { call, client: opened } = open({
      authSchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Gateway' } },
      security: [['key']],
    });
    for (const headers of [{}, { 'X-Tenant': 'acme-inc' }])
      expect((await call(declared, { headers })).result.ok).toBe(true);
    expect(refusal(() => opened.prepare(declared, { headers: { 'x-tenant': 'rival' } })).message).toContain(
      'set by the server',
    );
  });

  it.each([
    [{}, ['Bearer s3cret'], '--header'],
    [{}, ['X-Key: s3cret\r\nX-Other: 1'], 'X-Key'],
    [{}, ['X-Key:'], 'no value'],
    [{}, ['Host: s3cret'], 'Host'],
    [{ SHOP_HEADERS: 'X-Key: s3cret' }, [], 'SHOP_HEADERS must be a JSON object'],
    [{ HTTPS_PROXY: 'ftp://ana:s3cret@proxy' }, [], 'HTTPS_PROXY'],
    [{ SHOP_CLIENT_CERT: 's3cret' }, [], 'SHOP_CLIENT_CERT'],
    [{ SHOP_CLIENT_CERT: '-----BEGIN s3cret' }, [], 'cannot be used'],
  ])('and other settings are refused by name, with no value shown (%#)', (given, lines, named) => {
    expect(() => readConnection(settings(), given, lines)).toThrow(new RegExp(`^(?!.*s3cret).*${named}`));
  });
});

describe.skipIf(spawnSync('openssl', ['version']).status !== 0)('a proxy and a client certificate', () => {
  const [key, cert, bundle] = ['key.pem', 'cert.pem', 'both.p12'].map((name) => join(scratch(), name));
  const seen: string[] = [];
  const answer = (_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"access_token":"access"}');
  const proxy = createServer((request, response) => {
    seen.push(`${request.method} ${request.url} ${request.headers['proxy-authorization']}`);
    answer(request, response);
  }).on('connect', ({ url, headers }, socket) => {
    seen.push(`CONNECT ${url}`);
    if (!headers['proxy-authorization']) return void socket.end('HTTP/1.1 407 No\r\n\r\n');
    const onward = connect(secure.address().port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => {})
      .pipe(onward.on('error', () => {}))
      .pipe(socket);
  });
  let secure: ReturnType<typeof createTlsServer>;
  const hostOf = (server) => `127.0.0.1:${server.address().port}`;

  beforeAll(async () => {
    const openssl = (line) => execFileSync('openssl', line.split(' '), { stdio: 'ignore' });
    openssl(
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shop -addext subjectAltName=IP:127.0.0.1 -keyout ${key} -out ${cert}`,
    );
    openssl(`pkcs12 -export -inkey ${key} -in ${cert} -passout pass:phrase -out ${bundle}`);
    secure = createTlsServer(
      { key: readFileSync(key), cert: readFileSync(cert), ca: readFileSync(cert), requestCert: true },
      answer,
    );
    await Promise.all([proxy, secure].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  });
  afterAll(() => [proxy, secure].map((server) => server.close().closeAllConnections()));

  /** `NODE_EXTRA_CA_CERTS` is read only as a process starts, so the test's own authority is added here. */
  function callOver(env, baseUrl = `https://${hostOf(secure)}`, declaration = read) {
    seen.length = 0;
    const connection = readConnection(settings(), env);
    connection.certificate = { ...connection.certificate, ca: readFileSync(cert) };
    return world.open(oauth, { connection, target: at(baseUrl) }).call(declaration, {}, client);
  }
  const pair = { SHOP_CLIENT_CERT: cert, SHOP_CLIENT_KEY: key };

  it('presents files, PEM text or a PKCS #12 bundle, also to the token endpoint', async () => {
    const text = (readFileSync(cert, 'utf8') + readFileSync(key, 'utf8')).replaceAll('\n', '\\n');
    for (const env of [
      pair,
      { SHOP_CLIENT_CERT: text },
      { SHOP_CLIENT_CERT: bundle, SHOP_CLIENT_KEY_PASSPHRASE: 'phrase' },
    ])
      expect((await callOver(env)).status).toBe(200);
    expect(await callOver({}, undefined, write)).toMatchObject({ effect: 'none', result: { kind: 'network' } });
    const untrusted = await world.open({}, { target: at(`https://${hostOf(secure)}`) }).call(read);
    expect(untrusted.result).toMatchObject({ message: expect.stringContaining('certificate'), retries: 0 });
  });

  it('tunnels HTTPS, hands plain HTTP over, and obeys NO_PROXY', async () => {
    const address = `ana:p%40ss@${hostOf(proxy)}`;
    expect((await callOver({ ...pair, https_proxy: address, NO_PROXY: '' })).status).toBe(200);
    expect(seen).toEqual(Array(2).fill(`CONNECT ${hostOf(secure)}`));
    await callOver({ HTTP_PROXY: `http://${address}` }, 'http://shop.invalid');
    const authorization = `Basic ${btoa('ana:p@ss')}`;
    expect(seen).toEqual([
      `POST http://shop.invalid/token ${authorization}`,
      `GET http://shop.invalid/a ${authorization}`,
    ]);
    for (const exception of [{ NO_PROXY: 'other.invalid, 127.0.0.1' }, {}])
      expect([(await callOver({ ...pair, HTTPS_PROXY: address, ...exception })).status, seen]).toEqual([200, []]);
  });

  it('blames a proxy that refuses, and knows that nothing was sent', async () => {
    const { effect, result } = await callOver({ ...pair, HTTPS_PROXY: hostOf(proxy), NO_PROXY: '' }, undefined, write);
    expect([effect, result.message]).toEqual(['none', expect.stringContaining('proxy')]);
  });

  it('carries a download', async () => {
    seen.length = 0;
    expect(
      (await fetchOver(readNetwork({ HTTP_PROXY: hostOf(proxy) }))('http://docs.invalid/openapi.json')).status,
    ).toBe(200);
    expect(seen).toEqual(['GET http://docs.invalid/openapi.json undefined']);
  });
});

describe("an extension's hooks", () => {
  const keyed = tool('POST /a', { body: z.any() }, { safety: { idempotency: { header: 'X-Key', honoured: true } } });
  const signed = {
    authSchemes: { key: { type: 'bearer' }, mac: { type: 'apiKey', in: 'header', name: 'X-Signature' } },
    security: [['key', 'mac']],
  };

  it('sign each attempt and redirect as it leaves, and the signature is a secret', async () => {
    let count = 0;
    const signRequest = ({ method, url, headers, body }) => ({
      'X-Signature': `${++count}${method}${new URL(url).pathname}${headers['x-key']}${headers.authorization.length}${body.length}`,
    });
    world.script({ status: 503 }, { status: 307, headers: { location: '/b' } }, { body: { echo: '3POST/bk82' } });
    const { data } = await world
      .open(signed, { signRequest })
      .call(keyed, { body: {} }, { idempotencyKey: 'k', credential: { token: 't' } });
    expect(world.api.requests.map(({ headers }) => headers['x-signature'])).toEqual([
      '1POST/ak82',
      '2POST/ak82',
      '3POST/bk82',
    ]);
    expect(data).toEqual({ echo: '********' });
  });

  it('give a credential, a new one after a 401, and none to a caller who brings a key', async () => {
    const credential = ({ id }, { refused }) => (refused ? { token: `${id}-new` } : `${id}-old`);
    world.script({ status: 401 }, {});
    const { call } = world.open({}, { credential });
    await call(write, {}, { credential: { token: 'environment' } });
    await call(write, {}, { caller: callerWith({ token: 'own' }, 'key holder') });
    expect(world.api.requests.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer shared-old',
      'Bearer shared-new',
      'Bearer own',
    ]);
  });

  it.each([
    { signRequest: () => Promise.reject(new Error('s3cret')) },
    { signRequest: () => new Promise(() => {}) },
    { signRequest: () => ({ 'X-Signature': undefined }) },
    { credential: () => JSON.parse('s3cret') },
    { credential: () => new Promise(() => {}) },
  ])('send nothing when they fail or hang (%#)', async (hooks) => {
    const { effect, result } = await world.open({}, { ...hooks, timeoutMs: 20 }).call(write);
    expect([effect, world.api.requests]).toEqual(['none', []]);
    expect(JSON.stringify(result)).toMatch(/^(?!.*s3cret).*hook of extend\.ts/);
  });
});

it('passes a trace on', async () => {
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const { call } = world.open();
  await inSpan('call', { from: { traceparent } }, () => call(read));
  await call(read);
  expect(world.api.requests.map(({ headers }) => headers.traceparent)).toEqual([traceparent, undefined]);
});
