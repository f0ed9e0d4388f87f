// Runs inside QuickJS, and gives a script its globals. A script can tamper with all of this, so no limit rests on it.
import Big from 'big.js';
import { installIntl } from './guest-intl.js';
import type { Bridge, Fault, Finished, Layout, Miss, Request, Thrown } from './protocol.js';

export interface Guest {
  start(script: () => Promise<unknown>): void;
  answer(id: number, head: string, json?: string): void;
  /** Ends a script that has nothing left to wait for, or that dropped a rejected promise. */
  abandon(rejected: boolean, reason?: unknown): void;
}

type Answer = { error?: Thrown; layout?: Layout; json?: string };

/** False for what the language itself asks any object for. */
const isOwnName = (key: string | symbol): key is string =>
  typeof key === 'string' && key !== 'then' && key !== 'toJSON' && !(key in Object.prototype);

const lineOf = (error: unknown): number | undefined =>
  Number(/script\.js:(\d+)/.exec((error as Error | undefined)?.stack ?? '')?.[1]) || undefined;

const faultError = (fault: Fault): Error => Object.assign(new TypeError(fault.fault), { fault });

function faultOf(error: unknown): Fault {
  const line = lineOf(error);
  if (!(error instanceof Error)) return { fault: 'thrown', error: { message: textOf(error) } };
  const { name, message, fault, ...details } = error as Error & { fault?: Fault };
  return fault ? Object.assign(fault, { line }) : { fault: 'thrown', error: { name, message, line, details } };
}

function printable(_key: string, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw faultError({ fault: 'notANumber' });
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Promise || Symbol.asyncIterator in value) throw faultError({ fault: 'notAwaited' });
  if (value instanceof Error) return { ...value, message: value.message };
  if (value instanceof Map) return Object.fromEntries(value);
  return !Array.isArray(value) && Symbol.iterator in value ? [...(value as Iterable<unknown>)] : value;
}

const jsonOf = (value: unknown): string => JSON.stringify(value, printable);
const textOf = (value: unknown): string => (typeof value === 'object' ? jsonOf(value) : String(value));

function installDecimal(): void {
  // No exponent in what it prints.
  Object.assign(Big, { NE: -1e6, PE: 1e6 });
  // By default `a + b` would join two texts, and `a > b` would compare them.
  Object.defineProperty(Big.prototype, Symbol.toPrimitive, {
    value(this: Big, hint: string): string | number {
      if (hint === 'default') throw faultError({ fault: 'decimalOperator' });
      return hint === 'number' ? this.toNumber() : this.toString();
    },
  });
  Object.assign(globalThis, { Decimal: Big });
}

/** Notes each field that a script asks an API's object for in vain. The fields that are there cost nothing. */
class Misses {
  readonly #found = new Map<string, Miss | undefined>();
  readonly #prototypes: object[] = [];
  readonly #words: Set<string>;

  constructor(code: string) {
    this.#words = new Set(code.match(/[\p{L}\p{N}_$]+/gu));
  }

