import { LRUCache } from 'lru-cache';
import { type Journal, openJournal } from '../journal/journal.js';
import { KEY_VARIABLE } from '../journal/keys.js';
import type { Setting } from './setting.js';
import { startUpkeep, type Upkeep } from './upkeep.js';

/** The setting, once its journal is open. */
export interface Road extends Setting {
  journal: Journal;
  upkeep: Upkeep;
  /** The writes that a person has been called to, so that a retrying client does not open a tab each time. */
  announced: LRUCache<string, true>;
}

export async function openRoad(setting: Setting): Promise<Road> {
  const journal = await openJournal(setting.store);
  if (journal.keyIsBare) {
    setting.log.warn(
      {},
      `the journal's key is kept in its database; set ${KEY_VARIABLE} so that a dump cannot be decrypted`,
    );
  }
  return { ...setting, journal, upkeep: startUpkeep(journal, setting.log), announced: new LRUCache({ max: 1000 }) };
}
