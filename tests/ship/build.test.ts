import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { semverOf } from '../../generator/build/identity.js';
import { compile, writeGenerated } from '../../generator/compile.js';
import { emit } from '../../generator/emit/emit.js';
import { readCatalog } from '../../runtime/compiled/load-folder.js';
import { asFile, generateInto, ROOT, run, runCli, scratch } from '../support/cli.js';
import { connect, EVERY_CLIENT, startHttp } from '../support/clients.js';
import { builtCakto, inQuery } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';
import { put, shop, snapshot } from './shop.js';

const api = await mockApi();
afterAll(() => api.close());

const env = { SHOP_TOKEN: 'test-token' };
const PLATFORM = process.platform === 'linux' ? ['--platform', `linux-${process.arch}-gnu`] : [];

async function build(generated: string, flags: string[] = [], TZ = 'UTC') {
  const out = join(scratch(), 'server');
  const result = await runCli(['build', generated, '--out', out, ...PLATFORM, ...flags], { env: { TZ } });
  expect(result).toMatchObject({ status: 0 });
  return out;
}

const serve = (folder: string, ...args: string[]) =>
  connect({
    command: [join(folder, 'server.mjs')],
    args: ['--base-url', api.url, ...args],
    env,
  });

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

let generated: string;
let built: string;
beforeAll(async () => {
  const contract = shop();
  contract.paths['/orders'].get.parameters.push(inQuery('name', { type: 'string', pattern: '^([a-zA-Z]+ ?)+$' }));
  generated = await generateInto(contract, undefined, 'shop');
  built = await build(generated, ['--mcpb']);
});

