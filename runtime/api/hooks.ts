// The two hooks of `extend.ts` that take part in sending. One that throws or hangs sends nothing.
import { within } from '../core/async.js';
import type { Credential } from '../core/caller.js';
import { logFault } from '../core/log.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import type { ApiClientOptions } from './client.js';

type Awaitable<T> = T | Promise<T>;

/** A request as it is about to leave, with its credential. */
export interface OutgoingRequest {
  method: string;
  url: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** The body as UTF-8 text, and empty where there is none. */
  body: string;
  bytes: Buffer;
}

/** Gives the headers to add. It runs on each attempt. */
export type SignRequest = (request: OutgoingRequest) => Awaitable<Record<string, string | number> | undefined>;

/** Gives a token, or the parts of a credential. `refused` says that the API has just answered 401 to the last one. */
export type CredentialHook = (
  caller: { id: string; label: string },
  context: { refused: boolean },
) => Awaitable<string | Credential | undefined>;

const HOOK_TIMEOUT_MS = 10_000;

/** Throws a `Refusal`. The hook's own error may quote a secret, so only the log tells where it was thrown. */
export async function runHook<T>(hook: string, run: () => Awaitable<T>, options: ApiClientOptions): Promise<T> {
  const { api, log, timeoutMs = HOOK_TIMEOUT_MS } = options;
  const say = MESSAGES[api.language].validation;
  const running = async (): Promise<{ value: T }> => ({ value: await run() });
  const done = await within(Math.min(timeoutMs, HOOK_TIMEOUT_MS), running()).catch((error) => {
    throw new Refusal('server', say.hookFailed(hook), say.mendHook, { event_id: logFault(log, error, { hook }) });
  });
  if (!done) throw new Refusal('server', say.hookLate(hook), say.mendHook);
  return done.value;
}
