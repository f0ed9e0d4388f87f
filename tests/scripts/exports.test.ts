import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Exports } from '../../runtime/scripts/exports.js';
import { fileOf } from '../../runtime/scripts/file-formats.js';
import { Locale } from '../../runtime/scripts/locale.js';
import { startSandbox } from '../../sandbox/index.js';
import { Person } from '../../scripts/demo/person.js';
import { CAKTO } from '../cakto/support.js';
import { scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { shop } from './shop.js';

let server: Awaited<ReturnType<typeof shop>>;
beforeAll(async () => {
  server = await shop();
});

const csv = (rows: unknown[], language = 'en') =>
  Buffer.from(fileOf('a.csv', rows, new Locale(language, 'America/Sao_Paulo'))).toString();

test.each([
  ['=1+1', "'=1+1", "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)", "' @SUM(A1)"],
  ['+55 11 9000', "'+55 11 9000", "'+55 11 9000"],
  ['-2+3', "'-2+3", "'-2+3"],
  ['\t=1', `"'\t=1"`, `"'\t=1"`],
  ['a;=1', '"a;=1"', '"a;=1"'],
  ['a,=1', '"a,=1"', '"a,=1"'],
  ['say "hi"\nthen go', '"say ""hi""\nthen go"', '"say ""hi""\nthen go"'],
  ['-1234.50', '-1234.50', '-1234,50'],
  [0.5, '0.5', '0,5'],
  ['01234567890', "'01234567890", "'01234567890"],
  ['9007199254740993', "'9007199254740993", "'9007199254740993"],
  ['2030-01-01T01:00:00Z', '2029-12-31 22:00:00', '2029-12-31 22:00:00'],
  ['João', 'João', 'João'],
  [null, '', ''],
])('the cell %j', (value, english, portuguese) => {
  expect(csv([[value, 'x']])).toBe(`\ufeff${english},x\r\n`);
  expect(csv([[value, 'x']], 'pt-BR')).toBe(`\ufeff${portuguese};x\r\n`);
});

test('nested fields, and those that only some rows have, get columns', () => {
  expect(
    csv([
      { a: { b: 1 }, c: null },
      { c: { d: 3 }, '=e': [1] },
    ]),
  ).toBe("\ufeffa.b,c.d,'=e\r\n1,,\r\n,3,[1]\r\n");
});

test('over HTTP a file is behind the sign-in, and its rows do not pass through the result', async () => {
  const { files } = await server.script("save('orders.jsonl', api.list_orders.all())");
  expect(files).toEqual([{ name: 'orders.jsonl', rows: 35, url: expect.stringContaining('/approvals/files/') }]);
  const path = readdirSync(server.exports, { recursive: true }).find((name) => name.endsWith('orders.jsonl'));
  expect(
    readFileSync(join(server.exports, path), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([...Array(35).keys()]);
});

test.each(['../a.csv', '/tmp/a.csv', 'a/b.csv', 'a\\b.csv', '.a.csv', 'a.exe', 'nul.csv', 'a\0.csv', 'a.csv\n'])(
  'the name %j is refused',
  async (name) => {
    expect(await server.script(`save(${JSON.stringify(name)}, [1])`)).toMatchObject({ ok: false, kind: 'validation' });
  },
);

test('a script that fails saves nothing', async () => {
  await server.script("save('half.csv', [1]); throw new Error('no')");
  expect(readdirSync(server.exports, { recursive: true }).join()).not.toContain('half');
});

test("a file is its caller's alone, and goes after a week while the user's own files stay", async () => {
  const root = scratch();
  const exports = new Exports(root);
  const keep = () => exports.keep([{ name: 'a.csv', rows: 1, bytes: Buffer.from('x') }], { id: 'one' });
  const [old, recent] = [await keep(), await keep()];
  expect(await (await exports.download(old.run, 'a.csv', { id: 'one' })).text()).toBe('x');
  expect(await exports.download(old.run, 'a.csv', { id: 'two' })).toBeUndefined();
  const theirs = `../${basename(dirname(dirname(old.pathOf('a.csv'))))}/${old.run}`;
  expect(await exports.download(theirs, 'a.csv', { id: 'two' })).toBeUndefined();

  mkdirSync(join(root, 'mine/photos'), { recursive: true });
  for (const folder of [dirname(old.pathOf('a.csv')), join(root, 'mine/photos')])
    utimesSync(folder, 0, Date.now() / 1000 - 8 * 86_400);
  await exports.removeOld();
  expect([old.pathOf('a.csv'), recent.pathOf('a.csv'), join(root, 'mine/photos')].map(existsSync)).toEqual([
    false,
    true,
    true,
  ]);
});

test('a hosted file is downloaded after signing in, and only with the key that asked for it', async () => {
  const sandbox = await startSandbox();
  onTestFinished(() => sandbox.close());
  const headersOf = ({ clientId, clientSecret }) => ({
    'X-Cakto-Client-Id': clientId,
    'X-Cakto-Client-Secret': clientSecret,
  });
  const [ours, theirs] = [sandbox.credential, sandbox.addKey()].map(headersOf);
  const client = await connect({
    folder: CAKTO,
    transport: 'http',
    args: ['--callers', 'keys', '--base-url', sandbox.url],
    env: { CAKTO_EXPORT_DIR: scratch() },
    headers: ours,
  });
  const { files } = await client.call('cakto_script', {
    code: "save('relatório de março.csv', api.customers_list.all())",
  });
  const seenBy = async (headers) => {
    const person = new Person();
    await (headers ? person.signIn(files[0].url, headers) : person.open(files[0].url));
    return person.sees('cliente01@example.com');
  };
  expect([await seenBy(undefined), await seenBy(theirs), await seenBy(ours)]).toEqual([false, false, true]);
});
