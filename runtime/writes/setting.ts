import type { Upstream } from '../api/port.js';
import type { ApiSettings } from '../core/declaration/api.js';
import type { CompiledApi } from '../core/declaration/catalog.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import type { Log } from '../core/log.js';
import type { Messages } from './messages.js';
import type { ApprovalLinks, WriteState } from './port.js';

export interface WritesOptions {
  compiled: CompiledApi;
  upstream: Upstream;
  /** A SQLite file or a PostgreSQL URL. By default, a file in the user's data folder. */
  store?: string;
  /** Tells apart targets that share an address, such as one sandbox and the next. */
  epoch?: string;
  approvals: 'server' | 'client';
  links: ApprovalLinks;
  log: Log;
  /** Called when this process ends a write's wait or its sending. */
  onSettled?(write: { tool: string; state: WriteState }): void;
}

/** What every step of a write works with. A preview needs no more, and so never opens the journal. */
export interface Setting extends WritesOptions {
  api: ApiSettings;
  store: string;
  say: Messages;
  /** Aborted once the host is shutting down. */
  closing: AbortSignal;
  /** Gives `undefined` for a tool that this build lacks. */
  toolNamed(name: string): Promise<ToolDeclaration | undefined>;
}
