// The journal's tables. Times are milliseconds on the store's clock.

export type WriteState =
  'awaiting_approval' | 'queued' | 'running' | 'succeeded' | 'failed' | 'unknown' | 'rejected' | 'expired' | 'skipped';

/** How far the API has got with a write that it accepted. */
export type OutcomeState = 'pending' | 'succeeded' | 'failed' | 'unreadable';

/** One write, without its large columns. Keys are digests, so none of them reveals a request. */
export interface WriteRow {
  /** The `operationId`. Ids sort by time. */
  id: string;
  /** The API and the caller: who may see the write. Empty in a row of format 1, until its caller comes back. */
  partition: string;
  /** The API and the account: whose writes it can duplicate. Empty where `partition` is. */
  account: string;
  /** The partition that format 1 gave it, or empty. */
  former_partition: string;
  api: string;
  environment: string;
  caller: string;
  tool: string;
  /** Equal for identical writes. */
  fingerprint: string;
  /** Equal for similar writes of one account. */
  similar_key: string | null;
  /** The last segment of the path that a delete removes. */
  removal_key: string | null;
  /** Equal for writes of one account that had the same `requestId`. */
  request_key: string | null;
  approval_id: string | null;
  /** Its place in a plan. */
  position: number | null;
  /** 1 for a lone write, and for the first of each tool in a plan: what the history lists. */
  listed: number;
  created_at: number;

  state: WriteState;
  /** Counts transitions. Each is conditional on it, and its audit event has the same number. */
  revision: number;
  /** Counts claims. It fences a sender that has lost its lease. */
  attempt: number;
  /** When it succeeded, 0 if it had no effect, and later than any time while that is open. */
  effect_at: number;
  /** When the state lapses: the end of the approval, of the lease or of retention. An unknown write never lapses. */
  due_at: number | null;
  /** The earlier write that this one knowingly repeats. */
  duplicate_of: string | null;
  approved_by: string | null;
  /** The first claim, and the last. */
  sent_at: number | null;
  claimed_at: number | null;
  updated_at: number;
  outcome: OutcomeState | null;
  /** A decimal, in the currency's main unit. */
  amount: string | null;
  currency: string | null;
  secrets_until: number | null;
  /** Sealed, and small: what a list shows. */
  summary: string;
}

/** The sealed columns that may be large. No list loads them. */
export interface Payload {
  /** What a person may see of the request and its record. */
  shown: string | null;
  /** The whole request, secrets included, where it may be needed again. Erased when the write settles. */
  request: string | null;
  /** What the caller was told. */
  result: string | null;
  /** The values that an update replaced. */
  before: string | null;
  /** The secrets that the write created, until `secrets_until`. */
  secrets: string | null;
}

export type WholeWrite = WriteRow & Payload;

/** One question to a person. It covers a lone write, whose id it shares, or all the writes of a plan. */
export interface ApprovalRow {
  id: string;
  partition: string;
  kind: 'write' | 'plan';
  /** A plan is a `draft` until it is confirmed, and `loading` while its writes are put in the journal. */
  state: 'draft' | 'loading' | 'waiting' | 'approved' | 'closed';
  /** The size of what it keeps waiting. */
  bytes: number;
  created_at: number;
  /** The end of the wait and then, once it is approved, of the time in which its writes may be sent. */
  expires_at: number;
  /** The end of retention. */
  due_at: number;
  decided_by: string | null;
  /** Of a plan: equal for the same list of writes. */
  fingerprint: string | null;
  /** Of a plan: until when a process is known to be sending it. */
  lease_until: number | null;
  /** Sealed: a plan's count and totals, and a draft's writes. */
  summary: string | null;
  draft: string | null;
}

/** Why a write changed state. */
export type Cause =
  | 'call'
  | 'form'
  | 'form_declined'
  | 'page'
  | 'command'
  | 'plan'
  | 'reply'
  | 'not_sent'
  | 'resend'
  | 'lookup'
  | 'poll'
  | 'lapse'
  | 'refused'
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
  /** The days on which the journal was used, so that one wrong clock cannot age it. */
  days_seen: string | null;
}

export interface Tables {
  opuntia_meta: MetaRow;
  opuntia_writes: WholeWrite;
  opuntia_approvals: ApprovalRow;
  /** `key` is a keyed digest of the partition and a `requestId`. It names a write or a plan. */
  opuntia_request_ids: { key: string; write_id: string };
  opuntia_events: EventRow;
  /** What an account has moved with a tool, by the minute. */
  opuntia_spending: { account: string; tool: string; minute: number; currency: string; total: string; spent: string };
  /** A user's own sign-in to the API. */
  opuntia_grants: { id: string; sealed: string; revision: number; refreshing_until: number | null; updated_at: number };
  /** Sessions that were signed out, and tickets that were used. */
  opuntia_spent_tokens: { id: string; expires_at: number };
}
