import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { load } from 'js-yaml';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { registerInit } from '../../cli/commands/init.js';
import { registerUpdate } from '../../cli/commands/update.js';
import { readCatalog } from '../../runtime/compiled/load-folder.js';
import { UsageError } from '../../runtime/core/errors.js';
import { ROOT, runCli, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { put, shop, snapshot } from './shop.js';

const vendor = await mockApi();
afterAll(() => vendor.close());
const url = `${vendor.url}/openapi.json`;

function publish(files: Record<string, unknown>) {
  vendor.reply = ({ path }) => (path in files ? { body: files[path] } : { status: 404 });
}

/** Runs `init` or `update` in this process, where what a new one would load is loaded already. */
async function command(cwd: string, args: string[]) {
  const printed = { stdout: '', stderr: '' };
  vi.spyOn(console, 'log').mockImplementation((text) => (printed.stdout += `${text}\n`));
  vi.spyOn(console, 'error').mockImplementation((text) => (printed.stderr += `${text}\n`));
  const program = new Command();
  registerInit(program);
  registerUpdate(program);
  process.chdir(cwd);
  try {
    await program.parseAsync(args, { from: 'user' });
    return { status: 0, ...printed };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { status: 2, ...printed, stderr: printed.stderr + error.message };
  } finally {
    process.chdir(ROOT);
    vi.restoreAllMocks();
  }
}

async function started(contract: string, cwd = scratch()) {
  const cli = (...args: string[]) => (args[0] === 'generate' ? runCli(args, { cwd }) : command(cwd, args));
  const result = await cli('init', contract);
  expect(result).toMatchObject({ status: 0 });
  const read = (path: string) => readFileSync(join(cwd, path), 'utf8');
  return { ...result, cwd, cli, read, catalog: () => readCatalog(join(cwd, 'generated/shop')) };
}

const saved = (contract: object) => put(join(scratch(), 'api.json'), contract);

describe('init', () => {
  it('leaves a folder that works, and a client configuration that starts it', async () => {
    const contract = saved(shop());
    const { stdout, read, cli } = await started(contract);
    expect(JSON.parse(read('openapi/shop/contract.json'))).toEqual(shop());
    expect(read('openapi/shop/README.md')).toContain('SHOP_TOKEN');
    expect(await cli('generate', '--check')).toMatchObject({ status: 0 });

    const { args, env } = JSON.parse(/^\{$[\s\S]*?^\}$/m.exec(stdout)?.[0] ?? '').mcpServers.shop;
    expect(env).toEqual({ SHOP_TOKEN: '' });
    const client = await connect({ command: args, env });
    expect(await client.list()).toContainEqual(expect.objectContaining({ name: 'refund_order' }));
  });

  it('pins no risk, and has examples that work once they are no longer comments', async () => {
    const contract = shop();
    contract.paths[`/it's "odd": #1/notes`] = { post: { summary: 'Add a note', tags: ["O'Admin: y"] } };
    contract.paths['/notes'] = { post: { operationId: 'addNote' } };
    const { read, cwd, cli, catalog } = await started(saved(contract));
    const overlay = read('openapi/shop/overlay.yaml');
    expect(load(overlay).actions).toEqual([{ target: '$', update: { 'x-mcp': { name: 'shop' } } }]);

    put(join(cwd, 'openapi/shop/overlay.yaml'), overlay.replace(/^ {2}# (?=- | {2})/gm, '  '));
    expect(await cli('generate')).toMatchObject({ status: 0 });
    const { tools, disabled } = await catalog();
    expect(tools).toContainEqual(expect.objectContaining({ name: 'add_note', risk: 'destructive' }));
    expect(disabled.map(({ path }) => path)).toEqual([`/it's "odd": #1/notes`]);
  });

  it('lays out a contract of one line, with every digit of its numbers', async () => {
    const text = JSON.stringify({ ...shop(), 'x-id': 0 }).replace('"x-id":0', '"x-id":9007199254740993');
    const { read } = await started(put(join(scratch(), 'api.json'), text));
    expect(read('openapi/shop/contract.json')).toContain('\n  "x-id": 9007199254740993\n');
  });

  it('joins a contract of many files, and keeps the address of its relative server', async () => {
    const contract = { ...shop(), servers: [{ url: '/v1' }] };
    const { Order } = contract.components.schemas;
    contract.components.schemas.Order = { $ref: 'order.json' };
    publish({ '/openapi.json': contract, '/order.json': Order });
    const { cli, catalog, read } = await started(url);
    publish({});
    expect(await cli('generate', '--check')).toMatchObject({ status: 0 });
    expect(read('generated/shop/schemas/Order.ts')).toContain('total');
    expect(catalog().api.environments.production.baseUrl).toBe(`${vendor.url}/v1`);
  });

  it('writes down no URL that carries a secret', async () => {
    publish({ '/openapi.json': shop() });
    const { cwd } = await started(`${url}?access_token=hunter2`);
    expect(Object.values(snapshot(cwd)).join()).not.toContain('hunter2');
  });

  it('fetches a contract behind a login, and neither prints nor stores the login', async () => {
    vendor.reply = ({ headers }) => (headers.authorization ? { body: shop() } : { status: 401 });
    const login = url.replace('//', '//reader:hunter2@');
    const { cwd, cli, read, stdout, stderr } = await started(login);
    const updated = await cli('update', '--from', login);
    expect(updated).toMatchObject({ status: 0 });
    expect(read('openapi/shop/overlay.yaml')).toContain(`extends: ${url}`);
    expect([...Object.values(snapshot(cwd)), stdout, stderr, updated.stderr].join()).not.toContain('hunter2');
  });

  it('warns of a flaw that only full validation finds', async () => {
    const contract = shop();
    contract.info.colour = 'green';
    expect((await started(saved(contract))).stderr).toMatch(/warning invalid-openapi.*colour/);
  });

  it('does not start afresh from a contract that has an overlay', async () => {
    const cwd = scratch();
    const result = await runCli(['init', join(ROOT, 'openapi/cakto/contract.yaml'), '--name', 'mine'], { cwd });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('already has an overlay') });
    expect(snapshot(cwd)).toEqual({});
  });

  it('replaces nothing, and writes nothing for a contract that does not compile', async () => {
    const cwd = scratch();
    put(join(cwd, '.github/workflows/opuntia.yml'), 'mine');
    expect(await command(cwd, ['init', saved({ not: 'a contract' })])).toMatchObject({ status: 2 });
    expect(existsSync(join(cwd, 'openapi'))).toBe(false);

    const { cli, read } = await started(saved(shop()), cwd);
    const before = snapshot(cwd);
    expect(await cli('init', saved(shop()))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('already exists'),
    });
    expect(snapshot(cwd)).toEqual(before);
    expect(read('.github/workflows/opuntia.yml')).toBe('mine');
  });
});

