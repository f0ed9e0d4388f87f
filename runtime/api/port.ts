import type { Credential } from '../core/caller.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import type { ToolResult } from '../core/result.js';
import type { Identity, PreparedCall, PreparedRequest, ShownRequest } from './client.js';
import type { Target } from './target.js';

export type { Identity, PreparedCall, PreparedRequest, ShownRequest, Target };

export interface SendOptions {
  credential: Credential;
  signal?: AbortSignal;
  /** Goes in the tool's idempotency header, where it has one. */
  idempotencyKey?: string;
  /** The paths to keep of each item of the reply. */
  fields?: string[];
}

export interface Sent {
  /** What the caller is told: the shaped reply with its secrets masked, or the error. */
  result: ToolResult;
  /** `none` only when every attempt is known to have had no effect. */
  effect: 'applied' | 'none' | 'unknown';
  /** The whole parsed body of a successful reply: not cut, projected or masked. */
  data?: unknown;
}

/** The API as the rest of the host sees it. */
export interface Upstream {
  readonly target: Target;
  /** Validates and serialises, with no network. Throws a `Refusal` of kind `validation`. */
  prepare(tool: ToolDeclaration, args: CallArguments): PreparedCall;
  show(call: PreparedCall): ShownRequest;
  /** Throws a `Refusal` of kind `auth` unless the credential has the parts that the tool needs. No network. */
  requireCredential(tool: ToolDeclaration, credential: Credential): void;
  /** Authenticates, sends and retries where that is safe. It never throws. */
  send(call: PreparedCall, options: SendOptions): Promise<Sent>;
  /** Gets a token where the API issues them. Throws a `Refusal` when the credential is missing or refused. */
  identify(credential: Credential): Promise<Identity>;
  close(): Promise<void>;
}
