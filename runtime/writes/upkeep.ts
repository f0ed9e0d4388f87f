import type { Log } from '../core/log.js';
import { Housekeeper } from '../journal/housekeeper.js';
import type { Journal } from '../journal/journal.js';
import { findWrite } from '../journal/ledger.js';

export type Upkeep = Housekeeper & { persist: Housekeeper['retry'] };

export const startUpkeep = (journal: Journal, log: Log): Upkeep =>
  Object.assign(new Housekeeper(journal, log, findWrite), { persist: Housekeeper.prototype.retry });
