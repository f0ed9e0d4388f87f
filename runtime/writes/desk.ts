import type { Caller } from '../core/caller.js';
import { findUndecided, findWrite, type Reason } from '../journal/ledger.js';
import type { WriteRow } from '../journal/tables.js';
import { approve } from './approval.js';
import { type Decided, reject, settleByHand } from './decisions.js';
import { unseal } from './entry.js';
import { partitionOf } from './identity.js';
import { storable } from './intent.js';
import type { ApprovalDesk, Approver, WriteView } from './port.js';
import type { Road } from './road.js';
import { noteSettled, restore } from './send.js';
import { shownRecord } from './version.js';
import { describe, viewOf } from './view.js';

const byPerson = ({ name }: Approver): Required<Reason> => ({ cause: 'page', actor: storable(name) });

export function deskOf(road: Road): ApprovalDesk {
  const { journal } = road;

  async function withWrite(
    operationId: string,
    { caller }: Approver,
    act: (row: WriteRow) => Promise<WriteView>,
  ): Promise<WriteView | undefined> {
    const partition = partitionOf(road, caller);
    const row = await journal.transact(partition, (tx) => findWrite(tx, partition, operationId));
    return row && act(row);
  }

  /** Signing in at a provider says who a person is and grants no scope, so those of the token that asked apply. */
  function actingOn(row: WriteRow, { caller }: Approver): Caller {
    const asked = unseal(journal.cipher, row, 'request')?.scopes;
    return asked && !caller.scopes ? { ...caller, scopes: new Set(asked) } : caller;
  }

  function afterDecision({ row, changed }: Decided): Promise<WriteView> {
    if (changed) noteSettled(road, row);
    return describe(journal, row);
  }

  return {
    async list({ caller }: Approver): Promise<WriteView[]> {
      const partition = partitionOf(road, caller);
      const rows = await journal.transact(partition, (tx) => findUndecided(tx, partition));
      return Promise.all(rows.map((row) => describe(journal, row)));
    },

    view: (operationId, approver) =>
      withWrite(operationId, approver, async (row) => {
        const call = (await restore(road, row))?.call;
        const record = call && (await shownRecord(road, call, actingOn(row, approver)));
        return { ...(await describe(journal, row)), record };
      }),

    approve: (operationId, approver) =>
      withWrite(operationId, approver, async (pending) => {
        const { row, result } = await approve(road, pending, actingOn(pending, approver), byPerson(approver));
        // Once it is sent, the person is told what happened even if the journal has just gone away.
        return result ? { ...viewOf(journal, row, {}), result } : describe(journal, row);
      }),

    reject: (operationId, approver) =>
      withWrite(operationId, approver, (row) => reject(journal, row, byPerson(approver)).then(afterDecision)),

    settle: (operationId, state, approver) =>
      withWrite(operationId, approver, (row) =>
        settleByHand(journal, row, state, byPerson(approver)).then(afterDecision),
      ),
  };
}
