// One request on the wire, and the bytes that come back.
import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { Agent, type Dispatcher } from 'undici';
import type { PreparedRequest } from './client.js';
import { MAX_REPLY_BYTES } from './limits.js';

/** The API answered with a status. `damage` says why the body is missing. */
export interface HttpResponse {
  status: number;
  headers: Record<string, string | string[] | undefined>;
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

export type Exchange = HttpResponse | Lost;

export interface ExchangeOptions {
  write: boolean;
  signal?: AbortSignal;
}

const NO_BODY = Buffer.alloc(0);
const MAX_CODINGS = 4;
/** A write that meets a connection which the server is just closing has an unknown outcome. Few close this soon. */
const WRITE_KEEP_ALIVE_MS = 1000;

export function headerOf({ headers }: HttpResponse, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export const originOf = (url: string): string => url.slice(0, url.indexOf('/', 'https://'.length));

/** Undoes a `Content-Encoding`. `unzip` reads both gzip and deflate. */
async function decompressed(response: HttpResponse, codings: string): Promise<HttpResponse> {
  let { body } = response;
  try {
    for (const coding of codings.toLowerCase().split(',', MAX_CODINGS).reverse()) {
      const decode: typeof unzip | false =
        coding.trim() === 'br' ? brotliDecompress : /gzip|deflate/.test(coding) && unzip;
      if (decode && body.length > 0) body = await promisify(decode)(body, { maxOutputLength: MAX_REPLY_BYTES });
    }
    return { ...response, body };
  } catch (error) {
    return { ...response, body: NO_BODY, damage: error instanceof RangeError ? 'size' : 'encoding' };
  }
}

class Collector implements Dispatcher.DispatchHandler {
  private controller?: Dispatcher.DispatchController;
  private response?: HttpResponse;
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

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: HttpResponse['headers']): void {
    if (status >= 200) this.response = { status, headers, body: NO_BODY };
  }

  onResponseData(_: Dispatcher.DispatchController, chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > MAX_REPLY_BYTES) this.stop('reset');
    else this.chunks.push(chunk);
  }

  onResponseEnd(): void {
    const { response, chunks } = this;
    if (!response) {
      this.stop('reset');
      return;
    }
    response.body = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
    const coding = headerOf(response, 'content-encoding');
    this.finish(coding ? decompressed(response, coding) : response);
  }

  onResponseError(_: Dispatcher.DispatchController, error: NodeJS.ErrnoException): void {
    this.stop(this.controller ? 'reset' : 'unreachable', error.code);
  }

  private stop(lost: Lost['lost'], code?: string): void {
    if (this.done) return;
    const damage = this.size > MAX_REPLY_BYTES ? 'size' : 'cut';
    this.finish(this.response ? { ...this.response, damage } : { lost, sent: this.controller !== undefined, code });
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
const createAgent = (options: Agent.Options): Agent => new Agent({ headersTimeout: 0, bodyTimeout: 0, ...options });

export class HttpClient {
  readonly #reads = createAgent({});
  readonly #writes = createAgent({ keepAliveTimeout: WRITE_KEEP_ALIVE_MS, keepAliveMaxTimeout: WRITE_KEEP_ALIVE_MS });

  constructor(private readonly timeoutMs: number) {}

  /** Puts a request on the wire at most once. It never rejects. */
  exchange({ method, url, headers, body }: PreparedRequest, { write, signal }: ExchangeOptions): Promise<Exchange> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve({ lost: 'cancelled', sent: false });
      const origin = originOf(url);
      const request = { origin, path: url.slice(origin.length), method, headers, body, idempotent: !write };
      (write ? this.#writes : this.#reads).dispatch(request, new Collector(resolve, this.timeoutMs, signal));
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.#reads.destroy(), this.#writes.destroy()]);
  }
}
