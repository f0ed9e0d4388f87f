// What a run does to the journal's database: start a PostgreSQL of its own, crash it, and let time pass.
import { execFile, execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Journal } from '../../runtime/journal/journal.js';
import type { Transaction } from '../../runtime/journal/store.js';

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

/** It listens on a socket in its own folder. `files` are put in its data folder, and may say otherwise. */
export async function startDatabase(programs: string, files: Record<string, string> = {}): Promise<Database> {
  const home = mkdtempSync(join(tmpdir(), 'opuntia-chaos-postgres-'));
  // PostgreSQL refuses to run as root.
  const uid = process.getuid?.() === 0 ? Number(execFileSync('id', ['-u', 'postgres'])) : undefined;
  if (uid) chownSync(home, uid, -1);
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(join(programs, program), ['-D', join(home, 'data'), ...args], { uid, cwd: home });
  const options = ['-l', 'log', '-m', 'immediate', '-o', `-k ${home}`];

  await run('initdb', '--no-sync', '-A', 'trust', '-U', 'postgres');
  const settings = { 'postgresql.auto.conf': "listen_addresses = ''", ...files };
  for (const [name, text] of Object.entries(settings)) {
    writeFileSync(join(home, 'data', name), text, { mode: 0o600 });
    if (uid) chownSync(join(home, 'data', name), uid, -1);
  }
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

/** The columns that hold a time, by table. */
const TIMES = {
  opuntia_writes: ['created_at', 'sent_at', 'claimed_at', 'updated_at', 'due_at', 'secrets_until'],
  opuntia_approvals: ['created_at', 'expires_at', 'due_at', 'lease_until'],
};

/** Makes all that a journal holds this much older, which is the only way to move a database's clock. */
export async function age(store: string, milliseconds: number): Promise<void> {
  const earlier = (column: string): string => `${column} = ${column} - ${milliseconds}`;
  const statements = [
    ...Object.entries(TIMES).map(([table, columns]) => `update ${table} set ${columns.map(earlier)}`),
    `update opuntia_writes set ${earlier('effect_at')} where state = 'succeeded'`,
    // By way of negative numbers, since a row may not take another's minute even for a moment.
    `update opuntia_spending set minute = ${Math.floor(milliseconds / 60_000)} - minute`,
    'update opuntia_spending set minute = -minute',
  ];
  const journal = await Journal.open(store);
  const run = async (tx: Transaction): Promise<void> => {
    for (const sql of statements) await tx.run({ sql, parameters: [] });
  };
  await journal.transact(run).finally(() => journal.close());
}
