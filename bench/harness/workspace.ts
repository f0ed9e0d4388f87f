import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const OPUNTIA = join(ROOT, 'dist/cli.js');
export const RIVALS = join(ROOT, 'bench/rivals/node_modules');

/** Beside the checkout and not in the temporary folder, which may be memory: the journal must reach a real disk. */
const WORKSPACE = join(ROOT, '.cache/bench');

export const workFile = (...parts: string[]): string => join(WORKSPACE, ...parts);

/** As little as MCP clients pass on. A setting such as `NODE_EXTRA_CA_CERTS` would add to every start. */
export const BARE_ENV = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  XDG_CACHE_HOME: workFile('cache'),
  BROWSER: 'none',
};

/** A path in the workspace with nothing at it. */
export function freshPath(name: string): string {
  mkdirSync(WORKSPACE, { recursive: true });
  rmSync(workFile(name), { recursive: true, force: true });
  return workFile(name);
}

export interface Cost {
  ms: number;
  mib: number;
}

/** Runs a Node program to its end, and gives its wall time and the peak memory of its largest Node process. */
export async function timeCommand(args: string[], { node = process.execPath, status = 0 } = {}): Promise<Cost> {
  const memoryFile = freshPath('peak-memory');
  const probe = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));
  const started = performance.now();
  const child = spawn(node, args, {
    env: { ...BARE_ENV, PEAK_MEMORY_FILE: memoryFile, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` },
    stdio: ['ignore', 'ignore', 'pipe'],
    cwd: WORKSPACE,
  });
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors = (errors + chunk).slice(-2000);
  });
  const [exited] = await once(child, 'close');
  if (exited !== status) throw new Error(`${args.join(' ')} exited ${exited}:\n${errors}`);
  const ms = performance.now() - started;
  return { ms, mib: Math.max(...readFileSync(memoryFile, 'utf8').split('\n').map(Number)) / 1024 };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}
