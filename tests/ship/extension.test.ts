// How extend.ts is found, checked and shipped. tests/extend has what its tools and hooks do.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { extensionFaults } from '../../generator/build/type-check.js';
import { compile } from '../../generator/compile.js';
import { loadFolder, readFolder } from '../../runtime/compiled/load-folder.js';
import { runCli, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { EXTENSION, expectExtensionServed, project, put, shop } from './shop.js';

async function extended(code = EXTENSION, contract = shop()) {
  const made = project(contract);
  const file = put(join(made.cwd, 'openapi/shop/extend.ts'), code);
  const generate = () => compile({ contract: join(made.cwd, 'openapi/shop'), out: made.out });
  await generate();
  return { ...made, file, generate };
}

it('is served from a generated folder, and from a build that needs neither its files nor its libraries', async () => {
  const api = await mockApi(() => ({ body: { id: 7, total: 12 } }));
  onTestFinished(api.close);
  const { cwd, out } = await extended(
    `import { header } from './parts/names.js';\n${EXTENSION.replace("'x-signature'", '[header]')}`,
  );
  put(join(cwd, 'openapi/shop/parts/names.ts'), "export { header } from 'names';");
  put(join(cwd, 'node_modules/names/package.json'), { name: 'names', version: '1.0.0', license: 'MIT' });
  put(join(cwd, 'node_modules/names/index.js'), "exports.header = 'x-signature';");
  put(join(cwd, 'node_modules/names/index.d.ts'), 'export const header: string;');
  const options = { args: ['--base-url', api.url], env: { SHOP_TOKEN: 'test-token' } };
  await expectExtensionServed(await connect({ folder: out, ...options }), api);

  const built = scratch();
  expect(await runCli(['build', out, '--out', built])).toMatchObject({ status: 0 });
  for (const folder of ['openapi', 'node_modules', 'generated']) rmSync(join(cwd, folder), { recursive: true });
  await expectExtensionServed(await connect({ command: [join(built, 'server.mjs')], ...options }), api);
});

it('that a contract change breaks fails the check and the build, with its file and line', async () => {
  const changed = shop();
  delete changed.components.schemas.Order.properties.total;
  const { cwd, out } = await extended(EXTENSION, changed);
  // Git ignores this file, so a fresh clone lacks it.
  rmSync(join(out, 'tools.d.ts'));
  const line = EXTENSION.split('\n').findIndex((text) => text.includes('.total')) + 1;
  const fault = expect.stringContaining(`openapi/shop/extend.ts:${line}: Property 'total' does not exist`);
  expect(await runCli(['generate', '--check'], { cwd })).toMatchObject({ status: 1, stdout: fault });
  expect(await runCli(['build', out, '--out', scratch()], { cwd })).toMatchObject({ status: 2, stderr: fault });
});

it("is typed by each tool's arguments, reply, items and risk", async () => {
  const contract = shop();
  const parameters = [{ name: 'body', in: 'path', required: true, schema: { type: 'string' } }];
  contract.paths['/pages/{body}'] = { get: { operationId: 'getPage', parameters } };
  const right = [
    "const id: number = (await api.get_order({ id: '7' })).id;",
    "for await (const order of api.list_orders.all({ query: { status: 'paid' } })) order.total?.toFixed();",
    "await api.get_page({ path_body: 'a' });",
    "await plan.add('create_order', { body: { sku: 'a', address: { city: 'Recife' } } });",
  ];
  const wrong = [
    'await api.get_ordr({ id: 7 });',
    'await api.get_order({});',
    "await api.list_orders({ query: { status: 'lost' } });",
    'for await (const order of api.list_orders.all({})) order.totl;',
    'await api.refund_order({ id: 7 });',
    "await plan.add('get_order', { id: 7 });",
    "await plan.add('create_order', { body: { sku: 'a', colour: 'red' } });",
  ];
  const head = `import { defineExtension } from 'opuntia/extend'; import * as z from 'zod'; export default defineExtension({ tools: { t: { description: 'd', input: z.object({}), run: async (_, { api, plan }) => {`;
  const { out } = await extended([head, ...right, ...wrong, '} } } });'].join('\n'), contract);
  const lines = Array.from(
    (await extensionFaults(readFolder(out)))?.matchAll(/extend\.ts:(\d+):/g) ?? [],
    ([, at]) => +at,
  );
  expect(lines).toEqual(wrong.map((_, index) => 2 + right.length + index));
});

describe('hooks are never left out in silence', () => {
  it('when extend.ts was added after the last run', async () => {
    const { cwd, out } = project();
    await compile({ contract: join(cwd, 'openapi/shop'), out });
    put(join(cwd, 'openapi/shop/extend.ts'), EXTENSION);
    expect(() => loadFolder(out)).toThrow(/generated before .*extend\.ts was added/);
  });

  it('when the folder was moved away from it', async () => {
    const moved = join(scratch(), 'a/b');
    cpSync((await extended()).out, moved, { recursive: true });
    expect(() => loadFolder(moved)).toThrow(/extend\.ts, which is gone/);
  });

  it('when a bare contract is generated over the folder, or the file has another name', async () => {
    const { cwd, out, file, generate } = await extended();
    await expect(compile({ contract: put(join(cwd, 'next.json'), shop()), out })).rejects.toThrow(/extend\.ts/);
    rmSync(file);
    put(join(cwd, 'openapi/shop/extend.js'), '');
    await expect(generate()).rejects.toThrow(/only extend\.ts is loaded/);
  });
});
