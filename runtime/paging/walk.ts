// Reads a listing from its first page to its last. It gives every item once, or throws.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '../api/reply/reply.js';
import type { Language } from '../core/declaration/api.js';
import type { Call, CallArguments, Paging, ToolDeclaration } from '../core/declaration/tool.js';
import { canonicalJson } from '../core/json.js';
import { Refusal } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import { pick } from '../schema/keywords.js';
import { type Page, pageOf } from './page.js';
import { accepts, asParameter, parameterOf, withChanges } from './parameters.js';
import { changed, identityOf, Tally } from './tally.js';

export type Read = (args: CallArguments, signal: AbortSignal) => Promise<Reply>;

export interface WalkOptions {
  language: Language;
  signal?: AbortSignal;
  /** How many pages may be on their way while the caller works on one. */
  ahead?: number;
}

const DEFAULT_AHEAD = 8;
const MAX_BYTES_AHEAD = 8 * 1024 * 1024;
/** Where the contract states no largest page. Few APIs refuse this size. */
const USUAL_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;
const MAX_WAIT_SECONDS = 60;

/** The pages that are on their way, by their arguments. */
class Reads {
  readonly #started = new Map<string, Promise<Reply>>();
  readonly #stop = new AbortController();
  readonly #signal: AbortSignal;

