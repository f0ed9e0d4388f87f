// The one road to the API. Tools, the write service and the approval page all pass the checks in `prepare`.
import type { ApiClient, PreparedCall } from '../api/client.js';
import type { Reply } from '../api/reply/reply.js';
import { lazy } from '../core/async.js';
import { type Caller, missingScopes } from '../core/caller.js';
import type { Catalog, CatalogTool, CompiledApi } from '../core/declaration/catalog.js';
import type { Safety } from '../core/declaration/safety.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import type { JsonObject } from '../core/json.js';
import { nearest } from '../core/nearest.js';
import { Refusal } from '../core/result.js';
import { excerpt, type OperationCall, typedParser } from './arguments.js';
import { MESSAGES, type Messages } from './messages.js';

const MAX_SUGGESTIONS = 5;

type Guarded = Pick<Safety, 'risk' | 'scopes'>;

export const isPlainRead = ({ risk, gate }: Pick<Safety, 'risk' | 'gate'>): boolean =>
  risk === 'read' && gate === 'none';

/** An operation in a list of several. */
export const outlineOf = ({ operationId, name, method, path, summary, risk }: CatalogTool): object => ({
  operation_id: operationId,
  tool: name === operationId ? undefined : name,
  method,
  path,
  summary,
  risk,
});

/** The operations of one API: how they are found, who may use them, and their code. */
export class Operations {
  readonly catalog: Catalog;
  readonly messages: Messages;
  readonly readOnly: boolean;
  readonly reference = lazy(() => this.#compiled.loadReference());
  readonly #compiled: CompiledApi;
  readonly #client: ApiClient;
  readonly #byName: Map<string, CatalogTool>;
  readonly #byId: Map<string, CatalogTool>;
  readonly #code = new Map<CatalogTool, () => Promise<ToolDeclaration>>();
  readonly #parsers = new Map<CatalogTool, (given: JsonObject) => OperationCall>();
  readonly #search = lazy(async () => {
    const { createSearch } = await import('../search/search.js');
    return createSearch(await this.#compiled.loadSearchData());
  });

  constructor(compiled: CompiledApi, client: ApiClient, readOnly: boolean) {
    this.catalog = compiled.catalog;
    this.messages = MESSAGES[compiled.catalog.api.language];
    this.readOnly = readOnly;
    this.#compiled = compiled;
    this.#client = client;
    this.#byName = new Map(compiled.catalog.tools.map((tool) => [tool.name, tool]));
    this.#byId = new Map(compiled.catalog.tools.map((tool) => [tool.operationId, tool]));
  }

  /** Throws a `Refusal`. Bad arguments are reported before a missing credential, and both before any network. */
  readonly prepare = async (name: string, args: CallArguments, caller: Caller): Promise<PreparedCall> => {
    const declaration = await this.load(this.named(name) ?? (await this.find(name, caller)));
    this.requireAllowed(caller, declaration.operationId, declaration.safety);
    const call = this.#client.prepare(declaration, args);
    await this.#client.requireCredential(declaration, caller);
    return call;
  };

  /** As `prepare`, and then sends the call if it only reads. */
  readonly read = async (name: string, args: CallArguments, options: ReadOptions): Promise<Reply> => {
    const call = await this.prepare(name, args, options.caller);
    if (!isPlainRead(call.tool.safety)) throw new Refusal('validation', ...this.messages.notARead(name));
    return this.send(call, options);
  };

  /** A typed tool's arguments, under their wire names. */
  readonly argumentsOf = (name: string, given: JsonObject): CallArguments => {
    const tool = this.named(name) ?? this.#byId.get(name);
    if (tool) return this.parse(tool, given).args;
    this.refuseDisabled(name);
    const suggestions = nearest(name, this.#byName.keys());
    throw new Refusal('not_found', ...this.messages.unknownOperation(this.catalog.api.name, excerpt(name)), {
      suggestions,
    });
  };

  /** Gives `undefined` for a tool that this build lacks. */
  readonly declaration = async (name: string): Promise<ToolDeclaration | undefined> => {
    const tool = this.named(name);
    return tool && this.load(tool);
  };

  /** Sends a call that `prepare` gave and that only reads. */
  send(call: PreparedCall, options: ReadOptions): Promise<Reply> {
    return this.#client.send(call, options);
  }

  load(tool: CatalogTool): Promise<ToolDeclaration> {
    const load = this.#code.get(tool) ?? lazy(() => this.#compiled.loadTool(tool.name));
    this.#code.set(tool, load);
    return load();
  }

  parse(tool: CatalogTool, given: JsonObject): OperationCall {
    const parse = this.#parsers.get(tool) ?? typedParser(tool, this.messages);
    this.#parsers.set(tool, parse);
    return parse(given);
  }

  named(name: string): CatalogTool | undefined {
    return this.#byName.get(name);
  }

  /** Finds an operation by its id, or else by its tool's name. Throws a `Refusal` with the nearest ones. */
  async find(id: string, caller: Caller): Promise<CatalogTool> {
    const exact = this.#byId.get(id);
    if (exact) return exact;
    this.refuseDisabled(id);
    const named = this.named(id);
    if (named) return named;
    const suggestions = (await this.#suggest(id, caller)).map(outlineOf);
    throw new Refusal('not_found', ...this.messages.unknownOperation(this.catalog.api.name, excerpt(id)), {
      suggestions,
    });
  }

  isDisabled(id: string): boolean {
    return this.catalog.disabled.some(({ operationId }) => operationId === id);
  }

  refuseDisabled(id: string): void {
    if (this.isDisabled(id))
      throw new Refusal('not_found', ...this.messages.disabled(id), { fatal: true, code: 'disabled' });
  }

  refuseWhenReadOnly(name: string): void {
    if (this.readOnly) throw new Refusal('scope', ...this.messages.readOnly(name), { code: 'read_only' });
  }

  allows(caller: Caller, safety: Guarded): boolean {
    return !(this.readOnly && safety.risk !== 'read') && missingScopes(this.catalog.api, caller, safety).length === 0;
  }

  /** Throws a `Refusal` that says why, where `allows` is false. */
  requireAllowed(caller: Caller, operationId: string, safety: Guarded): void {
    if (safety.risk !== 'read') this.refuseWhenReadOnly(operationId);
    const missing = missingScopes(this.catalog.api, caller, safety);
    if (missing.length > 0)
      throw new Refusal('scope', ...this.messages.lacksScopes(missing.join(', ')), { missing_scopes: missing });
  }

  allowedFor(caller: Caller): CatalogTool[] {
    return this.catalog.tools.filter((tool) => this.allows(caller, tool));
  }

  async search(query: string, limit: number, caller: Caller): Promise<CatalogTool[]> {
    const hidden = this.catalog.tools.length - this.allowedFor(caller).length;
    return (await this.#search())
      .search(query, limit + hidden)
      .flatMap((name) => this.named(name) ?? [])
      .filter((tool) => this.allows(caller, tool))
      .slice(0, limit);
  }

  /** Slips of spelling first, then operations that mean the same. */
  async #suggest(id: string, caller: Caller): Promise<CatalogTool[]> {
    const ids = this.allowedFor(caller).map(({ operationId }) => operationId);
    const spelt = nearest(id, ids).flatMap((near) => this.#byId.get(near) ?? []);
    const meant = await this.search(excerpt(id), MAX_SUGGESTIONS, caller);
    return [...new Set([...spelt, ...meant])].slice(0, MAX_SUGGESTIONS);
  }
}

interface ReadOptions {
  caller: Caller;
  signal?: AbortSignal;
}
