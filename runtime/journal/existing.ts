import { existsSync } from 'node:fs';
import { UsageError } from '../core/errors.js';
import { JournalFault } from './fault.js';
import type { Work } from './group-commit.js';
import { type Journal, openJournal } from './journal.js';
import { isPostgres, storeLabel } from './location.js';

/** Opens a journal for a command. It creates no file, and its faults are `UsageError`s. */
export async function openExistingJournal(store: string): Promise<Journal> {
  if (!isPostgres(store) && !existsSync(store)) throw new UsageError(`There is no journal at ${store}.`);
  const fail = (error: unknown): never => {
    if (!(error instanceof JournalFault)) throw error;
    throw new UsageError(`The journal (${storeLabel(store)}) cannot be used: ${error.message}.`);
  };
  const journal = await openJournal(store).catch(fail);
  return {
    ...journal,
    transact: <T>(partition: string, work: Work<T>) => journal.transact(partition, work).catch(fail),
  };
}
