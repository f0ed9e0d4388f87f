import { existsSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, UsageError } from '../core/errors.js';
import { type Cipher, type KeyOptions, loadCipher } from './cipher.js';
import { migrate, refuseNewerFormat } from './migrations.js';
import { readMeta } from './queries.js';
import { codeOf, type Driver, isPostgres, JournalFault, storeLabel, type Transaction, type Work } from './store.js';

const MAX_GROUP = 128;
const GATHERING_TURNS = 3;

interface Job {
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** A connection that is refused at several addresses fails with a code and no message. */
const causeOf = (error: unknown): string => messageOf(error).split('\n', 1)[0] || codeOf(error);

const faultOf = (driver: Driver, error: unknown): JournalFault =>
  error instanceof JournalFault ? error : new JournalFault(driver.reasonOf(error), causeOf(error));

async function driverFor(store: string, env: NodeJS.ProcessEnv): Promise<Driver> {
  try {
    if (isPostgres(store)) return (await import('./postgres.js')).postgresDriver(store, env);
    return await (await import('./sqlite.js')).sqliteDriver(store);
  } catch (error) {
    throw error instanceof JournalFault ? error : new JournalFault('driver', causeOf(error));
  }
}

/** An open journal. Work that waits for its lock shares one transaction, and so one flush to disk. */
export class Journal {
  readonly cipher: Cipher;
  readonly #driver: Driver;
  readonly #id: string;
  readonly #jobs: Job[] = [];
  #draining: Promise<void> | undefined;
  /** What a caller is given for a fault. */
  #errorFor = (fault: JournalFault): Error => fault;

  private constructor(driver: Driver, id: string, cipher: Cipher) {
    this.#driver = driver;
    this.#id = id;
    this.cipher = cipher;
  }

  /** Opens a SQLite file or a PostgreSQL URL, creating and migrating it as needed. Rejects with a `JournalFault`. */
  static async open(store: string, options: KeyOptions = {}): Promise<Journal> {
    const driver = await driverFor(store, options.env ?? process.env);
    try {
      const { journal_id } = await driver.transact(migrate, true);
      return new Journal(driver, journal_id, await driver.transact((tx) => loadCipher(tx, store, options)));
    } catch (error) {
      await driver.close();
      throw faultOf(driver, error);
    }
  }

  /** Opens a journal for a command. It creates no file, and its faults are `UsageError`s. */
  static async openExisting(store: string): Promise<Journal> {
    if (!isPostgres(store) && !existsSync(store)) throw new UsageError(`There is no journal at ${store}.`);
    const errorFor = ({ message }: JournalFault): Error =>
      new UsageError(`The journal (${storeLabel(store)}) cannot be used: ${message}.`);
    const journal = await Journal.open(store).catch((fault) => Promise.reject(errorFor(fault)));
    journal.#errorFor = errorFor;
    return journal;
  }

  /** Runs `work` alone, among all processes, and resolves once that is durable. Rejects with a `JournalFault`. */
  transact<T>(work: Work<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#jobs.push({ work, resolve, reject });
      this.#draining ??= this.#drain(this.#jobs);
    });
  }

  async close(): Promise<void> {
    await this.#draining;
    await this.#driver.close();
  }

  async #drain(jobs: Job[]): Promise<void> {
    do {
      // A commit costs as much as a write, so calls that are being read just now get the time to join it.
      for (let turn = 0; turn < GATHERING_TURNS; turn++) await nextTurn();
      let group: Job[] | undefined;
      try {
        // The group is taken once the lock is held, so that work which came during the wait joins it.
        const results = await this.#driver.transact((tx) => {
          group = jobs.splice(0, MAX_GROUP);
          return this.#runAll(tx, group);
        });
        for (const [index, job] of (group ?? []).entries()) job.resolve(results[index]);
      } catch (error) {
        for (const job of group ?? jobs.splice(0)) job.reject(this.#errorFor(faultOf(this.#driver, error)));
      }
    } while (jobs.length > 0);
    this.#draining = undefined;
  }

  async #runAll(tx: Transaction, group: Job[]): Promise<unknown[]> {
    const [meta] = await readMeta(tx, {});
    // A journal that took this one's place has another key, under which no earlier write would be recognised.
    if (meta?.journal_id !== this.#id) throw new JournalFault('damaged', 'it was emptied or replaced while in use');
    refuseNewerFormat(meta);
    const results: unknown[] = [];
    for (const job of group) results.push(await job.work(tx));
    return results;
  }
}
