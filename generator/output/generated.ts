// What is particular to a generated folder: its data files say which code is ours, and keep the tools' names.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { EARLIER_CATALOG } from '../../runtime/compiled/load-folder.js';
import {
  type DataFile,
  type GeneratedFiles,
  isDataFile,
  UNFINISHED_FILE,
} from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { tryParseJson } from '../../runtime/core/json.js';
import { type Diagnostic, listing } from '../diagnostics.js';
import { EXTENSION_TYPES_FILE } from '../emit/code.js';
import { README_FILE, withChecksum } from '../emit/emit.js';
import { NOTICE } from '../emit/template.js';
import type { Lock } from '../normalise/tool-names.js';
import { isFolder } from '../sources.js';
import { asWritten, type Plan, planOutput } from './plan.js';

const isCode = (path: string): boolean => /^(tools|schemas)\/.*\.ts$/.test(path);
const looksGenerated = (text: string): boolean => text.includes(NOTICE);

const pathsUnder = (folder: string, name: string): string[] =>
  isFolder(join(folder, name))
    ? readdirSync(join(folder, name), { recursive: true }).map((path) => `${name}/${path}`.replaceAll(sep, '/'))
    : [];

/** Empty for a file that another run has just removed. */
function readText(folder: string, path: string): string {
  try {
    return asWritten(readFileSync(join(folder, path), 'utf8'));
  } catch {
    return '';
  }
}

/** The names that an earlier run gave. A file with a merge conflict in it costs only its own tool's. */
export function readLock(folder: string, warnings: Diagnostic[]): Lock {
  const paths = pathsUnder(folder, 'data/tools').filter(isDataFile);
  if (existsSync(join(folder, EARLIER_CATALOG))) paths.push(EARLIER_CATALOG);
  const tools = paths.flatMap((path) => {
    const data = tryParseJson(readText(folder, path)) as Partial<DataFile & Lock> | undefined;
    const locked = data?.tool ?? data?.tools;
    if (locked) return locked;
    warnings.push({
      severity: 'warning',
      code: 'unreadable-catalog',
      place: { file: join(folder, path) },
      message: 'This file cannot be read, so what it named is named afresh.',
      advice: 'To keep every name, restore the file (either side of a merge conflict will do) and generate again.',
    });
    return [];
  });
  return { tools };
}

/** The data files, each after the code that it lists. They are read as text, which a merge conflict leaves readable. */
function filesOfData(folder: string): string[] {
  return pathsUnder(folder, 'data')
    .filter(isDataFile)
    .flatMap((path) => {
      const text = readText(folder, path);
      const lists = Array.from(text.matchAll(/^\t"code":(\[[^\]]*\])/gm), ([, list = '']) => tryParseJson(list));
      return /^\t"sha256":/m.test(text) ? [...lists.flat().map(String), path] : [];
    });
}

export interface GeneratedPlan extends Plan {
  /** Files that pass for generated code, but that no run wrote where they are. */
  strays: string[];
}

/** Compares a generated folder with what it should hold, and touches nothing. */
export function planGenerated(folder: string, files: ReadonlyMap<string, string>): GeneratedPlan {
  const plan = planOutput(folder, files, {
    isInManifest: (path) => !path.includes('/'),
    ours: filesOfData(folder),
    isOurs: (path) => (isCode(path) ? looksGenerated(readText(folder, path)) : isDataFile(path)),
  });
  if (plan.stale.includes('server.mjs')) {
    throw new UsageError(`${folder} is a build, which generating would replace. Choose another folder with --out.`);
  }
  const stale = new Set(plan.stale);
  const strays = ['tools', 'schemas']
    .flatMap((name) => pathsUnder(folder, name))
    .filter((path) => isCode(path) && !files.has(path) && !stale.has(path) && looksGenerated(readText(folder, path)));
  return { ...plan, strays: strays.sort() };
}

/**
 * Leaves out what git itself makes differ, and the next run tidies: the file that it ignores, and the README's rows,
 * of which its union merge keeps both branches' in any order.
 */
export function driftOf(plan: GeneratedPlan): GeneratedPlan {
  const found = new Set(readText(plan.folder, README_FILE).split('\n'));
  const wanted = new Set(String(plan.files.get(README_FILE)).split('\n'));
  const isMerged =
    [...wanted].every((line) => found.has(line)) && [...found].every((line) => wanted.has(line) || line[0] === '|');
  const unfinished = existsSync(join(plan.folder, UNFINISHED_FILE)) ? [UNFINISHED_FILE] : [];
  const counts = (path: string): boolean => path !== EXTENSION_TYPES_FILE && !(isMerged && path === README_FILE);
  return {
    ...plan,
    missing: plan.missing.filter(counts),
    changed: plan.changed.filter(counts),
    stale: [...plan.stale, ...unfinished],
  };
}

/** Throws unless every data file, and all the code that it lists, is as a run wrote it. */
export function verifyGenerated({ root, files }: GeneratedFiles): void {
  const faults: string[] = [];
  const listed = new Set<string>();
  for (const [path, given] of files) {
    if (!isDataFile(path) || !given.includes('"sha256"')) continue;
    const text = asWritten(given);
    const code = (tryParseJson(text) as Partial<DataFile> | undefined)?.code ?? [];
    for (const file of code) listed.add(file);
    const missing = code.find((file) => !files.has(file));
    const texts = code.map((file) => asWritten(files.get(file) ?? ''));
    if (missing) faults.push(`${missing} is missing`);
    else if (withChecksum(text.replace(/^(.*\n){2}/, ''), texts) !== text)
      faults.push(`${[...code, path].join(' or ')} was edited`);
  }
  for (const [path, text] of files)
    if (isCode(path) && !listed.has(path) && looksGenerated(text)) faults.push(`${path} is listed by no file in data/`);
  if (faults.length === 0) return;
  const advice = 'Nothing was built. Put corrections in the overlay, and run `opuntia generate`.';
  throw new UsageError(`${listing(`${root} is not as \`opuntia generate\` wrote it:`, faults)}\n${advice}`);
}
