import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { emit } from '../../generator/emit/emit.js';
import { findApiFiles } from '../../generator/load/api-folder.js';
import { linesOf } from '../../generator/load/entries.js';
import { LIMITS } from '../../generator/load/limits.js';
import { parseSource } from '../../generator/load/parse.js';
import { loadFiles } from '../../runtime/compiled/load-folder.js';
import { compiled, contractOf, errorsOf, fileOf, folderOf } from '../support/contracts.js';

const YAML = `openapi: 3.0
info: { title: Banco, version: 1.10 }
servers:
  - url: https://bank.test/v{version}
    variables: { version: { default: 2.0 } }
x-shared: &shared
  in: query
  required: true
paths:
  /slips:
    get:
      operationId: listSlips
      parameters:
        - <<: *shared
          name: bank
          schema:
            enum: [001, 033, 1e3, true]
            type: string
        - { name: since, in: query, schema: { type: string, default: 2024-01-31 } }
        - { name: country, in: query, schema: { type: string, enum: [NO, on] } }
        - { name: size, in: query, schema: { type: integer, default: 10 } }
      responses:
        200:
          content:
            application/json:
              schema: { type: object, properties: { 01: { type: string } } }
`;

describe('a file as people save it', () => {
  it('reads unquoted YAML as its author meant it', async () => {
    const { api, tool, warnings } = await compiled(fileOf('api.yaml', YAML));
    expect(api.version).toBe('1.10');
    expect(api.environments.production?.baseUrl).toBe('https://bank.test/v2.0');
    expect(tool('GET /slips').input.properties.query).toMatchObject({
      required: ['bank'],
      properties: {
        bank: { type: 'string', enum: ['001', '033', '1e3', 'true'] },
        since: { default: '2024-01-31' },
        country: { enum: ['NO', 'on'] },
        size: { default: 10 },
      },
    });
    expect(tool('GET /slips').output).toEqual({ type: 'object', properties: { '01': { type: 'string' } } });
    expect(warnings).toEqual([]);
  });

  it.each([
    ['API.YML', YAML],
    ['api.json', JSON.stringify(contractOf({ '/a': { get: { summary: 'Ação' } } }), null, 2)],
  ])('gives %s the same model and hash with a BOM and CRLF', async (name, content) => {
    const clean = await compiled(fileOf(name, content));
    const windows = await compiled(fileOf(name, `\ufeff${content.replaceAll('\n', '\r\n')}`));
    expect(windows.model).toEqual(clean.model);
  });

  it('tells JSON from YAML by content', async () => {
    const contract = contractOf({ '/a': { get: {} } });
    for (const file of [
      fileOf('a.json', dump(contract)),
      fileOf('a.yaml', JSON.stringify(contract)),
      fileOf('a', YAML),
    ])
      expect((await compiled(file)).tools).toHaveLength(1);
  });

  it.each(['utf16le', 'latin1'] as const)('names the encoding of a %s file', async (encoding) => {
    const bytes = Buffer.from(`${encoding === 'utf16le' ? '\ufeff' : ''}${YAML}# ação`, encoding);
    expect(await errorsOf(fileOf('api.yaml', bytes))).toMatchObject([{ code: 'not-utf8' }]);
  });

  it('finds the files of a folder in any letter case, and reads its guides', async () => {
    const folder = folderOf({
      'Contract.YML': YAML,
      'guides/Paging.MD': '\ufeffIntro\r\n\r\n# Pages\r\n',
      'guides/notes.txt': '',
    });
    const { contract = '', guides, overlay } = findApiFiles(folder);
    expect([contract, overlay]).toEqual([join(folder, 'Contract.YML'), undefined]);
    const model = await compiled(contract, { guides });
    expect(model.guides).toEqual([{ topic: 'paging', title: 'Pages', text: 'Intro\n\n# Pages\n' }]);
    expect(model.files).toEqual([contract, join(folder, 'guides/Paging.MD')]);
    const hashOf = async ({ model }) => loadFiles({ root: '', files: await emit(model) }).catalog.contractHash;
    expect(await hashOf(model)).not.toBe(await hashOf(await compiled(contract)));
    expect(() => findApiFiles(folderOf({ 'contract.json': '', 'contract.yaml': '' }))).toThrow(/both/);
  });

  it('finds the line of every key, and no repeats where there are none', async () => {
    const documents = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }));
    const property = fc.asyncProperty(documents, fc.boolean(), async (value, asYaml) => {
      const document = { before: value, inner: [value, { wanted: 'MARK' }] };
      const content = asYaml ? dump(document, { noRefs: true }) : JSON.stringify(document, null, 1);
      const parsed = await parseSource({ file: 'file', text: content });
      const line = content.split('\n').findLastIndex((each) => each.includes('MARK')) + 1;
      expect(linesOf(content, parsed.walk, [['inner', '1', 'wanted', 'missing']])).toEqual([line]);
      expect(parsed.repeated).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('limits', () => {
  it('refuses a file past the size limit without reading it', async () => {
    const file = fileOf('big.json', '');
    truncateSync(file, LIMITS.bytes + 1);
    expect(await errorsOf(file)).toMatchObject([{ code: 'too-large' }]);
  });

  it.each(['deep.json', 'deep.yaml'])('refuses the nesting of %s', async (name) => {
    const content = `{"openapi":"3.1.0","x":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
    expect(await errorsOf(fileOf(name, content))).toMatchObject([{ code: 'too-deep' }]);
  });

  it('compiles a schema nested to just within the limit', async () => {
    let schema: object = { type: 'string' };
    for (let level = 0; level < LIMITS.depth / 2 - 8; level++) schema = { properties: { inner: schema } };
    const requestBody = { content: { 'application/json': { schema } } };
    expect((await compiled(contractOf({ '/a': { post: { requestBody } } }))).tools).toHaveLength(1);
  });

  it('refuses aliases that multiply, and one that contains itself', async () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
    const bomb = ['openapi: 3.1.0', 'a0: &a0 [x]', ...levels].join('\n');
    expect(await errorsOf(fileOf('bomb.yaml', bomb))).toMatchObject([{ code: 'too-many-aliases' }]);
    expect(await errorsOf(fileOf('loop.yaml', 'openapi: 3.1.0\na: &a { b: *a }'))).toMatchObject([
      { code: 'too-deep' },
    ]);
  });
});

it("keeps the case of an additional operation's method", async () => {
  const item = { Get: {}, additionalOperations: { Purge: {} } };
  const { tools } = await compiled(contractOf({ '/a': item }, { openapi: '3.2.0' }));
  expect(tools.map(({ request }) => request.method).sort()).toEqual(['GET', 'Purge']);
});
