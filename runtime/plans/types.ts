// What the plan service takes and gives. Importing this loads no code.
import type { JsonObject } from '../core/json.js';
import type { Money } from '../effects/format.js';
import type { WriteState } from '../journal/tables.js';
import type { WriteListing } from '../writes/types.js';

/** A write as a typed tool takes it. */
export interface PlannedWrite {
  tool: string;
  arguments?: JsonObject;
}

export interface PlanPreview {
  planId: string;
  count: number;
  /** One sum for each currency, of the writes that would be sent. */
  totals: Money[];
  /** The sentences of its first writes. */
  sample: string[];
  /** How many may repeat an earlier write. */
  duplicates?: number;
  /** How many cannot be sent, with the first reasons. */
  skipped?: { count: number; rows: { position: number; message: string }[] };
}

export interface PlanCall {
  writes?: PlannedWrite[];
  planId?: string;
  confirm?: boolean;
  requestId?: string;
}

export type PlanState = 'awaiting_approval' | 'running' | 'paused' | 'finished' | 'stopped' | 'rejected' | 'expired';

export type PauseReason = 'api_down' | 'rate_limit' | 'credential' | 'interrupted';

export interface PlanListing
  extends Pick<
    WriteListing,
    'api' | 'callerId' | 'callerLabel' | 'environment' | 'production' | 'createdAt' | 'expiresAt' | 'approvedBy'
  > {
  planId: string;
  state: PlanState;
  pausedBecause?: PauseReason;
  stoppedBy?: string;
  /** All its rows, which have the positions from 0 up. */
  count: number;
  totals: Money[];
  duplicates: number;
  counts: Partial<Record<WriteState, number>>;
  /** Of the writes that succeeded, those that the API has not finished, and those that it declined. */
  outcomes: { pending?: number; failed?: number; unreadable?: number };
}

export interface PlanRow extends WriteListing {
  position: number;
  /** Why it did not succeed. */
  message?: string;
}

export interface PlanView extends PlanListing {
  rows: PlanRow[];
}

export interface RowRange {
  offset: number;
  limit: number;
  only?: 'duplicates' | 'problems';
}

/** By position. A row that may be a duplicate is sent only if `duplicates` names it. */
export interface Ticks {
  without: number[];
  duplicates: number[];
}
