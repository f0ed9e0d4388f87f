import type { Credential } from '../core/caller.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import type { ToolResult } from '../core/result.js';

/** Where requests go, once the options and the environment have been read. */
export interface Target {
  /** `production`, `staging`, `sandbox` or a name from the overlay. */
  environment: string;
  production: boolean;
  baseUrl: string;
  /** The operator gave `baseUrl`, so token requests and per-operation servers move to it too. */
  overridden: boolean;
}

/** A request without its credential and idempotency key. The same arguments give the same bytes. */
export interface PreparedRequest {
  method: string;
  url: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body?: Buffer;
}

/** A call that has passed validation. */
export interface PreparedCall {
  tool: ToolDeclaration;
  /** The caller's values, with objects that arrived as JSON text parsed. */
  args: CallArguments;
  request: PreparedRequest;
}

/** A request as a person or a model may see it, with secrets masked and files summarised. */
export interface ShownRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: unknown;
}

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

export interface Identity {
  clientId?: string;
  scopes?: string[];
  expiresAt?: Date;
  claims?: Record<string, unknown>;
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
