import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MANIFEST_FILE, planOutput } from '../../generator/output/plan.js';
import { writeOutput } from '../../generator/output/write.js';
import { scratch } from '../support/cli.js';
import { put, snapshot } from './shop.js';

const plan = (folder: string, files: Record<string, string>) => planOutput(folder, new Map(Object.entries(files)));
const write = (folder: string, files: Record<string, string>) => writeOutput(plan(folder, files));

describe('writing a folder', () => {
  it('leaves an unchanged file alone', () => {
    const folder = scratch();
    write(folder, { 'a.ts': 'a', 'b.ts': 'b' });
    utimesSync(join(folder, 'a.ts'), 1, 1);
    write(folder, { 'a.ts': 'a', 'b.ts': 'c' });
    expect(statSync(join(folder, 'a.ts')).mtimeMs).toBe(1000);
    expect(readFileSync(join(folder, 'b.ts'), 'utf8')).toBe('c');
  });

  it('removes its stale files and the folders that they leave empty, and nothing else', () => {
    const folder = scratch();
    write(folder, { 'tools/x/a.ts': 'a', 'tools/y/b.ts': 'b', 'c.ts': 'c' });
    put(join(folder, 'tools/y/mine.ts'), 'mine');
    write(folder, { 'c.ts': 'c' });
    expect(Object.keys(snapshot(folder))).toEqual([MANIFEST_FILE, 'c.ts', 'tools/y/mine.ts']);
    expect(readdirSync(join(folder, 'tools'))).toEqual(['y']);
  });

  it.each([
    ['a file', (path: string) => put(path, 'mine')],
    ['a folder', (path: string) => mkdirSync(path)],
    ['a link', (path: string) => symlinkSync(put(join(scratch(), 'mine'), 'mine'), path)],
  ])('writes nothing when %s of someone else is in the way', (_, make) => {
    const folder = scratch();
    write(folder, { 'a.ts': 'a' });
    make(join(folder, 'README.md'));
    const before = snapshot(folder);
    expect(() => write(folder, { 'a.ts': 'new', 'README.md': 'ours' })).toThrow(
      /README\.md, which Opuntia did not write/,
    );
    expect(snapshot(folder)).toEqual(before);
  });

  it('leaves the earlier files whole when a new one cannot be written', () => {
    const folder = scratch();
    write(folder, { 'a.ts': 'a', 'old.ts': 'old' });
    const before = snapshot(folder);
    expect(() => write(folder, { 'a.ts': 'new', 'b/c.ts': 'c', b: 'a folder is here' })).toThrow(/EISDIR/);
    expect(snapshot(folder)).toEqual(before);
  });

  it('deletes nothing outside the folder, whatever the manifest says', () => {
    const root = scratch();
    const outside = put(join(root, 'outside.txt'), 'mine');
    const folder = join(root, 'out');
    put(join(folder, MANIFEST_FILE), `../outside.txt\n${outside}\nx/../../outside.txt\nlink/outside.txt\n`);
    symlinkSync(root, join(folder, 'link'));
    write(folder, { 'a.ts': 'a' });
    expect(existsSync(outside)).toBe(true);
  });

  it('takes CRLF and a byte order mark for no change', () => {
    const folder = scratch();
    write(folder, { 'a.ts': 'a\nb\n' });
    for (const [path, text] of Object.entries(snapshot(folder)))
      put(join(folder, path), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect(plan(folder, { 'a.ts': 'a\nb\n' })).toMatchObject({ changed: [], missing: [], stale: [], foreign: [] });
  });

  it('ends as a fresh run would, whatever ran before', () => {
    const paths = fc.constantFrom('a.ts', 'A.ts', 'x/b.ts', 'x/y/c.ts', 'z/d.ts');
    const states = fc.array(fc.dictionary(paths, fc.constantFrom('1', '2')), { minLength: 1, maxLength: 4 });
    const property = fc.property(states, (runs) => {
      const [used, fresh] = [scratch(), scratch()];
      for (const files of runs) write(used, files);
      write(fresh, runs.at(-1) ?? {});
      expect(snapshot(used)).toEqual(snapshot(fresh));
      expect(readdirSync(used, { recursive: true }).sort()).toEqual(readdirSync(fresh, { recursive: true }).sort());
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
