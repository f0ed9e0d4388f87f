import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { emit } from '../../generator/emit/emit.js';
import { loadFiles } from '../../runtime/compiled/load-folder.js';
import { realContract } from '../support/contracts.js';
import { evaluate, SHARED } from './support.js';
import { project, typeErrors } from './toolchain.js';

const rows = SHARED ? readFileSync(join(SHARED, 'contracts/SOURCES.tsv'), 'utf8').trim().split('\n').slice(1) : [];

describe.skipIf(!SHARED)('real contracts', () => {
  it('give code that passes strict tsc, and examples that pass their own validation', async () => {
    const files: [string, string][] = [];
    const refused: string[] = [];
    let operations = 0;
    for (const [index, [file]] of rows.map((row) => row.split('\t')).entries()) {
      const { model } = await realContract(file);
      const emitted = await emit(model);
      const { tools } = await loadFiles({ root: file, files: emitted }).loadReference();
      const inputs = evaluate(
        model.tools.map(({ input }) => input),
        model.schemas,
      );
      for (const [at, { name }] of model.tools.entries())
        if (!inputs[at].safeParse(tools[name].example).success) refused.push(`${file}: ${name}`);
      operations += model.tools.length + model.disabled.length;
      for (const [path, text] of emitted) files.push([`${index}/${path}`, text]);
    }
    expect([operations, refused]).toEqual([3319, []]);
    expect(await typeErrors(project(files))).toBe('');
  }, 300_000);
});
