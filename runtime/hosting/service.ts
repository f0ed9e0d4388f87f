// A server's HTTP side: its routes, in the order of their checks. A stdio server never loads this folder.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { UsageError } from '../core/errors.js';
import { type Log, logFault } from '../core/log.js';
import type { Services } from '../tools/services.js';
import { InFlight, parseMessage, type Serving } from '../transport/json-rpc.js';
import { type Access, type AccessParts, type AccessSettings, createAccess } from './access.js';
import {
  type Address,
  type AddressOptions,
  localOrigin,
  refuseHost,
  refuseOrigin,
  refuseRemote,
  resolveAddress,
} from './address.js';
import { Endpoint } from './endpoint.js';
import {
  type HttpRequest,
  type HttpResponse,
  type Listener,
  METADATA_PATH,
  openListener,
  refusal,
  serveFetch,
  serveNode,
  toRequest,
} from './http.js';
import { ANONYMOUS, allowanceOf, Bodies, MIB, OPERATOR, RateLimit, Turns } from './limits.js';
import { createJournalProbe, type JournalState, Metrics } from './metrics.js';

export interface HttpOptions extends AddressOptions, AccessSettings {
  /** Requests a minute for each caller, where callers authenticate. */
  rateLimit?: number;
}

/** The SDK refuses a longer batch. */
const MAX_BATCH = 100;
/** A large body holds the event loop while it is parsed, so this much of them uses up a caller's rate. */
const MIB_A_MINUTE = 512;

export class HttpService implements Serving {
  readonly #access: Access;
  readonly #metrics: Metrics;
  readonly #services: Services;
  readonly #log: Log;
  readonly #address: Address;
  readonly #endpoint: Endpoint;
  readonly #rate: RateLimit;
  readonly #probeJournal: () => Promise<JournalState>;
  readonly #inFlight = new InFlight<object>();
  readonly #turns = new Turns();
  readonly #bodies = new Bodies();
  #listener: Listener | undefined;
  #draining = false;

  constructor(parts: Omit<AccessParts, 'origin'>, options: HttpOptions) {
    const { services } = parts;
    const { operations, writes } = services;
    this.#services = services;
    this.#log = services.log;
    this.#address = resolveAddress(options);
    this.#access = createAccess({ ...parts, origin: this.#origin }, options, this.#address.exposed);
    this.#probeJournal = createJournalProbe(operations.readOnly ? undefined : async () => (await writes()).ready());
    this.#metrics = new Metrics(operations.catalog);
    services.observer = this.#metrics;
    services.links = this.#access.approvals;
    services.isHosted = true;
    this.#endpoint = new Endpoint(parts.registry);
    this.#rate = new RateLimit(options.rateLimit);
  }

  /** With no port, the service is mounted in someone else's server. */
  async open(port?: number): Promise<void> {
    const address = this.#address;
    const { publicOrigin: publicUrl } = address;
    if (port === undefined && !publicUrl) {
      throw new UsageError('To mount the server in your own, give `publicUrl`: the origin at which it is reached.');
    }
    if (port !== undefined) this.#listener = await openListener(address.host, port, this.handle);
    const { name: api, version } = this.#services.api;
    const { environment } = this.#services.client.target;
    this.#log.info({ url: this.url, publicUrl, api, version, environment, callers: this.#access.mode }, 'listening');
    if (address.exposed) {
      if (!publicUrl)
        this.#log.warn({ origin: this.#origin() }, 'approval links use this origin until --public-url is set');
      // A journal that cannot be used logs why, which the operator should read now and not at the first write.
      void this.#probeJournal();
    }
  }

  /** The address of `/mcp`. */
  get url(): string {
    return `${this.#listener ? localOrigin(this.#address, this.#listener.port) : this.#origin()}/mcp`;
  }

