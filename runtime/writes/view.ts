import type { Transaction } from '../journal/driver.js';
import type { Journal } from '../journal/journal.js';
import { findWrite, hadNoEffect } from '../journal/ledger.js';
import { spentApproval } from '../journal/queries.js';
import type { WriteRow } from '../journal/tables.js';
import { unseal } from './entry.js';
import type { WriteView } from './port.js';

export type Warnings = Pick<WriteView, 'duplicateOf' | 'approvalUsed'>;

/** What a person should know of earlier writes before deciding on this one. */
async function findWarnings(tx: Transaction, row: WriteRow): Promise<Warnings> {
  const earlier = row.duplicate_of ? await findWrite(tx, row.partition, row.duplicate_of) : undefined;
  const approvalUsed = row.state === 'awaiting_approval' && (await spentApproval(tx, row)).length > 0;
  if (!earlier || hadNoEffect(earlier)) return { approvalUsed };
  const at = new Date(earlier.sent_at ?? earlier.created_at);
  return { approvalUsed, duplicateOf: { operationId: earlier.id, state: earlier.state, at } };
}

export function viewOf({ cipher }: Journal, row: WriteRow, warnings: Warnings): WriteView {
  const { callerId, production, effect, request } = unseal(cipher, row, 'summary');
  return {
    operationId: row.id,
    api: row.api,
    callerId,
    callerLabel: row.caller,
    tool: row.tool,
    state: row.state,
    environment: row.environment,
    production,
    effect,
    request,
    ...warnings,
    createdAt: new Date(row.created_at),
    expiresAt: row.state === 'awaiting_approval' && row.due_at !== null ? new Date(row.due_at) : undefined,
    approvedBy: row.approved_by ?? undefined,
    result: unseal(cipher, row, 'result')?.result,
  };
}

export const describe = async (journal: Journal, row: WriteRow): Promise<WriteView> =>
  viewOf(journal, row, await journal.transact(row.partition, (tx) => findWarnings(tx, row)));
