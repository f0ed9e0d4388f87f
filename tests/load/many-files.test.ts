import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  compiled,
  contractOf,
  errorsOf,
  folderOf,
  inPath,
  json,
  overlayOf,
  record,
  replying,
  text,
} from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';

const takes = ($ref: string) => contractOf({ '/a': { post: { requestBody: json({ $ref }) } } });

async function serving(files: Record<string, object | string>) {
  const server = await mockApi(({ path }) => {
    const file = files[path];
    if (typeof file === 'string') return { status: 302, headers: { location: file }, body: '' };
    return file ? { body: file } : { status: 404 };
  });
  onTestFinished(() => server.close());
  return server;
}

it('keeps no connection open after a download', async () => {
  const server = await serving({ '/api.json': contractOf({ '/a': { get: {} } }) });
  await compiled(`${server.url}/api.json`);
  expect(server.requests).toMatchObject([{ headers: { connection: 'close' } }]);
});

describe('a contract in many files', () => {
  const files = {
    'api.json': contractOf(
      { '/pets/{id}': { $ref: 'paths/pet.json' } },
      { components: { schemas: { Animal: { $ref: './schemas/pet.json' }, Id: text } } },
    ),
    'paths/pet.json': {
      parameters: [{ $ref: '../shared%20parts.json#/id' }],
      get: { description: { $ref: 'pet.md' }, ...replying({ $ref: '../schemas/pet.json' }) },
      put: { requestBody: json({ $ref: '../schemas/other/Owner.json' }), 'x-samples': { $ref: 'missing.php' } },
    },
    'paths/pet.md': 'Reads a pet.',
    'shared parts.json': { id: inPath('id') },
    'schemas/pet.json': record({ id: { $ref: '../api.json#/components/schemas/Id' }, example: { $ref: 'Owner.json' } }),
    'schemas/Owner.json': {
      ...record({ pet: { $ref: 'pet.json' }, tag: { $ref: '#/$defs/Tag' } }),
      $defs: { Tag: text },
    },
    'schemas/other/Owner.json': record({ name: text }),
  };

  it('names schemas after their components or files, through cycles', async () => {
    const { schemas, tool, files: read } = await compiled(join(folderOf(files), 'api.json'));
    expect(tool('GET /pets/{id}')).toMatchObject({ summary: 'Reads a pet.', output: { $ref: '#/$defs/Animal' } });
    expect(Object.keys(schemas).sort()).toEqual(['Animal', 'Id', 'Owner', 'Owner2', 'Tag']);
    expect(schemas.Animal).toEqual(record({ id: { $ref: '#/$defs/Id' }, example: { $ref: '#/$defs/Owner2' } }));
    expect(schemas.Owner2).toMatchObject(record({ pet: { $ref: '#/$defs/Animal' } }));
    expect(read).toHaveLength(7);
  });

  it('lets an overlay address an operation of another file', async () => {
    const overlay = overlayOf({ target: "$.paths['/pets/{x}'].put", update: { 'x-mcp': { name: 'rehome' } } });
    const { tool } = await compiled(join(folderOf(files), 'api.json'), { overlay });
    expect(tool('PUT /pets/{id}').name).toBe('rehome');
  });

  it('reports a flaw in the file and on the line that has it', async () => {
    const folder = folderOf({ 'api.json': takes('pet.yaml'), 'pet.yaml': 'properties:\n  age:\n    type: years\n' });
    const { warnings } = await compiled(join(folder, 'api.json'));
    expect(warnings[0]?.place).toEqual({ file: join(folder, 'pet.yaml'), pointer: '/properties/age/type', line: 3 });
  });

  it('follows a discriminator into other files', async () => {
    const discriminator = { propertyName: 'kind', mapping: { feline: 'cat.json' } };
    const folder = folderOf({
      'api.json': takes('pet.json'),
      'pet.json': { oneOf: [{ $ref: 'cat.json' }], discriminator },
      'cat.json': record({ kind: text }),
    });
    const { warnings, schemas } = await compiled(join(folder, 'api.json'));
    expect(warnings).toEqual([]);
    expect(JSON.stringify(schemas)).toContain('feline');
  });

  it('leaves a reference to an embedded $id alone', async () => {
    const schemas = { Tag: { $id: 'https://ids.test/tag', ...text } };
    const model = await compiled({ ...takes('https://ids.test/tag'), components: { schemas } });
    expect(model.schemas.Tag).toEqual(text);
  });

  it('resolves a relative $id against the $id around it', async () => {
    const outer = { $id: 'https://ids.test/shop/root', $defs: { tag: { $id: 'parts/tag', ...text } } };
    const model = await compiled({ ...takes('https://ids.test/shop/parts/tag'), components: { schemas: { outer } } });
    expect(Object.values(model.schemas)).toEqual([text]);
  });

  it('refuses files that lead only to each other', async () => {
    const folder = folderOf({ 'api.json': contractOf({ '/a': { $ref: 'a.json' } }), 'a.json': { $ref: 'a.json' } });
    expect(await errorsOf(join(folder, 'api.json'))).toMatchObject([{ code: 'too-deep' }]);
  });
});