  readonly handle = (request: IncomingMessage, response: ServerResponse): Promise<void> =>
    serveNode(this.#route, request, response);

  fetch(request: Request): Promise<Response> {
    return serveFetch(this.#route, request);
  }

  async drain(milliseconds: number): Promise<void> {
    this.#draining = true;
    await Promise.all([this.#inFlight.drained(milliseconds), this.#endpoint.calls.drained(milliseconds)]);
  }

  async close(): Promise<void> {
    await this.#endpoint.close();
    await this.#listener?.close();
    this.#access.approvals.close();
  }

  readonly #origin = (): string => this.#address.publicOrigin ?? localOrigin(this.#address, this.#listener?.port ?? 0);

  readonly #route = async (incoming: HttpRequest): Promise<HttpResponse> => {
    const path = incoming.url.replace(/(?<=.)\/?(\?.*)?$/, '');
    try {
      const response = await this.#inFlight.during(incoming, () => this.#dispatch(incoming, path));
      if (path === '/mcp') this.#record(typeof response === 'string' ? 200 : response.status);
      return response;
    } catch (error) {
      return refusal(500, `Internal error: event ${logFault(this.#log, error, {})}.`);
    }
  };

  #dispatch(incoming: HttpRequest, path: string): HttpResponse | Promise<HttpResponse> {
    const address = this.#address;
    if (path === '/healthz') return '{"status":"ok"}';
    if (this.#draining)
      return refusal(503, 'The server is shutting down.', { 'retry-after': '1', connection: 'close' });
    if (path === '/readyz') return this.#readiness();
    const refused = refuseRemote(incoming, address) ?? refuseHost(incoming, address, path === '/metrics');
    if (refused) return refused;
    // A web `Request` can carry neither.
    if (!path.startsWith('/') || incoming.method === 'TRACE') return refusal(400, 'Send a POST to /mcp.');
    if (path === '/mcp') return refuseOrigin(incoming, address) ?? this.#mcp(incoming);
    if (path === '/metrics') return this.#probeJournal().then((journal) => this.#metrics.render(journal));
    if (this.#access.oauth && path.replace(/\/mcp$/, '') === METADATA_PATH) {
      // Clients that run in a browser read it too.
      const headers = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };
      return this.#access.oauth().then(async (oauth) => Response.json(await oauth.metadata(), { headers }));
    }
    return this.#page(incoming);
  }

  /** A replica with no journal still serves reads, so it stays ready and says what it lacks. */
  async #readiness(): Promise<Response> {
    const journal = await this.#probeJournal();
    return Response.json({ status: journal === 'down' ? 'degraded' : 'ready', journal });
  }

  async #mcp(incoming: HttpRequest): Promise<HttpResponse> {
    const authenticated = await this.#access.authenticate(incoming.headers);
    if (authenticated instanceof Response) return authenticated;
    const { caller, rateKey } = authenticated;
    const wait = rateKey ? this.#rate.take(rateKey) : 0;
    if (wait > 0) {
      return refusal(429, `Over the limit of ${this.#rate.perMinute} requests a minute.`, {
        'retry-after': String(wait),
      });
    }
    const allowance = rateKey ? allowanceOf(rateKey) : this.#access.mode === 'operator' ? OPERATOR : ANONYMOUS;
    const body = await this.#bodies.read(incoming, allowance);
    if (typeof body !== 'string') return body;
    const message = parseMessage(body);
    if (rateKey) {
      const batched = Array.isArray(message) ? message.slice(1, MAX_BATCH).length : 0;
      this.#rate.charge(rateKey, batched + Math.floor(body.length / MIB) * (this.#rate.perMinute / MIB_A_MINUTE));
    }
    const turn = allowance === OPERATOR ? undefined : () => this.#turns.take(allowance.key);
    const lacking = this.#access.oauth && (await this.#access.oauth()).refuseScopes(message, caller);
    return lacking ?? this.#endpoint.serve(incoming, message, { caller, turn }, this.#origin);
  }

  async #page(incoming: HttpRequest): Promise<Response> {
    const body = await this.#bodies.read(incoming, ANONYMOUS);
    return typeof body === 'string' ? this.#access.approvals.fetch(toRequest(incoming, this.#origin(), body)) : body;
  }

  #record(status: number): void {
    this.#metrics.answered(status);
    // Clients probe for a GET stream, and a caller over its rate must not flood the log.
    if (status >= 400 && status !== 405 && status !== 429) this.#log.info({ status }, 'request refused');
  }
}
