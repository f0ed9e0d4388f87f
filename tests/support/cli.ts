import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.js');

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** An empty folder, removed when the test file ends. */
export function scratch(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'opuntia-test-')));
  folders.push(folder);
  return folder;
}

export interface Run {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
}

/** Runs a program to its end, with no input. A status other than 0 is a result, not an error. */
export function run(program: string, args: string[], { cwd, env }: RunOptions = {}): Promise<Run> {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
    const child = execFile(program, args, options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end();
  });
}

export const runCli = (args: string[], options?: RunOptions): Promise<Run> =>
  run(process.execPath, [CLI, ...args], options);

/** A path is given back as it is; an object is first written to a scratch file. */
export function asFile(document: object | string, name = 'contract.json'): string {
  if (typeof document === 'string') return document;
  const file = join(scratch(), name);
  writeFileSync(file, JSON.stringify(document));
  return file;
}

/** Compiles a contract with the command line, and gives the generated folder. */
export async function generateInto(
  contract: object | string,
  overlay?: object | string,
  name = 'api',
): Promise<string> {
  const out = join(scratch(), 'generated');
  const overlayFlags = overlay ? ['--overlay', asFile(overlay, 'overlay.json')] : [];
  const { status, stderr } = await runCli([
    'generate',
    asFile(contract),
    '--name',
    name,
    '--out',
    out,
    ...overlayFlags,
  ]);
  if (status !== 0) throw new Error(`generate exited ${status}: ${stderr}`);
  return out;
}
