// What passes between a script, its worker and the host, and the limits on it.
import type { Language } from '../core/declaration/api.js';

const MIB = 1024 * 1024;

export const LIMITS = {
  codeLength: 100_000,
  cpuSeconds: 10,
  /** Then the call answers `running`, since most clients give up after 60. */
  answerSeconds: 45,
  /** From start to end, waits for the API included. */
  minutes: 15,
  memoryBytes: 256 * MIB,
  requests: 10_000,
  openListings: 256,
  planWrites: 10_000,
  /** Of all the arguments that a script gives to `api` and `plan`. */
  argumentBytes: 32 * MIB,
  resultBytes: 30_000,
  files: 10,
  /** Of all the rows that a script saves, as JSON. */
  fileBytes: 64 * MIB,
};

export type Limit = Exclude<keyof typeof LIMITS, 'answerSeconds'>;

export interface Job {
  code: string;
  language: Language;
  timeZone: string;
}

/** `args` is JSON text, so that the host parses it as it parses any caller's. */
export type Request =
  { type: 'read'; tool: string; args: string } | { type: 'page'; listing: number; tool: string; args: string };

/** Where a value has objects: the number of this place, and the places under its keys. Arrays are crossed. */
export type Layout = [place: number, children: Record<string, Layout>];

/** `json` is absent after a listing's last page. */
export type Response = { json?: string; layout?: Layout } | { error: Thrown };

export interface Thrown {
  name?: string;
  message: string;
  line?: number;
  /** The rest of a failure of the API or of the host, `kind` included. */
  details?: Record<string, unknown>;
}

/** A field that the script asked for and an object lacked. */
export type Miss = [place: number, key: string, line: number | undefined];

export interface Finished {
  /** JSON text. Absent where the script returned nothing. */
  result?: string;
  complete: boolean;
  writes: [tool: string, args: string, line: number | undefined][];
}

/** One name, with no folder in it, that every file system takes. Windows keeps some for devices. */
export const FILE_NAME =
  /^(?!(con|prn|aux|nul|com\d|lpt\d)\.)[\p{L}\p{N}][\p{L}\p{M}\p{N} _.,()-]{0,79}\.(csv|jsonl)$/iu;

export interface SavedFile {
  name: string;
  rows: number;
  bytes: Uint8Array;
}

/** Faults that the script's own side finds. The host has the words for them. */
export type Fault =
  | { fault: 'limit'; limit: Limit }
  | { fault: 'thrown'; error: Thrown }
  | { fault: 'fileName' | 'fileRows'; name: string }
  | { fault: 'notAwaited' | 'neverEnds' | 'notANumber' | 'decimalOperator'; line?: number };

export type Ending = (Fault | (Finished & { files: SavedFile[] })) & { log?: string; misses?: Miss[] };

export type FromWorker =
  | { id: number; request: Request }
  | { left: number }
  /** `spent` asks the host not to use this worker again. */
  | { ending: Ending; spent: boolean };

export type ToWorker = { job: Job } | { id: number; response: Response };

/** All that a script can reach outside its engine. Every argument and result is text or a number. */
export interface Bridge {
  request(id: number, request: string): void;
  leave(listing: number): void;
  save(name: string, rows: string): void;
  log(line: string): void;
  /** Calls a method of an `Intl` object, which QuickJS lacks. It takes and gives JSON. */
  intl(call: string): string;
  end(ending: string): void;
}
