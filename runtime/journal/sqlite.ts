import { chmodSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { type FileHandle, open as openFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import Database from 'libsql';
import { keyFileOf } from './cipher.js';
import {
  codeOf,
  type Driver,
  type FaultReason,
  JournalFault,
  LOCK_WAIT_MS,
  type Statement,
  type Work,
} from './store.js';
import type { Tables } from './tables.js';

// `normal` leaves the flush of each commit to `transact`, which waits for it off the event loop.
const SETTINGS = `
  pragma journal_mode = wal;
  pragma synchronous = normal;
  pragma fullfsync = on;
  pragma secure_delete = on;
  pragma wal_autocheckpoint = 4000;`;

const builder = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
});

function reasonOf(error: unknown): FaultReason {
  const code = codeOf(error);
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return 'locked';
  if (/^(SQLITE_FULL|SQLITE_IOERR_WRITE|ENOSPC|EDQUOT)/.test(code)) return 'full';
  return /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(code) ? 'damaged' : 'unavailable';
}

/** SQLite gives its side files the mode of the main one, so that one is made here, private. */
function preparePrivateFile(path: string): void {
  // The key is written only after the tables, so a key beside an empty file means that the file was emptied.
  const wasUsed = existsSync(keyFileOf(path));
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    const file = statSync(path);
    if (!file.isFile()) throw new JournalFault('unavailable', 'it is not a file');
    if (file.size > 0) return;
    if (wasUsed) throw new JournalFault('damaged', 'the file has been emptied');
    chmodSync(path, 0o600);
  }
}

/** SQLite's own busy timeout would block the event loop, and with it every read. */
async function execWhenFree(database: Database.Database, sql: string): Promise<void> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (let pause = 1; ; pause = Math.min(pause + 0.5, 20)) {
    try {
      database.exec(sql);
      return;
    } catch (error) {
      if (reasonOf(error) !== 'locked' || performance.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}

async function connect(path: string): Promise<Database.Database> {
  preparePrivateFile(path);
  const database = new Database(path);
  try {
    await execWhenFree(database, SETTINGS);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

export function sqliteDriver(path: string): Driver {
  let database: Database.Database | undefined;
  let inode: number | undefined;
  let log: FileHandle | undefined;
  const statements = new Map<string, Database.Statement>();

  function prepared(open: Database.Database, sql: string): Database.Statement {
    const statement = statements.get(sql) ?? open.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }

  /** A commit is durable once the write-ahead log is. SQLite locks other files, so a handle on this one is harmless. */
  async function flush(): Promise<void> {
    log ??= await openFile(`${realpathSync(path)}-wal`, 'r+');
    await log.datasync();
  }

  return {
    reasonOf,

    async transact<T>(work: Work<T>): Promise<T> {
      database ??= await connect(path);
      inode ??= inodeOf(path);
      // SQLite would go on writing to a file that has lost its name, where no other process would see the writes.
      if (inodeOf(path) !== inode) throw new JournalFault('damaged', 'the file was removed or replaced while in use');
      const open = database;
      await execWhenFree(open, 'begin immediate');
      let wrote = false;
      try {
        const result = await work({
          now: Date.now(),
          builder,
          rows: async <Row>({ sql, parameters }: Statement) => prepared(open, sql).all(parameters) as Row[],
          async run({ sql, parameters }) {
            wrote = true;
            return prepared(open, sql).run(parameters).changes;
          },
        });
        open.exec('commit');
        if (wrote) await flush();
        return result;
      } catch (error) {
        if (open.inTransaction) open.exec('rollback');
        throw error;
      }
    },

    async close(): Promise<void> {
      await log?.close();
      try {
        // The log still holds the old pages of requests that have been erased.
        database?.exec('pragma wal_checkpoint(truncate)');
      } catch {
        // Another process is using the journal, and will do this in its turn.
      }
      database?.close();
    },
  };
}
