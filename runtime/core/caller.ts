import { hash } from 'node:crypto';

/** What proves a caller to the API. It is never stored, logged or shown. */
export interface Credential {
  clientId?: string;
  clientSecret?: string;
  token?: string;
  username?: string;
  password?: string;
  /** Keys for single schemes, by scheme name, where an operation needs several at once. */
  tokens?: Record<string, string>;
}

export type CredentialSource = (() => Promise<Credential>) & Credential;

export const fixedCredential = (credential: Credential): CredentialSource =>
  Object.assign(async () => credential, credential);

/** The operator and all OAuth callers are one account, whatever their tokens. */
export const SHARED_ACCOUNT = 'shared';

/** Who is calling. Only the API client asks for the credential. */
export interface Caller {
  /** Partitions the journal. It is stable across restarts and reveals no secret. */
  id: string;
  /** Names the caller to a person: on the approval page, in logs and in the audit export. */
  label: string;
  /** Whose writes count as one another's repeats: `SHARED_ACCOUNT`, or the `id` of a caller who brings a key. */
  account: string;
  credential: CredentialSource;
  /** The scopes of the caller's OAuth token. Absent where the API alone decides what is allowed. */
  scopes?: ReadonlySet<string>;
  /** How to mend a missing or refused credential, where it does not come from the environment. */
  credentialAdvice?: string;
  /** Throws a `Refusal` unless the caller is who `id` says. It must pass before the journal answers. */
  prove(): Promise<void>;
}

/** Equal only for equal parts. */
export const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url');
