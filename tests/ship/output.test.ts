import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MANIFEST_FILE, planOutput } from '../../generator/output/plan.js';
import { updateFolder } from '../../generator/output/write.js';
import { scratch } from '../support/cli.js';
import { put, snapshot } from './shop.js';

const plan = (folder: string, files: Record<string, string>) => planOutput(folder, new Map(Object.entries(files)));
const write = (folder: string, files: Record<string, string>) => updateFolder(folder, () => plan(folder, files));

describe('writing a folder', () => {
  it('leaves an unchanged file alone', async () => {
    const folder = scratch();
    await write(folder, { 'a.ts': 'a', 'b.ts': 'b' });
    utimesSync(join(folder, 'a.ts'), 1, 1);
    await write(folder, { 'a.ts': 'a', 'b.ts': 'c' });
    expect(statSync(join(folder, 'a.ts')).mtimeMs).toBe(1000);
    expect(readFileSync(join(folder, 'b.ts'), 'utf8')).toBe('c');
  });

  it('removes its stale files and the folders that they leave empty, and nothing else', async () => {
    const folder = scratch();
    await write(folder, { 'tools/x/a.ts': 'a', 'tools/y/b.ts': 'b', 'c.ts': 'c' });
    put(join(folder, 'tools/y/mine.ts'), 'mine');
    await write(folder, { 'c.ts': 'c' });
    expect(Object.keys(snapshot(folder))).toEqual([MANIFEST_FILE, 'c.ts', 'tools/y/mine.ts']);
    expect(readdirSync(join(folder, 'tools'))).toEqual(['y']);
  });

  it.each([
    ['a file', (path: string) => put(path, 'mine')],
    ['a folder', (path: string) => mkdirSync(path)],
    ['a link', (path: string) => symlinkSync(put(join(scratch(), 'mine'), 'mine'), path)],
  ])('writes nothing when %s of someone else is in the way', async (_, make) => {
    const folder = scratch();
    await write(folder, { 'a.ts': 'a' });
    make(join(folder, 'README.md'));
    const before = snapshot(folder);
    await expect(write(folder, { 'a.ts': 'new', 'README.md': 'ours' })).rejects.toThrow(
      /README\.md, which Opuntia did not write/,
    );
    expect(snapshot(folder)).toEqual(before);
  });

  it('leaves the earlier files whole when a new one cannot be written', async () => {
    const folder = scratch();
    await write(folder, { 'a.ts': 'a', 'old.ts': 'old' });
    const before = snapshot(folder);
    await expect(write(folder, { 'a.ts': 'new', 'b/c.ts': 'c', b: 'a folder is here' })).rejects.toThrow(/EISDIR/);
    expect(snapshot(folder)).toEqual(before);
  });

  it('deletes nothing outside the folder, whatever the manifest says', async () => {
    const root = scratch();
    const outside = put(join(root, 'outside.txt'), 'mine');
    const folder = join(root, 'out');
    put(join(folder, MANIFEST_FILE), `../outside.txt\n${outside}\nx/../../outside.txt\nlink/outside.txt\n`);
    symlinkSync(root, join(folder, 'link'));
    await write(folder, { 'a.ts': 'a' });
    expect(existsSync(outside)).toBe(true);
  });

  it('takes CRLF and a byte order mark for no change', async () => {
    const folder = scratch();
    await write(folder, { 'a.ts': 'a\nb\n' });
    for (const [path, text] of Object.entries(snapshot(folder)))
      put(join(folder, path), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect(plan(folder, { 'a.ts': 'a\nb\n' })).toMatchObject({ changed: [], missing: [], stale: [], foreign: [] });
  });

  it('ends as a fresh run would, whatever ran before', async () => {
    const paths = fc.constantFrom('a.ts', 'A.ts', 'x/b.ts', 'x/y/c.ts', 'z/d.ts');
    const states = fc.array(fc.dictionary(paths, fc.constantFrom('1', '2')), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(states, async (runs) => {
      const [used, fresh] = [scratch(), scratch()];
      for (const files of runs) await write(used, files);
      await write(fresh, runs.at(-1) ?? {});
      expect(snapshot(used)).toEqual(snapshot(fresh));
      expect(readdirSync(used, { recursive: true }).sort()).toEqual(readdirSync(fresh, { recursive: true }).sort());
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
