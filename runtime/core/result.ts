import { stringifyJson } from './json.js';

export const ERROR_KINDS = [
  'validation',
  'auth',
  'scope',
  'not_found',
  'conflict',
  'rate_limit',
  'server',
  'network',
] as const;
export type ErrorKind = (typeof ERROR_KINDS)[number];

export interface Success {
  ok: true;
  [ATTACHMENT]?: Attachment;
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

  /** A failure that came as a value, to be thrown. */
  static from({ kind, message, next_step, ...details }: Failure): Refusal {
    return new Refusal(kind, message, next_step, details);
  }
}

/** A binary reply. It travels beside a result's JSON under this key, which survives a spread but is never serialised. */
export const ATTACHMENT = Symbol('attachment');

export interface Attachment {
  mimeType: string;
  base64: string;
}

export type ContentBlock =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; mimeType: string; data: string }
  | { type: 'resource'; resource: { uri: string; mimeType: string; blob: string } };

function attachedBlock({ mimeType, base64 }: Attachment): ContentBlock {
  // Model providers refuse a whole conversation that holds an image of any other type.
  if (/^image\/(png|jpeg|gif|webp)$/.test(mimeType)) return { type: 'image', mimeType, data: base64 };
  if (mimeType.startsWith('audio/')) return { type: 'audio', mimeType, data: base64 };
  return { type: 'resource', resource: { uri: 'opuntia:reply', mimeType, blob: base64 } };
}

/** A result as MCP content: its JSON, with every number digit for digit, and then its attachment. */
export function contentOf(result: ToolResult): ContentBlock[] {
  const text: ContentBlock = { type: 'text', text: stringifyJson(result) };
  const attachment = result.ok ? result[ATTACHMENT] : undefined;
  return attachment ? [text, attachedBlock(attachment)] : [text];
}
