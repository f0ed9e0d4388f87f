import type { Readable, Writable } from 'node:stream';
import { type JSONRPCMessage, ProtocolErrorCode, type Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { isObject, stringifyJson } from '../core/json.js';
import type { Log } from '../core/log.js';
import { InFlight, MAX_MESSAGE_BYTES, parseMessage, type Serving, TOO_LARGE } from './json-rpc.js';
import { type Binding, ToolServer } from './mcp-server.js';

/**
 * A message a line. The SDK's own stdio transport rounds long numbers, hangs up on a line that is too long, and drops
 * the answers that are owed when its input ends.
 */
class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  readonly unanswered = new InFlight<unknown>();
  readonly #input: Readable;
  readonly #output: Writable;
  #line = '';
  #lineBytes = 0;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    this.#input.setEncoding('utf8').on('data', this.#read);
    this.#input.once('end', () => this.#read('\n'));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // Answers that are ready in the same turn of the event loop leave in one system call.
    if (!this.#output.writableCorked) {
      this.#output.cork();
      setImmediate(() => this.#output.uncork());
    }
    this.#output.write(`${stringifyJson(message)}\n`);
    if (!('method' in message)) this.unanswered.delete(message.id);
  }

  async close(): Promise<void> {
    this.#input.off('data', this.#read).pause();
    this.unanswered.clear();
    await new Promise((flushed) => this.#output.write('', flushed));
    this.onclose?.();
  }

  readonly #read = (chunk: string): void => {
    chunk.split('\n').forEach((piece, index) => {
      if (index > 0) this.#endLine();
      this.#lineBytes += Buffer.byteLength(piece);
      if (this.#lineBytes <= MAX_MESSAGE_BYTES) this.#line += piece;
    });
  };

  #endLine(): void {
    const line = this.#line.trim();
    const tooLarge = this.#lineBytes > MAX_MESSAGE_BYTES;
    this.#line = '';
    this.#lineBytes = 0;
    if (tooLarge) this.#refuse(ProtocolErrorCode.InvalidRequest, TOO_LARGE);
    else if (line) this.#deliver(line);
  }

  #deliver(line: string): void {
    const message = parseMessage(line);
    if (message === undefined) return void this.#refuse(ProtocolErrorCode.ParseError, 'The line is not valid JSON.');
    if (!isObject(message) || message.jsonrpc !== '2.0') {
      return void this.#refuse(ProtocolErrorCode.InvalidRequest, 'The line is not one JSON-RPC 2.0 message.');
    }
    const { method, id, params } = message;
    if (method === 'notifications/cancelled' && isObject(params)) this.unanswered.delete(params.requestId);
    else if (method !== undefined && id !== undefined && method !== 'subscriptions/listen') this.unanswered.add(id);
    this.onmessage?.(message as JSONRPCMessage);
  }

  #refuse(code: number, message: string): void {
    void this.send({ jsonrpc: '2.0', error: { code, message } });
  }
}

export function openStdio(binding: Binding, input: Readable, output: Writable, log: Log): Serving {
  const transport = new LineTransport(input, output);
  const connection = serveStdio(({ era }) => new ToolServer(binding, era), {
    transport,
    onerror: ({ name }) => log.warn({ error: name }, 'protocol error'),
  });
  return { drain: (milliseconds) => transport.unanswered.drained(milliseconds), close: () => connection.close() };
}
