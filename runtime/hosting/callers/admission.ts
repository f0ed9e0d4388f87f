import type { IncomingHttpHeaders } from 'node:http';
import type { Caller } from '../../core/caller.js';

export interface Admitted {
  caller: Caller;
  /** What the rate limit counts. Nobody can present another caller's. Absent where nobody authenticated. */
  rateKey?: string;
}

export interface Denied {
  denial: { status: number; headers: Record<string, string>; body: string };
}

export type Admission = Admitted | Denied;

/** Runs on every request, so it answers without a promise whenever it can. */
export type Authenticate = (headers: IncomingHttpHeaders) => Admission | Promise<Admission>;

export const deny = (status: number, error: string, description: string, headers = {}): Denied => ({
  denial: {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
    body: JSON.stringify({ error, error_description: description }),
  },
});
