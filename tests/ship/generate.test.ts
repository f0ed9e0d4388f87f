import { spawn } from 'node:child_process';
import { appendFileSync, copyFileSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { compile } from '../../generator/compile.js';
import { readCatalog } from '../../runtime/compiled/load-folder.js';
import { CLI, runCli, scratch } from '../support/cli.js';
import { project, put, shop, snapshot } from './shop.js';

async function generated(contract?: object) {
  const made = project(contract);
  const run = (...args: string[]) => runCli(['generate', ...args], { cwd: made.cwd });
  await compile({ contract: made.contract, out: made.out });
  return { ...made, run };
}

const overlayOf = (target: string, facts: object) => ({
  overlay: '1.0.0',
  actions: [{ target, update: { 'x-mcp': facts } }],
});

describe('generate', () => {
  it('compiles each folder under openapi/, and says which it passes over', async () => {
    const { cwd, out } = project();
    put(join(cwd, 'openapi/bank/overlay.yaml'), 'overlay: 1.0.0\nactions: []\n');
    const { status, stderr } = await runCli(['generate'], { cwd });
    expect(status).toBe(0);
    expect(stderr).toContain('Passing over openapi/bank');
    expect(Object.keys(snapshot(out))).toEqual([
      '.gitattributes',
      '.opuntia-files',
      'README.md',
      'api.ts',
      'data/api.json',
      'data/schemas/Address.json',
      'data/schemas/Order.json',
      'data/tools/create_order.json',
      'data/tools/get_order.json',
      'data/tools/list_orders.json',
      'data/tools/refund_order.json',
      'schemas/Address.ts',
      'schemas/ListOrdersReply.ts',
      'schemas/Order.ts',
      'tools/orders/create_order.ts',
      'tools/orders/get_order.ts',
      'tools/orders/list_orders.ts',
      'tools/refunds/refund_order.ts',
    ]);
  });

  it("does not leave a folder's overlay behind when its contract is named", async () => {
    const { cwd, contract, out } = project();
    put(join(cwd, 'openapi/shop/overlay.json'), overlayOf("$.paths['/orders'].post", { disabled: true }));
    await runCli(['generate', contract], { cwd });
    expect(readCatalog(out).disabled).toMatchObject([{ operationId: 'createOrder' }]);
  });

  it('names each changed, missing and stale file in --check, writes nothing, and mends them all', async () => {
    const { contract, out, run } = await generated();
    expect(await run('--check')).toMatchObject({ status: 0 });

    const smaller = shop();
    delete smaller.paths['/orders/{id}/refund'];
    put(contract, smaller);
    put(join(out, 'schemas/Order.ts'), 'edited');
    rmSync(join(out, 'tools/orders/get_order.ts'));
    const before = snapshot(out);
    const { status, stdout } = await run('--check');
    expect(status).toBe(1);
    expect(stdout).toContain('changed generated/shop/schemas/Order.ts');
    expect(stdout).toContain('missing generated/shop/tools/orders/get_order.ts');
    expect(stdout).toContain('stale   generated/shop/tools/refunds/refund_order.ts');
    expect(stdout).toContain('To fix it, run: opuntia generate\n');
    expect(snapshot(out)).toEqual(before);

    await run();
    expect(snapshot(out)).toEqual(snapshot((await generated(smaller)).out));
  });

  it('names the output that a renamed API leaves behind', async () => {
    const { cwd, run } = await generated();
    renameSync(join(cwd, 'openapi/shop'), join(cwd, 'openapi/store'));
    const stale = expect.stringContaining('generated/shop is stale');
    expect(await run()).toMatchObject({ status: 0, stderr: stale });
    expect(await run('--check')).toMatchObject({ status: 1, stdout: stale });
    put(join(cwd, 'openapi/shop/README.md'), 'The folder is here, and its contract is not.');
    expect(await run('--check')).toMatchObject({ status: 1, stdout: stale });
  });

  it("refuses to replace an API's tools with those of a contract that lacks its overlay", async () => {
    const { cwd } = project();
    const overlay = put(join(cwd, 'openapi/shop/overlay.json'), overlayOf('$', { language: 'en' }));
    const args = ['generate', put(join(cwd, 'next.json'), shop()), '--name', 'shop'];
    expect(await runCli(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('overlay.json') });
    expect(existsSync(join(cwd, 'generated'))).toBe(false);
    expect(await runCli([...args, '--overlay', overlay], { cwd })).toMatchObject({ status: 0 });
  });

  it('refuses a file as --out', async () => {
    const { cwd, contract } = project();
    const result = await runCli(['generate', contract, '--out', contract], { cwd });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('is a file') });
  });

  it('reports a copy of a generated file, and keeps it', async () => {
    const { out, run } = await generated();
    const copy = join(out, 'tools/orders/copy.ts');
    copyFileSync(join(out, 'tools/orders/get_order.ts'), copy);
    expect(await run('--check')).toMatchObject({ status: 1, stdout: expect.stringContaining('copy.ts') });
    expect(await run()).toMatchObject({ status: 0, stderr: expect.stringContaining('copy.ts looks generated') });
    put(copy, '// mine');
    expect(await run('--check')).toMatchObject({ status: 0 });
  });

  it('leaves the output whole after a failure, and still compiles the other APIs', async () => {
    const { cwd, contract, out, run } = await generated();
    const before = snapshot(out);
    put(contract, '{"openapi":');
    put(join(cwd, 'openapi/store/contract.json'), shop());
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('contract.json') });
    expect(snapshot(out)).toEqual(before);
    expect(readCatalog(join(cwd, 'generated/store')).api.name).toBe('store');
  });

  it("keeps a tool's name when a rival for it arrives, wherever the folder's name comes from", async () => {
    const cwd = scratch();
    const contract = shop();
    await runCli(['generate', put(join(cwd, 'api.json'), contract)], { cwd });
    contract.paths = { '/a': { get: { operationId: 'list_orders', responses: {} } }, ...contract.paths };
    await runCli(['generate', put(join(cwd, 'api.json'), contract)], { cwd });
    const { tools } = readCatalog(join(cwd, 'generated/shop'));
    expect(tools).toHaveLength(5);
    expect(tools).toContainEqual(expect.objectContaining({ name: 'list_orders', path: '/orders' }));
  });

  it('says so when the catalog cannot serve as the lock', async () => {
    const { out, run } = await generated();
    appendFileSync(join(out, 'data/tools/get_order.json'), '>>>>>>> theirs\n');
    expect(await run()).toMatchObject({ status: 0, stderr: expect.stringContaining('unreadable-catalog') });
    expect(readCatalog(out).tools).toHaveLength(4);
  });

  it('with --watch, follows a new overlay, outlives a mistake, and sees a file saved by renaming', async () => {
    const { cwd, out } = project();
    const child = spawn(process.execPath, [CLI, 'generate', '--watch'], { cwd });
    onTestFinished(() => void child.kill());
    let stderr = '';
    child.stderr.on('data', (text) => {
      stderr += text;
    });
    const until = (check: () => void) => vi.waitFor(check, { timeout: 40_000 });
    const overlay = join(cwd, 'openapi/shop/overlay.json');

    await until(() => expect(stderr).toContain('Watching'));
    put(overlay, overlayOf("$.paths['/nowhere'].get", { name: 'search' }));
    await until(() => expect(stderr).toContain('unmatched-target'));
    renameSync(put(join(cwd, 'saved'), overlayOf("$.paths['/orders'].get", { name: 'search' })), overlay);
    await until(() => expect(existsSync(join(out, 'tools/orders/search.ts'))).toBe(true));
  });
});
