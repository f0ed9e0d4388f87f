import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { asFile, ROOT, run, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { project, put, shop } from './shop.js';

function exampleProject(before: object, after: object) {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/opuntia'));
  put(
    join(cwd, 'example.mjs'),
    /```js\n([\s\S]*?)```/.exec(readFileSync(join(ROOT, 'docs/library.md'), 'utf8'))?.[1] ?? '',
  );
  put(join(cwd, 'v1.json'), before);
  put(join(cwd, 'v2.json'), after);
  return cwd;
}

const smaller = shop();
delete smaller.paths['/orders/{id}'];

describe("the manual's example", () => {
  it('compiles and serves a compatible contract', async () => {
    const cwd = exampleProject(smaller, shop());
    const child = spawn(process.execPath, ['example.mjs'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const client = await connect({ url: String(await once(child.stdout, 'data')).trim() });
    const names = (await client.list()).map(({ name }) => name);
    expect(names).toContain('get_order');
    expect(names).not.toContain('refund_order');
    expect(existsSync(join(cwd, 'generated/shop/api.ts'))).toBe(true);
    await client.close();
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  it('refuses a breaking one', async () => {
    const result = await run(process.execPath, ['example.mjs'], { cwd: exampleProject(shop(), smaller) });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('get_order') });
  });
});

it.each([
  ['a contract', () => asFile(shop())],
  ['an API folder', () => join(project().cwd, 'openapi/shop')],
])('serve compiles %s in memory', async (_, source) => {
  const client = await connect({ folder: source(), env: { SHOP_TOKEN: 'test-token' } });
  expect(await client.call('create_order', { body: { sku: 'a' } })).toMatchObject({ status: 'preview' });
});
