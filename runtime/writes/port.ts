import type { PreparedCall, ShownRequest } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import type { ToolResult } from '../core/result.js';

export type WriteState = 'awaiting_approval' | 'running' | 'succeeded' | 'failed' | 'unknown' | 'rejected' | 'expired';

/** How long a person's question waits for the record. An API that hangs must not keep them from deciding. */
export const RECORD_WAIT_MS = 4_000;

/** The arguments that steer a write and are no part of its request. */
export interface Controls {
  /** `confirm: true`, or an `expectedVersion` on a typed tool. `false` asks for a preview, gate or no gate. */
  confirmed?: boolean;
  requestId?: string;
  expectedVersion?: string;
  repeatOf?: string;
  fields?: string[];
}

/** A form for the person at the client. The host hands `state` back, unread, with the answer. */
export interface Question {
  message: string;
  /** Labels the one box that the person ticks. */
  label: string;
  state: string;
}

export interface Answer {
  state: string | undefined;
  /** `unanswered` when the client dismissed the form or never showed it. */
  action: 'accept' | 'decline' | 'unanswered';
}

export interface CallContext {
  caller: Caller;
  signal?: AbortSignal;
  /** The client can show a form on this connection. */
  canElicit: boolean;
  answer?: Answer;
  progress?(message: string): void;
}

export interface OperationQuery {
  operationId?: string;
  requestId?: string;
  waitSeconds?: number;
}

/** What all the processes on one store share, beside their writes. */
export interface SharedState {
  /** 32 bytes, the same in every process and after a restart. */
  secret(purpose: string): Promise<Buffer>;
}

/** The one road that every write takes. Its methods may throw a `Refusal`. */
export interface Writes extends SharedState {
  preview(call: PreparedCall, context: CallContext): Promise<ToolResult>;
  submit(call: PreparedCall, controls: Controls, context: CallContext): Promise<ToolResult | { question: Question }>;
  operation(query: OperationQuery, context: CallContext): Promise<ToolResult>;
  readonly desk: ApprovalDesk;
  /** Resolves when the journal answers. */
  ready(): Promise<void>;
  /** Waits for the writes in flight, then closes the journal. */
  close(): Promise<void>;
}

/** A journaled write as a person sees it. Secrets are masked. */
export interface WriteView {
  operationId: string;
  api: string;
  callerId: string;
  callerLabel: string;
  tool: string;
  state: WriteState;
  environment: string;
  production: boolean;
  effect: string;
  request: ShownRequest;
  /** The record as it stands, where the operation has a read-back. */
  record?: unknown;
  /** An identical write that succeeded lately or may have. */
  duplicateOf?: { operationId: string; state: WriteState; at: Date };
  /** A person approved an identical write before, and that approval is spent. */
  approvalUsed?: boolean;
  createdAt: Date;
  expiresAt?: Date;
  approvedBy?: string;
  result?: ToolResult;
}

/** A person who has signed in. They see and decide only the writes of `caller`, which run with its credential. */
export interface Approver {
  name: string;
  caller: Caller;
}

/** What the approval page can do. Each method gives `undefined` for a write that is not the approver's. */
export interface ApprovalDesk {
  /** The writes that are awaiting approval or unknown, newest first. */
  list(approver: Approver): Promise<WriteView[]>;
  view(operationId: string, approver: Approver): Promise<WriteView | undefined>;
  /** Runs the write, if it is still awaiting approval, and gives it as it stands afterwards. */
  approve(operationId: string, approver: Approver): Promise<WriteView | undefined>;
  reject(operationId: string, approver: Approver): Promise<WriteView | undefined>;
  /** Records what a person found out about an unknown write. */
  settle(operationId: string, state: 'succeeded' | 'failed', approver: Approver): Promise<WriteView | undefined>;
}

/** A whole journal, as its operator sees it with no API and no credential. It can send nothing. */
export interface JournalAdmin extends SharedState {
  /** The writes of every caller that are awaiting approval or unknown, newest first. */
  waiting(): Promise<WriteView[]>;
  reject(operationId: string, by: string): Promise<WriteView | undefined>;
  settle(operationId: string, state: 'succeeded' | 'failed', by: string): Promise<WriteView | undefined>;
  close(): Promise<void>;
}

/** How a write reaches the approval page. */
export interface ApprovalLinks {
  /** The page of one write. The address holds no secret and signs nobody in. */
  urlFor(operationId: string): Promise<string>;
  /** A write has begun to wait for a person, to approve or to settle it. A local host opens the browser, signed in. */
  announce(operationId: string): void;
}
