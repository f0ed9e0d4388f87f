// A plan as a person sees it, and as its caller is told of it. Neither loads more rows than it shows.
import { stringifyJson } from '../core/json.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { planSentence } from '../effects/form.js';
import { shortened } from '../effects/text.js';
import { MESSAGES } from '../i18n/index.js';
import type { Cipher } from '../journal/cipher.js';
import type { Journal } from '../journal/journal.js';
import type { Transaction } from '../journal/store.js';
import type { WriteRow } from '../journal/tables.js';
import { earlierOf } from '../writes/guard.js';
import { current, withPayload } from '../writes/machine.js';
import { listingOf, selected, withWarning } from '../writes/report.js';
import { unseal } from '../writes/stored.js';
import type { Deps } from '../writes/types.js';
import { findOpenPlans, firstRows, isLeased, type Plan, ROWS, tallyOf } from './stored.js';
import type { PlanListing, PlanRow, PlanState, RowRange } from './types.js';

const MAX_PROBLEMS = 10;
const MAX_MESSAGE_LENGTH = 200;
const MAX_SELECTED = 1000;
const MAX_SELECTED_BYTES = 40_000;
const BATCH = 500;

function stateOf(plan: Plan, now: number): PlanState {
  if (plan.state === 'closed') return plan.summary.ending ?? 'finished';
  if (plan.state === 'approved') return isLeased(plan, now) ? 'running' : 'paused';
  return 'awaiting_approval';
}

export async function planListing(tx: Transaction, plan: Plan): Promise<PlanListing> {
  const { requestId, sample, declines, byClient, paused, ending, ...summary } = plan.summary;
  const state = stateOf(plan, tx.now);
  // The writes of a process that died are unknown once their leases lapse.
  if (state !== 'awaiting_approval' && state !== 'running')
    await current(tx, await ROWS.inDoubt(tx, firstRows(plan.id, BATCH)));
  const counts: PlanListing['counts'] = {};
  const outcomes: PlanListing['outcomes'] = {};
  for (const { state, outcome, count } of await tallyOf(tx, plan)) {
    counts[state] = (counts[state] ?? 0) + count;
    if (outcome && outcome !== 'succeeded') outcomes[outcome] = count;
  }
  return {
    ...summary,
    planId: plan.id,
    state,
    pausedBecause: state === 'paused' ? (paused ?? 'interrupted') : undefined,
    counts,
    outcomes,
    createdAt: new Date(plan.created_at),
    expiresAt: plan.state === 'closed' ? undefined : new Date(plan.expires_at),
    approvedBy: ending === 'rejected' ? undefined : (plan.decided_by ?? undefined),
  };
}

/** The plans that wait for a person or are being sent: one partition's, or else everyone's. */
export function waitingPlans(journal: Journal, partition?: string): Promise<PlanListing[]> {
  return journal.transact(async (tx) => {
    const listings: PlanListing[] = [];
    for (const plan of await findOpenPlans(tx, journal.cipher, partition))
      if (plan.state !== 'loading') listings.push(await planListing(tx, plan));
    return listings;
  });
}

async function rowOf(tx: Transaction, cipher: Cipher, row: WriteRow): Promise<PlanRow> {
  const hasReason = ['failed', 'unknown', 'skipped'].includes(row.state) || row.outcome === 'failed';
  const message = hasReason ? unseal(cipher, await withPayload(tx, row), 'result')?.result.message : undefined;
  return {
    ...listingOf(cipher, row, await earlierOf(tx, row)),
    position: row.position ?? 0,
    message: message as string | undefined,
  };
}

export async function planRows(journal: Journal, id: string, { offset, limit, only }: RowRange): Promise<PlanRow[]> {
  const rows: PlanRow[] = [];
  while (rows.length < limit) {
    const range = {
      id,
      after: rows.at(-1)?.position ?? -1,
      offset: rows.length > 0 ? 0 : offset,
      limit: Math.min(BATCH, limit - rows.length),
    };
    const wanted = rows.length + range.limit;
    await journal.transact(async (tx) => {
      for (const row of await ROWS[only ?? 'all'](tx, range)) rows.push(await rowOf(tx, journal.cipher, row));
    });
    if (rows.length < wanted) break;
  }
  return rows;
}

