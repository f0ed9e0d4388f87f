import { existsSync } from 'node:fs';
import { servedStores } from '../../runtime/approvals/address.js';
import { localUser } from '../../runtime/approvals/index.js';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { visible } from '../../runtime/effects/text.js';
import { defaultStore, defaultStores } from '../../runtime/journal/store.js';
import { openJournalAdmin } from '../../runtime/writes/admin.js';
import type { WriteListing } from '../../runtime/writes/types.js';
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
  waiting: WriteListing[];
}

function describeWrite(view: WriteListing): string {
  const { operationId, state, expiresAt, api, environment, callerLabel, tool, effect, duplicate } = view;
  const left = expiresAt ? `, ${Math.ceil((expiresAt.getTime() - Date.now()) / 60_000)} min left` : '';
  const lines = [
    `${operationId}  ${state}${left}`,
    `  ${effect}`,
    `  ${tool} on ${api} (${environment}), asked by ${callerLabel}`,
    ...(duplicate ? [`  May be a duplicate of ${duplicate.operationId} (${duplicate.state}).`] : []),
  ];
  return lines.map(visible).join('\n');
}

async function storesOf(given?: string, apiName?: string): Promise<string[]> {
  if (given !== undefined) return [given];
  const usual = apiName ? [defaultStore(apiName)] : defaultStores();
  return [...new Set([...usual, ...(await servedStores())])].filter(existsSync);
}

async function decide(journals: Listed[], id: string, to: 'rejected' | 'succeeded' | 'failed'): Promise<void> {
  const from = to === 'rejected' ? 'awaiting_approval' : 'unknown';
  const holder = journals.find(({ waiting }) => waiting.some((view) => view.operationId === id && view.state === from));
  if (!holder) throw new UsageError(`No write with the id "${id}" is ${from}. --list shows what waits.`);
  const { admin } = holder;
  const view = await (to === 'rejected' ? admin.reject(id, localUser()) : admin.settle(id, to, localUser()));
  if (view?.state !== to) throw new UsageError(`Nothing was changed: ${id} has meanwhile become ${view?.state}.`);
  console.log(describeWrite(view));
}

async function review(
  journals: Listed[],
  { list, baseUrl, rules }: ApprovalsFlags,
  compiled?: CompiledApi,
): Promise<void> {
  const views = journals.flatMap(({ waiting }) => waiting);
  if (views.length === 0) console.log('Nothing is waiting.');
  for (const view of views) console.log(`${describeWrite(view)}\n`);
  if (views.some(({ state }) => state === 'unknown')) {
    console.log(
      'Check each unknown write in your account, then settle it with --happened <id> or --did-not-happen <id>.',
    );
  }
  for (const journal of list ? [] : journals) {
    const ids = journal.waiting.map(({ operationId }) => operationId);
    await openPages(journal, ids, compiled && { compiled, baseUrl, rules });
  }
}

/** It cannot approve: that takes the page, where the whole request is in view, and the caller's credential. */
export async function runApprovals(flags: ApprovalsFlags, compiled?: CompiledApi): Promise<void> {
  const apiName = compiled?.catalog.api.name;
  const journals: Listed[] = [];
  try {
    for (const store of await storesOf(flags.store, apiName)) {
      const journal: Listed = { store, admin: await openJournalAdmin(store), waiting: [] };
      journals.push(journal);
      journal.waiting = (await journal.admin.waiting()).filter(({ api }) => api === (apiName ?? api));
    }
    if (flags.reject !== undefined) await decide(journals, flags.reject, 'rejected');
    else if (flags.happened !== undefined) await decide(journals, flags.happened, 'succeeded');
    else if (flags.didNotHappen !== undefined) await decide(journals, flags.didNotHappen, 'failed');
    else await review(journals, flags, compiled);
  } finally {
    await Promise.all(journals.map(({ admin }) => admin.close()));
  }
}