  watch(value: unknown, layout: Layout): void {
    if (typeof value !== 'object' || value === null) return;
    if (Array.isArray(value)) {
      for (const item of value) this.watch(item, layout);
      return;
    }
    const children = layout[1];
    for (const key in children) this.watch((value as Record<string, unknown>)[key], children[key] as Layout);
    Object.setPrototypeOf(value, this.#prototypes[layout[0]] ?? this.#watcherOf(layout[0]));
  }

  list(): Miss[] {
    return [...this.#found.values()].filter((miss) => miss !== undefined);
  }

  #watcherOf(place: number): object {
    const traps: ProxyHandler<object> = {
      get: (plain, key, receiver) => {
        // A key that is not in the code was worked out from data, and is no slip of spelling.
        const isWritten = isOwnName(key) && this.#words.has(key);
        if (isWritten && !this.#found.has(`${place} ${key}`))
          this.#found.set(`${place} ${key}`, [place, key, lineOf(new Error())]);
        return Reflect.get(plain, key, receiver);
      },
      set: (plain, key, value, receiver) => {
        this.#found.set(`${place} ${String(key)}`, undefined);
        return Reflect.set(plain, key, value, receiver);
      },
    };
    this.#prototypes[place] = new Proxy({}, traps);
    return this.#prototypes[place];
  }
}

async function collect(items: AsyncIterable<unknown> | Iterable<unknown>): Promise<unknown[]> {
  const all: unknown[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export function install(bridge: Bridge, code: string): Guest {
  const misses = new Misses(code);
  const waiting = new Map<number, (answer: Answer) => void>();
  const writes: Finished['writes'] = [];
  const saves: Promise<void>[] = [];
  let lastId = 0;
  let openListings = 0;
  /** Answers that some code is waiting for. Any that is left at the end means a missing `await`. */
  let awaited = 0;

  function ask(request: Request): Promise<Answer> {
    const id = ++lastId;
    bridge.request(id, JSON.stringify(request));
    return new Promise((answer) => waiting.set(id, answer));
  }

  /** `origin` was made where the script called, and so has its line. */
  async function dataOf(asked: Promise<Answer>, origin: Error): Promise<unknown> {
    awaited++;
    const { error, layout, json } = await asked;
    awaited--;
    if (error) throw Object.assign(origin, error.details, { message: error.message });
    const data = json === undefined ? undefined : JSON.parse(json);
    if (layout) misses.watch(data, layout);
    return data;
  }

  async function* itemsOf(tool: string, args: string, origin: Error): AsyncGenerator<unknown> {
    const request = { type: 'page', listing: ++lastId, tool, args } as const;
    openListings++;
    try {
      for (let next = ask(request); ; ) {
        const items = (await dataOf(next, origin)) as unknown[] | undefined;
        if (!items) break;
        // The host makes the next page ready while this one is worked through.
        next = ask(request);
        for (const item of items) yield item;
      }
      openListings--;
    } finally {
      bridge.leave(request.listing);
    }
  }

  function readerOf(tool: string): object {
    const read = (args = {}): Promise<unknown> => dataOf(ask({ type: 'read', tool, args: jsonOf(args) }), new Error());
    function all(args = {}): AsyncGenerator<unknown> {
      const items = itemsOf(tool, jsonOf(args), new Error());
      // To await a listing gives its items in an array.
      const then: Promise<unknown[]>['then'] = (...handlers) => collect(items).then(...handlers);
      return Object.assign(items, { then, toArray: () => collect(items) });
    }
    return Object.assign(read, { all });
  }

  function save(name: string, rows: AsyncIterable<unknown> | Iterable<unknown>): Promise<void> {
    const write = (all: unknown): void => bridge.save(String(name), jsonOf(all ?? null));
    if (!(Symbol.asyncIterator in Object(rows))) return Promise.resolve(write(rows));
    saves.push(collect(rows).then(write));
    return saves.at(-1) as Promise<void>;
  }

  const log = (...values: unknown[]): void => bridge.log(values.map(textOf).join(' '));

  installDecimal();
  installIntl(bridge);
  Object.assign(globalThis, {
    // A name that is no tool still goes to the host, which knows why: it may be disabled, or out of the caller's scopes.
    api: new Proxy({}, { get: (plain, name) => (isOwnName(name) ? readerOf(name) : Reflect.get(plain, name)) }),
    plan: { add: (tool: string, args = {}) => void writes.push([String(tool), jsonOf(args), lineOf(new Error())]) },
    save,
    console: { log, info: log, warn: log, error: log },
  });

  async function run(script: () => Promise<unknown>): Promise<Finished | Fault> {
    const value = await script();
    await Promise.all(saves);
    if (awaited > 0) return { fault: 'notAwaited' };
    return { result: jsonOf(value), complete: openListings === 0, writes };
  }
  const end = (ending: Finished | Fault): void => bridge.end(JSON.stringify({ misses: misses.list(), ...ending }));

  return {
    start: (script) => void run(script).catch(faultOf).then(end),
    answer(id, head, json) {
      waiting.get(id)?.({ ...JSON.parse(head), json });
      waiting.delete(id);
    },
    abandon: (rejected, reason) => end(rejected ? faultOf(reason) : { fault: 'neverEnds' }),
  };
}
