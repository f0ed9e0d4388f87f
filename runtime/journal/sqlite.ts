// The journal in one SQLite file. It uses a rollback journal and no write-ahead log, for two reasons: the file is
// whole after each commit, so a copy of it is too; and SQLite before 3.51.3 can lose commits when processes share a log.
import { hash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import { keyFileOf } from './cipher.js';
import { codeOf, type Driver, type FaultReason, JournalFault, LOCK_WAIT_MS, type Work } from './store.js';
import type { Tables } from './tables.js';

/** What `node:sqlite` and libsql have in common. */
interface Connection {
  exec(sql: string): unknown;
  prepare(sql: string): Prepared;
  close(): unknown;
}

interface Prepared {
  all(...parameters: unknown[]): unknown[];
  run(...parameters: unknown[]): { changes: number };
}

// Checkpoints are off for a file that a server of version 0.1 keeps in log mode: without them nothing can race.
const SETTINGS = `
  pragma synchronous = extra;
  pragma fullfsync = on;
  pragma secure_delete = on;
  pragma cache_size = -16000;
  pragma wal_autocheckpoint = 0;`;

const LEAVE_LOG_MS = 1000;
const PAGE_BYTES = 4096;

const builder = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
});

/** By SQLite's result code (sqlite.org/rescode.html), or the system's. */
const REASONS: Record<string, FaultReason> = {
  1: 'damaged',
  5: 'locked',
  6: 'locked',
  11: 'damaged',
  13: 'full',
  26: 'damaged',
  778: 'full',
  ENOSPC: 'full',
  EDQUOT: 'full',
};

function reasonOf(error: unknown): FaultReason {
  const { errcode, rawCode = errcode } = error as { errcode?: number; rawCode?: number };
  if (rawCode === undefined) return REASONS[codeOf(error)] ?? 'unavailable';
  // The low byte of an extended code is its primary one.
  return REASONS[rawCode] ?? REASONS[rawCode & 0xff] ?? 'unavailable';
}

/** Node has its own SQLite from 22.13. It comes first because desktop clients on macOS refuse a bundle's native files. */
async function loadEngine(): Promise<(path: string) => Connection> {
  const builtIn = process.getBuiltinModule('node:sqlite') as
    | { DatabaseSync: new (path: string) => Connection }
    | undefined;
  if (builtIn) return (path) => new builtIn.DatabaseSync(path);

  const { default: Database } = await import('libsql');
  return (path) => {
    const database = new Database(path);
    return {
      exec: (sql) => database.exec(sql),
      close: () => database.close(),
      prepare(sql) {
        // Given alone, a null would be taken for an object of named parameters.
        const statement = database.prepare(sql);
        return { all: (...values) => statement.all(values), run: (...values) => statement.run(values) };
      },
    };
  };
}

/** SQLite's own busy timeout would block the event loop, and with it every read. */
async function whenFree<T>(attempt: () => T, patienceMs = LOCK_WAIT_MS): Promise<T> {
  const deadline = performance.now() + patienceMs;
  for (let pause = 2; ; pause = Math.min(pause + 1, 20)) {
    try {
      return attempt();
    } catch (error) {
      if (reasonOf(error) !== 'locked' || performance.now() > deadline) throw error;
      await sleep(pause * Math.random());
    }
  }
}

/** The key is written only after the tables, so a key beside no tables means that they were lost. */
function refuseLostFile(path: string): void {
  if (!existsSync(keyFileOf(path))) return;
  const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (sizeOf(path) > PAGE_BYTES || (sizeOf(path) > 0 && sizeOf(`${path}-wal`) > 0)) return;
  throw new JournalFault('damaged', `the file is missing or empty, but its key, ${keyFileOf(path)}, is there`);
}

/** SQLite gives its side files the mode of the main one, so that one is made here, private. */
function createPrivateFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    const file = statSync(path);
    if (!file.isFile()) throw new JournalFault('unavailable', 'it is not a file');
    if (file.size === 0) chmodSync(path, 0o600);
  }
}

/**
 * A copy that was taken during a commit can mix old pages with new ones. So a file has the identity of the place where
 * it was last found whole, and is checked once wherever else it turns up.
 */
function checkIfCopied(connection: Connection, path: string): void {
  const { ino, birthtimeMs, ctimeMs } = statSync(path);
  // Where a file system keeps no time of birth, it may give that of the last change.
  const place = hash('sha256', `${ino} ${birthtimeMs === ctimeMs ? 0 : birthtimeMs}`, 'buffer').readInt32BE();
  const pragma = (name: string): unknown => Object.values(connection.prepare(`pragma ${name}`).all()[0] ?? {})[0];
  if (pragma('user_version') === place) return;
  if (pragma('integrity_check(1)') !== 'ok') throw new JournalFault('damaged', 'it is not a whole copy of a journal');
  connection.exec(`pragma user_version = ${place}`);
}

const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

export async function sqliteDriver(path: string): Promise<Driver> {
  const openFile = await loadEngine();
  const statements = new Map<string, Prepared>();
  let connection: Connection | undefined;
  let inode: number | undefined;

  // A file leaves log mode only when one connection has it, so a failed attempt lets go of it.
  function openWith(settings: string): Connection {
    const opened = openFile(path);
    try {
      opened.exec(settings);
      return opened;
    } catch (error) {
      opened.close();
      throw error;
    }
  }

  function connect(): Promise<Connection> {
    refuseLostFile(path);
    createPrivateFile(path);
    return whenFree(() => openWith(`${SETTINGS} pragma journal_mode = truncate`), LEAVE_LOG_MS).catch(() =>
      whenFree(() => openWith(SETTINGS)),
    );
  }

  function prepared(open: Connection, sql: string): Prepared {
    const statement = statements.get(sql) ?? open.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }

  return {
    reasonOf,
    close: async () => void connection?.close(),

    async transact<T>(work: Work<T>): Promise<T> {
      const isFirst = !connection;
      connection ??= await connect();
      inode ??= inodeOf(path);
      // SQLite would go on writing to a file that has lost its name, where no other process would see the writes.
      if (inodeOf(path) !== inode) throw new JournalFault('damaged', 'the file was removed or replaced while in use');
      const open = connection;
      // Exclusive from the start, so that a reader cannot make the commit fail.
      await whenFree(() => open.exec('begin exclusive'));
      try {
        if (isFirst) checkIfCopied(open, path);
        const result = await work({
          now: Date.now(),
          builder,
          rows: async ({ sql, parameters }) => prepared(open, sql).all(...parameters) as never[],
          run: async ({ sql, parameters }) => prepared(open, sql).run(...parameters).changes,
        });
        open.exec('commit');
        return result;
      } catch (error) {
        try {
          open.exec('rollback');
        } catch {
          // SQLite has rolled back by itself, as it does when the disk is full.
        }
        throw error;
      }
    },
  };
}
