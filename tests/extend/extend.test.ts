import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { compile } from '../../generator/compile.js';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { ROOT } from '../support/cli.js';
import { contractOf, folderOf, json } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';
import { inProcess, mounted } from '../tools/in-process.js';
import { generateShop } from '../tools/shop.js';

const shop = loadFolder(await generateShop());
const api = await mockApi();
afterAll(api.close);
beforeEach(() => {
  api.requests = [];
  api.reply = () => ({ body: { item: 'tea', password: 'made-up-password' } });
});

const withExtension = (extension: unknown) => ({ ...shop, loadExtension: async () => extension });
const sent = () => api.requests.filter(({ method }) => method !== 'GET');
const UPDATE = { id: '7', body: { item: 'cake' }, confirm: true };

async function serve(compiled, options = {}) {
  const mcp = await inProcess(compiled, { baseUrl: api.url, ...options });
  onTestFinished(mcp.close);
  return mcp;
}

describe('a hand-written tool', () => {
  const tool = (run, input = z.object({ id: z.string().describe('The order') })) =>
    withExtension({ tools: { mine: { description: 'Mine.', input, run } } });

  it('is listed, checks its arguments, and reads masked data', async () => {
    const mcp = await serve(tool(({ id }, { api }) => api.get_order({ id })));
    expect((await mcp.list()).find(({ name }) => name === 'mine')).toMatchObject({
      inputSchema: { properties: { id: { type: 'string', description: 'The order' } }, required: ['id'] },
    });
    expect((await mcp.call('mine', { di: '7' })).message).toMatch(/`id` is required.*`di` is not an argument/);
    expect(await mcp.call('mine', { id: '7' })).toMatchObject({
      result: { item: 'tea', password: '********' },
      requests: 1,
    });
  });

  it('sends no write, and proposes a plan that needs a person', async () => {
    const direct = await serve(tool(({ id }, { api }) => api.refund_order({ id })));
    expect(await direct.call('mine', { id: '7' })).toMatchObject({ ok: false, kind: 'validation' });
    const mcp = await serve(tool(({ id }, { plan }) => plan.add('refund_order', { id })));
    const { planId } = (await mcp.call('mine', { id: '7' })).plan;
    expect(await mcp.call('mcp_plan', { planId, confirm: true })).toMatchObject({ status: 'awaiting_approval' });
    expect(sent()).toEqual([]);
  });

  it('is bound by --allow and --read-only', async () => {
    const allowed = await serve(
      tool(({ id }, { api }) => api.get_order({ id })),
      { allow: ['list_orders'] },
    );
    expect(await allowed.call('mine', { id: '7' })).toMatchObject({ kind: 'scope', code: 'denied' });
    const reader = await serve(
      tool(({ id }, { plan }) => plan.add('refund_order', { id })),
      { readOnly: true },
    );
    expect(await reader.call('mine', { id: '7' })).toMatchObject({ kind: 'scope', code: 'read_only' });
    expect(api.requests).toEqual([]);
  });

  it('says why it failed', async () => {
    const mcp = await serve(tool(() => Promise.reject(new Error('No buyer'))));
    expect(await mcp.call('mine', { id: '7' })).toMatchObject({ ok: false, message: '`mine` failed: No buyer' });
  });
});

it.each([
  [{ beforWrite() {} }, /beforWrite/],
  [undefined, /export default defineExtension/],
  [{ tools: { get_order: { description: 'x', input: z.object({}), run() {} } } }, /already a tool named get_order/],
  [{ tools: { mine: { description: 'x', input: z.string(), run() {} } } }, /z\.object/],
])('does not start with a faulty extension (%#)', async (extension, message) => {
  await expect(mounted(withExtension(extension)).listen(0)).rejects.toThrow(message);
});

