import { Journal } from './journal.js';

export async function openExistingJournal(store: string): Promise<Journal> {
  const journal = await Journal.openExisting(store);
  return Object.assign(journal, { close: journal.close.bind(journal) });
}
