import type { FieldPath, Secrets } from './tool.js';

export const RISKS = ['read', 'write', 'destructive'] as const;
export type Risk = (typeof RISKS)[number];

export const GATES = ['none', 'confirm', 'approval'] as const;
export type Gate = (typeof GATES)[number];

export const isReadMethod = (method: string): boolean => /^(GET|HEAD|OPTIONS|QUERY)$/.test(method);

export const DEFAULT_GATES: Record<Risk, Gate> = { read: 'none', write: 'confirm', destructive: 'approval' };

/** A value of the call or of its reply: `path.id`, `query.ref`, `body.external_id`, `reply.id`. */
export type ValueRef = string;

export interface Idempotency {
  header: string;
  /** True only where the overlay says that the API honours the key. Only then may a write be sent again. */
  honoured: boolean;
  /** How long the API remembers a key. */
  retentionSeconds?: number;
}

/** How much a write moves. */
export interface Amount {
  /** A value of the call, or one of the read-back, such as `record.amount`. */
  value: ValueRef;
  /** A quantity, where `value` is the price of one. */
  times?: ValueRef;
  /** A code such as `BRL`, or a value that holds one. */
  currency?: string;
  /** The value counts cents, or whatever the currency's smallest unit is. */
  minorUnits?: boolean;
}

/** A value that makes a call need approval. With neither list, any value that is given does. */
export interface ApproveWhen {
  value: ValueRef;
  in?: (string | number | boolean)[];
  notIn?: (string | number | boolean)[];
}

/** The kind of call that an operation carries inside its own. */
export type Carrier = 'graphql' | 'json-rpc' | 'batch';

export interface Safety {
  risk: Risk;
  /** Why the operation has this risk, for the reviewer. */
  reason: string;
  gate: Gate;
  approveWhen?: ApproveWhen[];
  /** A call that is seen to carry only reads or mild writes gets their gate in place of this one. */
  carries?: Carrier;
  /** Sending it twice leaves the same state as sending it once. */
  repeatable: boolean;
  /** `x-mcp` says that it is repeatable, so that this is no guess of the compiler's. */
  repeatableDeclared?: true;
  /** The values that make two writes similar, where `x-mcp` lists them. */
  effectKey?: ValueRef[];
  /** How long a write that succeeded holds an identical one, where `x-mcp` says. */
  repeatWindowSeconds?: number;
  amount?: Amount;
  /** All of these are needed. */
  scopes: string[];
  /**
   * A sentence for the person who agrees. Every write has one. It may hold `{path.id}` for a value of the call,
   * `{amount}`, `{changes}`, `{record}`, `{record.name}`, alternatives as `{a|b}`, and `[optional parts]`.
   */
  effect?: string;
  idempotency?: Idempotency;
  /** The write runs only with the `expectedVersion` of a preview. */
  requireVersion?: boolean;
  secrets?: Secrets;
}

/** A call to a read tool, with each argument taken from the write or its reply. */
export interface Lookup {
  tool: string;
  path?: Record<string, ValueRef>;
  query?: Record<string, ValueRef>;
}

/** The states of a record whose write is accepted first and carried out later. */
export interface Outcome {
  /** Holds the state, in the write's reply and in the record read back. A reply without it is pending. */
  field: FieldPath;
  pending: string[];
  succeeded: string[];
  failed: string[];
  /** Holds the API's own reason for a failure. */
  reason?: FieldPath;
  poll?: Lookup;
}

/** What the host reads before and after a write. */
export interface FollowUp {
  /** The record that the write changes. It is part of a preview's `version`, less its `volatile` fields. */
  readBack?: Lookup & { volatile?: FieldPath[] };
  outcome?: Outcome;
  /** Finds a write whose reply was lost: an item of this listing whose `field` equals `externalId`. */
  reconcile?: Lookup & { externalId: ValueRef; field: FieldPath };
}
