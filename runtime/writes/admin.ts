import { openExistingJournal } from '../journal/existing.js';
import { findUndecided } from '../journal/ledger.js';
import { openPartitions, writeById } from '../journal/queries.js';
import type { WriteRow } from '../journal/tables.js';
import { type Decided, reject, settleByHand } from './decisions.js';
import type { JournalAdmin, WriteView } from './port.js';
import { describe } from './view.js';

/** Throws a `UsageError` where there is no journal, or it cannot be used. */
export async function openJournalAdmin(store: string): Promise<JournalAdmin> {
  const journal = await openExistingJournal(store);

  async function withWrite(id: string, act: (row: WriteRow) => Promise<Decided>): Promise<WriteView | undefined> {
    const [row] = await journal.transact('admin', (tx) => writeById(tx, { id }));
    return row && describe(journal, (await act(row)).row);
  }

  return {
    secret: async (purpose) => journal.cipher.secret(purpose),
    close: journal.close,
    reject: (id, actor) => withWrite(id, (row) => reject(journal, row, { cause: 'command', actor })),
    settle: (id, state, actor) =>
      withWrite(id, (row) => settleByHand(journal, row, state, { cause: 'command', actor })),

    async waiting(): Promise<WriteView[]> {
      const views: WriteView[] = [];
      for (const { partition } of await journal.transact('admin', (tx) => openPartitions(tx, {}))) {
        const rows = await journal.transact(partition, (tx) => findUndecided(tx, partition));
        views.push(...(await Promise.all(rows.map((row) => describe(journal, row)))));
      }
      return views.sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime());
    },
  };
}