  constructor(
    private readonly read: Read,
    public ahead: number,
    signal: AbortSignal | undefined,
  ) {
    this.#signal = signal ? AbortSignal.any([signal, this.#stop.signal]) : this.#stop.signal;
    setMaxListeners(0, this.#signal);
  }

  get waiting(): number {
    return this.#started.size;
  }

  start(args: CallArguments): void {
    const key = canonicalJson(args);
    if (this.#started.has(key)) return;
    const reply = this.read(args, this.#signal);
    // A page that is never taken must not end the process by failing.
    reply.catch(() => {});
    this.#started.set(key, reply);
  }

  /** A rate limit ends the reading ahead, and is waited out once if the API says for how long. */
  async take(args: CallArguments): Promise<Reply> {
    const key = canonicalJson(args);
    const started = this.#started.get(key);
    // What was read ahead on a wrong guess is dropped, and there are no more guesses.
    if (!this.#started.delete(key) && this.waiting > 0) this.#slowDown();
    const reply = await (started ?? this.read(args, this.#signal));
    if (reply.failure?.kind !== 'rate_limit') return reply;
    const seconds = Number(reply.failure.retry_after_seconds ?? (this.ahead > 1 ? 1 : Infinity));
    this.#slowDown();
    if (seconds > MAX_WAIT_SECONDS || !(await sleep(seconds * 1000, true, { signal: this.#signal }).catch(() => false)))
      return reply;
    return this.read(args, this.#signal);
  }

  close(): void {
    this.#stop.abort();
  }

  #slowDown(): void {
    this.ahead = Math.min(this.ahead, 1);
    this.#started.clear();
  }
}

/** The call at the largest page size. A page that the caller named keeps its size, which says where it starts. */
function enlarged(call: Call): CallArguments {
  const paging = call.tool.reply?.paging;
  const place = paging?.in ?? 'query';
  if (!paging?.sizeParameter || (paging.style === 'page' && parameterOf(call, place, paging.parameter) != null))
    return call.args;
  const { sizeParameter: name, maxSize } = paging;
  const size = Math.min(
    MAX_PAGE_SIZE,
    maxSize ?? Math.max(USUAL_PAGE_SIZE, Number(parameterOf(call, place, name)) || 0),
  );
  return accepts(call, place, name, asParameter(call, place, name, size))
    ? withChanges(call, place, { [name]: size })
    : call.args;
}

/** A first page that is the last only because nothing says otherwise, and that has a field which might. */
function mayGoOn({ signs, items, isPositioned }: Page): boolean {
  const isSure = signs.more === false || signs.namesNext || signs.total !== undefined || signs.totalPages !== undefined;
  return (
    !isSure && !isPositioned && items.length > 0 && (signs.hints.onward || (signs.hints.count ?? 0) > items.length)
  );
}

class Walk {
  readonly #reads: Reads;
  readonly #say: Messages['api'];
  /** In place of the tool's own, once the walk has found out which number the first page has. */
  #paging: Paging | undefined;
  /** The page before had a link to the next, so one that has none is the last. */
  #wasLinked = false;

  constructor(
    private readonly tool: ToolDeclaration,
    read: Read,
    options: WalkOptions,
  ) {
    this.#reads = new Reads(read, options.ahead ?? DEFAULT_AHEAD, options.signal);
    this.#say = MESSAGES[options.language].api;
  }

  async *run(given: CallArguments): AsyncGenerator<unknown[]> {
    try {
      let page: Page | undefined = await this.#firstPage(given);
      const tally = new Tally(page, this.#say);
      while (page) {
        tally.add(page);
        const next = this.#argumentsAfter(page, tally);
        this.#wasLinked = page.linked !== undefined;
        if (next) this.#readAhead(page, next);
        if (page.items.length > 0) yield page.items;
        page = next && (await this.#pageAfter(page, next, tally));
      }
      tally.close();
      await this.#readAgain(tally);
    } finally {
      this.#reads.close();
    }
  }

  /** An API may refuse a page size that its contract allows, or answer it with too much. */
  async #firstPage(given: CallArguments): Promise<Page> {
    const args = enlarged({ tool: this.tool, args: given });
    const reply = await this.#reads.take(args);
    const { failure } = reply;
    const isRefused =
      args !== given && failure && (/validation|conflict/.test(failure.kind) || failure.code === 'too_large');
    return isRefused ? this.#pageOf(await this.#reads.take(given), given) : this.#pageOf(reply, args);
  }

  #pageOf(reply: Reply, args: CallArguments): Page {
    if (reply.failure) throw Refusal.from(reply.failure);
    const page = reply.partial ? undefined : pageOf(reply, { tool: this.tool, args }, this.#paging);
    if (!page) throw this.#stuck(reply.partial ? this.#say.openStream : this.#say.notAListing);
    if (page.signs.isIncomplete) throw this.#stuck(this.#say.incompleteListing);
    return page;
  }

  /** Gives `undefined` at the end of the listing. */
  #argumentsAfter(page: Page, tally: Tally): CallArguments | undefined {
    const { saysMore, items, signs, askedSize = 0 } = page;
    // On a first page, a total that equals the items may be only that page's count.
    if (saysMore === undefined && tally.isComplete && (tally.pages > 1 || !page.isDeclared)) return undefined;
    const isAllThereIs =
      signs.total === undefined && (page.isUnpaged || items.length === 0 || (this.#wasLinked && !page.isDeclared));
    if (!(saysMore ?? !isAllThereIs)) {
      if (tally.pages === 1 && mayGoOn(page)) throw this.#stuck(this.#say.noNextPage);
      return undefined;
    }

    const isGuess = page.paging.style === 'page' && page.isPositional && !page.linked && signs.nextNumber === undefined;
    const mayCountFromZero = isGuess && !page.isPositioned && signs.position === undefined && page.canStartAt(0);
    // An API that caps a page may still count pages at the size that was asked for, and skip the rest.
    const size = isGuess && tally.pages === 1 && !page.isPositioned && items.length < askedSize ? items.length : 0;
    const number = mayCountFromZero ? 1 : page.position + 1;
    const step = isGuess ? ((size ? page.stepTo(number, size) : undefined) ?? page.stepTo(number)) : page.stepAfter();
    if (step) return step.args;
    if (saysMore === undefined && tally.isComplete) return undefined;
    throw this.#stuck(this.#say.noNextPage);
  }

  /** Gives `undefined` where the API answers a request past the end with an error, or with the last page again. */
  async #pageAfter(previous: Page, args: CallArguments, tally: Tally): Promise<Page | undefined> {
    const reply = await this.#reads.take(args);
    // Many links forget the call's filters, so they are kept. Some APIs refuse them beside a cursor that holds them.
    const named = previous.linked?.names;
    if (
      reply.status === 400 &&
      named &&
      Object.keys(args.query ?? {}).some((name) => !named.includes(name)) &&
      !previous.isPositional
    )
      return this.#pageAfter(
        previous,
        { ...args, query: pick(args.query ?? {}, (name) => named.includes(name)) },
        tally,
      );
    const inDoubt = previous.saysMore === undefined;
    const isPastEnd = inDoubt && (tally.isComplete || tally.endedShort);
    const wasShort = inDoubt && previous.items.length < (previous.askedSize ?? 0) && previous.signs.total === undefined;
    if ((reply.status === 404 || reply.status === 416) && (isPastEnd || wasShort)) return undefined;
    if (reply.status === 400 && inDoubt && tally.isComplete) return undefined;

    const page = this.#pageOf(reply, args);
    const repeats = tally.repeats(page);
    if (page.paging.style === 'page' && page.position === 1 && !previous.isPositioned) {
      // Page 1 is either the first page again, or the second.
      this.#paging = { ...page.paging, first: repeats ? 1 : 0 };
      const renumbered = this.#pageOf(reply, args);
      if (!repeats) return renumbered;
      const next = this.#argumentsAfter(renumbered, tally);
      return next && this.#pageAfter(renumbered, next, tally);
    }
    return repeats && isPastEnd ? undefined : page;
  }

  /** Numbered pages and offsets can be asked for before the page that leads to them has come, up to a known end. */
  #readAhead(page: Page, next: CallArguments): void {
    const { paging, items, signs, reply, place } = page;
    const allowed = Number(reply.headers['x-ratelimit-remaining'] ?? reply.headers['ratelimit-remaining'] ?? Infinity);
    const ahead = Math.min(this.#reads.ahead, Math.ceil(MAX_BYTES_AHEAD / (reply.size + 1)), allowed > 0 ? allowed : 1);
    if (ahead > 0) this.#reads.start(next);
    if ((paging.style !== 'page' && paging.style !== 'offset') || !page.isPositional || items.length === 0) return;

    const call = { tool: this.tool, args: next };
    const start = Number(parameterOf(call, place, paging.parameter));
    const stride = paging.style === 'page' ? 1 : items.length;
    const pages = signs.totalPages ?? signs.lastPage ?? Math.ceil((signs.total ?? 0) / items.length);
    const end = page.first + pages * stride;
    for (let count = Math.max(1, this.#reads.waiting); count < ahead && start + count * stride < end; count++)
      this.#reads.start(withChanges(call, place, { [paging.parameter]: start + count * stride }));
  }

  /** A record that is removed behind the walk moves an unread one onto a page that was already read. */
  async #readAgain(tally: Tally): Promise<void> {
    const samples = tally.samples();
    if (this.#reads.ahead > 1) for (const { args } of samples) this.#reads.start(args);
    for (const { args, fingerprint } of samples) {
      const page = this.#pageOf(await this.#reads.take(args), args);
      if (identityOf(page.items).fingerprint !== fingerprint) throw changed(this.#say.listingShifted, this.#say);
    }
  }

  #stuck(message: string): Refusal {
    return new Refusal('server', message, this.#say.declarePaging, { code: 'paging' });
  }
}

/** Every page's items, in order, at the largest page size. Throws a `Refusal` rather than give fewer than there are. */
export const pages = (
  tool: ToolDeclaration,
  args: CallArguments,
  read: Read,
  options: WalkOptions,
): AsyncGenerator<unknown[]> => new Walk(tool, read, options).run(args);
