// `mcp_operation`: follows a journaled write to its final state. It reads, and never sends a write.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, type ToolResult } from '../core/result.js';
import { findByRequestId, findWrite, transition } from '../journal/ledger.js';
import type { WriteRow } from '../journal/tables.js';
import { seal, unseal } from './entry.js';
import { partitionOf } from './identity.js';
import { requestKeyOf } from './intent.js';
import { lookUp } from './lookup.js';
import { judge } from './outcome.js';
import type { CallContext, OperationQuery } from './port.js';
import { reconcile } from './recovery.js';
import { report } from './report.js';
import type { Road } from './road.js';

const MAX_WAIT_SECONDS = 300;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;

async function find(
  road: Road,
  { operationId, requestId = '' }: OperationQuery,
  context: CallContext,
): Promise<WriteRow> {
  const partition = partitionOf(road, context.caller);
  const row = await road.journal.transact(partition, (tx) =>
    operationId ? findWrite(tx, partition, operationId) : findByRequestId(tx, requestKeyOf(road, partition, requestId)),
  );
  if (!row) throw new Refusal('not_found', road.say.operationMissing, road.say.operationMissingNext);
  return row;
}

interface Followed {
  row: WriteRow;
  /** Another look may find more. */
  open: boolean;
  /** Why the record could not be read. */
  warning?: unknown;
}

async function poll(road: Road, row: WriteRow, { caller, signal }: CallContext): Promise<Followed> {
  const { cipher } = road.journal;
  const read = unseal(cipher, row, 'result')?.poll;
  const declared = (await road.toolNamed(row.tool))?.followUp?.outcome;
  if (!read || !declared) return { row, open: false };
  const reply = await lookUp(road, read, caller, signal);
  if (!reply.result.ok) return { row, open: !reply.result.fatal, warning: reply.result.message };

  const { outcome, ...told } = judge(road, declared, reply, read);
  const change = { state: row.state, outcome, result: seal(cipher, row.id, 'result', told) };
  if (outcome !== 'pending')
    await road.journal.transact(row.partition, (tx) => transition(tx, row, change, { cause: 'poll' }));
  return { row: { ...row, ...change }, open: outcome === 'pending' };
}

async function follow(road: Road, found: WriteRow, context: CallContext): Promise<Followed> {
  const row = await reconcile(road, found, context);
  if (row.outcome === 'pending') return poll(road, row, context);
  if (row.state === 'unknown') return { row, open: Boolean((await road.toolNamed(row.tool))?.followUp?.reconcile) };
  return { row, open: row.state === 'awaiting_approval' || row.state === 'running' };
}

export async function operation(road: Road, query: OperationQuery, context: CallContext): Promise<ToolResult> {
  const { signal, progress } = context;
  const deadline = performance.now() + Math.min(query.waitSeconds ?? 0, MAX_WAIT_SECONDS) * 1000;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    const { row, open, warning } = await follow(road, await find(road, query, context), context);
    const left = deadline - performance.now();
    if (!open || left <= 0 || signal?.aborted || road.closing.aborted) {
      return { ...(await report(road, row)), ...(warning !== undefined && { warning }) };
    }
    progress?.(road.say.waiting(row.outcome ?? row.state));
    await sleep(Math.min(pause, left), undefined, { signal }).catch(() => {});
  }
}
