// What the write service takes and gives. Importing this loads no code.
import type { ApiClient, PreparedCall, SendOptions, ShownRequest } from '../api/client.js';
import type { Reply } from '../api/reply/reply.js';
import type { Caller } from '../core/caller.js';
import type { Catalog } from '../core/declaration/catalog.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import type { Log } from '../core/log.js';
import type { ToolResult } from '../core/result.js';
import type { Effect } from '../effects/describe.js';
import type { Duplicate } from '../effects/form.js';
import type { Locale, Money } from '../effects/format.js';
import type { Messages } from '../i18n/index.js';
import type { Housekeeper } from '../journal/housekeeper.js';
import type { Journal } from '../journal/journal.js';
import type { OutcomeState, WriteRow, WriteState } from '../journal/tables.js';
import type { Rules } from '../rules/rules.js';

export type { WriteState };

/** How a write reaches the approval page. */
export interface ApprovalLinks {
  /** The page of one write or plan. The address holds no secret and signs nobody in. */
  urlFor(id: string): Promise<string>;
  /** It has begun to wait for a person, to approve or to settle it. A local host opens the browser, signed in. */
  announce(id: string): void;
}

export interface ProposedWrite {
  tool: string;
  args: CallArguments;
  amount?: Money;
  record?: unknown;
}

export interface WriteOptions {
  catalog: Catalog;
  client: ApiClient;
  /** Makes every check of a call. Throws a `Refusal`. */
  prepare(name: string, args: CallArguments, caller: Caller): Promise<PreparedCall>;
  read(name: string, args: CallArguments, options: SendOptions & { caller: Caller }): Promise<Reply>;
  /** Gives `undefined` for a tool that this build lacks. */
  declaration(name: string): Promise<ToolDeclaration | undefined>;
  /** How a model can call a tool here. Gives `undefined` where it cannot. */
  adviceFor(name: string): string | undefined;
  /** A SQLite file or a PostgreSQL URL. By default, a file in the user's data folder. */
  store?: string;
  env?: NodeJS.ProcessEnv;
  /** Tells apart targets that share an address, such as one sandbox and the next. */
  epoch?: string;
  /** `page` never uses a form, and `client` leaves approval to the client's own prompt. */
  approvals: 'server' | 'page' | 'client';
  links: ApprovalLinks;
  log: Log;
  rules?: Rules;
  /** The owner's code. It can refuse a write or have a person asked, and it refuses by throwing a `Refusal` too. */
  beforeWrite?(write: ProposedWrite): Promise<{ ask?: string; refuse?: string } | undefined>;
  /** Told once of each write or plan that begins to wait for a person. */
  onApprovalRequested?(request: { effect: string; approvalUrl: string }): void;
  /** Called when this process ends a write's wait or its sending. */
  onSettled?(write: { tool: string; state: WriteState }): void;
}

/** What the steps of a write depend on. A preview needs no more, and so never opens the journal. */
export interface PreviewDeps extends WriteOptions {
  say: Messages['writes'];
  locale: Locale;
}

export interface Deps extends PreviewDeps {
  journal: Journal;
  housekeeper: Housekeeper;
  /** Aborted once the host is shutting down. */
  closing: AbortSignal;
  /** Where the journal has rows of format 1: the partitions of those that can still hold a write. */
  formerPartitions?: string[];
  /** The writes that this process is sending. */
  sending: Set<string>;
  /** Corrections that the journal could not take when they were due. It is not asked anything before they are tried. */
  owed: Set<() => Promise<unknown>>;
  /** Follows a write that nobody may be waiting for, so that the journal learns how it ends. */
  watch(row: WriteRow, caller: Caller): void;
  /** Gives the link to a page, and calls a person to it once for each `reason`. */
  callPerson(id: string, reason: string): Promise<string>;
}

/** The arguments that steer a write and are no part of its request. */
export interface Controls {
  /** `confirm: true`, or an `expectedVersion` on a typed tool. `false` asks for a preview, gate or no gate. */
  confirmed?: boolean;
  requestId?: string;
  /** The `requestId`, where the caller gave it as the API's own key. */
  idempotencyKey?: string;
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
  fields?: string[];
}

/** A person who has signed in. They see and decide only the writes of `caller`, which run with its credential. */
export interface Approver {
  name: string;
  caller: Caller;
}

/** A write in a list. Secrets are masked. */
export interface WriteListing {
  operationId: string;
  planId?: string;
  api: string;
  callerId: string;
  callerLabel: string;
  tool: string;
  state: WriteState;
  outcome?: OutcomeState;
  environment: string;
  production: boolean;
  /** One sentence. */
  effect: string;
  amount?: Money;
  duplicate?: Duplicate;
  recordProblem?: 'missing' | 'unreadable';
  /** The person is being asked again, because the record is no longer as it was shown. */
  recordChanged?: boolean;
  /** Why a person is asked, where a rule or a hook says so. */
  reason?: string;
  createdAt: Date;
  expiresAt?: Date;
  approvedBy?: string;
}

export interface WriteView extends WriteListing, Pick<Effect, 'changes' | 'shown'> {
  request: ShownRequest;
  /** The record as it stood when the person was asked. */
  record?: unknown;
  /** Stands for the warning and the facts in this view. An approval must bring it back. */
  seen: string;
  result?: ToolResult;
  /** What ended the doubt about a write that was unknown. */
  settledBy?: 'person' | 'lookup';
  createdSecrets?: Record<string, string>;
  secretsUntil?: Date;
}

export interface Decision {
  /** The write as it stands afterwards. */
  view: WriteView;
  /** False when the decision had no effect. If the write still waits, the view says what is new. */
  changed: boolean;
}
