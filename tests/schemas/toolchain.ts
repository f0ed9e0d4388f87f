import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run, scratch } from '../support/cli.js';

/** Writes generated files where `zod` and `opuntia/tool` resolve, under the project's own strict options. */
export function project(files: Iterable<[path: string, text: string]>): string {
  const folder = scratch();
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const settings = {
    'package.json': { type: 'module' },
    'tsconfig.json': { extends: join(ROOT, 'tsconfig.json'), include: ['code'], exclude: [] },
    'biome.json': {},
  };
  for (const [name, value] of Object.entries(settings)) writeFileSync(join(folder, name), JSON.stringify(value));
  for (const [path, text] of files) {
    if (!path.endsWith('.ts')) continue;
    const file = join(folder, 'code', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return folder;
}

/** What the tool said, or nothing when it passed. */
async function complaints(tool: string, args: string[], cwd: string): Promise<string> {
  const { status, stdout, stderr } = await run(join(ROOT, 'node_modules/.bin', tool), args, { cwd });
  return status === 0 ? '' : `exit ${status}\n${(stdout + stderr).slice(0, 6000)}`;
}

export const typeErrors = (folder: string): Promise<string> => complaints('tsc', ['-p', '.'], folder);

export const lintErrors = (folder: string): Promise<string> =>
  complaints('biome', ['lint', '--error-on-warnings', 'code'], folder);
