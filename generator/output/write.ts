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
import { dirname, join, relative } from 'node:path';
import { UNFINISHED_FILE } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { MANIFEST_FILE, type Plan, refuseFile } from './plan.js';

const STAGING_PREFIX = '.opuntia-staging-';
const LOCK_FILE = '.opuntia-lock';
/** The lock of a run that was killed lapses after `stale` milliseconds. A run waits two minutes for its turn. */
const LOCK = { stale: 10_000, retries: { retries: 1200, factor: 1, minTimeout: 100 } };

const foldersOf = (paths: string[]): Set<string> => new Set(paths.map((path) => dirname(path)));

function refuseForeignFiles({ folder, foreign }: Plan): void {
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
function carryOut(plan: Plan): void {
  refuseForeignFiles(plan);
  const { folder, missing, changed, stale } = plan;
  const paths = [...missing, ...changed];
  for (const parent of foldersOf([...paths, ...stale])) {
    if (existsSync(join(folder, parent))) accessSync(join(folder, parent), constants.W_OK);
  }
  const staging = mkdtempSync(join(folder, STAGING_PREFIX));
  try {
    stage(staging, paths, plan);
    // Only a kill can stop what follows. It leaves this mark, and nothing reads the folder until a run has mended it.
    writeFileSync(join(folder, UNFINISHED_FILE), '');
    removeStale(plan);
    // The manifest goes first, so that that run knows every file as its own.
    if (paths.includes(MANIFEST_FILE)) renameSync(join(staging, MANIFEST_FILE), join(folder, MANIFEST_FILE));
    moveInto(staging, folder);
    rmSync(join(folder, UNFINISHED_FILE));
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** What a killed run leaves: its staging folder, and folders that it had emptied and not yet removed. */
function removeLitter(folder: string): void {
  for (const name of readdirSync(folder))
    if (name.startsWith(STAGING_PREFIX)) rmSync(join(folder, name), { recursive: true });
  if (!existsSync(join(folder, UNFINISHED_FILE))) return;
  const inner = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const { parentPath, name } of inner.reverse()) {
    const path = join(parentPath, name);
    if (!/(^|[\\/])\./.test(relative(folder, path)) && readdirSync(path).length === 0) rmdirSync(path);
  }
}

/**
 * Plans and writes as the folder's only writer. The lock's library handles signals, and a handler cannot run within
 * synchronous code, so Ctrl-C takes effect before the first change or after the last.
 */
export async function updateFolder<Planned extends Plan>(folder: string, plan: () => Planned): Promise<Planned> {
  refuseFile(folder);
  mkdirSync(folder, { recursive: true });
  const { lock, unlockSync } = await import('proper-lockfile');
  const lockfilePath = join(folder, LOCK_FILE);
  await lock(folder, { ...LOCK, lockfilePath }).catch((error) => {
    throw error.code === 'ELOCKED' ? new UsageError(`Nothing was written: another run is writing ${folder}.`) : error;
  });
  try {
    removeLitter(folder);
    const planned = plan();
    carryOut(planned);
    return planned;
  } finally {
    unlockSync(folder, { lockfilePath });
  }
}
