import { type Log, logFault } from '../../core/log.js';
import type { Host } from '../../tools/host.js';
import type { Face } from '../../transport/face.js';
import { InFlight } from '../../transport/in-flight.js';
import { parseMessage, TOO_LARGE } from '../../transport/message.js';
import type { Access } from '../callers/access.js';
import type { Address } from './address.js';
import { openEndpoint } from './endpoint.js';
import { type Exchange, type Reply, type Route, refusal, toRequest } from './exchange.js';
import { refuseHost, refuseOrigin, refuseRemote } from './guards.js';
import type { JournalState } from './journal-probe.js';
import type { Metrics } from './metrics.js';
import { createRateLimit, DEFAULT_REQUESTS_PER_MINUTE } from './rate-limit.js';

export interface RouterParts {
  host: Host;
  access: Access;
  address: Address;
  metrics: Metrics;
  log: Log;
  rateLimit?: number;
  origin(): string;
  probeJournal(): Promise<JournalState>;
}

export interface Router extends Face {
  route: Route;
}

/** The SDK refuses a longer batch. */
const MAX_BATCH = 100;

export async function openRouter(parts: RouterParts): Promise<Router> {
  const { host, access, address, metrics, log, origin, probeJournal } = parts;
  const { rateLimit = DEFAULT_REQUESTS_PER_MINUTE } = parts;
  const rate = createRateLimit(rateLimit);
  const inFlight = new InFlight<object>();
  // A streamed response is handed over before its call has ended, so calls are waited for as well as requests.
  const call: Host['call'] = (name, given, context) => inFlight.during(context, () => host.call(name, given, context));
  const endpoint = await openEndpoint({ ...host, call }, origin);
  let draining = false;

  /** A replica with no journal still serves reads, so it stays ready and says what it lacks. */
  async function readiness(): Promise<Response> {
    const journal = await probeJournal();
    return Response.json({ status: journal === 'down' ? 'degraded' : 'ready', journal });
  }

  async function withBody(exchange: Exchange, serve: (body: string) => Promise<Reply>): Promise<Reply> {
    const body = await exchange.readBody();
    return body === undefined ? refusal(413, TOO_LARGE) : serve(body);
  }

  async function mcp(exchange: Exchange): Promise<Reply> {
    const admission = await access.authenticate(exchange.headers);
    if ('denial' in admission) return new Response(admission.denial.body, admission.denial);
    const { caller, rateKey } = admission;
    const wait = rateKey ? rate.take(rateKey) : 0;
    if (wait > 0) {
      return refusal(429, `Over the limit of ${rateLimit} requests a minute.`, { 'retry-after': String(wait) });
    }
    return withBody(exchange, (body) => {
      const message = parseMessage(body);
      if (rateKey && Array.isArray(message)) rate.charge(rateKey, message.slice(1, MAX_BATCH).length);
      return endpoint.serve(exchange, message, caller);
    });
  }

  function dispatch(exchange: Exchange, path: string): Reply | Promise<Reply> {
    if (path === '/healthz') return '{"status":"ok"}';
    if (draining) return refusal(503, 'The server is shutting down.', { 'retry-after': '1', connection: 'close' });
    if (path === '/readyz') return readiness();
    const refused = refuseRemote(exchange, address) ?? refuseHost(exchange, address, path === '/metrics');
    if (refused) return refused;
    // A web `Request` can carry neither.
    if (!path.startsWith('/') || exchange.method === 'TRACE') return refusal(400, 'Send a POST to /mcp.');
    if (path === '/mcp') return refuseOrigin(exchange, address) ?? mcp(exchange);
    if (path === '/metrics') return metrics.render();
    return withBody(exchange, (body) => access.fetch(toRequest(exchange, origin(), body)));
  }

  function record(reply: Reply): void {
    const status = typeof reply === 'string' ? 200 : reply.status;
    metrics.answered(status);
    // Clients probe for a GET stream, and a caller over its rate must not flood the log.
    if (status >= 400 && status !== 405 && status !== 429) log.info({ status }, 'request refused');
  }

  return {
    async route(exchange) {
      const path = exchange.url.replace(/(?<=.)\/?(\?.*)?$/, '');
      try {
        const reply = await inFlight.during(exchange, () => dispatch(exchange, path));
        if (path === '/mcp') record(reply);
        return reply;
      } catch (error) {
        return refusal(500, `Internal error: event ${logFault(log, error, {})}.`);
      }
    },
    drain(milliseconds) {
      draining = true;
      return inFlight.drained(milliseconds);
    },
    close: () => endpoint.close(),
  };
}
