const MIB = 1024 * 1024;

export const MAX_ARGUMENT_BYTES = 8 * MIB;
export const MAX_ARGUMENT_DEPTH = 64;

/** Holds on the wire and again after decompression. */
export const MAX_REPLY_BYTES = 32 * MIB;
export const MAX_REPLY_DEPTH = 256;

export const MAX_RESULT_ITEMS = 50;
export const MAX_RESULT_BYTES = 30_000;
export const MAX_ATTACHMENT_BYTES = 3 * MIB;

/** For each attempt. With the retry window, a call ends before the 60 s after which MCP clients give up. */
export const DEFAULT_TIMEOUT_MS = 25_000;
export const RETRY_WINDOW_MS = 30_000;
export const MAX_RETRIES = 2;
export const MAX_RETRY_WAIT_MS = 10_000;
export const MAX_REDIRECTS = 5;

export const MAX_CACHED_TOKENS = 10_000;

export const inMebibytes = (bytes: number): string => `${bytes / MIB} MiB`;
