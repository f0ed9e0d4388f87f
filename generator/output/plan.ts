import { existsSync, lstatSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../runtime/core/errors.js';

/** Contents by path. Paths are relative, with forward slashes. */
export type Files = ReadonlyMap<string, string | Uint8Array>;

/** Lists the files that Opuntia wrote in a folder. It replaces and removes no other. */
export const MANIFEST_FILE = '.opuntia-files';
const MANIFEST_HEADER = '# The files that Opuntia wrote in this folder. It replaces and removes no others.';

/** How a folder differs from the files that it should hold. */
export interface Plan {
  folder: string;
  /** The files that it should hold, with their manifest. */
  files: Files;
  missing: string[];
  changed: string[];
  /** Written by an earlier run, and wanted no more. */
  stale: string[];
  /** Someone else's files, at paths where ours must go. */
  foreign: string[];
}

/** A manifest is a file that anyone can edit, so only a plain path within the folder counts. */
const isPlainPath = (line: string): boolean => line.split('/').every((part) => /^(?!\.\.?$)[^\\:#]+$/.test(part));

function readManifest(folder: string): Set<string> {
  const file = join(folder, MANIFEST_FILE);
  if (!existsSync(file)) return new Set();
  return new Set([MANIFEST_FILE, ...readFileSync(file, 'utf8').split(/\r?\n/).filter(isPlainPath)]);
}

const crossesLink = (folder: string, path: string): boolean =>
  realpathSync(join(folder, path)) !== join(realpathSync(folder), path);

/** Git may check text out with CRLF, and an editor may add a byte order mark: neither is a change. */
function holds(file: string, contents: string | Uint8Array): boolean {
  if (typeof contents !== 'string') return readFileSync(file).equals(contents);
  const text = readFileSync(file, 'utf8');
  return text === contents || text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') === contents;
}

/** Compares, and touches nothing. */
export function planOutput(folder: string, wanted: Files): Plan {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`${folder} is a file. --out takes a folder.`);
  }
  const manifest = `${[MANIFEST_HEADER, ...[...wanted.keys()].sort()].join('\n')}\n`;
  const files = new Map(wanted).set(MANIFEST_FILE, manifest);
  const entryAt = (path: string): Stats | undefined => lstatSync(join(folder, path), { throwIfNoEntry: false });

  const ours = readManifest(folder);
  const stale = [...ours].filter((path) => !files.has(path) && entryAt(path)?.isFile() && !crossesLink(folder, path));
  const staleByFoldedPath = new Map(stale.map((path) => [path.toLowerCase(), path]));
  const plan: Plan = { folder, files, missing: [], changed: [], stale, foreign: [] };

  for (const [path, contents] of files) {
    const entry = entryAt(path);
    // Where a file system ignores letter case, a name that changed only in case still finds the stale file.
    const twin = staleByFoldedPath.get(path.toLowerCase());
    if (!entry || (twin && entryAt(twin)?.ino === entry.ino)) plan.missing.push(path);
    else if (!entry.isFile()) plan.foreign.push(path);
    else if (!holds(join(folder, path), contents)) (ours.has(path) ? plan.changed : plan.foreign).push(path);
  }
  return plan;
}
