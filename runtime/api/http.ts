// One request on the wire, and the bytes that come back.
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import type { Dispatcher } from 'undici';
import type { PreparedRequest } from './client.js';
import type { Network } from './connection.js';
import { MAX_REPLY_BYTES, ReplyBudget } from './limits.js';
import { createDispatcher } from './network.js';

/** The API answered with a status. `damage` says why the body is missing, but `open` has what a stream gave so far. */
export interface HttpResponse {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
  damage?: 'cut' | 'size' | 'encoding' | 'open' | 'busy';
}

/** No status came. */
export interface Lost {
  lost: 'unreachable' | 'certificate' | 'proxy' | 'reset' | 'timeout' | 'cancelled';
  /** False only when no byte of the request was written. */
  sent: boolean;
  /** The system's own code, such as `ECONNREFUSED`. */
  code?: string;
}

export type Exchange = HttpResponse | Lost;

export interface ExchangeOptions {
  write: boolean;
  /** Whose share of the server's memory the reply takes. */
  callerId?: string;
  /** A redirect has led to another origin, which is not shown the client certificate. */
  foreign?: boolean;
  signal?: AbortSignal;
}

const NO_BODY = Buffer.alloc(0);
const MAX_CODINGS = 4;
/** A write that meets a connection which the server is just closing has an unknown outcome. Few close this soon. */
const WRITE_KEEP_ALIVE_MS = 1000;
/** How long a read listens to an event stream, which may never end. */
const LISTEN_MS = 5000;
const STREAM_TYPE = /event-stream|ndjson|jsonl|json-seq|stream\+json/i;
const TLS_FAULT = /CERT|^ERR_(SSL|TLS)_|^UNABLE_TO_|^EPROTO$/;

