import { lazy } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import type { Catalog, CatalogTool, CompiledApi } from '../core/declaration/catalog.js';
import type { Safety } from '../core/declaration/safety.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { nearest } from '../core/nearest.js';
import { Refusal } from '../core/result.js';
import { missingScopes, requireScopes } from '../hosting/callers/scopes.js';
import { excerpt } from './arguments.js';
import { MESSAGES, type Messages } from './messages.js';

const MAX_SUGGESTIONS = 5;

type Guarded = Pick<Safety, 'risk' | 'scopes'>;

/** An operation in a list of several. */
export const outlineOf = ({ operationId, name, method, path, summary, risk }: CatalogTool): object => ({
  operation_id: operationId,
  tool: name === operationId ? undefined : name,
  method,
  path,
  summary,
  risk,
});

/** The operations of one API: how they are found, and who may use them. */
export class Operations {
  readonly catalog: Catalog;
  readonly messages: Messages;
  readonly readOnly: boolean;
  readonly #compiled: CompiledApi;
  readonly #byName: Map<string, CatalogTool>;
  readonly #byId: Map<string, CatalogTool>;
  readonly #declarations = new Map<string, () => Promise<ToolDeclaration>>();
  readonly #search = lazy(async () => {
    const { createSearch } = await import('../search/search.js');
    return createSearch(await this.#compiled.loadSearchData());
  });

  constructor(compiled: CompiledApi, readOnly: boolean) {
    this.catalog = compiled.catalog;
    this.messages = MESSAGES[compiled.catalog.api.language];
    this.readOnly = readOnly;
    this.#compiled = compiled;
    this.#byName = new Map(compiled.catalog.tools.map((tool) => [tool.name, tool]));
    this.#byId = new Map(compiled.catalog.tools.map((tool) => [tool.operationId, tool]));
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

  refuseDisabled(id: string): void {
    if (!this.catalog.disabled.some(({ operationId }) => operationId === id)) return;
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
    requireScopes(this.catalog.api, caller, safety);
  }

  allowedFor(caller: Caller): CatalogTool[] {
    return this.catalog.tools.filter((tool) => this.allows(caller, tool));
  }

  declaration({ name }: CatalogTool): Promise<ToolDeclaration> {
    const load = this.#declarations.get(name) ?? lazy(() => this.#compiled.loadTool(name));
    this.#declarations.set(name, load);
    return load();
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