/** Some fields of the replies of the writes that succeeded, as far as they fit. */
async function selectedReplies(deps: Deps, id: string, fields: string[]): Promise<object[]> {
  const { journal } = deps;
  const replies: object[] = [];
  let size = 0;
  for (const row of await journal.transact((tx) => ROWS.succeeded(tx, firstRows(id, MAX_SELECTED)))) {
    const told = unseal(journal.cipher, await journal.transact((tx) => withPayload(tx, row)), 'result');
    const tool = await deps.declaration(row.tool);
    const { data } = told && tool ? selected(deps, told, tool, fields) : { data: undefined };
    size += stringifyJson(data).length + 30;
    if (size > MAX_SELECTED_BYTES) break;
    replies.push({ position: row.position, data });
  }
  return replies;
}

export interface Occasion {
  /** The client has just declined its form. */
  declined?: boolean;
  fields?: string[];
}

/** Its size does not grow with the plan. */
export async function reportPlan(deps: Deps, plan: Plan, { declined, fields }: Occasion = {}): Promise<ToolResult> {
  const { journal, links, locale } = deps;
  const say = MESSAGES[locale.language].plans;
  const { id } = plan;
  const listing = await journal.transact((tx) => planListing(tx, plan));
  const { state, count, totals, counts, outcomes, duplicates, pausedBecause, expiresAt } = listing;
  const head = {
    ok: true,
    status: state,
    operationId: id,
    planId: id,
    requestId: plan.summary.requestId,
    count,
    totals,
  } as const;
  if (plan.state === 'loading') return { ...head, status: 'running', next_step: say.loadingNext };
  if (state === 'rejected' || (state === 'expired' && !plan.decided_by)) {
    return {
      ...head,
      ...new Refusal('conflict', say.ended[state], state === 'rejected' ? say.rejectedNext : say.expiredNext).result,
    };
  }

  const problems = await planRows(journal, id, { offset: 0, limit: MAX_PROBLEMS, only: 'problems' });
  const rows = problems.map(({ position, operationId, state, outcome, effect, message }) => ({
    position,
    operationId,
    status: outcome === 'failed' ? 'declined' : state,
    effect,
    message: shortened(message ?? (state === 'skipped' ? deps.say.leftOut : deps.say.unknown), MAX_MESSAGE_LENGTH),
  }));
  const body = {
    ...head,
    counts,
    ...(Object.keys(outcomes).length > 0 && { outcomes }),
    ...(rows.length > 0 && { rows }),
  };
  if (state === 'awaiting_approval') {
    return {
      ...body,
      approvalUrl: await (declined ? links.urlFor(id) : deps.callPerson(id, state)),
      expiresAt: expiresAt?.toISOString(),
      effect: withWarning(deps, planSentence({ count: counts.awaiting_approval ?? 0, totals }, locale)),
      ...(duplicates > 0 && { warning: say.duplicates(duplicates) }),
      ...(declined && { declined_by: 'client' }),
      next_step: declined ? deps.say.declinedFormNext : say.awaitingNext,
    };
  }
  const isWhole = state === 'finished' && counts.succeeded === count && !outcomes.failed && !outcomes.unreadable;
  const advice = [
    state === 'running' && say.runningNext,
    pausedBecause && `${say.paused[pausedBecause]} ${say.resumeNext}`,
    (state === 'stopped' || state === 'expired') && say.ended[state],
    outcomes.pending && say.pendingNext(outcomes.pending),
    counts.unknown && say.unknownNext(counts.unknown),
    rows.length === MAX_PROBLEMS && say.moreOnPage,
  ];
  return {
    ...body,
    status: isWhole ? 'succeeded' : state,
    ...(outcomes.pending && { outcome: 'pending' }),
    ...(fields && { replies: await selectedReplies(deps, id, fields) }),
    // The result matters more than its link.
    approvalUrl: isWhole ? undefined : await links.urlFor(id).catch(() => undefined),
    next_step: advice.filter(Boolean).join(' ') || undefined,
  };
}
