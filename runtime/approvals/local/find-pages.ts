import type { JournalAdmin } from '../../writes/port.js';
import { createSealer } from '../seal.js';
import { recordedPages } from './page-records.js';
import { sayHello, signInLink } from './tickets.js';

export interface LivePage {
  /** The waiting writes that are to be decided on this page. */
  operationIds: string[];
  signInLink: string;
}

/** The pages running on this machine that show some of these writes. No write is given to two of them. */
export async function findPages(store: string, journal: JournalAdmin, operationIds: string[]): Promise<LivePage[]> {
  const greeted = (await recordedPages(store)).map(async ({ origin }) => {
    const sealer = createSealer(async () => journal, origin);
    return { sealer, waiting: (await sayHello(sealer)) ?? [] };
  });
  const unplaced = new Set(operationIds);
  const pages: LivePage[] = [];
  for (const { sealer, waiting } of await Promise.all(greeted)) {
    const here = waiting.filter((id) => unplaced.delete(id));
    if (here.length === 0) continue;
    pages.push({ operationIds: here, signInLink: await signInLink(sealer, here.length === 1 ? here[0] : undefined) });
  }
  return pages;
}
