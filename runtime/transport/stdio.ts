import type { Readable, Writable } from 'node:stream';
import { isJSONRPCRequest, type JSONRPCMessage, ProtocolErrorCode, type Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Caller } from '../core/caller.js';
import { isObject, stringifyJson } from '../core/json.js';
import type { Log } from '../core/log.js';
import type { Registry } from '../tools/registry.js';
import { InFlight, MAX_MESSAGE_BYTES, parseMessage, type Serving, TOO_LARGE } from './json-rpc.js';
import { type Binding, isId, plainCallIn, respondTo, ToolServer } from './mcp-server.js';

/** With this much of its requests unanswered, the client waits for the server to read on. */
const MAX_UNANSWERED_BYTES = 2 * MAX_MESSAGE_BYTES;
const MAX_TOP_LEVEL_LENGTH = 4096;

/** The top level of a message that is too large to keep, with all that is nested left empty. Its `id` may come last. */
class TopLevel {
  text = '';
  #depth = 0;
  #inString = false;
  #isEscaped = false;

  add(piece: string): this {
    for (let at = 0; at < piece.length && this.text.length < MAX_TOP_LEVEL_LENGTH; at++) {
      const character = piece[at];
      const outer = this.#depth;
      if (this.#isEscaped) this.#isEscaped = false;
      else if (character === '"') this.#inString = !this.#inString;
      else if (this.#inString) this.#isEscaped = character === '\\';
      else if (character === '{' || character === '[') this.#depth++;
      else if (character === '}' || character === ']') this.#depth--;
      if (Math.min(outer, this.#depth) <= 1) this.text += character;
    }
    return this;
  }
}

/**
 * A message a line. The SDK's own stdio transport rounds long numbers, hangs up on a line that is too long, answers no
 * malformed request, and drops the answers that are owed when its input ends.
 */
class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  /** The SDK's server for this client, once the client has spoken. */
  server?: ToolServer;
  readonly unanswered = new InFlight<unknown>();
  readonly #cancels = new Map<unknown, AbortController>();
  #line = '';
  #lineBytes = 0;
  #oversized: TopLevel | undefined;
  #unwritten = '';
  #isClosed = false;

  constructor(
    private readonly binding: Binding,
    private readonly caller: Caller,
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  async start(): Promise<void> {
    this.input.setEncoding('utf8').on('data', this.#read);
    this.input.once('end', () => this.#read('\n'));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#write(stringifyJson(message));
    if (!('method' in message)) this.#answered(message.id);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.input.off('data', this.#read).pause();
    for (const cancel of this.#cancels.values()) cancel.abort();
    this.unanswered.clear();
    this.#flush();
    await new Promise((flushed) => this.output.write('', flushed));
    this.onclose?.();
  }

  /** Answers that are ready in the same turn of the event loop leave in one system call. */
  #write(line: string): void {
    if (!this.#unwritten) setImmediate(this.#flush);
    this.#unwritten += `${line}\n`;
  }

  readonly #flush = (): void => {
    if (this.#unwritten) this.output.write(this.#unwritten);
    this.#unwritten = '';
  };

  #answered(id: unknown): void {
    this.#cancels.delete(id);
    this.unanswered.delete(id);
    if (!this.#isClosed && this.unanswered.bytes < MAX_UNANSWERED_BYTES && this.input.isPaused()) this.input.resume();
  }

  readonly #read = (chunk: string): void => {
    chunk.split('\n').forEach((piece, index) => {
      if (index > 0) this.#endLine();
      this.#lineBytes += Buffer.byteLength(piece);
      if (this.#lineBytes <= MAX_MESSAGE_BYTES) this.#line += piece;
      else this.#oversized = (this.#oversized ?? new TopLevel().add(this.#line)).add(piece);
    });
    if (this.unanswered.bytes >= MAX_UNANSWERED_BYTES) this.input.pause();
  };

  #endLine(): void {
    const [line, bytes, oversized] = [this.#line, this.#lineBytes, this.#oversized];
    this.#line = '';
    this.#lineBytes = 0;
    this.#oversized = undefined;
    if (oversized) this.#refuse(parseMessage(oversized.text), ProtocolErrorCode.InvalidRequest, TOO_LARGE);
    else if (line.trim()) this.#deliver(parseMessage(line), bytes);
  }

  #deliver(message: unknown, bytes: number): void {
    const { binding, caller, server } = this;
    const plain = plainCallIn(message, binding.registry);
    if (plain && plain.era === server?.era && server.getNegotiatedProtocolVersion()) {
      const { id } = plain;
      const cancel = new AbortController();
      const notify = (notification: object): Promise<void> =>
        this.send({ jsonrpc: '2.0', ...notification } as JSONRPCMessage);
      this.unanswered.add(id, bytes);
      this.#cancels.set(id, cancel);
      void respondTo(id, server.withSession({ ...plain, caller, signal: cancel.signal, notify }), binding).then(
        (response) => {
          if (response) this.#write(response);
          this.#answered(id);
        },
      );
      return;
    }
    if (message === undefined)
      return void this.#refuse(message, ProtocolErrorCode.ParseError, 'The line is not valid JSON.');
    const { jsonrpc, method, id, params, result, error } = isObject(message)
      ? message
      : ({} as Record<string, unknown>);
    const isRequest = id !== undefined && result === undefined && error === undefined;
    if (jsonrpc !== '2.0' || (isRequest && !isJSONRPCRequest(message))) {
      return void this.#refuse(message, ProtocolErrorCode.InvalidRequest, 'The line is not one JSON-RPC 2.0 message.');
    }
    if (method === 'notifications/cancelled' && isObject(params)) {
      this.#cancels.get(params.requestId)?.abort();
      this.#answered(params.requestId);
    } else if (isRequest && method !== 'subscriptions/listen') this.unanswered.add(id, bytes);
    this.onmessage?.(message as JSONRPCMessage);
  }

  /** Under the request's id where that can be read, or else the client would wait for ever. */
  #refuse(request: unknown, code: number, message: string): void {
    const id =
      isObject(request) && !('result' in request || 'error' in request) && isId(request.id) ? request.id : undefined;
    this.#write(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } }));
  }
}

interface StdioOptions {
  registry: Registry;
  caller: Caller;
  log: Log;
  patienceMs?: number;
}

export function openStdio(
  { registry, caller, log, patienceMs }: StdioOptions,
  input: Readable,
  output: Writable,
): Serving {
  const binding = { registry, originOf: () => ({ caller }), isTwoWay: true, patienceMs };
  const transport = new LineTransport(binding, caller, input, output);
  const connection = serveStdio(
    ({ era }) => {
      transport.server = new ToolServer(binding, era);
      return transport.server;
    },
    { transport, onerror: ({ name }) => log.warn({ error: name }, 'protocol error') },
  );
  return { drain: (milliseconds) => transport.unanswered.drained(milliseconds), close: () => connection.close() };
}
