// `<name>_script`: gives each script its turn, answers its requests, and keeps the result of one that outlasts its call.
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { LRUCache } from 'lru-cache';
import { within } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import { parseClientJson, parseJson } from '../core/json.js';
import { type Log, logFault } from '../core/log.js';
import { Refusal, type Success, type ToolResult } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import { type CallOptions, type Data, pastLimit, ScriptContext, type Services, type Write } from './context.js';
import { Engine, type Requests } from './engine.js';
import { ScriptErrors, thrownOf } from './errors.js';
import { Exports } from './exports.js';
import { LIMITS, type SavedFile } from './protocol.js';
import { usedFields } from './used-fields.js';

export interface ScriptOptions extends Services {
  log: Log;
  timeZone: string;
  exportFolder: string;
  /** The address of a saved file, behind the page's sign-in. Absent on stdio, where the person can open its path. */
  urlOfFile?(path: string): Promise<string>;
}

interface Script {
  caller: Caller;
  context: ScriptContext;
  stop: AbortController;
  result: Promise<ToolResult>;
}

const RUNNING = { inAll: 4, ofCaller: 2 };
const MAX_WAITING = { inAll: 200, ofCaller: 8 };
/** As in 25.000000000000085. */
const ROUNDING_ERROR = /\.\d{0,4}(0{5}|9{5})\d+(?=[,\]}]|$)/;
const PROGRESS_MS = 1000;
const RESULTS_KEPT = { max: 1000, ttl: 60 * 60_000 };

/** A script's requests, answered from its context. */
function requestsOf(code: string, context: ScriptContext, stop: AbortController): Requests {
  const fields = usedFields(code);
  const listings = new Map<number, AsyncGenerator<Data>>();
  return {
    async answer(request) {
      try {
        const { tool, args } = request;
        if (request.type === 'page' && !listings.has(request.listing))
          listings.set(request.listing, context.pages(tool, parseClientJson(args), fields));
        const read: Data | undefined =
          request.type === 'read'
            ? await context.read(tool, parseClientJson(args))
            : (await listings.get(request.listing)?.next())?.value;
        return { json: read && JSON.stringify(read.data), layout: read?.layout };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (context.stopped) stop.abort(context.stopped);
        return { error: thrownOf(error, context.say) };
      }
    },
    leave: (listing) =>
      void listings
        .get(listing)
        ?.return(undefined)
        .catch(() => {}),
  };
}

export class Scripts {
  readonly #options: ScriptOptions;
  readonly #say: Messages['scripts'];
  readonly #engine = new Engine();
  readonly #exports: Exports;
  readonly #running = new Set<Script>();
  readonly #waiting = new Map<Script, () => void>();
  readonly #late = new LRUCache<string, Script>(RESULTS_KEPT);

  constructor(options: ScriptOptions) {
    this.#options = options;
    this.#say = MESSAGES[options.operations.catalog.api.language].scripts;
    this.#exports = new Exports(options.exportFolder);
    void this.#removeOldFiles();
  }