describe('beforeWrite', () => {
  it("gets the typed tool's arguments, and cannot change them", async () => {
    const seen: unknown[] = [];
    const beforeWrite = ({ tool, args }) => {
      seen.push(structuredClone({ tool, args }));
      args.body.item = 'changed';
    };
    const mcp = await serve(withExtension({ beforeWrite }));
    expect((await mcp.call('update_order', UPDATE)).status).toBe('succeeded');
    expect(seen[0]).toEqual({ tool: 'update_order', args: { id: '7', body: { item: 'cake' } } });
    expect(sent().map(({ body }) => body)).toEqual(['{"item":"cake"}']);
  });

  it.each([
    [{ refuse: 'Not on Sundays' }, 'update_order', { ok: false, message: expect.stringContaining('Not on Sundays') }],
    [{ ask: 'A large change' }, 'update_order', { status: 'awaiting_approval' }],
    [false, 'update_order', { ok: false }],
    [undefined, 'refund_order', { status: 'awaiting_approval' }],
  ])('that answers %j keeps %s from being sent', async (verdict, tool, expected) => {
    const mcp = await serve(withExtension({ beforeWrite: () => verdict }));
    expect(await mcp.call(tool, tool === 'update_order' ? UPDATE : { id: '7', confirm: true })).toMatchObject(expected);
    expect(sent()).toEqual([]);
  });
});

describe.each([
  ['throws', () => Promise.reject(new Error('made-up-secret'))],
  ['hangs', () => new Promise(() => {})],
])('a hook that %s', (_, hook) => {
  it.each(['credential', 'signRequest', 'beforeWrite'])('as %s sends nothing, and leaves no doubt', async (name) => {
    const mcp = await serve(withExtension({ [name]: hook }), { timeoutMs: 50 });
    const result = await mcp.call('create_order', { body: { item: 'tea' }, confirm: true });
    expect(result).toMatchObject({ ok: false, message: expect.stringContaining(name) });
    expect(JSON.stringify(result)).not.toMatch(/made-up-secret|"unknown"/);
    expect(sent()).toEqual([]);
  });

  it('as onApprovalRequested leaves the write waiting', async () => {
    const onApprovalRequested = vi.fn(hook);
    const mcp = await serve(withExtension({ onApprovalRequested }), { timeoutMs: 500 });
    const { status, approvalUrl } = await mcp.call('refund_order', { id: '7', confirm: true });
    expect([status, sent()]).toEqual(['awaiting_approval', []]);
    await expect
      .poll(() => onApprovalRequested.mock.calls)
      .toMatchObject([[{ approvalUrl, effect: expect.any(String) }]]);
  });
});

describe('the examples', () => {
  async function serveExample(file: string, scheme: object, env: Record<string, string>) {
    const post = { operationId: 'addNote', requestBody: json({ type: 'object' }), responses: {} };
    const secured = { security: [{ main: [] }], components: { securitySchemes: { main: scheme } } };
    const folder = folderOf({
      'openapi/api/contract.json': contractOf(
        { '/notes': { get: { operationId: 'listNotes', responses: {} }, post } },
        secured,
      ),
      'openapi/api/extend.ts': readFileSync(join(ROOT, 'examples/extensions', file), 'utf8'),
    });
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    return serve((await compile({ contract: join(folder, 'openapi/api') })).api);
  }

  it('sign what is sent', async () => {
    const mcp = await serveExample('signing.ts', { type: 'http', scheme: 'bearer' }, { SIGNING_SECRET: 'made-up' });
    expect((await mcp.call('add_note', { body: { text: 'é' }, confirm: true })).status).toBe('succeeded');
    const [{ headers, body }] = sent();
    const signed = `${headers['x-timestamp']}POST/notes${body}`;
    expect(headers['x-signature']).toBe(createHmac('sha256', 'made-up').update(signed).digest('hex'));
  });

  it('keep a session, and sign in again when it ends', async () => {
    let live = 1;
    api.reply = ({ path, headers }) =>
      path === '/login'
        ? { headers: { 'set-cookie': `session=s${live}; HttpOnly` } }
        : { status: headers.cookie === `session=s${live}` ? 200 : 401 };
    const scheme = { type: 'apiKey', in: 'cookie', name: 'session' };
    const mcp = await serveExample('session-cookie.ts', scheme, { LOGIN_URL: `${api.url}/login` });
    for (live of [1, 1, 2]) expect((await mcp.call('list_notes')).ok).toBe(true);
    expect(api.requests.filter(({ path }) => path === '/login')).toHaveLength(2);
  });
});
