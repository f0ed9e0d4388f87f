// A PostgreSQL server of the run's own, so that it may be crashed.
import { execFile, execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Database {
  url: string;
  /** Stops the server with no checkpoint, and waits until it has recovered. */
  crash(): Promise<void>;
  close(): Promise<void>;
}

/** Debian keeps the server's programs off the PATH. */
export const DEBIAN_HOME = '/usr/lib/postgresql';

export const debianPrograms = (): string =>
  join(DEBIAN_HOME, String(Math.max(...readdirSync(DEBIAN_HOME).map(Number))), 'bin');

export async function startDatabase(programs: string): Promise<Database> {
  const home = mkdtempSync(join(tmpdir(), 'opuntia-chaos-postgres-'));
  // PostgreSQL refuses to run as root.
  const uid = process.getuid?.() === 0 ? Number(execFileSync('id', ['-u', 'postgres'])) : undefined;
  if (uid) chownSync(home, uid, -1);
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(join(programs, program), ['-D', join(home, 'data'), ...args], { uid, cwd: home });
  const options = ['-l', 'log', '-m', 'immediate', '-o', `-k ${home} -h ''`];

  await run('initdb', '--no-sync', '-A', 'trust', '-U', 'postgres');
  await run('pg_ctl', ...options, 'start');
  let restarting: Promise<unknown> = Promise.resolve();
  return {
    url: `postgres://postgres@localhost/postgres?host=${home}`,
    async crash() {
      restarting = restarting.then(() => run('pg_ctl', ...options, 'restart'));
      await restarting;
    },
    async close() {
      await restarting.finally(() => run('pg_ctl', ...options, 'stop'));
      rmSync(home, { recursive: true, force: true });
    },
  };
}
