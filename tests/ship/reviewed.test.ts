// What is reviewed is what runs: through merges, edits, runs at once, interruptions and a running server.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { compile } from '../../generator/compile.js';
import { verifyGenerated } from '../../generator/output/generated.js';
import { loadFolder, readCatalog, readFolder } from '../../runtime/compiled/load-folder.js';
import { CLI, runCli, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { project, put, shop, snapshot } from './shop.js';

const edit = (file: string, from: string | RegExp, to: string) => {
  const text = readFileSync(file, 'utf8');
  expect(text).toMatch(from);
  put(file, text.replace(from, to));
};

async function generated(contract?: object) {
  const made = project(contract);
  const generate = () => compile({ contract: join(made.cwd, 'openapi/shop'), out: made.out });
  await generate();
  return { ...made, generate };
}

describe('two branches', () => {
  const adding = (name: string, after: string) => (contract) => {
    const paths = Object.entries(contract.paths);
    const schema = { type: 'object', properties: { [name]: { type: 'string' } } };
    const responses = { 200: { description: 'OK', content: { 'application/json': { schema } } } };
    const item = { post: { operationId: name, summary: name, tags: ['orders'], responses } };
    paths.splice(paths.findIndex(([path]) => path === after) + 1, 0, [`/orders/${name}`, item]);
    contract.paths = Object.fromEntries(paths);
  };
  const changing = (path: string, facts: object) => (contract) => Object.assign(contract.paths[path].get, facts);
  const disabled = { 'x-mcp': { disabled: true } };

  it.for([
    ['add neighbouring operations', adding('holdA', '/orders'), adding('holdB', '/orders/{id}'), 6],
    ['change neighbours', changing('/orders', { summary: 'All' }), changing('/orders/{id}', { summary: 'One' }), 4],
    ['add beside a change', adding('getOrders', '/orders'), changing('/orders/{id}', { summary: 'One' }), 5],
    ['disable neighbours', changing('/orders', disabled), changing('/orders/{id}', disabled), 2],
  ] as const)('that %s merge, pass the check and build', async ([, left, right, count]) => {
    const { cwd, contract, out, generate } = await generated();
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd });
    const commit = () => [git('add', '--all'), git('commit', '--quiet', '-m', 'Change')];
    git('init', '--quiet', '--initial-branch=main');
    commit();
    for (const [branch, change] of Object.entries({ left, right })) {
      git('checkout', '--quiet', '-b', branch, 'main');
      const changed = shop();
      change(changed);
      put(contract, changed);
      await generate();
      commit();
    }
    git('merge', '--no-edit', 'left');

    expect(await runCli(['generate', '--check'], { cwd })).toMatchObject({ status: 0 });
    const merged = readCatalog(out);
    expect(merged.tools).toHaveLength(count);
    expect((await generate()).api.catalog).toEqual(merged);
    verifyGenerated(readFolder(out));
    if (count === 6) expect(await runCli(['build', out, '--out', scratch()])).toMatchObject({ status: 0 });
  });

  it('do not excuse a README that lacks a row, or has other text', async () => {
    const { cwd, out, generate } = await generated();
    for (const [from, to] of [
      [/^\|.*get_order.*\n/m, ''],
      [/$/, 'All is well.\n'],
    ] as const) {
      edit(join(out, 'README.md'), from, to);
      expect(await runCli(['generate', '--check'], { cwd })).toMatchObject({ status: 1 });
      await generate();
    }
  });
});

describe('a folder that generate did not write so', () => {
  const refund = 'tools/refunds/refund_order.ts';

  it.for([
    ['a lowered gate', (at) => edit(at(refund), "gate: 'approval'", "gate: 'none'"), /refund_order\.ts or .* edited/],
    ['another address', (at) => edit(at('api.ts'), '127.0.0.1:1', '127.0.0.1:2'), /api\.ts or .* edited/],
    ['a wider schema', (at) => edit(at('schemas/Address.ts'), 'z.string()', 'z.any()'), /Address\.ts/],
    ['another listing', (at) => edit(at('data/tools/get_order.json'), 'Get an', 'Drop an'), /get_order\.json was/],
    ['a missing tool', (at) => rmSync(at(refund)), /refund_order\.ts is missing/],
    ['a missing data file', (at) => rmSync(at('data/tools/refund_order.json')), /refund_order\.ts is listed by no/],
    ['swapped tools', (at) => copyFileSync(at('tools/orders/get_order.ts'), at(refund)), /refund_order\.ts/],
  ] as const)('is told by %s, and mended by the next run', async ([, change, message]) => {
    const { out, generate } = await generated();
    const before = snapshot(out);
    change((path: string) => join(out, path));
    expect(() => verifyGenerated(readFolder(out))).toThrow(message);
    await generate();
    expect(snapshot(out)).toEqual(before);
  });

  it("is not one with CRLF, byte order marks or a file of the user's", async () => {
    const { out } = await generated();
    const before = readCatalog(out);
    for (const path of Object.keys(snapshot(out)))
      put(join(out, path), `\uFEFF${readFileSync(join(out, path), 'utf8').replaceAll('\n', '\r\n')}`);
    put(join(out, 'tools/mine.ts'), 'export {};');
    put(join(out, 'data/mine.json'), '[1]');
    verifyGenerated(readFolder(out));
    expect(readCatalog(out)).toEqual(before);
  });
});

