import type { Journal } from '../journal/journal.js';
import { allNotes, putNote } from '../journal/queries.js';
import type { SharedState } from './port.js';

export const sharedStateOf = (journal: Journal): SharedState => ({
  secret: async (purpose) => journal.cipher.secret(purpose),

  async notes(prefix: string): Promise<Map<string, string>> {
    const notes = await journal.transact('notes', (tx) => allNotes(tx, {}));
    return new Map(notes.filter(({ key }) => key.startsWith(prefix)).map(({ key, value }) => [key, value]));
  },

  async setNote(key: string, value: string): Promise<void> {
    await journal.transact('notes', (tx) => putNote(tx, { key, value }));
  },
});
