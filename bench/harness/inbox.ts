import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { Message } from './session.js';

/** Matches a server's messages, as JSON lines or as events, to the requests that wait for them. */
export class Inbox {
  /** Hears the server's own requests and notifications. */
  onRequest?: (message: Message) => void;
  readonly #waiting = new Map<Message['id'], (message: Message) => void>();

  constructor(server: ChildProcess) {
    server.on('close', (status) => {
      for (const answer of this.#waiting.values()) answer({ error: { message: `The server exited (${status}).` } });
    });
  }

  answerTo(id: Message['id']): Promise<Message> {
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  takeLines(lines: string[]): void {
    for (const line of lines) {
      if (!/^(data: )?\{/.test(line)) continue;
      const message: Message = JSON.parse(line.slice(line.indexOf('{')));
      if (message.method) this.onRequest?.(message);
      else {
        this.#waiting.get(message.id)?.(message);
        this.#waiting.delete(message.id);
      }
    }
  }

  listen(stream: Readable): void {
    let unfinished = '';
    const decoder = new StringDecoder();
    stream.on('data', (chunk: Buffer) => {
      const lines = decoder.write(chunk).split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() as string;
      this.takeLines(lines);
    });
  }
}