describe('update', () => {
  it('changes nothing when the download is not a contract, and fetches one that is missing', async () => {
    publish({ '/openapi.json': shop() });
    const { cwd, cli } = await started(url);
    const before = snapshot(cwd);
    publish({ '/openapi.json': '<html>Down for maintenance</html>' });
    expect(await cli('update')).toMatchObject({ status: 2 });
    publish({ '/openapi.json': { ...shop(), paths: { '/health': { get: {} } } } });
    expect(await cli('update')).toMatchObject({ status: 2, stderr: expect.stringContaining('remove every tool') });
    expect(snapshot(cwd)).toEqual(before);

    publish({ '/openapi.json': shop() });
    rmSync(join(cwd, 'openapi/shop/contract.json'));
    expect(await cli('update')).toMatchObject({ status: 0, stdout: expect.stringContaining('refund_order') });
    expect(snapshot(cwd)).toEqual(before);
  });

  it('reports an operation whose meaning has become grave', async () => {
    const version = (summary: string) => saved({ ...shop(), paths: { '/mirrors/{id}': { put: { summary } } } });
    const { cli } = await started(version('Update a mirror'));
    const { stdout } = await cli('update', '--from', version('Purge a mirror and copy it again'));
    expect(stdout).toContain('write → destructive');
  });

  it('keeps the very download that it checked', async () => {
    publish({ '/openapi.json': shop() });
    const { cli, catalog } = await started(url);
    const replies = [{ ...shop(), info: { title: 'Shop', version: '2.0.0' } }, '<html>Slow down</html>'];
    vendor.reply = () => ({ body: replies.shift() });
    expect(await cli('update')).toMatchObject({ status: 0 });
    expect(catalog().api.version).toBe('2.0.0');
  });

  it("takes one API's contract from a file, and names that file when it does not compile", async () => {
    const { cwd, cli } = await started(saved(shop()));
    const next = shop();
    delete next.paths['/orders/{id}'];
    const file = saved(next);
    expect(await cli('update', '--from', file)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('get_order'),
    });

    delete next.components;
    expect((await cli('update', '--from', put(file, next))).stderr).toContain(`    ${file}:`);
    put(join(cwd, 'openapi/bank/contract.json'), shop());
    expect(await cli('update', '--from', file)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('one API'),
    });
  });

  it('passes over an API with no URL, unless it was named', async () => {
    const { cli } = await started(saved(shop()));
    expect(await cli('update', 'openapi/shop')).toMatchObject({ status: 2, stderr: expect.stringContaining('--from') });
    expect(await cli('update', '--report', 'new/folder/report.md')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Passing over openapi/shop'),
    });
  });
});
