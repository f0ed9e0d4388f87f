import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../../runtime/core/errors.js';
import { MANIFEST_FILE, type Plan } from './plan.js';

const foldersOf = (paths: string[]): Set<string> => new Set(paths.map((path) => dirname(path)));

export function refuseForeignFiles({ folder, foreign }: Plan): void {
  if (foreign.length === 0) return;
  const more = foreign.length > 5 ? ` and ${foreign.length - 5} more` : '';
  throw new UsageError(
    `Nothing was written: ${folder} holds ${foreign.slice(0, 5).join(', ')}${more}, which Opuntia did not write ` +
      'and would have to replace. Move what is in the way, or choose another folder with --out.',
  );
}

function stage(staging: string, paths: string[], { files }: Plan): void {
  for (const folder of foldersOf(paths)) mkdirSync(join(staging, folder), { recursive: true });
  for (const path of paths) writeFileSync(join(staging, path), files.get(path) ?? '');
}

/** A folder that is new moves as a whole. */
function moveInto(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory() && existsSync(target)) moveInto(source, target);
    else renameSync(source, target);
  }
}

function removeStale({ folder, stale }: Plan): void {
  for (const path of stale) {
    rmSync(join(folder, path));
    for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) {
      if (readdirSync(join(folder, parent)).length > 0) break;
      rmdirSync(join(folder, parent));
    }
  }
}

/** Whatever can fail, for want of space or of rights, fails before any earlier file is touched. */
export function writeOutput(plan: Plan): void {
  refuseForeignFiles(plan);
  const { folder, missing, changed, stale } = plan;
  const paths = [...missing, ...changed];
  if (paths.length + stale.length === 0) return;

  mkdirSync(folder, { recursive: true });
  for (const parent of foldersOf([...paths, ...stale])) {
    if (existsSync(join(folder, parent))) accessSync(join(folder, parent), constants.W_OK);
  }
  const staging = mkdtempSync(join(folder, '.opuntia-staging-'));
  try {
    stage(staging, paths, plan);
    removeStale(plan);
    // The manifest goes first, so that the run after an interrupted one knows every file as its own.
    if (paths.includes(MANIFEST_FILE)) renameSync(join(staging, MANIFEST_FILE), join(folder, MANIFEST_FILE));
    moveInto(staging, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
