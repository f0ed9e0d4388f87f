// The one road to the API. Tools, scripts, plans and the approval page all pass the checks in `prepare`.
import type { ApiClient, PreparedCall, SendOptions } from '../api/client.js';
import type { Reply } from '../api/reply/reply.js';
import { lazy } from '../core/async.js';
import { type Caller, missingScopes } from '../core/caller.js';
import type { Catalog, CatalogTool, CompiledApi } from '../core/declaration/catalog.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import type { JsonObject } from '../core/json.js';
import { nearest } from '../core/nearest.js';
import { Refusal } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import { gateOf, isReadCall } from '../risk/gate.js';
import type { Rules } from '../rules/rules.js';
import { excerpt, type OperationCall, typedParser } from './arguments.js';

const MAX_SUGGESTIONS = 5;

type Guarded = Pick<CatalogTool, 'name' | 'operationId' | 'risk' | 'scopes' | 'carries'>;

/** An operation that carries other calls may be used to read, whatever else it can do. */
const atLeast = (tool: Guarded): Guarded => (tool.carries ? { ...tool, risk: 'read' } : tool);

export interface CallReport {
  /** Absent for a read that a script or the host made. */
  tool?: string;
  /** The id of the contract's operation. */
  operation?: string;
  caller: Caller;
  /** `ok`, the state of a write, or the kind of an error. */
  outcome: string;
  /** Of a write, a plan or a script. */
  operationId?: string;
  httpStatus?: number;
  seconds: number;
}

