// Where a journal is kept, what its database must offer, and how it fails. Importing this loads no driver.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import type { Kysely } from 'kysely';
import type { Tables } from './tables.js';

const dataFolder = (): string => envPaths('opuntia', { suffix: '' }).data;

/** The journal's file in the user's data folder. */
export const defaultStore = (apiName: string): string => join(dataFolder(), apiName, 'journal.db');

/** The journals that exist in the user's data folder. */
export const defaultStores = (): string[] =>
  existsSync(dataFolder()) ? readdirSync(dataFolder()).sort().map(defaultStore).filter(existsSync) : [];

export const isPostgres = (store: string): boolean => /^postgres(ql)?:\/\//i.test(store);

/** Names a store in a message. A PostgreSQL URL may hold a password, so it is never shown. */
export const storeLabel = (store: string): string => (isPostgres(store) ? 'PostgreSQL' : store);

/** How long a transaction waits for another process before the journal counts as locked. */
export const LOCK_WAIT_MS = 5000;

export interface Statement {
  readonly sql: string;
  readonly parameters: readonly unknown[];
}

export interface Transaction {
  /** The store's clock when the transaction began, in milliseconds. */
  readonly now: number;
  /** Builds statements in the store's dialect. It runs none. */
  readonly builder: Kysely<Tables>;
  rows<Row>(statement: Statement): Promise<Row[]>;
  /** Gives the number of rows changed. */
  run(statement: Statement): Promise<number>;
}

/** Work shares its transaction with others, so it returns its refusals: a throw fails them all. */
export type Work<T> = (tx: Transaction) => Promise<T>;

/** All that differs between SQLite and PostgreSQL. */
export interface Driver {
  /** Runs one at a time, among all processes. Resolves once the work is durable. A set-up may take long. */
  transact<T>(work: Work<T>, isSetUp?: boolean): Promise<T>;
  reasonOf(error: unknown): FaultReason;
  close(): Promise<void>;
}

export type FaultReason = 'locked' | 'full' | 'damaged' | 'unavailable' | 'newer' | 'key' | 'driver';

/** The journal cannot be used. `message` is for the operator, in English. */
export class JournalFault extends Error {
  readonly reason: FaultReason;

  constructor(reason: FaultReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? '');
