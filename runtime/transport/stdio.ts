// One client on standard input and output.
import type { Readable, Writable } from 'node:stream';
import type { ClientCapabilities, JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { lazy } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import { isObject, type JsonObject, stringifyJson } from '../core/json.js';
import type { Log } from '../core/log.js';
import type { Registry } from '../tools/registry.js';
import type { ToolCall } from './calls.js';
import { handshakeIn, isId, type PlainRequest, plainRequestIn, respondTo, toolCallIn } from './direct.js';
import { InFlight, MAX_MESSAGE_BYTES, type Serving, TOO_LARGE } from './json-rpc.js';
import { lineReader, writeLine } from './lines.js';
import type { ToolServer } from './mcp-server.js';

/** With this much of its requests unanswered, the client waits for the server to read on. */
const MAX_UNANSWERED_BYTES = 2 * MAX_MESSAGE_BYTES;

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const NOT_A_MESSAGE = 'The line is not one JSON-RPC 2.0 message.';

interface StdioOptions {
  registry: Registry;
  caller: Caller;
  log: Log;
  patienceMs?: number;
  input: Readable;
  output: Writable;
}

export class StdioService implements Serving {
  readonly #unanswered = new InFlight<unknown>();
  readonly #cancels = new Map<unknown, AbortController>();
  /** An older client's `initialize`, where it was answered directly. */
  #handshake: { request: JsonObject; capabilities: ClientCapabilities } | undefined;
  /** The SDK's connection, and its server for this client. */
  #connection: { close(): Promise<void> } | undefined;
  #server: ToolServer | undefined;
  #isSdkWanted = false;
  #isClosed = false;

  constructor(private readonly options: StdioOptions) {
    options.input
      .setEncoding('utf8')
      .on('data', this.#read)
      .once('end', () => this.#read('\n'));
  }

  drain(milliseconds: number): Promise<void> {
    return this.#unanswered.drained(milliseconds);
  }

  async close(): Promise<void> {
    const { input, output } = this.options;
    this.#isClosed = true;
    input.off('data', this.#read).pause();
    for (const cancel of this.#cancels.values()) cancel.abort();
    await this.#connection?.close();
    await new Promise((flushed) => output.write('', flushed));
  }

  readonly #read = lineReader((message, bytes) => {
    if (bytes > MAX_MESSAGE_BYTES) return this.#refuse(message, INVALID_REQUEST, TOO_LARGE);
    if (message === undefined) return this.#refuse(message, PARSE_ERROR, 'The line is not valid JSON.');
    if (!isObject(message) || message.jsonrpc !== '2.0') return this.#refuse(message, INVALID_REQUEST, NOT_A_MESSAGE);
    const { method, id, params } = message;
    if (isRequest(message) && method !== 'subscriptions/listen') this.#unanswered.add(id, bytes);
    if (this.#unanswered.bytes >= MAX_UNANSWERED_BYTES) this.options.input.pause();
    if (method === 'notifications/initialized' && id === undefined && this.#handshake) return;
    if (method === 'notifications/cancelled' && isObject(params)) {
      this.#cancels.get(params.requestId)?.abort();
      this.#answered(params.requestId);
    }
    const plain = plainRequestIn(message);
    if (plain && this.#answerDirectly(plain, message)) return;
    this.#isSdkWanted = true;
    void this.#loadSdk().then((deliver) => deliver(message));
  });

  #answerDirectly(request: PlainRequest, message: JsonObject): boolean {
    const { registry, caller, output, patienceMs } = this.options;
    const { id, era, method, params, meta } = request;
    const handshake = this.#handshake || this.#isSdkWanted ? undefined : handshakeIn(request, registry);
    if (handshake) {
      this.#handshake = { request: message, capabilities: handshake.capabilities };
      return this.#send({ result: handshake.result, jsonrpc: '2.0', id });
    }
    // The SDK settles which era a connection is in, but for the handshake above.
    if (era !== (this.#handshake ? 'legacy' : this.#server?.era === 'modern' && 'modern')) return false;
    if (era === 'legacy' && method === 'tools/list' && Object.keys(params).length === 0)
      return this.#send({ result: { tools: registry.list(caller) }, jsonrpc: '2.0', id });

    const named = toolCallIn(request, registry);
    if (!named) return false;
    const cancel = new AbortController();
    const { signal } = cancel;
    const capabilities = request.capabilities ?? this.#handshake?.capabilities;
    const call: ToolCall = {
      era,
      name: named.name,
      given: named.given,
      meta,
      capabilities,
      caller,
      signal,
      notify: this.#notify,
    };
    if (era === 'legacy') {
      call.elicit = async (form, timeout) => {
        await this.#loadSdk();
        return (this.#server as ToolServer).request(
          { method: 'elicitation/create', params: form },
          { timeout, signal },
        );
      };
    }
    this.#cancels.set(id, cancel);
    void respondTo(id, call, registry, patienceMs).then((response) => {
      if (response) writeLine(output, response);
      this.#answered(id);
    });
    return true;
  }

  /** Gives the way to hand the SDK a message. It is first shown the handshake that it missed. */
  readonly #loadSdk = lazy(async () => {
    const { registry, caller, log, patienceMs } = this.options;
    const { ToolServer, serveStdio, isJSONRPCRequest } = await import('./mcp-server.js');
    let caughtUp: (() => void) | undefined;
    const transport: Transport = {
      start: async () => {},
      close: async () => transport.onclose?.(),
      send: async (message) => void (caughtUp ? caughtUp() : this.#send(message)),
    };
    const binding = { registry, originOf: () => ({ caller }), isTwoWay: true, patienceMs };
    const open = ({ era }: { era: ToolCall['era'] }): ToolServer => {
      this.#server = new ToolServer(binding, era);
      return this.#server;
    };
    this.#connection = serveStdio(open, {
      transport,
      onerror: ({ name }) => log.warn({ error: name }, 'protocol error'),
    });
    const deliver = (message: JsonObject): void => {
      if (isRequest(message) && !isJSONRPCRequest(message)) this.#refuse(message, INVALID_REQUEST, NOT_A_MESSAGE);
      else transport.onmessage?.(message as JSONRPCMessage);
    };
    const missed = this.#handshake?.request;
    if (missed) {
      await new Promise<void>((answered) => {
        caughtUp = answered;
        deliver(missed);
      });
      caughtUp = undefined;
    }
    return deliver;
  });

  readonly #notify = async (notification: object): Promise<void> =>
    void this.#send({ jsonrpc: '2.0', ...notification });

  #send(message: JsonObject): true {
    writeLine(this.options.output, stringifyJson(message));
    if (message.method === undefined) this.#answered(message.id);
    return true;
  }

  /** Under the request's id where that can be read, or else the client would wait for ever. */
  #refuse(request: unknown, code: number, message: string): void {
    const id = isObject(request) && isRequest(request) ? request.id : undefined;
    this.#send({ jsonrpc: '2.0', id: isId(id) ? id : undefined, error: { code, message } });
    this.#answered(id);
  }

  #answered(id: unknown): void {
    const { input } = this.options;
    this.#cancels.delete(id);
    this.#unanswered.delete(id);
    if (!this.#isClosed && this.#unanswered.bytes < MAX_UNANSWERED_BYTES && input.isPaused()) input.resume();
  }
}

const isRequest = ({ id, result, error }: JsonObject): boolean =>
  id !== undefined && result === undefined && error === undefined;