interface OperationsOptions {
  client: ApiClient;
  readOnly: boolean;
  rules?: Rules;
  report(report: CallReport): void;
}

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
  readonly messages: Messages['tools'];
  readonly readOnly: boolean;
  /** Those whose typed tools the registry lists. */
  listed: CatalogTool[] = [];
  readonly reference = lazy(() => this.#compiled.loadReference());
  readonly #compiled: CompiledApi;
  readonly #options: OperationsOptions;
  readonly #byName: Map<string, CatalogTool>;
  readonly #byId: Map<string, CatalogTool>;
  readonly #code = new Map<CatalogTool, () => Promise<ToolDeclaration>>();
  readonly #parsers = new Map<CatalogTool, (given: JsonObject) => OperationCall>();
  readonly #search = lazy(async () => {
    const { createSearch } = await import('../search/search.js');
    return createSearch(await this.#compiled.loadSearchData());
  });

  constructor(compiled: CompiledApi, options: OperationsOptions) {
    this.catalog = compiled.catalog;
    this.messages = MESSAGES[compiled.catalog.api.language].tools;
    this.readOnly = options.readOnly;
    this.#compiled = compiled;
    this.#options = options;
    this.#byName = new Map(compiled.catalog.tools.map((tool) => [tool.name, tool]));
    this.#byId = new Map(compiled.catalog.tools.map((tool) => [tool.operationId, tool]));
  }

  /** Throws a `Refusal`. Bad arguments are reported before a missing credential, and both before any network. */
  readonly prepare = async (name: string, args: CallArguments, caller: Caller): Promise<PreparedCall> => {
    const { client } = this.#options;
    const declaration = await this.load(this.named(name) ?? (await this.find(name, caller)));
    const { operationId, safety } = declaration;
    const { risk, gate, scopes, carries } = safety;
    const tool = { name: declaration.name, operationId, risk, scopes };
    if (!carries) this.requireAllowed(caller, tool);
    const call = client.prepare(declaration, args);
    // The values decide too: a GraphQL query only reads, and a method override makes a write of a read.
    const isRaised = risk === 'read' && gateOf(declaration, call.args).gate !== gate;
    if (carries) this.requireAllowed(caller, isReadCall(declaration, call.args) ? { ...tool, risk: 'read' } : tool);
    if (isRaised) this.requireAllowed(caller, { ...tool, risk: 'write', scopes: [] });
    await client.requireCredential(declaration, caller);
    return call;
  };

  /** As `prepare`, but refuses a call that may change something. */
  async prepareRead(name: string, args: CallArguments, caller: Caller): Promise<PreparedCall> {
    const call = await this.prepare(name, args, caller);
    if (isReadCall(call.tool, call.args)) return call;
    throw new Refusal('validation', ...this.messages.notARead(name, this.catalog.api.name), { code: 'not_a_read' });
  }

  /** A read for a script or for the host itself. A failure of the API is in the reply. */
  readonly read = async (
    name: string,
    args: CallArguments,
    options: SendOptions & { caller: Caller },
  ): Promise<Reply> => {
    const { caller } = options;
    const call = await this.prepareRead(name, args, caller);
    const started = performance.now();
    const reply = await this.#options.client.send(call, options);
    const seconds = (performance.now() - started) / 1000;
    const outcome = reply.failure?.kind ?? 'ok';
    this.#options.report({
      operation: call.tool.operationId,
      caller,
      outcome,
      httpStatus: reply.status ?? undefined,
      seconds,
    });
    return reply;
  };

  /** A typed tool's arguments, under their wire names. */
  readonly argumentsOf = (name: string, given: JsonObject): CallArguments => {
    const tool = this.named(name) ?? this.#byId.get(name);
    if (tool) return this.parse(tool, given).args;
    this.refuseDisabled(name);
    const suggestions = nearest(
      name,
      this.allowedFor().map((allowed) => allowed.name),
    );
    throw new Refusal('not_found', ...this.messages.unknownOperation(this.catalog.api.name, excerpt(name)), {
      suggestions,
    });
  };

  /** Gives `undefined` for a tool that this build lacks. */
  readonly declaration = async (name: string): Promise<ToolDeclaration | undefined> => {
    const tool = this.named(name) ?? this.#byId.get(name);
    return tool && this.load(tool);
  };

  /** The one cache of tool code. */
  load(tool: CatalogTool): Promise<ToolDeclaration> {
    const load =
      this.#code.get(tool) ??
      lazy(async () => {
        const declaration = await this.#compiled.loadTool(tool.name);
        await this.#options.client.load(declaration);
        return declaration;
      });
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

  /** By its id, or else by its tool's name. */
  lookUp(id: string): CatalogTool | undefined {
    return this.#byId.get(id) ?? (this.isDisabled(id) ? undefined : this.named(id));
  }

  /** As `lookUp`, but throws a `Refusal` with the nearest ones. */
  async find(id: string, caller: Caller): Promise<CatalogTool> {
    const tool = this.lookUp(id);
    if (tool) return tool;
    this.refuseDisabled(id);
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

  missingScopes(caller: Caller | undefined, tool: Guarded): string[] {
    return caller?.scopes ? missingScopes(this.catalog.api, caller, atLeast(tool)) : [];
  }

  /** With no caller, whether this server runs it for anyone. */
  allows(caller: Caller | undefined, tool: Guarded): boolean {
    if ((this.readOnly && atLeast(tool).risk !== 'read') || this.#options.rules?.denies(tool.name)) return false;
    return this.missingScopes(caller, tool).length === 0;
  }

  /** Throws a `Refusal` that says why, where `allows` is false. */
  requireAllowed(caller: Caller, tool: Guarded): void {
    const { rules } = this.#options;
    if (atLeast(tool).risk !== 'read') this.refuseWhenReadOnly(tool.operationId);
    if (rules?.denies(tool.name)) throw rules.denial(tool.name);
    const missing = this.missingScopes(caller, tool);
    if (missing.length > 0)
      throw new Refusal('scope', ...this.messages.lacksScopes(missing.join(', ')), { missing_scopes: missing });
  }

  allowedFor(caller?: Caller): CatalogTool[] {
    return this.catalog.tools.filter((tool) => this.allows(caller, tool));
  }

  /** What advice calls a read: its own tool only where that is listed, and nothing where this server denies it. */
  readonly adviceFor = (name: string): string | undefined => {
    const tool = this.named(name);
    if (!tool || !this.allows(undefined, tool)) return undefined;
    return this.listed.includes(tool) ? name : `${this.catalog.api.name}_read (operation_id: ${tool.operationId})`;
  };

  async search(query: string, limit: number, caller?: Caller): Promise<CatalogTool[]> {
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
