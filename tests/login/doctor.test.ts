import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { runDoctor } from '../../cli/doctor.js';
import { compile } from '../../generator/compile.js';
import { asFile, scratch } from '../support/cli.js';
import { contractOf, fileOf, inPath } from '../support/contracts.js';
import { type MockApi, mockApi } from '../support/mock-api.js';

let api: MockApi;
let compiled: Awaited<ReturnType<typeof compile>>['api'];

beforeAll(async () => {
  api = await mockApi();
  const paths = {
    '/health': { get: { security: [] } },
    '/logout': { get: {} },
    '/orders/{id}': { parameters: [inPath('id')], get: {}, delete: { security: [{ main: ['write'] }] } },
    '/v1/orders': { get: { operationId: 'listOrders' } },
  };
  const securitySchemes = {
    main: { type: 'oauth2', flows: { clientCredentials: { tokenUrl: '/token', scopes: {} } } },
  };
  const root = {
    servers: [{ url: api.url }],
    security: [{ main: ['read'] }],
    components: { securitySchemes },
    'x-mcp': { language: 'pt-BR' },
  };
  compiled = (await compile({ contract: asFile(contractOf(paths, root)), name: 'shop' })).api;
});
afterAll(() => api.close());

async function doctor(env = {}, flags = {}, reply = {}) {
  api.requests = [];
  api.reply = ({ path }) => (path === '/token' ? { body: { access_token: 's3cret-access', scope: 'read' } } : reply);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  for (const [name, value] of Object.entries({ SHOP_CLIENT_ID: 'id', SHOP_CLIENT_SECRET: 's3cret', ...env }))
    vi.stubEnv(name, value);
  onTestFinished(() => {
    log.mockRestore();
    vi.unstubAllEnvs();
    process.exitCode = undefined;
  });
  await runDoctor(compiled, { store: join(scratch(), 'new/journal.db'), ...flags });
  const lines = log.mock.calls.map(([line]) => line.replace(/ +/g, ' '));
  expect(lines.join()).not.toContain('s3cret');
  return lines;
}

it('makes one read that tests the credential', async () => {
  expect(await doctor({ SHOP_BASEURL: 'x' })).toEqual([
    `ok address ${api.url} (production)`,
    'note variables SHOP_BASEURL is set but not used. Did you mean SHOP_BASE_URL?',
    expect.stringMatching(/^ok credential Sent: SHOP_CLIENT_ID \+ SHOP_CLIENT_SECRET to the token endpoint/),
    'note scopes 1 of 5 tools name a scope that the token lacks: write',
    expect.stringMatching(/^ok read list_orders answered 200/),
    expect.stringMatching(/^ok journal .* will be made/),
  ]);
  expect([api.requests.map(({ path }) => path), process.exitCode]).toEqual([['/token', '/v1/orders'], undefined]);
});

it.each([
  ['address', {}, { baseUrl: 'shop' }],
  ['address', {}, {}, { status: 404 }],
  ['address', {}, {}, { headers: { 'content-type': 'text/html' }, body: '<!doctype html><title>Shop</title>' }],
  ['proxy', { http_proxy: 'ana:s3cret@127.0.0.1:1', no_proxy: 'other.invalid' }],
  ['certificate', { SHOP_CLIENT_CERT: '/no/such/file' }],
  ['credential', { SHOP_CLIENT_SECRET: '' }],
  ['credential', {}, {}, { status: 401 }],
  ['scopes', {}, {}, { status: 403 }],
  ['journal', {}, { store: fileOf('journal.db', 'This is no database, and is long enough to tell.') }],
  ['journal', {}, { store: join(fileOf('file', ''), 'journal.db') }],
])('blames the %s, in one line (%#)', async (topic, env, flags = {}, reply = {}) => {
  const failures = (await doctor(env, flags, reply)).filter((line) => line.startsWith('FAIL'));
  expect([failures, process.exitCode]).toEqual([[expect.stringMatching(`^FAIL ${topic} `)], 1]);
});
