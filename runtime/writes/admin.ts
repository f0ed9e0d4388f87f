import { Journal } from '../journal/journal.js';
import { openPartitions } from '../journal/queries.js';
import { decide, type Verdict } from './approve.js';
import { findWrite } from './machine.js';
import { listUndecided, loadView } from './report.js';
import type { WriteListing, WriteView } from './types.js';

/** A whole journal, as its operator sees it with no API and no credential. It can send nothing. */
export class JournalAdmin {
  constructor(readonly journal: Journal) {}

  async secret(purpose: string): Promise<Buffer> {
    return this.journal.cipher.secret(purpose);
  }

  /** The writes of every caller that are awaiting approval or unknown, newest first. */
  async waiting(): Promise<WriteListing[]> {
    const partitions = await this.journal.transact((tx) => openPartitions(tx, {}));
    const lists = await Promise.all(partitions.map(({ partition }) => listUndecided(this.journal, partition)));
    return lists.flat().sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime());
  }

  reject(id: string, actor: string): Promise<WriteView | undefined> {
    return this.settle(id, 'rejected', actor);
  }

  async settle(id: string, verdict: Verdict, actor: string): Promise<WriteView | undefined> {
    const by = { cause: 'command', actor } as const;
    const row = await this.journal.transact(async (tx) => (await decide(tx, id, verdict, by)) ?? findWrite(tx, id));
    return row && loadView(this.journal, row);
  }

  close(): Promise<void> {
    return this.journal.close();
  }
}

/** Throws a `UsageError` where there is no journal, or it cannot be used. */
export const openJournalAdmin = async (store: string): Promise<JournalAdmin> =>
  new JournalAdmin(await Journal.openExisting(store));