export function headerOf({ headers }: HttpResponse, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export const originOf = (url: string): string => url.slice(0, url.indexOf('/', 'https://'.length));

/** Undoes a `Content-Encoding`. It does so at once, so that inflated bodies never pile up. */
function withBody(response: HttpResponse, chunks: Buffer[]): HttpResponse {
  let body = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
  const codings = headerOf(response, 'content-encoding')?.toLowerCase().split(',', MAX_CODINGS) ?? [];
  try {
    for (const coding of body.length > 0 ? codings.reverse() : []) {
      const isBrotli = coding.trim() === 'br';
      if (!isBrotli && !/gzip|deflate/.test(coding)) continue;
      // A stream that is still open has no end mark.
      const flush = isBrotli ? constants.BROTLI_OPERATION_FLUSH : constants.Z_SYNC_FLUSH;
      const options = { maxOutputLength: MAX_REPLY_BYTES, ...(response.damage === 'open' && { finishFlush: flush }) };
      body = (isBrotli ? brotliDecompressSync : unzipSync)(body, options);
    }
    return { ...response, body };
  } catch (error) {
    return { ...response, damage: error instanceof RangeError ? 'size' : 'encoding' };
  }
}

/** Why no status came. undici words a proxy's refusal in the message, and the system names the address that failed. */
function causeOf(
  error: NodeJS.ErrnoException & { hostname?: string; port?: number },
  proxies: URL[],
): Lost['lost'] | undefined {
  const { code = '', message, hostname, port } = error;
  const isProxy = (url: URL): boolean => url.hostname === hostname || (port !== undefined && url.port === String(port));
  if (TLS_FAULT.test(code)) return 'certificate';
  return /\bproxy\b/i.test(message) || proxies.some(isProxy) ? 'proxy' : undefined;
}

class Collector implements Dispatcher.DispatchHandler {
  private controller?: Dispatcher.DispatchController;
  private response?: HttpResponse;
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private done = false;
  private readonly timer: NodeJS.Timeout;
  private listening?: NodeJS.Timeout;
  private readonly cancel = (): void => this.stop('cancelled');

  constructor(
    private readonly resolve: (exchange: Exchange) => void,
    timeoutMs: number,
    private readonly options: ExchangeOptions,
    private readonly proxies: URL[],
    private readonly share: ReturnType<ReplyBudget['open']>,
  ) {
    this.timer = setTimeout(() => this.stop('timeout'), timeoutMs);
    options.signal?.addEventListener('abort', this.cancel);
  }

  /** undici calls this just before it writes. It would call it again to resend, which is never allowed. */
  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (this.done || this.controller) controller.abort(new Error('the request may not be sent now'));
    else this.controller = controller;
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: HttpResponse['headers']): void {
    if (status < 200) return;
    this.response = { status, headers, body: NO_BODY };
    if (!this.options.write && headerOf(this.response, 'content-type')?.includes('event-stream'))
      this.listening = setTimeout(() => this.stop('timeout'), LISTEN_MS);
  }

  onResponseData(_: Dispatcher.DispatchController, chunk: Buffer): void {
    this.size += chunk.length;
    if (this.done) return;
    if (this.size > MAX_REPLY_BYTES) this.stop('reset', 'size');
    else if (!this.share.take(chunk.length)) this.stop('reset', 'busy');
    else this.chunks.push(chunk);
  }

  onResponseEnd(): void {
    if (this.response) this.finish(withBody(this.response, this.chunks));
    else this.stop('reset');
  }

  onResponseError(_: Dispatcher.DispatchController, error: NodeJS.ErrnoException): void {
    this.stop(causeOf(error, this.proxies) ?? (this.controller ? 'reset' : 'unreachable'), 'cut', error.code);
  }

  private stop(lost: Lost['lost'], damage: HttpResponse['damage'] = 'cut', code?: string): void {
    if (this.done) return;
    const { response } = this;
    if (!response) this.finish({ lost, sent: this.controller !== undefined, code });
    else if (lost === 'timeout' && STREAM_TYPE.test(headerOf(response, 'content-type') ?? ''))
      this.finish(withBody({ ...response, damage: 'open' }, this.chunks));
    else this.finish({ ...response, damage });
    this.controller?.abort(new Error(lost));
  }

  private finish(exchange: Exchange): void {
    this.done = true;
    this.chunks.length = 0;
    this.share.release();
    clearTimeout(this.timer);
    clearTimeout(this.listening);
    this.options.signal?.removeEventListener('abort', this.cancel);
    this.resolve(exchange);
  }
}

/** undici's own timeouts are off, since one deadline of ours covers the whole exchange. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

export class HttpClient {
  readonly #dispatchers: Record<'read' | 'write' | 'foreign', Dispatcher>;
  readonly #proxies: URL[];
  readonly #budget = new ReplyBudget();

  constructor(
    network: Network,
    private readonly timeoutMs: number,
  ) {
    const keptBriefly = { keepAliveTimeout: WRITE_KEEP_ALIVE_MS, keepAliveMaxTimeout: WRITE_KEEP_ALIVE_MS };
    this.#dispatchers = {
      read: createDispatcher(network, NO_TIMEOUTS),
      write: createDispatcher(network, { ...NO_TIMEOUTS, ...keptBriefly }),
      foreign: createDispatcher({ ...network, certificate: undefined }, NO_TIMEOUTS),
    };
    this.#proxies = [network.httpProxy, network.httpsProxy].flatMap((proxy) => (proxy ? new URL(proxy) : []));
  }

  /** Puts a request on the wire at most once. It never rejects. */
  exchange({ method, url, headers, body }: PreparedRequest, options: ExchangeOptions): Promise<Exchange> {
    const { write, foreign, signal, callerId = '' } = options;
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve({ lost: 'cancelled', sent: false });
      const origin = originOf(url);
      const request = { origin, path: url.slice(origin.length), method, headers, body, idempotent: !write };
      const collector = new Collector(resolve, this.timeoutMs, options, this.#proxies, this.#budget.open(callerId));
      this.#dispatchers[foreign ? 'foreign' : write ? 'write' : 'read'].dispatch(request, collector);
    });
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#dispatchers).map((dispatcher) => dispatcher.destroy()));
  }
}
