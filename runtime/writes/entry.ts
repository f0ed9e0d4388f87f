// What the sealed columns of a write hold.

import type { ShownRequest } from '../api/port.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { ATTACHMENT, type Attachment, type ToolResult } from '../core/result.js';
import type { Cipher } from '../journal/cipher.js';
import type { WriteRow } from '../journal/tables.js';
import type { Read } from './lookup.js';

/** Secrets are masked. */
export interface Summary {
  callerId: string;
  requestId: string;
  production: boolean;
  effect: string;
  request: ShownRequest;
}

/** All that it takes to send the write, but for the credential. */
export interface StoredRequest {
  args: CallArguments;
  /** Of the bytes that were asked for. A build that would send others sends nothing. */
  digest: string;
  idempotencyKey: string;
  expectedVersion?: string;
  fields?: string[];
  /** Of the OAuth token that asked. */
  scopes?: string[];
}

export interface StoredResult {
  result: ToolResult;
  /** Reads the state of a write that is still pending at the API. */
  poll?: Read;
  /** A file in the reply, which the result's JSON leaves out. */
  attachment?: Attachment;
}

interface Columns {
  summary: Summary;
  request: StoredRequest | undefined;
  result: StoredResult | undefined;
}

const contextOf = (id: string, column: string): string => `the ${column} of write ${id}`;

export const seal = <C extends keyof Columns>(cipher: Cipher, id: string, column: C, value: Columns[C]): string =>
  cipher.seal(value, contextOf(id, column));

export function unseal<C extends keyof Columns>(cipher: Cipher, row: WriteRow, column: C): Columns[C] {
  const sealed = row[column];
  return (sealed === null ? undefined : cipher.unseal(sealed, contextOf(row.id, column))) as Columns[C];
}

export const sealResult = (cipher: Cipher, id: string, { result, poll }: StoredResult): string =>
  seal(cipher, id, 'result', { result, poll, attachment: result.ok ? result[ATTACHMENT] : undefined });

/** What the caller was told, with its file. */
export function unsealResult(cipher: Cipher, row: WriteRow): ToolResult | undefined {
  const { result, attachment } = unseal(cipher, row, 'result') ?? {};
  return result?.ok && attachment ? { ...result, [ATTACHMENT]: attachment } : result;
}
