import type { Kysely } from 'kysely';
import type { FaultReason } from './fault.js';
import type { Tables } from './tables.js';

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

/** All that differs between SQLite and PostgreSQL. */
export interface Driver {
  /** The lock that covers a partition. Transactions under one lock run one at a time, across all processes. */
  lockOf(partition: string): string;
  /** Resolves once the work is durable. */
  transact<T>(lock: string, work: (tx: Transaction) => Promise<T>): Promise<T>;
  reasonOf(error: unknown): FaultReason;
  close(): Promise<void>;
}
