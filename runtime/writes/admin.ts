import { Journal } from '../journal/journal.js';
import { openPartitions } from '../journal/queries.js';
import { reject, settleByHand } from './approve.js';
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

  async view(id: string): Promise<WriteView | undefined> {
    const row = await this.journal.transact((tx) => findWrite(tx, id));
    return row && loadView(this.journal, row);
  }

  async reject(id: string, actor: string): Promise<WriteView | undefined> {
    await reject(this.journal, id, { cause: 'command', actor });
    return this.view(id);
  }

  async settle(id: string, state: 'succeeded' | 'failed', actor: string): Promise<WriteView | undefined> {
    await settleByHand(this.journal, id, state, { cause: 'command', actor });
    return this.view(id);
  }

  close(): Promise<void> {
    return this.journal.close();
  }
}

/** Throws a `UsageError` where there is no journal, or it cannot be used. */
export const openJournalAdmin = async (store: string): Promise<JournalAdmin> =>
  new JournalAdmin(await Journal.openExisting(store));