// Some of these make a build of their own.
describe('a build', { timeout: 180_000 }, () => {
  it('sends a write once, with its own journal and nothing installed, beside another version', async () => {
    const next = shop();
    next.info.version = '2.0.0';
    delete next.paths['/orders/{id}/refund'];
    const store = join(scratch(), 'journal.db');
    const old = await serve(built, '--store', store);
    const fresh = await serve(await build(await generateInto(next, undefined, 'shop')), '--store', store);
    expect(old.sdk.getServerVersion()?.version).toContain('1.4.0');
    expect(fresh.sdk.getServerVersion()?.version).toContain('2.0.0');
    expect((await old.list()).length - (await fresh.list()).length).toBe(1);

    const write = { body: { sku: 'a' }, confirm: true, requestId: 'order-0001' };
    expect(await old.call('create_order', write)).toMatchObject({ status: 'succeeded' });
    expect(await fresh.call('create_order', write)).toMatchObject({ replayed: true });
    expect(api.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
    expect(await old.call('create_order', { body: { sku: 1 } })).toMatchObject({ kind: 'validation' });
    expect((await old.call('shop_search_api', { query: 'refund' })).results[0].operation_id).toBe('refundOrder');
    expect(await old.call('shop_get_endpoint', { operation_id: 'getOrder' })).toMatchObject({ tool: 'get_order' });

    const audit = await run(process.execPath, [join(built, 'server.mjs'), 'audit', '--store', store]);
    expect(audit).toMatchObject({ status: 0, stdout: expect.stringContaining('create_order') });
  });

  it.for(EVERY_CLIENT)('lists what its generated folder lists, to a $client client over $transport', async (way) => {
    const [fromBuild, fromFolder] = await Promise.all([
      connect({ command: [join(built, 'server.mjs')], ...way }),
      connect({ folder: generated, ...way }),
    ]);
    const tools = await fromBuild.list();
    expect(tools.find(({ name }) => name === 'get_order').inputSchema.required).toEqual(['id']);
    expect(tools).toEqual(await fromFolder.list());
    await Promise.all([fromBuild.close(), fromFolder.close()]);
  });

  it.runIf(process.platform === 'linux')('keeps its compiled code, and starts whatever becomes of that', async () => {
    const start = async (XDG_CACHE_HOME: string) =>
      expect(await run(process.execPath, [join(built, 'server.mjs')], { env: { XDG_CACHE_HOME } })).toMatchObject({
        status: 0,
        stderr: '',
      });
    const home = scratch();
    await start(home);
    const file = join(home, 'opuntia', readdirSync(join(home, 'opuntia')).join());
    const first = statSync(file).ino;
    await start(home);
    expect(statSync(file).ino).toBe(first);

    writeFileSync(file, readFileSync(file).fill(7, 1000, 90_000));
    await start(home);
    expect(statSync(file).ino).not.toBe(first);
    await start(file);
  });

  it('holds the engines for scripts and for patterns', async () => {
    const client = await serve(built);
    expect(await client.call('shop_script', { code: "return new Decimal('0.1').plus('0.2').toFixed()" })).toMatchObject(
      { result: '0.3' },
    );
    const list = (name: string) => client.call('list_orders', { query: { name } });
    expect(await list('Ann Lee')).toMatchObject({ ok: true });
    expect(await list(`${'Ann '.repeat(30)}!`)).toMatchObject({ kind: 'validation' });
  });

  it('serves HTTP, with its metrics and its approval page', async () => {
    const { url, origin } = await startHttp({
      command: [join(built, 'server.mjs')],
      args: ['--base-url', api.url],
      env,
    });
    const client = await connect({ url, client: 'modern' });
    const { approvalUrl } = await client.call('refund_order', { id: 7, confirm: true });
    expect(await (await fetch(approvalUrl)).text()).toContain('<html');
    expect(await (await fetch(`${origin}/metrics`)).text()).toContain('refund_order');
  });

  it.runIf(process.env.OPUNTIA_TEST_POSTGRES)('holds the PostgreSQL driver', async () => {
    const missing = new URL('/no_such_database', process.env.OPUNTIA_TEST_POSTGRES).href;
    const client = await serve(built, '--store', missing);
    const { message } = await client.call('create_order', { body: { sku: 'c' }, confirm: true });
    expect(message + client.stderr()).toContain('does not exist');
  });

  it('holds the sandbox for Cakto, and for no other API', async () => {
    const cakto = await connect({ command: [join(await builtCakto(), 'server.mjs')], args: ['--sandbox'] });
    expect((await cakto.call('products_list')).data.length).toBeGreaterThan(0);
    expect(await run(process.execPath, [join(built, 'server.mjs'), '--sandbox'])).toMatchObject({ status: 2 });
  });

  it('is stamped with the API version and the contract hash', async () => {
    const { contractHash } = readCatalog(generated);
    expect(readJson(built, 'package.json')).toMatchObject({
      version: '1.4.0',
      opuntia: { apiVersion: '1.4.0', contractHash },
    });
    const { stdout } = await run(process.execPath, [join(built, 'server.mjs'), '--version']);
    expect(stdout).toBe(`shop 1.4.0 (contract ${contractHash})\n`);
  });

  it('keeps large libraries out of the script that every start reads', () => {
    expect(statSync(join(built, 'lib/host.js')).size).toBeLessThan(1_200_000);
  });

  it('holds no compiler', () => {
    const libraries = readFileSync(join(built, 'THIRD-PARTY-LICENSES.txt'), 'utf8').match(
      /^\S+(?= \d+\.\d+\.\d+ \()/gm,
    );
    expect(libraries).toEqual(expect.arrayContaining(['zod', 'libsql', 're2js', 'quickjs-wasi']));
    expect(libraries?.join(' ')).not.toMatch(/esbuild|ts-morph|handlebars|swagger|jsonc|json-p3/);
  });

  it('has the same bytes from another folder, in another time zone', async () => {
    const moved = join(scratch(), 'some where', 'else');
    cpSync(generated, moved, { recursive: true });
    const [first, second] = [snapshot(built), snapshot(await build(moved, ['--mcpb'], 'Asia/Tokyo'))];
    expect(Object.keys(second)).toEqual(Object.keys(first));
    expect(Object.keys(first).filter((path) => first[path] !== second[path] || first[path]?.includes(ROOT))).toEqual(
      [],
    );
  });

  it('is a desktop bundle that the official tool validates and unpacks', async () => {
    const mcpb = (...args: string[]) => run(join(ROOT, 'node_modules/.bin/mcpb'), args);
    const unpacked = scratch();
    expect(await mcpb('unpack', join(built, 'shop-1.4.0.mcpb'), unpacked)).toMatchObject({ status: 0 });
    expect(await mcpb('validate', join(unpacked, 'manifest.json'))).toMatchObject({ status: 0 });
    const manifest = readJson(unpacked, 'manifest.json');
    expect(manifest).toMatchObject({
      user_config: { shop_token: { sensitive: true }, shop_rules: { type: 'file', required: false } },
      compatibility: { platforms: [process.platform] },
    });

    const rules = put(join(scratch(), 'rules.yaml'), 'rules:\n  - tools: [list_orders]\n    deny: true\n');
    const userConfig = { shop_token: 'from-settings', shop_rules: rules };
    const config = await getMcpConfigForManifest({
      manifest,
      userConfig,
      extensionPath: unpacked,
      systemDirs: {},
      pathSeparator: '/',
    });
    expect(config?.env).toEqual({ SHOP_TOKEN: 'from-settings', SHOP_BASE_URL: '', SHOP_RULES: rules });
    const client = await connect({ command: config?.args, args: ['--base-url', api.url], env: config?.env });
    expect(await client.call('get_order', { id: 7 })).toMatchObject({ ok: true });
    expect(api.requests.at(-1)?.headers.authorization).toBe('Bearer from-settings');
    expect(await client.call('list_orders')).toMatchObject({ ok: false, kind: 'scope' });
  });

  it('packs for npm, and gives Docker, all that the server reads', async () => {
    const needed = Object.keys(snapshot(built)).filter((path) => /^(server\.mjs|(lib|data|native)\/)/.test(path));
    const { stdout } = await run('npm', ['pack', '--dry-run', '--json'], { cwd: built });
    expect(JSON.parse(stdout)[0].files.map(({ path }) => path)).toEqual(expect.arrayContaining(needed));
    const copied = readFileSync(join(built, 'Dockerfile'), 'utf8')
      .match(/^COPY .*/gm)
      ?.flatMap((line) => line.split(' '));
    expect(copied).toEqual(expect.arrayContaining(needed.map((path) => path.split('/')[0])));

    const { name, version, mcpName } = readJson(built, 'package.json');
    expect(readJson(built, 'server.json')).toMatchObject({
      name: mcpName,
      version,
      packages: [{ identifier: name, version }],
    });
  });

  it.skipIf(process.getBuiltinModule('node:sqlite'))(
    'says how to get the journal on a platform that it lacks, and still reads',
    async () => {
      const folder = scratch();
      cpSync(built, folder, { recursive: true });
      rmSync(join(folder, 'native'), { recursive: true });
      const client = await serve(folder);
      const result = await client.call('create_order', { body: { sku: 'b' }, confirm: true });
      expect(result).toMatchObject({ ok: false, message: expect.stringContaining('--platform') });
      expect(await client.call('get_order', { id: 7 })).toMatchObject({ ok: true });
    },
  );
});

it('generate refuses to replace a build', async () => {
  const result = await runCli(['generate', put(join(scratch(), 'shop.json'), shop()), '--out', built]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('is a build') });
});

describe('build refuses', () => {
  it('an edited file, and writes nothing', async () => {
    const [broken, out] = [scratch(), scratch()];
    cpSync(generated, broken, { recursive: true });
    appendFileSync(join(broken, 'schemas/Order.ts'), "export const wrong: Order = { id: 'text' };\n");
    const { status, stderr } = await runCli(['build', broken, '--out', out]);
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: expect.stringMatching(/schemas\/Order\.ts or .* was edited/),
    });
    expect(snapshot(out)).toEqual({});
  });

  it('under --strict, a type error in a folder whose hashes are right', async () => {
    const { model } = await compile({ contract: asFile(shop()) });
    Object.assign(model.tools[0].safety, { gate: 'never' });
    const broken = scratch();
    await writeGenerated(broken, await emit(model));
    expect(await runCli(['build', broken, '--out', scratch(), '--strict'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/create_order\.ts:\d+: Type '"never"'/),
    });
  });

  it("to replace a project's own files, or the generated folder", async () => {
    const out = scratch();
    put(join(out, 'package.json'), 'mine');
    expect(await runCli(['build', generated, '--out', out])).toMatchObject({ status: 2 });
    expect(snapshot(out)).toEqual({ 'package.json': 'mine' });
    expect(await runCli(['build', generated, '--out', generated])).toMatchObject({ status: 2 });
  });

  it("a name that is too long for the registry's schema", async () => {
    const name = `com.example/${'a'.repeat(189)}`;
    expect(await runCli(['build', generated, '--out', scratch(), '--registry-name', name])).toMatchObject({
      status: 2,
    });
  });

  it.each(['--platform', '--package-name', '--package-version', '--registry-name'])('a bad %s', async (option) => {
    const { status, stderr } = await runCli(['build', generated, '--out', scratch(), option, 'not one']);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('"not one"') });
  });
});

it.each([
  ['1.4.0', '1.4.0'],
  ['v2', '2.0.0'],
  ['2024-06-20.acacia', '2024.6.20'],
  ['1.0.0-beta.1', '1.0.0-beta.1'],
  ['01.02', '1.2.0'],
  ['latest', '0.0.0'],
])('the API version %s is the package version %s', (version, expected) => {
  expect(semverOf(version)).toBe(expected);
});