describe('references that leave the contract', () => {
  it.each(['../secret.json', 'link.json', '%2e%2e/secret.json'])('needs the flag for %s', async (ref) => {
    const folder = folderOf({ 'api/api.json': takes(ref), 'secret.json': text });
    symlinkSync(join(folder, 'secret.json'), join(folder, 'api/link.json'));
    const contract = join(folder, 'api/api.json');
    expect(await errorsOf(contract)).toMatchObject([
      { code: 'outside-ref', advice: expect.stringContaining('--allow-outside-refs') },
    ]);
    expect(Object.values((await compiled(contract, { allowOutsideRefs: true })).schemas)).toEqual([text]);
  });

  it('does not read an outside file that only an error reply uses', async () => {
    const contract = contractOf({ '/a': { get: { responses: { 200: {}, 404: json({ $ref: '../error.json' }) } } } });
    const { codes, files } = await compiled(
      join(folderOf({ 'api/a.json': contract, 'error.json': text }), 'api/a.json'),
    );
    expect([codes, files.length]).toEqual([['outside-ref'], 1]);
  });

  it('reads a URL and its neighbours, and resolves a relative server against it', async () => {
    const contract = { ...takes('../pet.json'), servers: [{ url: '/v2' }] };
    const { url } = await serving({ '/docs/api': contract, '/pet.json': text });
    const { api, schemas, files } = await compiled(`${url}/docs/api`);
    expect([api.environments.production?.baseUrl, schemas, files]).toEqual([`${url}/v2`, { Pet: text }, []]);
  });

  it('resolves references against where a redirect led', async () => {
    const { url } = await serving({ '/latest': '/v3/api', '/v3/api': takes('pet.json'), '/v3/pet.json': text });
    expect((await compiled(`${url}/latest`)).schemas).toEqual({ Pet: text });
  });

  it('asks another host nothing without the flag, even by redirect', async () => {
    const other = await serving({ '/pet.json': text });
    const { url } = await serving({ '/api': takes('pet.json'), '/pet.json': `${other.url}/pet.json` });
    for (const contract of [takes(`${other.url}/pet.json`), `${url}/api`])
      expect(await errorsOf(contract)).toMatchObject([{ code: 'outside-ref' }]);
    expect(other.requests).toEqual([]);
    expect((await compiled(`${url}/api`, { allowOutsideRefs: true })).schemas).toEqual({ Pet: text });
  });

  it('never lets a download read a local file', async () => {
    const { url } = await serving({ '/api': takes(`file://${join(folderOf({ 'pet.json': text }), 'pet.json')}`) });
    expect(await errorsOf(`${url}/api`, { allowOutsideRefs: true })).toMatchObject([{ code: 'bad-ref' }]);
  });

  it('names the status of a failed download', async () => {
    const { url } = await serving({});
    expect(await errorsOf(`${url}/api`)).toMatchObject([
      { code: 'unreadable', message: expect.stringContaining('404') },
    ]);
  });
});
