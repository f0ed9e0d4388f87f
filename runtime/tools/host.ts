import { lazy } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import type { CompiledApi, ListedTool } from '../core/declaration/catalog.js';
import type { JsonObject } from '../core/json.js';
import { type Log, logFault } from '../core/log.js';
import { nearest } from '../core/nearest.js';
import { type Failure, Refusal } from '../core/result.js';
import type { CallContext } from '../writes/port.js';
import { excerpt, quoted } from './arguments.js';
import { instructionsOf } from './descriptions.js';
import { genericTools } from './generic-tools.js';
import { genericHandlers, type Handler, typedHandler } from './handlers.js';
import { createListing } from './listing.js';
import { Operations } from './operations.js';
import { isPlainRead, type Outcome, type Parts } from './pipeline.js';

export interface HostOptions extends Omit<Parts, 'operations'> {
  compiled: CompiledApi;
  log: Log;
  readOnly: boolean;
  tools?: string[];
  onCall(report: CallReport): void;
}

export interface CallReport {
  tool: string;
  /** `ok`, the state of a write, or the kind of an error. */
  outcome: string;
  seconds: number;
}

/** The tools of one API, free of any protocol or transport. */
export interface Host {
  readonly info: { name: string; title: string; version: string; description: string };
  readonly instructions: string;
  list(caller: Caller): ListedTool[];
  has(name: string): boolean;
  describeUnknown(name: string, caller: Caller): string;
  /** The tool may have something to say before its result. */
  mayReportProgress(name: string): boolean;
  /** Never throws. */
  call(name: string, given: JsonObject, context: CallContext): Promise<Outcome>;
}

function outcomeName(outcome: Outcome): string {
  if (!('ok' in outcome)) return 'question';
  return typeof outcome.status === 'string' ? outcome.status : outcome.ok ? 'ok' : outcome.kind;
}

export function createHost({ compiled, upstream, writes, log, readOnly, tools, onCall }: HostOptions): Host {
  const { api, contractHash, disabled } = compiled.catalog;
  const operations = new Operations(compiled, readOnly);
  const { messages } = operations;
  const parts = { operations, upstream, writes };
  const generic = genericTools(compiled.catalog, readOnly);
  const list = createListing(operations, generic, tools);
  const byKind = genericHandlers(
    parts,
    generic,
    lazy(() => compiled.loadReference()),
  );
  const handlers = new Map(generic.map(({ kind, listed }) => [listed.name, byKind[kind]]));

  function handlerOf(name: string): Handler {
    const known = handlers.get(name);
    if (known) return known;
    const tool = operations.named(name);
    if (!tool) operations.refuseDisabled(name);
    if (!tool) throw new Error('No such tool.');
    const handler = typedHandler(parts, tool);
    handlers.set(name, handler);
    return handler;
  }

  function failureOf(error: unknown, tool: string, { credentialAdvice }: Caller): Failure {
    if (error instanceof Refusal) {
      const { result } = error;
      return result.kind === 'auth' && credentialAdvice ? { ...result, next_step: credentialAdvice } : result;
    }
    const eventId = logFault(log, error, { tool });
    return new Refusal('server', ...messages.fault(eventId), { fatal: true, event_id: eventId }).result;
  }

  function report(tool: string, result: Outcome, { label }: Caller, milliseconds: number): void {
    const outcome = outcomeName(result);
    onCall({ tool, outcome, seconds: milliseconds / 1000 });
    // A line for each successful read would cost more than the read. Those are counted in the metrics.
    if (outcome === 'ok' || !('ok' in result)) return;
    const { operationId, http_status: httpStatus } = result as { operationId?: string; http_status?: number };
    log.info({ tool, outcome, caller: label, operationId, httpStatus, ms: Math.round(milliseconds) }, 'call');
  }

  return {
    info: { name: api.name, title: api.title, version: api.version, description: `contract sha256:${contractHash}` },
    instructions: instructionsOf(api, readOnly),
    list,
    has: (name) =>
      handlers.has(name) || !!operations.named(name) || disabled.some(({ operationId }) => operationId === name),
    describeUnknown(name, caller) {
      const near = nearest(
        name,
        list(caller).map((tool) => tool.name),
      );
      return `${messages.unknownTool(excerpt(name))} ${near.length > 0 ? messages.didYouMean(quoted(near)) : ''}`.trim();
    },
    mayReportProgress(name) {
      const tool = operations.named(name);
      return !tool || !isPlainRead(tool);
    },
    async call(name, given, context) {
      const started = performance.now();
      let outcome: Outcome;
      try {
        outcome = await handlerOf(name)(given, context);
      } catch (error) {
        outcome = failureOf(error, name, context.caller);
      }
      report(name, outcome, context.caller, performance.now() - started);
      return outcome;
    },
  };
}
