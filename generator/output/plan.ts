import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../runtime/core/errors.js';

/** Contents by path. Paths are relative, with forward slashes. */
export type Files = ReadonlyMap<string, string | Uint8Array>;

/** Lists the files that Opuntia wrote in a folder. It replaces and removes no other. */
export const MANIFEST_FILE = '.opuntia-files';
const MANIFEST_HEADER = '# Opuntia replaces and removes only these files, and those that a file in data/ lists.';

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

function readManifest(folder: string): string[] {
  const file = join(folder, MANIFEST_FILE);
  if (!existsSync(file)) return [];
  return [MANIFEST_FILE, ...readFileSync(file, 'utf8').split(/\r?\n/)];
}

const crossesLink = (folder: string, path: string): boolean =>
  realpathSync(join(folder, path)) !== join(realpathSync(folder), path);

/** Git may check text out with CRLF, and an editor may add a byte order mark: neither is a change. */
export const asWritten = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

function holds(file: string, contents: string | Uint8Array): boolean {
  if (typeof contents !== 'string') return readFileSync(file).equals(contents);
  const text = readFileSync(file, 'utf8');
  return text === contents || asWritten(text) === contents;
}

export function refuseFile(folder: string): void {
  if (statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`${folder} is a file. --out takes a folder.`);
}

/** For a folder that knows its own files by other means than the manifest. */
interface Ownership {
  isInManifest(path: string): boolean;
  /** What earlier runs wrote, beside what the manifest lists. */
  ours: string[];
  /** Whether a file that nothing lists may be replaced. */
  isOurs(path: string): boolean;
}

const BY_MANIFEST: Ownership = { isInManifest: () => true, ours: [], isOurs: () => false };

/** Compares, and touches nothing. */
export function planOutput(folder: string, wanted: Files, ownership = BY_MANIFEST): Plan {
  const manifest = `${[MANIFEST_HEADER, ...[...wanted.keys()].filter(ownership.isInManifest).sort()].join('\n')}\n`;
  const files = new Map(wanted).set(MANIFEST_FILE, manifest);
  const entryAt = (path: string): Stats | undefined => lstatSync(join(folder, path), { throwIfNoEntry: false });

  const ours = new Set([...readManifest(folder), ...ownership.ours].filter(isPlainPath));
  const stale = [...ours].filter((path) => !files.has(path) && entryAt(path)?.isFile() && !crossesLink(folder, path));
  const staleByFoldedPath = new Map(stale.map((path) => [path.toLowerCase(), path]));
  const plan: Plan = { folder, files, missing: [], changed: [], stale, foreign: [] };

  const present = new Set(existsSync(folder) ? readdirSync(folder).map((name) => name.toLowerCase()) : []);
  for (const [path, contents] of files) {
    const entry = present.has(path.replace(/\/.*/, '').toLowerCase()) ? entryAt(path) : undefined;
    // Where a file system ignores letter case, a name that changed only in case still finds the stale file.
    const recased = staleByFoldedPath.get(path.toLowerCase());
    if (!entry || (recased && entryAt(recased)?.ino === entry.ino)) plan.missing.push(path);
    else if (!entry.isFile()) plan.foreign.push(path);
    else if (!holds(join(folder, path), contents))
      (ours.has(path) || ownership.isOurs(path) ? plan.changed : plan.foreign).push(path);
  }
  return plan;
}
