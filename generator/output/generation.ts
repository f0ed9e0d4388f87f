import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { CATALOG_FILE } from '../../runtime/core/declaration/catalog.js';
import { type Compilation, type CompileOptions, readModel } from '../compile.js';
import { emit } from '../emit/emit.js';
import { GENERATED_ROOT, isFolder, resolveSource } from '../sources.js';
import { planGenerated } from './destination.js';
import { NOTICE } from './notice.js';
import type { Plan } from './plan.js';

export interface Generation extends Omit<Compilation, 'files'> {
  plan: Plan;
  /** Files that pass for generated code, but that no run wrote where they are. */
  strays: string[];
}

function findStrays({ folder, files, stale }: Plan): string[] {
  const known = new Set([...files.keys(), ...stale]);
  return ['tools', 'schemas']
    .map((name) => join(folder, name))
    .filter(isFolder)
    .flatMap((root) => readdirSync(root, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && entry.name.endsWith('.ts'))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .filter((path) => !known.has(path) && readFileSync(join(folder, path), 'utf8').includes(NOTICE))
    .sort();
}

/** Where neither the options nor a folder name the output, the API's own name does, and only a first pass tells it. */
async function readForOutput(options: CompileOptions): Promise<Omit<Compilation, 'files'> & { out: string }> {
  const { defaultName } = resolveSource(options.contract);
  const named = options.out ?? (defaultName && !options.name ? join(GENERATED_ROOT, defaultName) : undefined);
  const first = await readModel({ ...options, out: named });
  const out = named ?? join(GENERATED_ROOT, first.model.api.name);
  const missedLock = !named && existsSync(join(out, CATALOG_FILE));
  return { ...(missedLock ? await readModel({ ...options, out }) : first), out };
}

/** Compiles a contract and compares the result with its generated folder, touching nothing. */
export async function planGeneration(options: CompileOptions): Promise<Generation> {
  const { out, ...read } = await readForOutput(options);
  const plan = planGenerated(out, emit(read.model), options);
  return { ...read, plan, strays: findStrays(plan) };
}
