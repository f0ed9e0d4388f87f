// Tickets that were used and sessions that were signed out. They are in the journal, so every replica knows of them.
import { command, query } from '../journal/compiled-query.js';
import type { Journal } from '../journal/journal.js';

const forgetOld = command<{ now: number }>((db, { now }) =>
  db.deleteFrom('opuntia_spent_tokens').where('expires_at', '<', now),
);

const insert = command<{ id: string; expires_at: number }>((db, { id, expires_at }) =>
  db
    .insertInto('opuntia_spent_tokens')
    .values({ id, expires_at })
    .onConflict((conflict) => conflict.doNothing()),
);

const find = query<{ id: string }, { id: string }>((db, { id }) =>
  db.selectFrom('opuntia_spent_tokens').select('id').where('id', '=', id),
);

/** Far longer than any token lives, so that a replica whose clock is behind still finds it. */
const KEPT_MS = 7 * 24 * 3_600_000;

/** Gives `true` only to the first who spends it. */
export const spendToken = (journal: Journal, id: string): Promise<boolean> =>
  journal.transact(async (tx) => {
    await forgetOld(tx, { now: Date.now() });
    return (await insert(tx, { id, expires_at: Date.now() + KEPT_MS })) > 0;
  });

export const isTokenSpent = async (journal: Journal, id: string): Promise<boolean> =>
  (await journal.transact((tx) => find(tx, { id }))).length > 0;
