import { messageOf } from '../core/errors.js';
import { type Cipher, createCipher } from './cipher.js';
import type { Driver, Transaction } from './driver.js';
import { codeOf, JournalFault } from './fault.js';
import { groupCommit, type Work } from './group-commit.js';
import { loadDataKey } from './keys.js';
import { isPostgres } from './location.js';
import { migrate, refuseNewerFormat } from './migrations.js';
import { readMeta } from './queries.js';

export interface Journal {
  readonly cipher: Cipher;
  /** The data key is in the store itself, so a copy of the store can be decrypted. */
  readonly keyIsBare: boolean;
  /** Runs `work` alone in its partition, and resolves once that is durable. Rejects with a `JournalFault`. */
  transact<T>(partition: string, work: Work<T>): Promise<T>;
  close(): Promise<void>;
}

/** A connection that is refused at several addresses fails with a code and no message. */
const causeOf = (error: unknown): string => messageOf(error).split('\n', 1)[0] || codeOf(error);

async function driverFor(store: string): Promise<Driver> {
  try {
    if (isPostgres(store)) return (await import('./postgres.js')).postgresDriver(store);
    return (await import('./sqlite.js')).sqliteDriver(store);
  } catch (error) {
    throw new JournalFault('driver', causeOf(error));
  }
}

/** A journal that was replaced has another key, under which no fingerprint of ours would find its twin. */
async function requireSameJournal(tx: Transaction, journalId: string): Promise<void> {
  const [meta] = await readMeta(tx, {});
  if (meta?.journal_id !== journalId) throw new JournalFault('damaged', 'it was emptied or replaced while in use');
  refuseNewerFormat(meta);
}

/** Opens a SQLite file or a PostgreSQL URL, creating and migrating it as needed. Rejects with a `JournalFault`. */
export async function openJournal(store: string): Promise<Journal> {
  const driver = await driverFor(store);
  const fail = (error: unknown): never => {
    throw error instanceof JournalFault ? error : new JournalFault(driver.reasonOf(error), causeOf(error));
  };

  try {
    const lock = driver.lockOf('set-up');
    const meta = await driver.transact(lock, migrate);
    const { key, bare } = await driver.transact(lock, (tx) => loadDataKey(tx, store));
    const commits = groupCommit(driver, (tx) => requireSameJournal(tx, meta.journal_id));
    return {
      cipher: createCipher(key),
      keyIsBare: bare,
      transact: (partition, work) => commits.transact(partition, work).catch(fail),
      close: () => commits.idle().then(driver.close),
    };
  } catch (error) {
    await driver.close();
    return fail(error);
  }
}
