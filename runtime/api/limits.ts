const MIB = 1024 * 1024;

export const MAX_ARGUMENT_BYTES = 8 * MIB;
export const MAX_ARGUMENT_DEPTH = 64;

/** Holds on the wire and again after decompression. */
export const MAX_REPLY_BYTES = 32 * MIB;
export const MAX_REPLY_DEPTH = 256;
/** Objects and arrays in one reply. */
export const MAX_REPLY_CONTAINERS = 2_000_000;

export const MAX_RESULT_ITEMS = 50;
export const MAX_RESULT_BYTES = 30_000;
/** For the API's own default page, so that its number is enough to ask for the next. */
export const MAX_DEFAULT_PAGE_BYTES = 48_000;
export const MAX_ATTACHMENT_BYTES = 3 * MIB;

/** For each attempt. With the retry window, a call ends before the 60 s after which MCP clients give up. */
export const DEFAULT_TIMEOUT_MS = 25_000;
export const RETRY_WINDOW_MS = 30_000;
export const MAX_RETRIES = 2;
export const MAX_RETRY_WAIT_MS = 10_000;
export const MAX_REDIRECTS = 5;

export const MAX_CACHED_TOKENS = 10_000;

export const inMebibytes = (bytes: number): string => `${bytes / MIB} MiB`;

/** A reply is never refused for the sake of others until it is past this size, so tokens and writes get through. */
const FREE_REPLY_BYTES = 256 * 1024;
const MAX_CALLER_BYTES = MAX_REPLY_BYTES + 8 * MIB;
const MAX_SERVER_BYTES = 2 * MAX_CALLER_BYTES;

/** Bounds the bytes of the replies that are still arriving, for each caller and for the server. */
export class ReplyBudget {
  readonly #byCaller = new Map<string, number>();
  #total = 0;

  /** For one reply. `take` gives false where these bytes do not fit. */
  open(callerId: string): { take(bytes: number): boolean; release(): void } {
    let size = 0;
    let held = 0;
    const hold = (bytes: number): number => {
      const callers = (this.#byCaller.get(callerId) ?? 0) + bytes;
      if (callers > 0) this.#byCaller.set(callerId, callers);
      else this.#byCaller.delete(callerId);
      this.#total += bytes;
      held += bytes;
      return callers;
    };
    return {
      take: (bytes) => {
        size += bytes;
        return size <= FREE_REPLY_BYTES || (hold(size - held) <= MAX_CALLER_BYTES && this.#total <= MAX_SERVER_BYTES);
      },
      release: () => void (held > 0 && hold(-held)),
    };
  }
}
