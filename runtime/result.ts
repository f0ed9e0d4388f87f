export type ErrorKind =
  'validation' | 'auth' | 'scope' | 'not_found' | 'conflict' | 'rate_limit' | 'server' | 'network';

export interface Success {
  ok: true;
  [field: string]: unknown;
}

export interface Failure {
  ok: false;
  kind: ErrorKind;
  /** The caller cannot mend this within its session. */
  fatal: boolean;
  http_status?: number | null;
  message: string;
  /** Says whether anything was sent, whether it was retried, and what is safe to do now. */
  next_step: string;
  [field: string]: unknown;
}

/** The one JSON object that a tool answers with. */
export type ToolResult = Success | Failure;

/** Ends a call early. The host answers with its `result`. */
export class Refusal extends Error {
  readonly result: Failure;

  constructor(
    kind: ErrorKind,
    message: string,
    nextStep: string,
    details: { fatal?: boolean; [field: string]: unknown } = {},
  ) {
    super(message);
    const fatal = kind === 'auth' || kind === 'scope';
    this.result = { ok: false, kind, fatal, http_status: null, message, next_step: nextStep, ...details };
  }
}
