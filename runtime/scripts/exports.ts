// Where saved files are kept: `<root>/<caller>/<run>/<name>`. No part of a path but the checked name comes from a script.
import { hash, randomBytes } from 'node:crypto';
import { openAsBlob } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Caller } from '../core/caller.js';
import { FILE_NAME, type SavedFile } from './protocol.js';

const KEPT_DAYS = 7;
const KEPT_RUNS = 50;
/** Only folders with such names are ever removed, since the root may be a folder of the user's. */
const OURS = /^export-[0-9a-f]{24}$/;

const ourFolders = async (folder: string): Promise<string[]> =>
  (await readdir(folder).catch(() => [])).filter((name) => OURS.test(name)).map((name) => join(folder, name));

export class Exports {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  /** Gives the name of the folder that now holds the files, and the path of each. */
  async keep(files: SavedFile[], caller: Caller): Promise<{ run: string; pathOf(name: string): string }> {
    const run = `export-${randomBytes(12).toString('hex')}`;
    const folder = join(this.#folderOf(caller), run);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await Promise.all(files.map(({ name, bytes }) => writeFile(join(folder, name), bytes, { mode: 0o600 })));
    return { run, pathOf: (name) => join(folder, name) };
  }

  /** Gives `undefined` for a file that is gone, or is another caller's. */
  async download(run: string, name: string, caller: Caller): Promise<Response | undefined> {
    if (!OURS.test(run) || !FILE_NAME.test(name)) return undefined;
    const path = join(this.#folderOf(caller), run, name);
    if (!(await stat(path).catch(() => undefined))) return undefined;
    const headers = {
      'content-type': /\.csv$/i.test(name) ? 'text/csv; charset=utf-8' : 'application/jsonl',
      'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name).replace(/[()]/g, '_')}`,
    };
    return new Response(await openAsBlob(path), { headers });
  }

  /** Removes what is over a week old, and all but each caller's newest runs. */
  async removeOld(): Promise<void> {
    for (const ofCaller of await ourFolders(this.#root)) {
      const dated = async (path: string) => ({ path, at: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 });
      const runs = (await Promise.all((await ourFolders(ofCaller)).map(dated))).sort((a, b) => b.at - a.at);
      const old = runs.filter(({ at }, index) => index >= KEPT_RUNS || Date.now() - at > KEPT_DAYS * 86_400_000);
      await Promise.all(old.map(({ path }) => rm(path, { recursive: true, force: true })));
    }
  }

  #folderOf({ id }: Caller): string {
    return join(this.#root, `export-${hash('sha256', id).slice(0, 24)}`);
  }
}
