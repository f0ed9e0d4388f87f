import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

const pagesIn = (folder: string) => readdirSync(join(ROOT, folder)).map((name) => join(ROOT, folder, name));
const PAGES = [
  ...['.', 'docs', 'sandbox', 'bench'].flatMap(pagesIn),
  ...pagesIn('bench').map((folder) => join(folder, 'README.md')),
].filter((path) => path.endsWith('.md') && existsSync(path));

const prose = (path: string) => readFileSync(path, 'utf8').replace(/^```.*?^```/gms, '');
const anchorsOf = (path: string) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads to a file and a heading that exist', () => {
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page.slice(ROOT.length)}: ${link}`),
  );
  expect(broken).toEqual([]);
});
