import type { Agent, Dispatcher } from 'undici';
// @ts-expect-error: this file has no types of its own. It loads in a third of the time that all of undici takes.
import UntypedAgent from 'undici/lib/dispatcher/agent.js';
import { MAX_REPLY_BYTES } from '../limits.js';
import type { PreparedRequest } from '../port.js';
import { decompress } from './decompress.js';

export type ReplyHeaders = Record<string, string | string[] | undefined>;

/** The API answered with a status. `damage` says why the body is missing. */
export interface Reply {
  status: number;
  headers: ReplyHeaders;
  body: Buffer;
  damage?: 'cut' | 'size' | 'encoding';
}

/** No status came. */
export interface Lost {
  lost: 'unreachable' | 'reset' | 'timeout' | 'cancelled';
  /** False only when no byte of the request was written. */
  sent: boolean;
  /** The system's own code, such as `ECONNREFUSED`. */
  code?: string;
}

export type Exchange = Reply | Lost;

export interface ExchangeOptions {
  write: boolean;
  signal?: AbortSignal;
}

export interface Transport {
  /** Puts a request on the wire at most once. It never rejects. */
  exchange(request: PreparedRequest, options: ExchangeOptions): Promise<Exchange>;
  close(): Promise<void>;
}

const NO_BODY = Buffer.alloc(0);
/** A write that meets a connection which the server is just closing has an unknown outcome. Few close this soon. */
const WRITE_KEEP_ALIVE_MS = 1000;

export function headerOf({ headers }: Reply, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export const originOf = (url: string): string => url.slice(0, url.indexOf('/', 'https://'.length));

async function decompressed(reply: Reply, codings: string): Promise<Reply> {
  try {
    return { ...reply, body: await decompress(reply.body, codings) };
  } catch (error) {
    return { ...reply, body: NO_BODY, damage: error instanceof RangeError ? 'size' : 'encoding' };
  }
}

class Collector implements Dispatcher.DispatchHandler {
  private controller?: Dispatcher.DispatchController;
  private reply?: Reply;
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private done = false;
  private readonly timer: NodeJS.Timeout;
  private readonly cancel = (): void => this.stop('cancelled');

  constructor(
    private readonly resolve: (exchange: Exchange | Promise<Exchange>) => void,
    timeoutMs: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.timer = setTimeout(() => this.stop('timeout'), timeoutMs);
    signal?.addEventListener('abort', this.cancel);
  }

  /** undici calls this just before it writes. It would call it again to resend, which is never allowed. */
  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (this.done || this.controller) controller.abort(new Error('the request may not be sent now'));
    else this.controller = controller;
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: ReplyHeaders): void {
    if (status >= 200) this.reply = { status, headers, body: NO_BODY };
  }

  onResponseData(_: Dispatcher.DispatchController, chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > MAX_REPLY_BYTES) this.stop('reset');
    else this.chunks.push(chunk);
  }

  onResponseEnd(): void {
    const { reply, chunks } = this;
    if (!reply) {
      this.stop('reset');
      return;
    }
    reply.body = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
    const coding = headerOf(reply, 'content-encoding');
    this.finish(coding ? decompressed(reply, coding) : reply);
  }

  onResponseError(_: Dispatcher.DispatchController, error: NodeJS.ErrnoException): void {
    this.stop(this.controller ? 'reset' : 'unreachable', error.code);
  }

  private stop(lost: Lost['lost'], code?: string): void {
    if (this.done) return;
    const damage = this.size > MAX_REPLY_BYTES ? 'size' : 'cut';
    this.finish(this.reply ? { ...this.reply, damage } : { lost, sent: this.controller !== undefined, code });
    this.controller?.abort(new Error(lost));
  }

  private finish(exchange: Exchange | Promise<Exchange>): void {
    this.done = true;
    clearTimeout(this.timer);
    this.signal?.removeEventListener('abort', this.cancel);
    this.resolve(exchange);
  }
}

/** undici's own timeouts are off, since one deadline of ours covers the whole exchange. */
const createAgent = (options: Agent.Options): Agent =>
  new UntypedAgent({ headersTimeout: 0, bodyTimeout: 0, ...options });

export function createTransport(timeoutMs: number): Transport {
  const reads = createAgent({});
  const writes = createAgent({
    keepAliveTimeout: WRITE_KEEP_ALIVE_MS,
    keepAliveMaxTimeout: WRITE_KEEP_ALIVE_MS,
  });

  return {
    exchange: ({ method, url, headers, body }, { write, signal }) =>
      new Promise((resolve) => {
        if (signal?.aborted) return resolve({ lost: 'cancelled', sent: false });
        const origin = originOf(url);
        const request = { origin, path: url.slice(origin.length), method, headers, body, idempotent: !write };
        (write ? writes : reads).dispatch(request, new Collector(resolve, timeoutMs, signal));
      }),
    close: async () => void (await Promise.all([reads.destroy(), writes.destroy()])),
  };
}
