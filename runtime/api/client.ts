// The API as the rest of the host sees it: a call is prepared, shown and sent here, and nowhere else.
import { lazy } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import type { Security } from '../core/declaration/request.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import type { Log } from '../core/log.js';
import { maskArguments } from '../masking/mask.js';
import { InvalidArguments, refusalOf } from './arguments/problems.js';
import { undeclaredFields } from './arguments/undeclared.js';
import { validate } from './arguments/validate.js';
import { chooseSchemes, type SchemeSecret } from './auth.js';
import type { Connection } from './connection.js';
import { type CurrentCredential, currentCredential } from './credential.js';
import type { CredentialHook, SignRequest } from './hooks.js';
import type { Reply } from './reply/reply.js';
import { withoutMasks } from './reply/restore.js';
import { loadXmlWriter } from './request/body.js';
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
  /** The body's fields that the contract does not declare. They are sent, and the API may ignore them. */
  undeclared?: string[];
}

/** A request as a person or a model may see it, with secrets masked and files summarised. */
export interface ShownRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface SendOptions {
  caller: Caller;
  signal?: AbortSignal;
  /** Goes in the tool's idempotency header, where it has one. */
  idempotencyKey?: string;
  /** For bulk work: how long the call may wait for the API's rate limit, before it is sent and after a 429. */
  patienceMs?: number;
  /** Reads the record that a write changes, whose present values take the place of any masks in the body. */
  readRecord?(): Promise<Reply | undefined>;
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
  connection?: Connection;
  /** An extension's hooks. */
  credential?: CredentialHook;
  signRequest?: SignRequest;
  /** Puts a person's own sign-in in the place of the environment's credential, where there is one. */
  logins?: { credentialOf(caller: Caller, own: CurrentCredential, refused?: string[]): Promise<CurrentCredential> };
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
    this.#sender = new (await import('./send.js')).Sender(this, this.options);
    return this.#sender;
  });

  constructor(private readonly options: ApiClientOptions) {
    const { api, target, log } = options;
    this.target = target;
    const basePath = declaredBasePath(api);
    if (basePath && new URL(target.baseUrl).pathname === '/')
      log.warn({ basePath }, "The base URL has no path, and replaces the contract's, which has one");
  }

  /** Loads what `prepare` needs for this tool alone. */
  async load({ request }: ToolDeclaration): Promise<void> {
    if (request.body?.xml) await loadXmlWriter();
  }

  /** Validates and serialises, with no network. Throws a `Refusal` of kind `validation`. */
  prepare(tool: ToolDeclaration, given: CallArguments): PreparedCall {
    try {
      const builder = this.#builderOf(tool);
      const args = validate(tool, given, builder.fixed);
      const undeclared = undeclaredFields(tool, args);
      return { tool, args, request: builder.build(args), ...(undeclared.length > 0 && { undeclared }) };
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

  /** Throws a `Refusal` where the call holds a mask that `send` could not replace. */
  async checkMasks(call: PreparedCall, readRecord: SendOptions['readRecord']): Promise<void> {
    await withoutMasks(call, readRecord, this.options.api);
  }

  /** Throws a `Refusal` of kind `auth` unless the caller's credential has the parts that the tool needs. */
  async requireCredential(tool: ToolDeclaration, caller: Caller): Promise<void> {
    await this.authenticate(tool.request.security ?? this.options.api.security, caller);
  }

  /** The one place that asks for a credential. `refused` holds the secrets to which the API has just answered 401. */
  async authenticate(
    security: Security,
    caller: Caller,
    refused?: string[],
  ): Promise<{ chosen: SchemeSecret[]; credential: CurrentCredential }> {
    if (security.length > 0 && security.every(({ length }) => length === 0)) return { chosen: [], credential: {} };
    const credential = await currentCredential(this.options, caller, refused);
    return { chosen: chooseSchemes(this.options, security, credential), credential };
  }

  /** Authenticates, sends, and retries where that is safe. It never throws: a failure is part of the reply. */
  async send(call: PreparedCall, options: SendOptions): Promise<Reply> {
    return (this.#sender ?? (await this.#loadSender())).send(call, options);
  }

  /** Waits until the API's rate limit lets this caller's bulk work go on. */
  async whenReady(caller: Caller, signal?: AbortSignal): Promise<void> {
    await this.#sender?.pacerOf(caller).wait(Infinity, signal);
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
