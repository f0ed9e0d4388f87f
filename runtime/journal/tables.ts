import type { WriteState } from '../writes/port.js';

/** How far the API has got with a write that it accepted. */
export type OutcomeState = 'pending' | 'succeeded' | 'failed';

/** One write. Times are milliseconds on the store's clock. */
export interface WriteRow {
  /** The `operationId`. Ids sort by time. */
  id: string;
  /** A digest of the API, its environment and address, and the caller. */
  partition: string;
  api: string;
  environment: string;
  caller: string;
  tool: string;
  /** A keyed digest of the partition and the request: equal for identical writes. */
  fingerprint: string;
  /** 1 where a later identical write must take account of this one. */
  guards: number;
  created_at: number;
  /** Sealed: what a person may see of the write. */
  summary: string;

  state: WriteState;
  /** Counts transitions. Each is conditional on it, and its audit event has the same number. */
  revision: number;
  /** Counts claims. It fences a sender that has lost its lease. */
  attempt: number;
  /** The process that made the last claim. */
  owner: string | null;
  /** Until when the write counts as a twin of an identical one. */
  guard_until: number;
  /** When the state lapses: the end of the approval, of the lease or of retention. An unknown write never lapses. */
  due_at: number | null;
  /** The identical write that this one knowingly repeats. */
  duplicate_of: string | null;
  approved_by: string | null;
  /** The first claim. */
  sent_at: number | null;
  updated_at: number;
  outcome: OutcomeState | null;
  /** Sealed: the whole request, secrets included, where it may be needed again. Erased when the write settles. */
  request: string | null;
  /** Sealed: what the caller was told. */
  result: string | null;
}

/** Why a write changed state. */
export type Cause =
  | 'call'
  | 'form'
  | 'page'
  | 'command'
  | 'reply'
  | 'resend'
  | 'lookup'
  | 'poll'
  | 'lapse'
  | 'record_changed'
  | 'duplicate_found';

export interface EventRow {
  write_id: string;
  revision: number;
  at: number;
  state: WriteState;
  cause: Cause;
  /** The person who decided, where one did. */
  actor: string | null;
}

export interface MetaRow {
  format: number;
  /** Tells this journal from any other, such as one that took its place. */
  journal_id: string;
  data_key: string | null;
}

export interface Tables {
  opuntia_meta: MetaRow;
  opuntia_writes: WriteRow;
  /** `key` is a keyed digest of the partition and a `requestId`. */
  opuntia_request_ids: { key: string; write_id: string };
  opuntia_events: EventRow;
}