it('a folder of links to its files is read, as some package stores make them', async () => {
  const [{ out }, linked] = [await generated(), scratch()];
  for (const name of readdirSync(out)) symlinkSync(join(out, name), join(linked, name));
  expect(readCatalog(linked)).toEqual(readCatalog(out));
});

it('a server calls the address in api.ts, and keeps its version when the folder is generated again', async () => {
  const api = await mockApi();
  onTestFinished(api.close);
  const { contract, out, generate } = await generated();
  edit(join(out, 'api.ts'), 'http://127.0.0.1:1', api.url);
  const client = await connect({ folder: out, env: { SHOP_TOKEN: 'test-token' } });
  const { '/orders/{id}': item } = shop().paths;
  put(contract, { ...shop(), paths: { '/v2/orders/{id}': item } });
  await generate();

  expect(await client.call('get_order', { id: 7 })).toMatchObject({ ok: true });
  expect(await client.call('list_orders')).toMatchObject({ ok: true });
  expect(api.requests.map(({ path }) => path)).toEqual(['/orders/7', '/orders']);
  expect(await client.call('shop_get_endpoint', { operation_id: 'refundOrder' })).toMatchObject({ ok: true });
  expect(JSON.stringify(await client.call('shop_search_api', { query: 'refund' }))).toContain('refundOrder');
});

describe('a run', () => {
  const wide = (prefix: string) => {
    const paths = Array.from({ length: 150 }, (_, n) => [`/${prefix}${n}`, { get: { operationId: prefix + n } }]);
    return put(join(scratch(), 'shop.json'), { ...shop(), paths: Object.fromEntries(paths) });
  };
  const contracts = [wide('a'), wide('b')];
  const everything = (out: string) => [readdirSync(out, { recursive: true }).sort(), snapshot(out)];
  const fresh = contracts.map(async (contract) => {
    const out = scratch();
    await compile({ contract, out });
    return everything(out);
  });

  /** Signals a run as soon as `mark` shows in its folder, or lets it end. */
  async function interrupt(out: string, mark: string, signal: NodeJS.Signals) {
    await compile({ contract: contracts[0], out });
    const child = spawn(process.execPath, [CLI, 'generate', contracts[1], '--out', out], { stdio: 'ignore' });
    const until = Date.now() + 50_000;
    const isOver = () => existsSync(join(out, 'tools/b0')) && !existsSync(join(out, '.opuntia-lock'));
    while (!readdirSync(out).some((name) => name.startsWith(mark)) && !isOver() && Date.now() < until);
    child.kill(signal);
    await once(child, 'exit');
  }

  it("beside others leaves one run's files, and nothing else", async () => {
    const out = scratch();
    const runs = await Promise.all([0, 1, 0].map((index) => runCli(['generate', contracts[index], '--out', out])));
    expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(await Promise.all(fresh)).toContainEqual(everything(out));
  });

  it('that is interrupted while it writes still ends whole', async () => {
    const out = scratch();
    await interrupt(out, '.opuntia-staging', 'SIGINT');
    expect(everything(out)).toEqual(await fresh[1]);
  });

  it('that is killed while it writes is mended by the next', async () => {
    const out = scratch();
    await interrupt(out, '.opuntia-unfinished', 'SIGKILL');
    if (existsSync(join(out, '.opuntia-lock'))) utimesSync(join(out, '.opuntia-lock'), 1, 1);
    await compile({ contract: contracts[1], out });
    expect(everything(out)).toEqual(await fresh[1]);
  });

  it('that was killed leaves a folder that is neither served nor passed, and litter that the next removes', async () => {
    const { cwd, out, generate } = await generated();
    const before = everything(out);
    put(join(out, '.opuntia-unfinished'), '');
    put(join(out, '.opuntia-staging-left/api.ts'), '');
    mkdirSync(join(out, 'tools/emptied'));
    expect(() => loadFolder(out)).toThrow(/half written/);
    expect(await runCli(['generate', '--check'], { cwd })).toMatchObject({ status: 1 });
    await generate();
    expect(everything(out)).toEqual(before);
  });
});

it("a folder of release 0.1 is refused, then replaced with its tools' names kept", async () => {
  const { cwd, out } = project();
  const tools = [{ name: 'search', operationId: 'listOrders', method: 'GET', path: '/orders' }];
  put(join(out, 'catalog.json'), { format: 1, tools });
  put(join(out, 'tools/orders/gone.ts'), '');
  put(join(out, '.opuntia-files'), 'catalog.json\ntools/orders/gone.ts\n');
  expect(() => loadFolder(out)).toThrow(/Run `opuntia generate` again/);
  await compile({ contract: join(cwd, 'openapi/shop'), out });
  expect(readCatalog(out).tools).toContainEqual(expect.objectContaining(tools[0]));
  expect(Object.keys(snapshot(out)).join()).not.toMatch(/catalog|gone/);
});
