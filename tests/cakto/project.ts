import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, run, scratch } from '../support/cli.js';

const TSX = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;

/** A scratch project with copies of some of ours, in which the scripts behind make targets can run. */
export function projectWith(...paths) {
  const root = scratch();
  for (const path of paths) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  return {
    root,
    runScript: (name, ...args) =>
      run(process.execPath, ['--import', TSX, join(ROOT, 'scripts', name), ...args], { cwd: root }),
    files: () =>
      Object.fromEntries(
        readdirSync(root, { recursive: true })
          .filter((path) => /\.\w+$/.test(path))
          .map((path) => [path, readFileSync(join(root, path), 'utf8')]),
      ),
  };
}
