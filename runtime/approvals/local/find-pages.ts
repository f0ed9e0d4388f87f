import type { SharedState } from '../../writes/port.js';
import { createSealer, SEAL_PURPOSE } from '../seal.js';
import { recordedPages } from './page-records.js';
import { sayHello, signInLink } from './tickets.js';

export interface LivePage {
  /** The waiting writes that are to be decided on this page. */
  operationIds: string[];
  signInLink: string;
}

/** The pages running on this machine that show some of these writes. No write is given to two of them. */
export async function findPages(store: string, journal: SharedState, operationIds: string[]): Promise<LivePage[]> {
  const greeted = (await recordedPages(store)).map(async ({ origin }) => {
    const sealer = createSealer(
      () => journal.secret(SEAL_PURPOSE),
      () => origin,
    );
    return { origin, sealer, waiting: (await sayHello(sealer, origin)) ?? [] };
  });
  const unplaced = new Set(operationIds);
  const pages: LivePage[] = [];
  for (const { origin, sealer, waiting } of await Promise.all(greeted)) {
    const here = waiting.filter((id) => unplaced.delete(id));
    if (here.length === 0) continue;
    const link = await signInLink(sealer, origin, here.length === 1 ? here[0] : undefined);
    pages.push({ operationIds: here, signInLink: link });
  }
  return pages;
}
