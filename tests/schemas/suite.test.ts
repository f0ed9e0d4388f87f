import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compileModel } from '../../generator/compile-model.js';
import { accepts } from '../../generator/schema/accepts.js';
import { InvalidArguments } from '../../runtime/api/arguments/problems.js';
import { validate } from '../../runtime/api/arguments/validate.js';
import { scratch } from '../support/cli.js';
import { compile, evaluate, SHARED } from './support.js';

/** As listed in docs/schemas.md. Each is data that the suite calls invalid. */
const DISAGREEMENTS = ['oneOf.json: oneOf with empty schema: both valid - invalid'];

function needsRemoteDocument({ file, schema }): boolean {
  if (file === 'vocabulary.json') return true;
  const { diagnostics } = compile(schema);
  const isRemote = /localhost:1234|"\$ref":"https:\/\/json-schema\.org/.test(JSON.stringify(schema));
  return isRemote && diagnostics.some(({ code }) => code === 'dangling-ref');
}

function readGroups() {
  const folder = join(SHARED, 'json-schema-suite');
  return readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).map((group) => ({ ...group, file })))
    .filter((group) => !needsRemoteDocument(group));
}

async function asRequestBody(schema: unknown, folder: string) {
  const requestBody = { required: true, content: { 'application/json': { schema } } };
  const paths = { '/values': { post: { requestBody, responses: { 204: { description: 'Taken.' } } } } };
  const contract = join(folder, 'contract.json');
  writeFileSync(contract, JSON.stringify({ openapi: '3.1.0', info: { title: 'Suite', version: '1' }, paths }));
  const { model } = await compileModel({ contract, name: 'api' });
  const [input] = evaluate([model.tools[0].input], model.schemas);
  return (body: unknown) => {
    try {
      return Boolean(validate({ ...model.tools[0], input }, { body }));
    } catch (error) {
      if (error instanceof InvalidArguments) return false;
      throw error;
    }
  };
}

describe.skipIf(!SHARED)('the JSON Schema suite', () => {
  const folder = scratch();

  it.each([
    ['the emitted zod', (schema) => compile(schema).accepts],
    ['a tool whose body is the schema', (schema) => asRequestBody(schema, folder)],
    [
      'the build-time check',
      (schema) => {
        const { root, schemas } = compile(schema);
        return (data) => accepts(root, data, schemas);
      },
    ],
  ])('agrees with %s, and no valid data is refused', async (_subject, judgeOf) => {
    const disagreements = [];
    let count = 0;
    for (const { file, description, schema, tests } of readGroups()) {
      const judge = await judgeOf(schema);
      count += tests.length;
      for (const test of tests.filter(({ data, valid }) => judge(data) !== valid))
        disagreements.push({ name: `${file}: ${description}: ${test.description}`, valid: test.valid });
    }
    expect(disagreements).toEqual(DISAGREEMENTS.map((name) => ({ name, valid: false })));
    expect(count).toBe(1246);
  });
});
