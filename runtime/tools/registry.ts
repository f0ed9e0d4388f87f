// Every tool of a server, by name: which are listed, and the one `invoke` that runs them. It knows no transport.
import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import type { Caller } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import type { Catalog, CatalogTool, ListedTool } from '../core/declaration/catalog.js';
import { UsageError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { logFault } from '../core/log.js';
import { nearest, toolsNamed } from '../core/nearest.js';
import { type Failure, Refusal } from '../core/result.js';
import { inSpan, type TraceHeaders } from '../core/trace.js';
import type { Messages } from '../i18n/index.js';
import type { CallContext } from '../writes/types.js';
import { excerpt, quoted } from './arguments.js';
import { callTool, mayAsk, previewTool, readTool, typedTool } from './builtin/call.js';
import { getEndpointTool } from './builtin/get-endpoint.js';
import { getGuideTool } from './builtin/get-guide.js';
import { historyTool } from './builtin/history.js';
import { listEndpointsTool } from './builtin/list-endpoints.js';
import { operationTool } from './builtin/operation.js';
import { planTool } from './builtin/plan.js';
import { scriptTool } from './builtin/script.js';
import { searchTool } from './builtin/search.js';
import { whoamiTool } from './builtin/whoami.js';
import { clip, descriptionsOf, type Services, type Tool, type ToolAnswer } from './tool.js';

/** In the order of the list. Each gives `undefined` where the API has no use for it. */
const BUILTIN: ((services: Services) => Tool | undefined)[] = [
  searchTool,
  listEndpointsTool,
  getEndpointTool,
  getGuideTool,
  whoamiTool,
  readTool,
  scriptTool,
  callTool,
  previewTool,
  planTool,
  operationTool,
  historyTool,
];

const MAX_DEFAULT_TOOLS = 100;
const MAX_DEFAULT_BYTES = 100_000;
/** Some clients cut instructions at 2,048 characters. */
const MAX_INSTRUCTIONS_LENGTH = 2_047;

/** The safety rules come first, so that an overlay's long text cannot push them out. */
export function instructionsOf(api: ApiSettings, readOnly: boolean): string {
  const { instructions } = descriptionsOf(api);
  const parts = [instructions.opening, readOnly ? instructions.readOnly : instructions.writes, api.instructions];
  return clip(parts.filter(Boolean).join('\n\n'), MAX_INSTRUCTIONS_LENGTH);
}

const listedOf = ({ name, description, inputSchema, annotations }: ListedTool): ListedTool => ({
  name,
  description,
  inputSchema,
  annotations,
});

const fitsDefaultList = (generic: ListedTool[], typed: CatalogTool[]): boolean =>
  typed.length <= MAX_DEFAULT_TOOLS &&
  Buffer.byteLength(JSON.stringify([...generic, ...typed.map(listedOf)])) < MAX_DEFAULT_BYTES;

function outcomeOf(answer: ToolAnswer): string {
  if (!('ok' in answer)) return 'question';
  return typeof answer.status === 'string' ? answer.status : answer.ok ? 'ok' : answer.kind;
}

/** `words` holds `all`, `none`, or names of groups and tools. Throws a `UsageError` for one that names nothing. */
export const selectTools = ({ tools }: Catalog, words: string[]): Set<CatalogTool> =>
  new Set(
    words.flatMap((word) => (word === 'all' ? tools : word === 'none' ? [] : toolsNamed(word, tools, '--tools'))),
  );

/** Makes Claude Code prompt on every call, whatever the user has allowed for good. */
const ALWAYS_PROMPT = { 'anthropic/requiresUserInteraction': true };

export class Registry {
  readonly info: { name: string; title: string; version: string; description: string };
  readonly instructions: string;
  readonly messages: Messages['tools'];
  readonly #services: Services;
  readonly #tools = new Map<string, Tool>();
  readonly #generic: ListedTool[] = [];

  /** `selection` has the typed tools to list. Throws a `UsageError` for a hand-written tool whose name is taken. */
  constructor(services: Services, handWritten: Tool[], selection?: Set<CatalogTool>) {
    const { api, operations } = services;
    const { catalog, readOnly } = operations;
    const description = `contract sha256:${catalog.contractHash}`;
    this.info = { name: api.name, title: api.title, version: api.version, description };
    this.instructions = instructionsOf(api, readOnly);
    this.messages = operations.messages;
    this.#services = services;
    for (const tool of BUILTIN.flatMap((define) => define(services) ?? [])) this.#add(tool);
    for (const tool of handWritten) {
      if (this.has(tool.listed.name))
        throw new UsageError(`extend.ts: there is already a tool named ${tool.listed.name}.`);
      this.#add(tool);
    }
    const allowed = operations.allowedFor();
    operations.listed = selection
      ? allowed.filter((tool) => selection.has(tool))
      : fitsDefaultList(this.#generic, allowed)
        ? allowed
        : [];
  }

  list(caller: Caller): ListedTool[] {
    const services = this.#services;
    const typed = services.operations.listed.filter((tool) => services.operations.allows(caller, tool));
    return [...this.#generic, ...typed.map((tool) => this.#marked(listedOf(tool), mayAsk(services, tool)))];
  }

  has(name: string): boolean {
    return this.#find(name) !== undefined || this.#services.operations.isDisabled(name);
  }

  describeUnknown(name: string, caller: Caller): string {
    const { unknownTool, didYouMean } = this.messages;
    const near = nearest(
      name,
      this.list(caller).map((tool) => tool.name),
    );
    return `${unknownTool(excerpt(name))} ${near.length > 0 ? didYouMean(quoted(near)) : ''}`.trim();
  }

  /** The operation behind a call, whichever tool carries it. */
  operationOf(name: string, given: JsonObject): CatalogTool | undefined {
    const id = this.#find(name)?.operationIn?.(given);
    return typeof id === 'string' ? this.#services.operations.lookUp(id) : undefined;
  }

  /** The call may have something to say before its result. */
  mayReportProgress(name: string, given: JsonObject): boolean {
    return this.operationOf(name, given)?.risk !== 'read';
  }

  /** Never throws. */
  invoke(name: string, given: JsonObject, context: CallContext, from?: TraceHeaders): Promise<ToolAnswer> {
    const operation = this.operationOf(name, given)?.operationId;
    const attributes = { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': name, 'opuntia.operation': operation };
    return inSpan(`tools/call ${name}`, { kind: SpanKind.SERVER, attributes, from }, async (span) => {
      const { caller } = context;
      const started = performance.now();
      const answer = await this.#run(name, given, context).catch((error) => this.#failureOf(error, name, caller));
      const outcome = outcomeOf(answer);
      const { ok, operationId, http_status } = answer as {
        ok?: boolean;
        operationId?: string;
        http_status?: number | null;
      };
      span.setAttribute('opuntia.outcome', outcome);
      if (ok === false) span.setAttribute('error.type', outcome).setStatus({ code: SpanStatusCode.ERROR });
      const seconds = (performance.now() - started) / 1000;
      this.#services.report({
        tool: name,
        operation,
        outcome,
        caller,
        operationId,
        httpStatus: http_status ?? undefined,
        seconds,
      });
      return answer;
    });
  }

  async #run(name: string, given: JsonObject, context: CallContext): Promise<ToolAnswer> {
    const { operations } = this.#services;
    const tool = this.#find(name);
    if (!tool) operations.refuseDisabled(name);
    if (!tool) throw new Error('No such tool.');
    if (tool.forWrites) operations.refuseWhenReadOnly(name);
    return tool.run(given, context);
  }

  #add(tool: Tool): void {
    this.#tools.set(tool.listed.name, tool);
    if (!(tool.forWrites && this.#services.operations.readOnly))
      this.#generic.push(this.#marked(tool.listed, tool.mayAsk));
  }

  /** Under `--approvals client`, the client's prompt is the only approval. */
  #marked(listed: ListedTool, needsApproval = false): ListedTool & { _meta?: object } {
    return needsApproval && this.#services.settings.approvals === 'client'
      ? { ...listed, _meta: ALWAYS_PROMPT }
      : listed;
  }

  /** A typed tool is made when it is first called, since an API may have thousands. */
  #find(name: string): Tool | undefined {
    const operation = this.#tools.has(name) ? undefined : this.#services.operations.named(name);
    if (operation) this.#tools.set(name, typedTool(this.#services, operation));
    return this.#tools.get(name);
  }

  #failureOf(error: unknown, tool: string, { credentialAdvice }: Caller): Failure {
    if (error instanceof Refusal) {
      const { result } = error;
      return result.kind === 'auth' && credentialAdvice ? { ...result, next_step: credentialAdvice } : result;
    }
    const { log, operations } = this.#services;
    const eventId = logFault(log, error, { tool });
    return new Refusal('server', ...operations.messages.fault(eventId), { fatal: true, event_id: eventId }).result;
  }
}
