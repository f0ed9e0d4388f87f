// Needs the npm registry, so it runs only when OPUNTIA_TEST_INSTALL is set.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { choosePlatforms } from '../../generator/build/native.js';
import { ROOT, run, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { EXTENSION, expectExtensionServed, put, shop } from './shop.js';

const MINUTES = 60_000;
const HERE = choosePlatforms().join();
/** As variables, these also reach the install that npm runs within the clone. */
const QUIET = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };

async function succeed(cwd: string, program: string, ...args: string[]) {
  const { status, stdout, stderr } = await run(program, args, {
    cwd,
    env: { ...QUIET, NODE_EXTRA_CA_CERTS: process.env.NPM_EXTRA_CA_CERTS },
  });
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

describe.runIf(process.env.OPUNTIA_TEST_INSTALL)('installed in an empty folder', { timeout: 15 * MINUTES }, () => {
  /**
   * npm prepares a git URL by cloning it, installing what it needs and packing it, so this also checks `npm pack`.
   * The copy names only the development tools that `prepare` runs, which spares installing the test tools again.
   */
  async function repository() {
    const copy = scratch();
    const listed = await succeed(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
    for (const path of listed.split('\0'))
      if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(copy, path));
    const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    const needed = Object.entries(manifest.devDependencies).filter(([name]) => /^(typescript$|@types\/)/.test(name));
    put(join(copy, 'package.json'), { ...manifest, devDependencies: Object.fromEntries(needed) });
    await succeed(copy, 'git', 'init', '--quiet');
    await succeed(copy, 'git', 'add', '--all');
    await succeed(copy, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy');
    return `git+${pathToFileURL(copy)}`;
  }

  it('from a git URL, it does init, generate, check, build and serve, with an extension', async ({
    onTestFinished,
  }) => {
    const cwd = scratch();
    const api = await mockApi(() => ({ body: { id: 7, total: 12 } }));
    onTestFinished(api.close);
    put(join(cwd, 'package.json'), { private: true, type: 'module' });
    await succeed(cwd, 'npm', 'install', await repository());

    const bin = join(cwd, 'node_modules/.bin/opuntia');
    const opuntia = (...args: string[]) => succeed(cwd, bin, ...args);
    await opuntia('init', put(join(cwd, 'api.json'), { ...shop(), servers: [{ url: api.url }] }));
    put(join(cwd, 'openapi/shop/extend.ts'), EXTENSION);
    await opuntia('generate');
    await opuntia('generate', '--check');
    const built = scratch();
    await opuntia('build', 'generated/shop', '--out', built, '--platform', `darwin-arm64,win32-x64-msvc,${HERE}`);
    expect(readdirSync(join(built, 'native'))).toEqual(
      expect.arrayContaining(['darwin-arm64.node', 'win32-x64-msvc.node']),
    );

    for (const command of [[bin, 'serve', join(cwd, 'generated/shop')], [join(built, 'server.mjs')]]) {
      const client = await connect({ command, env: { SHOP_TOKEN: 'test-token' } });
      const result = await client.call('create_order', { body: { sku: 'a' }, confirm: true });
      expect(result).toMatchObject({ status: 'succeeded', data: { id: 7 } });
      await expectExtensionServed(client, api);
    }
    const cakto = await connect({ command: [bin, 'serve', 'cakto'], args: ['--sandbox'] });
    expect((await cakto.call('products_list')).data.length).toBeGreaterThan(0);

    put(
      join(cwd, 'use.ts'),
      `import { compile, createServer, diff } from 'opuntia';
       import type { Output } from './generated/shop/tools/orders/get_order.js';
       export const id = (order: Output): number => order.id;
       export const bump: string = (await diff('api.json', 'api.json')).bump;
       // @ts-expect-error
       createServer((await compile({ contract: 'api.json' })).api, { readOnly: 'yes' });`,
    );
    const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
    await succeed(
      cwd,
      join(ROOT, 'node_modules/.bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      ...types,
      'use.ts',
      'generated/shop/tools.d.ts',
      'openapi/shop/extend.ts',
    );
  });
});