  async run(code: string, call: CallOptions): Promise<ToolResult> {
    const { caller, signal } = call;
    if (code.length > LIMITS.codeLength) throw pastLimit(this.#say, 'codeLength');
    if (!hasRoom(this.#waiting.keys(), caller, MAX_WAITING)) throw new Refusal('rate_limit', ...this.#say.tooMany);
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const script = {
      caller,
      stop,
      context: new ScriptContext(this.#options, { caller, signal: stop.signal }),
    } as Script;
    script.result = this.#runInTurn(code, script);

    // Once the call is answered, its end is no longer a reason to stop.
    const cancel = (): void => stop.abort(new Refusal('network', ...this.#say.cancelled));
    signal?.addEventListener('abort', cancel);
    const result = await this.#wait(script, LIMITS.answerSeconds * 1000, call);
    signal?.removeEventListener('abort', cancel);
    if (result) return result;
    const operationId = `script_${randomUUID()}`;
    this.#late.set(operationId, script);
    return this.#stillRunning(operationId, script);
  }

  /** For `mcp_operation`. Only its own caller finds a script. */
  async follow(operationId: string, waitSeconds: number, call: CallOptions): Promise<ToolResult> {
    const script = this.#late.get(operationId);
    if (script?.caller.id !== call.caller.id) throw new Refusal('not_found', ...this.#say.noSuchScript);
    await call.caller.prove();
    const result = await this.#wait(script, Math.min(waitSeconds, 300) * 1000, call);
    if (!result) return this.#stillRunning(operationId, script);
    return { ...result, status: result.ok ? 'succeeded' : 'failed', operationId };
  }

  /** For the page's route. */
  async download(run: string, name: string, caller: Caller): Promise<Response | { title: string; text: string }> {
    return (await this.#exports.download(run, name, caller)) ?? this.#say.fileGone;
  }

  async close(): Promise<void> {
    const scripts = [...this.#running, ...this.#waiting.keys()];
    for (const { stop } of scripts) stop.abort(new Refusal('server', ...this.#say.cancelled));
    await Promise.all(scripts.map(({ result }) => result));
    await this.#engine.close();
  }

  async #wait({ result, context }: Script, milliseconds: number, call: CallOptions): Promise<ToolResult | undefined> {
    const ticks = setInterval(() => call.progress?.(this.#say.progress(context.requests)), PROGRESS_MS);
    return within(milliseconds, result).finally(() => clearInterval(ticks));
  }

  #stillRunning(operationId: string, { context }: Script): Success {
    return { ok: true, status: 'running', operationId, requests: context.requests, next_step: this.#say.running };
  }

  #startWaiting(): void {
    for (const [script, start] of this.#waiting) {
      if (!hasRoom(this.#running, script.caller, RUNNING)) continue;
      this.#waiting.delete(script);
      this.#running.add(script);
      start();
    }
  }

  /** Never rejects: nobody may be waiting by the time that it ends. */
  async #runInTurn(code: string, script: Script): Promise<ToolResult> {
    await new Promise<void>((start) => {
      this.#waiting.set(script, start);
      this.#startWaiting();
    });
    try {
      return await this.#execute(code, script);
    } catch (error) {
      if (error instanceof Refusal) return error.result;
      const eventId = logFault(this.#options.log, error, { tool: 'script' });
      return new Refusal('server', ...this.#say.fault(eventId), { event_id: eventId }).result;
    } finally {
      script.stop.abort();
      this.#running.delete(script);
      this.#startWaiting();
    }
  }

  async #execute(code: string, { caller, context, stop }: Script): Promise<ToolResult> {
    const { operations, timeZone } = this.#options;
    const job = { code, language: operations.catalog.api.language, timeZone };
    const ending = await this.#engine.run(job, requestsOf(code, context, stop), stop.signal);
    const errors = new ScriptErrors(code, context, this.#options);
    const log = ending.log || undefined;
    // A misspelt field is the likelier cause of any error of the script's own that follows it.
    const hasKind = 'error' in ending && ending.error.details?.kind !== undefined;
    const misspelt = hasKind ? undefined : await errors.misspelt(ending.misses);
    if (misspelt) return { ...misspelt.result, log };
    if ('fault' in ending) return { ...errors.of(ending).result, log };

    const { result, complete, files } = ending;
    if (Buffer.byteLength(result ?? '') > LIMITS.resultBytes) throw pastLimit(this.#say, 'resultBytes');
    const writes = ending.writes.map(([tool, json]) => ({ tool, arguments: parseClientJson(json) }) as Write);
    const summary = await context.summary(complete, writes).catch((error) => {
      const line = error instanceof Refusal && ending.writes[Number(error.result.position)]?.[2];
      throw line ? errors.thrown({ ...thrownOf(error, this.#say), line }) : error;
    });
    const isSilent = result === undefined && !summary.plan && files.length === 0;
    return {
      ok: true,
      result: parseJson(result ?? 'null'),
      ...summary,
      ...(!summary.warning && ROUNDING_ERROR.test(result ?? '') && { warning: this.#say.inexact }),
      files: files.length > 0 ? await this.#keep(files, caller) : undefined,
      log,
      ...(isSilent && { next_step: this.#say.returnedNothing }),
    };
  }

  async #keep(files: SavedFile[], caller: Caller): Promise<object[]> {
    const { urlOfFile } = this.#options;
    await caller.prove();
    const { run, pathOf } = await this.#exports.keep(files, caller);
    await this.#removeOldFiles();
    const placeOf = async (name: string): Promise<object> =>
      urlOfFile ? { url: await urlOfFile(`${run}/${encodeURIComponent(name)}`) } : { path: pathOf(name) };
    return Promise.all(files.map(async ({ name, rows }) => ({ name, rows, ...(await placeOf(name)) })));
  }

  #removeOldFiles(): Promise<void> {
    const { log } = this.#options;
    return this.#exports.removeOld().catch(({ code }) => log.warn({ code }, 'old exports could not be removed'));
  }
}

function hasRoom(scripts: Iterable<Script>, caller: Caller, limit: typeof RUNNING): boolean {
  const all = [...scripts];
  return all.length < limit.inAll && all.filter((script) => script.caller.id === caller.id).length < limit.ofCaller;
}
