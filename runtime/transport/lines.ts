// A message a line, each way. The SDK's own stdio transport rounds long numbers and hangs up on a line that is too long.
import type { Writable } from 'node:stream';
import { MAX_MESSAGE_BYTES, parseMessage } from './json-rpc.js';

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

/** `message` is `undefined` for a line that is not JSON, and only the top level of one that is over the limit. */
export function lineReader(deliver: (message: unknown, bytes: number) => void): (chunk: string) => void {
  let line = '';
  let bytes = 0;
  let oversized: TopLevel | undefined;
  return (chunk) => {
    chunk.split('\n').forEach((piece, index) => {
      if (index > 0) {
        if (oversized || line.trim()) deliver(parseMessage(oversized?.text ?? line), bytes);
        [line, bytes, oversized] = ['', 0, undefined];
      }
      bytes += Buffer.byteLength(piece);
      if (bytes <= MAX_MESSAGE_BYTES) line += piece;
      else oversized = (oversized ?? new TopLevel().add(line)).add(piece);
    });
  };
}

/** Lines that are ready in the same turn of the event loop leave in one system call. */
export function writeLine(output: Writable, line: string): void {
  if (!output.writableCorked) {
    output.cork();
    setImmediate(() => output.uncork());
  }
  output.write(`${line}\n`);
}
