// What a person, or a client that may, decides about a plan. Each gives nothing where the plan has moved on.
import { Refusal } from '../core/result.js';
import { totalsOf } from '../effects/format.js';
import { MESSAGES } from '../i18n/index.js';
import { LEASE_MS } from '../journal/housekeeper.js';
import type { Journal } from '../journal/journal.js';
import type { Cause } from '../journal/tables.js';
import { apply, applyToPlan, DAY_MS } from '../writes/machine.js';
import { amountOf, seal } from '../writes/stored.js';
import type { Deps } from '../writes/types.js';
import { findPlan, firstRows, type Plan, ROWS, savePlan, waitingAmounts } from './stored.js';
import type { Ticks } from './types.js';
import { inChunks } from './work.js';

export interface Decider {
  cause: Cause;
  actor: string;
}

/** Queues the writes that are ticked, and gives the plan with a lease for its sender. */
export async function approvePlan(
  { journal, locale }: Deps,
  { id, summary }: Plan,
  ticks: Ticks,
  by: Decider,
): Promise<Plan | undefined> {
  const { cipher } = journal;
  const say = MESSAGES[locale.language].plans;
  const [without, ticked] = [new Set(ticks.without), new Set(ticks.duplicates)];
  const flagged =
    summary.duplicates > 0 ? await journal.transact((tx) => ROWS.duplicates(tx, firstRows(id, summary.count))) : [];
  for (const { position } of flagged) if (position !== null && !ticked.has(position)) without.add(position);

  const result = new Refusal('conflict', say.duplicateLeftOut, say.notSent, { code: 'duplicate' }).result;
  await inChunks([...without].filter(Number.isSafeInteger), (positions) =>
    journal.transact(async (tx) => {
      if ((await findPlan(tx, cipher, id))?.state !== 'waiting') return;
      for (const position of positions) {
        const [row] = await ROWS.all(tx, firstRows(id, 1, position - 1));
        if (row?.position !== position) continue;
        await apply(tx, row, 'skip', { ...by, result: row.duplicate_of && seal(cipher, row.id, 'result', { result }) });
      }
    }),
  );
  return journal.transact(async (tx) => {
    const plan = await findPlan(tx, cipher, id);
    if (plan?.state !== 'waiting') return undefined;
    const totals = totalsOf((await waitingAmounts(tx, plan)).map(amountOf));
    await applyToPlan(tx, id, ['awaiting_approval', 'queue'], { ...by, approved_by: by.actor });
    const times = { expires_at: tx.now + DAY_MS, lease_until: tx.now + LEASE_MS };
    return savePlan(tx, cipher, plan, { state: 'approved', decided_by: by.actor, ...times }, { totals });
  });
}

/** Gives an approved plan that has not ended, with a lease for its sender. */
export function resumePlan({ journal }: Deps, id: string): Promise<Plan | undefined> {
  return journal.transact(async (tx) => {
    const plan = await findPlan(tx, journal.cipher, id);
    if (plan?.state !== 'approved') return undefined;
    return savePlan(tx, journal.cipher, plan, { lease_until: tx.now + LEASE_MS }, { paused: undefined });
  });
}

/** Rejects a plan that waits, or stops one that was approved. */
export function closePlan(journal: Journal, id: string, ending: 'rejected' | 'stopped', by: Decider): Promise<boolean> {
  return journal.transact(async (tx) => {
    const plan = await findPlan(tx, journal.cipher, id);
    if (plan?.state !== (ending === 'rejected' ? 'waiting' : 'approved')) return false;
    if (ending === 'rejected') await applyToPlan(tx, id, ['awaiting_approval', 'reject'], by);
    else await applyToPlan(tx, id, ['queued', 'skip'], by);
    const closed = { state: 'closed', lease_until: null, decided_by: plan.decided_by ?? by.actor } as const;
    await savePlan(tx, journal.cipher, plan, closed, {
      ending,
      stoppedBy: ending === 'stopped' ? by.actor : undefined,
    });
    return true;
  });
}
