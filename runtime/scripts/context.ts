// What `api` and `plan` do, for a script and for a hand-written tool alike. Every read takes the one road.
import { findingsOf } from '../api/arguments/problems.js';
import type { Reply } from '../api/reply/reply.js';
import type { Caller } from '../core/caller.js';
import type { Catalog, Reference } from '../core/declaration/catalog.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import { isObject, type JsonObject, parseJson } from '../core/json.js';
import { Refusal } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import { hasMore } from '../paging/page.js';
import { pages } from '../paging/walk.js';
import { type Layout, LIMITS, type Limit } from './protocol.js';
import { Shapes } from './shapes.js';
import { type Fields, withOnly } from './used-fields.js';

/** How long one read waits for the API's rate limit to lift. */
const PATIENCE_MS = 60_000;
/** Each listing that fetches ahead holds several pages. */
const LISTINGS_AHEAD = 4;

export interface Write {
  tool: string;
  arguments: JsonObject;
}

export interface CallOptions {
  caller: Caller;
  signal?: AbortSignal;
  progress?(message: string): void;
}

/** The parts of the host that scripts use. */
export interface Services {
  operations: {
    catalog: Catalog;
    reference(): Promise<Reference>;
    declaration(name: string): Promise<ToolDeclaration | undefined>;
    argumentsOf(name: string, given: JsonObject): CallArguments;
    read(name: string, args: CallArguments, options: CallOptions & { patienceMs: number }): Promise<Reply>;
  };
  createPlan(writes: Write[], options: CallOptions): Promise<object>;
}

export interface Data {
  data: unknown;
  layout?: Layout;
}

export const pastLimit = (say: Messages['scripts'], limit: Limit): Refusal =>
  new Refusal('validation', say.limits(LIMITS)[limit], say.mend, { code: 'limit', limit });

export class ScriptContext {
  readonly shapes = new Shapes();
  readonly say: Messages['scripts'];
  requests = 0;
  /** Set once a limit is passed, which no `catch` in the script undoes. */
  stopped?: Refusal;
  readonly #services: Services;
  readonly #options: CallOptions;
  /** For each listing that was read a page at a time, whether its last page was among them. */
  readonly #reachedEnd = new Map<string, boolean>();
  #openListings = 0;
  /** False once a stream was left before its end. */
  #isWhole = true;

  constructor(services: Services, options: CallOptions) {
    this.#services = services;
    this.#options = options;
    this.say = MESSAGES[services.operations.catalog.api.language].scripts;
  }

  /** Throws a `Refusal`. */
  async read(name: string, given: unknown): Promise<Data> {
    const args = await this.#argumentsOf(name, given);
    const reply = await this.#send(name, args, this.#options.signal);
    if (reply.failure) throw Refusal.from(reply.failure);
    const tool = await this.#services.operations.declaration(name);
    if (tool?.reply?.paging) this.#reachedEnd.set(name, this.#reachedEnd.get(name) || !hasMore(reply, { tool, args }));
    const { file, data, partial } = reply;
    if (partial) this.#isWhole = false;
    if (file) return { data: { content_type: file.mimeType, base64: file.bytes.toString('base64') } };
    return this.shapes.take(data ?? null, name, false);
  }

  /** The items of each page in turn. Throws a `Refusal` where it cannot tell that it reached the end. */
  async *pages(name: string, given: unknown, fields: Fields | true = true): AsyncGenerator<Data> {
    const args = await this.#argumentsOf(name, given);
    const tool = (await this.#services.operations.declaration(name)) as ToolDeclaration;
    if (this.#openListings >= LIMITS.openListings) throw this.#stop('openListings');
    const ahead = ++this.#openListings > LISTINGS_AHEAD ? 0 : undefined;
    const options = { ahead, signal: this.#options.signal, language: this.#services.operations.catalog.api.language };
    // The first page is whole, so that a misspelt field can be told the nearest name.
    let kept: Fields | true = true;
    try {
      for await (const items of pages(tool, args, (page, signal) => this.#send(name, page, signal), options)) {
        yield this.shapes.take(
          items.map((item) => withOnly(kept, item)),
          name,
          true,
        );
        kept = fields;
      }
    } finally {
      this.#openListings--;
    }
  }

  /** A `Decimal` arrives as text. Where a field takes only numbers, it becomes one, in `given` itself. */
  async #argumentsOf(name: string, given: unknown): Promise<CallArguments> {
    if (!isObject(given)) throw new Refusal('validation', this.say.notAnObject(name), this.say.mend);
    const { operations } = this.#services;
    const args = operations.argumentsOf(name, given);
    const issues = (await operations.declaration(name))?.input.safeParse(args).error?.issues ?? [];
    for (const { path, value, types } of findingsOf(issues, args)) {
      const isNumeric = typeof value === 'string' && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value);
      if (!isNumeric || path[0] === 'path' || !types.some((type) => /^(number|int)/.test(type))) continue;
      const holder = path.slice(0, -1).reduce((part, key) => part[key as string] as JsonObject, given);
      holder[path.at(-1) as string] = parseJson(value.replace(/\.0+$/, ''));
    }
    return issues.length > 0 ? operations.argumentsOf(name, given) : args;
  }

  /** A `Refusal` that is about one write has its `position`. */
  async #plan(writes: Write[]): Promise<object> {
    for (const [position, write] of writes.entries()) {
      await this.#argumentsOf(write.tool, write.arguments).catch((error) => {
        throw error instanceof Refusal ? Refusal.from({ ...error.result, position }) : error;
      });
    }
    return this.#services.createPlan(writes, this.#options);
  }

  /** What every result has, and the plan if any write was proposed. */
  async summary(complete: boolean, writes: Write[]): Promise<JsonObject> {
    if (writes.length > LIMITS.planWrites) this.#stop('planWrites');
    if (this.stopped) throw this.stopped;
    const partial = [...this.#reachedEnd].filter(([, reached]) => !reached).map(([name]) => name);
    const plan = writes.length > 0 ? await this.#plan(writes) : undefined;
    return {
      requests: this.requests,
      complete: complete && this.#isWhole,
      plan,
      warning: partial[0] && this.say.onePage(partial[0]),
      next_step: plan && this.say.planned,
    };
  }

  #stop(limit: Limit): Refusal {
    this.stopped ??= pastLimit(this.say, limit);
    return this.stopped;
  }

  #send(name: string, args: CallArguments, signal: AbortSignal | undefined): Promise<Reply> {
    if (this.requests >= LIMITS.requests) throw this.#stop('requests');
    this.requests++;
    return this.#services.operations.read(name, args, {
      caller: this.#options.caller,
      signal,
      patienceMs: PATIENCE_MS,
    });
  }
}
