// The API as the rest of the host sees it: a call is prepared, shown and sent here, and nowhere else.
import { lazy } from '../core/async.js';
import type { Credential } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import type { Log } from '../core/log.js';
import { maskArguments } from '../masking/mask.js';
import { InvalidArguments, refusalOf } from './arguments/problems.js';
import { validate } from './arguments/validate.js';
import { chooseSchemes } from './auth.js';
import type { Reply } from './reply/reply.js';
import { RequestBuilder } from './request/builder.js';
import { showRequest } from './request/show.js';
import type { Route } from './request/url.js';
import type { Sender } from './send.js';
import { declaredBasePath, type Target } from './target.js';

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

type Caller = { credential(): Promise<Credential> };

export interface SendOptions {
  caller: Caller;
  signal?: AbortSignal;
  /** Goes in the tool's idempotency header, where it has one. */
  idempotencyKey?: string;
  /** Awaited with the token in hand, just before each attempt leaves. If it throws, that attempt is not made. */
  beforeSend?(): void | Promise<void>;
}

export interface Identity {
  clientId?: string;
  scopes?: string[];
  expiresAt?: Date;
  claims?: Record<string, unknown>;
}

export interface ApiClientOptions {
  api: ApiSettings;
  target: Target;
  log: Log;
  /** Every operation of the contract, disabled ones too, so that no path value can lead from one to another. */
  routes?: readonly Route[];
  /** The fields that the owner's rules mask. */
  hide?: string[];
  /** The name of the tool that shows the credential in use, if it is listed. */
  whoami?: string;
  /** For each attempt. */
  timeoutMs?: number;
  /** The wait before the first retry. It doubles for the second. */
  backoffMs?: number;
}

export class ApiClient {
  readonly target: Target;
  readonly #builders = new WeakMap<ToolDeclaration, RequestBuilder>();
  #sender: Sender | undefined;

  // The HTTP client is slow to load, and a server that only lists its tools never needs it.
  readonly #loadSender = lazy(async () => {
    this.#sender = new (await import('./send.js')).Sender(this.options);
    return this.#sender;
  });

  constructor(private readonly options: ApiClientOptions) {
    const { api, target, log } = options;
    this.target = target;
    const basePath = declaredBasePath(api);
    if (basePath && new URL(target.baseUrl).pathname === '/')
      log.warn({ basePath }, "The base URL has no path, and replaces the contract's, which has one");
  }

  /** Validates and serialises, with no network. Throws a `Refusal` of kind `validation`. */
  prepare(tool: ToolDeclaration, given: CallArguments): PreparedCall {
    try {
      const args = validate(tool, given);
      return { tool, args, request: this.#builderOf(tool).build(args) };
    } catch (error) {
      throw error instanceof InvalidArguments ? refusalOf(error, this.options.api, tool) : error;
    }
  }

  show(call: PreparedCall): ShownRequest {
    return showRequest(call, this.#builderOf(call.tool), this.options.hide);
  }

  maskArguments(call: PreparedCall): CallArguments {
    return maskArguments(call, this.options.hide);
  }

  /** Throws a `Refusal` of kind `auth` unless the caller's credential has the parts that the tool needs. */
  async requireCredential(tool: ToolDeclaration, caller: Caller): Promise<void> {
    const { api } = this.options;
    chooseSchemes(api, tool.request.security ?? api.security, await caller.credential());
  }

  /** Authenticates, sends, and retries where that is safe. It never throws: a failure is part of the reply. */
  async send(call: PreparedCall, options: SendOptions): Promise<Reply> {
    return (this.#sender ?? (await this.#loadSender())).send(call, options);
  }

  /** Gets a token where the API issues them. Throws a `Refusal` when the credential is missing or refused. */
  async identify(caller: Caller): Promise<Identity> {
    return (await this.#loadSender()).identify(caller);
  }

  async close(): Promise<void> {
    await this.#sender?.close();
  }

  #builderOf(tool: ToolDeclaration): RequestBuilder {
    const builder = this.#builders.get(tool) ?? new RequestBuilder(tool.request, this.options);
    this.#builders.set(tool, builder);
    return builder;
  }
}
