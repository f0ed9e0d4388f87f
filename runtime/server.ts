import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Writable } from 'node:stream';
import { lazy } from './core/async.js';
import type { CompiledApi } from './core/declaration/catalog.js';
import { UsageError } from './core/errors.js';
import { createLog, type Log } from './core/log.js';
import type { HttpOptions, HttpService } from './hosting/http/service.js';
import type { Face } from './transport/face.js';
import { openStdio } from './transport/stdio.js';
import { type WiringOptions, wire } from './wiring.js';

export interface ServerOptions extends WiringOptions, HttpOptions {
  /** How long a stdio client from before 2026-07-28 has to answer a form, before it is given the link. */
  formTimeoutMs?: number;
  /** By default, warnings and errors go to standard error as JSON lines. */
  log?: Log;
}

/** Each server serves in one way: `stdio`, `listen`, or mounted through `fetch` and `handle`. */
export interface OpuntiaServer {
  /** Serves one client. Resolves when its input has ended and the server has closed. */
  stdio(input?: Readable, output?: Writable): Promise<void>;
  /** Gives the address of `/mcp`. Port 0 picks a free one. */
  listen(port: number): Promise<{ url: string }>;
  /** A handler for any framework that speaks web requests. It needs `publicUrl`. */
  fetch(request: Request): Promise<Response>;
  /** A handler for `node:http`, to be mounted before any body parser. It needs `publicUrl`. */
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Takes no new work, waits for the writes in flight, and frees everything. */
  close(): Promise<void>;
}

/** Most clients give up on a call after 60 seconds, and the link must reach them before that. */
const DEFAULT_FORM_TIMEOUT_MS = 45_000;

/** How long a shutdown waits for reads and for `wait_seconds`. A write that is on its way is always waited for. */
const GRACE_MS = 2_000;

/** Input that has ended may be a script's, which is still reading. A client that wants an exit sends a signal too. */
const OWED_ANSWERS_MS = 8_000;

/** Throws a `UsageError` for options that cannot work. */
export function createServer(compiled: CompiledApi, options: ServerOptions = {}): OpuntiaServer {
  const { log = createLog('warn'), formTimeoutMs = DEFAULT_FORM_TIMEOUT_MS } = options;
  const wiring = wire(compiled, options, log);
  let serving: Promise<Face> | undefined;

  function serveBy<F extends Face>(open: () => Promise<F>): Promise<F> {
    if (serving) throw new UsageError('This server is already serving. Create another for a second transport.');
    const face = open();
    serving = face;
    face.catch(() => {
      serving = undefined;
    });
    return face;
  }

  const serveHttp = async (port?: number): Promise<HttpService> =>
    serveBy(async () => (await import('./hosting/http/service.js')).openHttp(wiring, options, port));
  const mounted = lazy(serveHttp);

  const closed = new AbortController();
  const close = lazy(async () => {
    const face = await serving?.catch(() => undefined);
    await face?.drain(GRACE_MS);
    await wiring.closeWrites();
    // The answers of those writes are still on their way out.
    await face?.drain(GRACE_MS / 8);
    await face?.close();
    await wiring.close();
    closed.abort();
  });

  return {
    async stdio(input = process.stdin, output = process.stdout) {
      const face = await serveBy(async () => {
        const { operator } = wiring.openAccess();
        return openStdio({ host: wiring.host, callerOf: () => operator, formTimeoutMs }, input, output, log);
      });
      await new Promise((over) => {
        const finish = lazy(() => face.drain(OWED_ANSWERS_MS).then(over));
        input.once('end', finish).once('close', finish).on('error', over);
        output.on('error', over);
        closed.signal.addEventListener('abort', over);
      });
      await close();
    },
    listen: async (port) => ({ url: (await serveHttp(port)).url }),
    fetch: async (request) => (await mounted()).fetch(request),
    handle: async (request, response) => (await mounted()).handle(request, response),
    close,
  };
}
