// Every tool of a server, by name: which are listed, and the one `invoke` that runs them. It knows no transport.
import type { Caller } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import type { CatalogTool, ListedTool } from '../core/declaration/catalog.js';
import type { JsonObject } from '../core/json.js';
import { logFault } from '../core/log.js';
import { nearest, toolsNamed } from '../core/nearest.js';
import { type Failure, Refusal } from '../core/result.js';
import type { CallContext } from '../writes/types.js';
import { excerpt, quoted } from './arguments.js';
import { callTool, previewTool, typedTool } from './builtin/call.js';
import { getEndpointTool } from './builtin/get-endpoint.js';
import { getGuideTool } from './builtin/get-guide.js';
import { listEndpointsTool } from './builtin/list-endpoints.js';
import { operationTool } from './builtin/operation.js';
import { searchTool } from './builtin/search.js';
import { whoamiTool } from './builtin/whoami.js';
import { isPlainRead } from './operations.js';
import { clip, descriptionsOf, type Services, type Tool, type ToolAnswer } from './tool.js';

/** In the order of the list. Each gives `undefined` where the API has no use for it. */
const BUILTIN: ((services: Services) => Tool | undefined)[] = [
  searchTool,
  listEndpointsTool,
  getEndpointTool,
  getGuideTool,
  whoamiTool,
  callTool,
  previewTool,
  operationTool,
];

const MAX_DEFAULT_TOOLS = 100;
const MAX_DEFAULT_BYTES = 100_000;
/** Some clients cut instructions at 2,048 characters. */
const MAX_INSTRUCTIONS_LENGTH = 2_047;

export interface CallReport {
  tool: string;
  /** `ok`, the state of a write, or the kind of an error. */
  outcome: string;
  seconds: number;
}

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

export class Registry {
  readonly info: { name: string; title: string; version: string; description: string };
  readonly instructions: string;
  onCall?: (report: CallReport) => void;
  readonly #services: Services;
  readonly #tools: Map<string, Tool>;
  readonly #generic: ListedTool[];
  readonly #typed: CatalogTool[];

  /** `selection` holds `all`, `none`, or names of groups and tools: the typed tools to list. */
  constructor(services: Services, selection?: string[]) {
    const { api, operations } = services;
    const { catalog, readOnly } = operations;
    const description = `contract sha256:${catalog.contractHash}`;
    this.info = { name: api.name, title: api.title, version: api.version, description };
    this.instructions = instructionsOf(api, readOnly);
    this.#services = services;
    const builtin = BUILTIN.flatMap((define) => define(services) ?? []);
    this.#tools = new Map(builtin.map((tool) => [tool.listed.name, tool]));
    this.#generic = builtin.filter(({ forWrites }) => !(readOnly && forWrites)).map(({ listed }) => listed);
    const available = catalog.tools.filter(({ risk }) => !readOnly || risk === 'read');
    const pick = (word: string): CatalogTool[] =>
      word === 'all' ? available : word === 'none' ? [] : toolsNamed(word, catalog.tools, '--tools');
    const picked = new Set(selection?.flatMap(pick) ?? (fitsDefaultList(this.#generic, available) ? available : []));
    this.#typed = available.filter((tool) => picked.has(tool));
  }

  list(caller: Caller): ListedTool[] {
    const { operations } = this.#services;
    return [...this.#generic, ...this.#typed.filter((tool) => operations.allows(caller, tool)).map(listedOf)];
  }

  has(name: string): boolean {
    return this.#find(name) !== undefined || this.#services.operations.isDisabled(name);
  }

  describeUnknown(name: string, caller: Caller): string {
    const { unknownTool, didYouMean } = this.#services.operations.messages;
    const near = nearest(
      name,
      this.list(caller).map((tool) => tool.name),
    );
    return `${unknownTool(excerpt(name))} ${near.length > 0 ? didYouMean(quoted(near)) : ''}`.trim();
  }

  /** The tool may have something to say before its result. */
  mayReportProgress(name: string): boolean {
    const tool = this.#services.operations.named(name);
    return !tool || !isPlainRead(tool);
  }

  /** Never throws. */
  async invoke(name: string, given: JsonObject, context: CallContext): Promise<ToolAnswer> {
    const { operations } = this.#services;
    const started = performance.now();
    let answer: ToolAnswer;
    try {
      const tool = this.#find(name);
      if (!tool) operations.refuseDisabled(name);
      if (!tool) throw new Error('No such tool.');
      if (tool.forWrites) operations.refuseWhenReadOnly(name);
      answer = await tool.run(given, context);
    } catch (error) {
      answer = this.#failureOf(error, name, context.caller);
    }
    this.#report(name, answer, context.caller, performance.now() - started);
    return answer;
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

  #report(tool: string, answer: ToolAnswer, { label }: Caller, milliseconds: number): void {
    const outcome = outcomeOf(answer);
    this.onCall?.({ tool, outcome, seconds: milliseconds / 1000 });
    // A line for each successful read would cost more than the read. Those are counted in the metrics.
    if (outcome === 'ok' || !('ok' in answer)) return;
    const { operationId, http_status: httpStatus } = answer as { operationId?: string; http_status?: number };
    const fields = { tool, outcome, caller: label, operationId, httpStatus, ms: Math.round(milliseconds) };
    this.#services.log.info(fields, 'call');
  }
}
