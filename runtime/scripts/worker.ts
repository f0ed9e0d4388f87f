// The thread that runs scripts, one at a time, each in a new QuickJS engine. It holds no credential and reads no file.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { type HostFunction, JSException, type JSValueHandle, QuickJS, type QuickJSOptions } from 'quickjs-wasi';
import { fileOf } from './file-formats.js';
import { Locale } from './locale.js';
import {
  type Bridge,
  type Fault,
  FILE_NAME,
  type Finished,
  type FromWorker,
  type Job,
  LIMITS,
  type Limit,
  type Response,
  type SavedFile,
  type ToWorker,
} from './protocol.js';

/** The bundler fills these in: the engine in base64, and `guest.ts` as a script that defines `guest`. */
declare const QUICKJS_WASM: string;
declare const GUEST_CODE: string;

/** An engine's memory is given back only when its thread ends. */
const REUSABLE_BYTES = 64 * 1024 * 1024;
const REQUESTS_AT_ONCE = 8;
const MAX_LOG_LENGTH = 2000;

const host = parentPort as MessagePort;
const post = (message: FromWorker): void => host.postMessage(message);
const wasm = Buffer.from(QUICKJS_WASM, 'base64');

/** One script in its engine. What the engine hands out is untrusted, and is counted here before the host sees it. */
class Run {
  readonly #job: Job;
  readonly #locale: Locale;
  readonly #used: Partial<Record<Limit, number>> = {};
  readonly #files = new Map<string, SavedFile>();
  /** Requests wait here, so that a script which never takes its answers cannot pile them up. */
  readonly #queued: FromWorker[] = [];
  readonly #rejections = new Map<string, JSValueHandle>();
  #inFlight = 0;
  #log = '';
  #ending?: Finished | Fault;
  #vm!: QuickJS;
  #guest!: JSValueHandle;
  #isOver = false;

  constructor(job: Job) {
    this.#job = job;
    this.#locale = new Locale(job.language, job.timeZone);
  }

  async start(): Promise<void> {
    const { code } = this.#job;
    const options: QuickJSOptions = {
      wasm,
      memoryLimit: LIMITS.memoryBytes,
      interruptHandler: () => this.#ending !== undefined,
      timezoneOffset: (seconds) => -this.#locale.offsetMinutes(seconds * 1000),
      onUnhandledRejection: (promise, reason, isHandled) => {
        if (isHandled) this.#rejections.delete(String(promise.identity));
        else this.#rejections.set(String(promise.identity), reason.dup());
      },
    };
    const vm = await QuickJS.create(options);
    this.#vm = vm;
    this.#step(() => {
      const install = vm.evalCode(`(() => {${GUEST_CODE}; return guest.install})()`, 'guest.js');
      this.#guest = vm.callFunction(install, vm.undefined, this.#bridge(), vm.newString(code));
      // On one line with the code, so that an error's line is the script's own.
      this.#call('start', vm.evalCode(`(async function () {${code}\n})`, 'script.js'));
    });
  }

  answer(id: number, response: Response): void {
    if (this.#isOver) return;
    const vm = this.#vm;
    const { json, ...head } = response as { json?: string };
    this.#inFlight--;
    this.#step(() => {
      const text = json === undefined ? vm.undefined : vm.newString(json);
      this.#call('answer', vm.newNumber(id), vm.newString(JSON.stringify(head)), text);
    });
  }

  #call(method: string, ...values: JSValueHandle[]): void {
    this.#guest.getProp(method).consume((run) => this.#vm.callFunction(run, this.#vm.undefined, ...values).dispose());
    for (const value of values) value.dispose();
    this.#vm.executePendingJobs();
  }

  /** Lets the script run until it must wait, and then ends it if it is done or can go no further. */
  #step(work: () => void): void {
    try {
      work();
      const [dropped] = this.#rejections.values();
      const isStuck = !this.#ending && this.#inFlight === 0;
      if (dropped && (isStuck || (this.#ending && !('fault' in this.#ending)))) {
        this.#ending = undefined;
        this.#call('abandon', this.#vm.true, dropped);
      } else if (isStuck && this.#queued.length === 0) this.#call('abandon', this.#vm.false);
    } catch (error) {
      this.#ending ??= faultOf(error);
    }
    if (this.#ending) this.#end(this.#ending);
    else this.#send();
  }

  #send(): void {
    for (; this.#inFlight < REQUESTS_AT_ONCE && this.#queued.length > 0; this.#inFlight++)
      post(this.#queued.shift() as FromWorker);
  }

  #end(ending: Finished | Fault): void {
    this.#isOver = true;
    const spent = 'fault' in ending || this.#vm.getLinearMemorySize() > REUSABLE_BYTES;
    const files = 'fault' in ending ? [] : [...this.#files.values()];
    post({ ending: { ...ending, files, log: this.#log }, spent });
  }

  /** Past a limit the script is interrupted, which it cannot catch. */
  #spend(limit: Limit, amount: number): boolean {
    this.#used[limit] = (this.#used[limit] ?? 0) + amount;
    if (this.#used[limit] > LIMITS[limit]) this.#ending ??= { fault: 'limit', limit };
    return this.#ending === undefined;
  }

  #save(name: string, json: string): void {
    if (!this.#spend('files', 1) || !this.#spend('fileBytes', json.length)) return;
    const rows = JSON.parse(json);
    if (!FILE_NAME.test(name) || this.#files.has(name.toLowerCase())) this.#ending = { fault: 'fileName', name };
    else if (!Array.isArray(rows)) this.#ending = { fault: 'fileRows', name };
    else this.#files.set(name.toLowerCase(), { name, rows: rows.length, bytes: fileOf(name, rows, this.#locale) });
  }

  #bridge(): JSValueHandle {
    const vm = this.#vm;
    const bridge: Bridge = {
      request: (id, request) => {
        if (!this.#spend('argumentBytes', request.length)) return;
        if (this.#queued.push({ id, request: JSON.parse(request) }) > LIMITS.requests)
          this.#spend('requests', Infinity);
        this.#send();
      },
      leave: (listing) => void (this.#spend('argumentBytes', 1000) && post({ left: listing })),
      save: (name, rows) => this.#save(name, rows),
      log: (line) => {
        this.#log += `${line}\n`.slice(0, MAX_LOG_LENGTH - this.#log.length);
      },
      intl: (call) => JSON.stringify(this.#locale.call(JSON.parse(call))),
      end: (json) => {
        if (this.#spend('argumentBytes', json.length)) this.#ending = JSON.parse(json);
      },
    };
    const handle = vm.newObject();
    for (const [name, method] of Object.entries(bridge)) {
      const run: HostFunction = (...given) => {
        const result = method(...given.map((value) => (value.isNumber ? value.toNumber() : value.toString())));
        return typeof result === 'string' ? vm.newString(result) : vm.undefined;
      };
      vm.setProp(handle, name, vm.newFunction(name, run));
    }
    return handle;
  }
}

/** What the script could not catch: bad syntax, or the end of its memory or its stack. */
function faultOf(error: unknown): Fault {
  const { name, message, stack = '' } = error as Error;
  if (/out of memory|allocat/i.test(message)) return { fault: 'limit', limit: 'memoryBytes' };
  const line = error instanceof JSException ? Number(/script\.js:(\d+)/.exec(stack)?.[1]) || undefined : undefined;
  return { fault: 'thrown', error: { name, message, line } };
}

let run: Run | undefined;
host.on('message', (message: ToWorker) => {
  if ('id' in message) return run?.answer(message.id, message.response);
  run = new Run(message.job);
  void run.start();
});
