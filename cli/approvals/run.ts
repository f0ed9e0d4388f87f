import { existsSync } from 'node:fs';
import { servedStores } from '../../runtime/approvals/address.js';
import { localUser } from '../../runtime/approvals/index.js';
import { idOf, type Waiting } from '../../runtime/approvals/parts.js';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { planSentence } from '../../runtime/effects/form.js';
import { visible } from '../../runtime/effects/text.js';
import { defaultStore, defaultStores } from '../../runtime/journal/store.js';
import { closePlan } from '../../runtime/plans/decide.js';
import { waitingPlans } from '../../runtime/plans/view.js';
import { openJournalAdmin } from '../../runtime/writes/admin.js';
import { type Opened, openPages } from './pages.js';

export interface ApprovalsFlags {
  store?: string;
  baseUrl?: string;
  rules?: string;
  list?: boolean;
  reject?: string;
  happened?: string;
  didNotHappen?: string;
}

interface Listed extends Opened {
  waiting: Waiting[];
}

function summaryOf(each: Waiting): { sentence: string; what: string; isDuplicate: boolean } {
  if ('operationId' in each) return { sentence: each.effect, what: each.tool, isDuplicate: Boolean(each.duplicate) };
  return { sentence: planSentence(each, { language: 'en' }), what: 'a plan', isDuplicate: each.duplicates > 0 };
}

function describe(each: Waiting): string {
  const { state, expiresAt, api, environment, callerLabel } = each;
  const { sentence, what, isDuplicate } = summaryOf(each);
  const left = expiresAt ? `, ${Math.ceil((expiresAt.getTime() - Date.now()) / 60_000)} min left` : '';
  const lines = [
    `${idOf(each)}  ${state}${left}`,
    `  ${sentence}`,
    `  ${what} on ${api} (${environment}), asked by ${callerLabel}`,
    ...(isDuplicate ? ['  POSSIBLE DUPLICATE: the page shows of what.'] : []),
  ];
  return lines.map(visible).join('\n');
}

/** The journal that is named or else the usual ones, with those of the servers that are running on this machine. */
async function* openJournals(given?: string, apiName?: string): AsyncGenerator<Opened> {
  const usual =
    given === undefined ? (apiName ? [defaultStore(apiName)] : defaultStores()).filter(existsSync) : [given];
  for (const store of usual) yield { store, admin: await openJournalAdmin(store) };
  for (const store of given === undefined ? new Set(await servedStores()) : []) {
    // Its server may have a key for it that this terminal lacks.
    const admin = usual.includes(store) ? undefined : await openJournalAdmin(store).catch(() => undefined);
    if (admin) yield { store, admin };
  }
}

async function decide(journals: Listed[], id: string, to: 'rejected' | 'succeeded' | 'failed'): Promise<void> {
  const from = to === 'rejected' ? 'awaiting_approval' : 'unknown';
  const holder = journals.find(({ waiting }) => waiting.some((view) => idOf(view) === id && view.state === from));
  if (!holder) throw new UsageError(`No write or plan with the id "${id}" is ${from}. --list shows what waits.`);
  const { admin } = holder;
  if (to === 'rejected' && (await closePlan(admin.journal, id, to, { cause: 'command', actor: localUser() })))
    return console.log(`${id}  rejected`);
  const view = await (to === 'rejected' ? admin.reject(id, localUser()) : admin.settle(id, to, localUser()));
  if (view?.state !== to) throw new UsageError(`Nothing was changed: ${id} has meanwhile been decided.`);
  console.log(describe(view));
}

async function review(
  journals: Listed[],
  { list, baseUrl, rules }: ApprovalsFlags,
  compiled?: CompiledApi,
): Promise<void> {
  const views = journals.flatMap(({ waiting }) => waiting);
  if (views.length === 0) console.log('Nothing is waiting.');
  for (const view of views) console.log(`${describe(view)}\n`);
  if (views.some(({ state }) => state === 'unknown')) {
    console.log(
      'Check each unknown write in your account, then settle it with --happened <id> or --did-not-happen <id>.',
    );
  }
  for (const journal of list ? [] : journals) {
    const ids = journal.waiting.map(idOf);
    await openPages(journal, ids, compiled && { compiled, baseUrl, rules });
  }
}

/** It cannot approve: that takes the page, where the whole request is in view, and the caller's credential. */
export async function runApprovals(flags: ApprovalsFlags, compiled?: CompiledApi): Promise<void> {
  const apiName = compiled?.catalog.api.name;
  const journals: Listed[] = [];
  try {
    for await (const { store, admin } of openJournals(flags.store, apiName)) {
      const journal: Listed = { store, admin, waiting: [] };
      journals.push(journal);
      const waiting = [...(await admin.waiting()), ...(await waitingPlans(admin.journal))];
      journal.waiting = waiting.filter(({ api }) => api === (apiName ?? api));
    }
    if (flags.reject !== undefined) await decide(journals, flags.reject, 'rejected');
    else if (flags.happened !== undefined) await decide(journals, flags.happened, 'succeeded');
    else if (flags.didNotHappen !== undefined) await decide(journals, flags.didNotHappen, 'failed');
    else await review(journals, flags, compiled);
  } finally {
    await Promise.all(journals.map(({ admin }) => admin.close()));
  }
}
