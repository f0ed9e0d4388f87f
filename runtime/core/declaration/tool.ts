import type { z } from 'zod';
import type { RequestMapping } from './request.js';
import type { FollowUp, Safety } from './safety.js';

/** Keys joined by dots, such as `fields.secret`. Arrays on the way are crossed item by item. */
export type FieldPath = string;

/** How a listing is paged, as far as the contract tells. What a reply says of its next page comes first. */
export type Paging = {
  /** Where the parameters are, if not in the query. */
  in?: 'body' | 'headers';
  /** Where the items are in the reply. Absent when the reply is the array itself. */
  items?: FieldPath;
  total?: FieldPath;
  /** A flag or a link that is truthy while more pages follow. */
  more?: FieldPath;
  sizeParameter?: string;
  /** The largest page that the API gives. */
  maxSize?: number;
} & (
  | { style: 'page'; parameter: string; first?: number; totalPages?: FieldPath }
  | { style: 'offset'; parameter: string; first?: number }
  /** The cursor is at `next` in the reply, or in its `header`. */
  | { style: 'cursor'; parameter: string; next?: FieldPath; header?: string }
  /** The cursor is a field of the last item, as with `starting_after`. */
  | { style: 'last-item'; parameter: string; field: FieldPath }
  /** The next page's address is in the `Link` header, or at `next` in the reply. */
  | { style: 'link'; next?: FieldPath }
);

/** A value of a successful reply that says that it failed. With neither list, any value but null, false, 0 or an empty one. */
export interface ErrorRule {
  value: FieldPath;
  in?: (string | number | boolean)[];
  notIn?: (string | number | boolean)[];
}

/** What is masked beside what the host finds by name and shape. */
export interface Secrets {
  /** Values of the call, such as `body.card.number`. */
  request?: string[];
  /** Paths from the reply's root. */
  reply?: FieldPath[];
  /** What only looks secret, such as `query.token` or `reply.token`. */
  reveal?: string[];
  /** The operation stores or reads a secret, so its body and reply are masked but for names, ids and dates. */
  whole?: boolean;
}

export interface ReplyMapping {
  paging?: Paging;
  /** Statuses that mean "the record's state forbids this", beside those of the whole API. */
  refusalStatuses?: number[];
  /** In place of the API's own rules, and of the usual signs, for a success that says that it failed. */
  errorWhen?: ErrorRule[];
  /** What a success must hold. Absent where the contract does not say, or `request.accept` does. */
  expects?: 'json' | 'json-or-empty';
  /** The 3xx statuses that the contract declares for a write. */
  redirects?: number[];
  /** The headers that the contract declares, which a result shows. */
  headers?: string[];
}

/** What a generated tool file declares. The host enforces exactly this record. */
export interface ToolDeclaration {
  name: string;
  operationId: string;
  summary: string;
  safety: Safety;
  followUp?: FollowUp;
  /** A strict object with those of `path`, `query`, `headers`, `cookies` and `body` that the operation has. */
  input: z.ZodObject;
  request: RequestMapping;
  reply?: ReplyMapping;
}

/** A declaration before it has code: what the compiler decides about an operation. */
export type ToolFacts = Omit<ToolDeclaration, 'input'>;

/** A call's values under their wire names, whichever tool carried them. */
export interface CallArguments {
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
  headers?: Record<string, unknown>;
  cookies?: Record<string, unknown>;
  body?: unknown;
}

/** A tool with the values that it is called with. */
export interface Call {
  tool: ToolDeclaration;
  args: CallArguments;
}
