// Who is calling, what they may do, and which credential is theirs, told without revealing it.
import { hash, scryptSync } from 'node:crypto';
import type { ApiSettings } from './declaration/api.js';
import type { Safety } from './declaration/safety.js';

/** What proves a caller to the API. It is never stored, logged or shown. */
export interface Credential {
  clientId?: string;
  clientSecret?: string;
  token?: string;
  /** The path of a file that holds the token. */
  tokenFile?: string;
  username?: string;
  password?: string;
  /** Keys for single schemes, by scheme name, where an operation needs several at once. */
  tokens?: Record<string, string>;
}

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
  credential(): Promise<Credential>;
  /** The scopes of the caller's OAuth token. Absent where the API alone decides what is allowed. */
  scopes?: ReadonlySet<string>;
  /** How to mend a missing or refused credential, where it does not come from the environment. */
  credentialAdvice?: string;
  /** Throws a `Refusal` unless the caller is who `id` says. It must pass before the journal answers. */
  prove(): Promise<void>;
}

/** Equal only for equal parts. */
export const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url');

/** A password may be weak, so each guess at one must cost more than a plain hash: a few milliseconds. */
const PASSWORD_COST = { N: 2048 };

export const isEmpty = ({ tokens = {}, ...parts }: Credential): boolean =>
  ![...Object.values(parts), ...Object.values(tokens)].some(Boolean);

/** The client id, where the API's token endpoint can say whether the secret belongs to it. */
export const provableClientId = (api: ApiSettings, { clientId }: Credential): string | undefined =>
  Object.values(api.authSchemes).some(({ type }) => type === 'clientCredentials') ? clientId : undefined;

/** Every part goes into the id, so it cannot be claimed without them, but for a secret that the API will check. */
function idOf(api: ApiSettings, credential: Credential): string {
  const { clientId, clientSecret, token, tokenFile, username, password, tokens = {} } = credential;
  const unchecked = provableClientId(api, credential) ? undefined : clientSecret;
  const stretched = password && scryptSync(password, digest(api.name, username), 32, PASSWORD_COST).toString('hex');
  const parts = [clientId, unchecked, token, username, stretched, Object.entries(tokens).sort()];
  return digest('credential', ...parts, ...(tokenFile ? [tokenFile] : []));
}

/** A caller who is known by a credential, as the operator is. Its id is worked out only when something asks for it. */
export class CredentialHolder implements Caller {
  protected readonly held: Credential;
  readonly credential = async (): Promise<Credential> => this.held;
  protected readonly api: ApiSettings;
  #id: string | undefined;

  constructor(api: ApiSettings, credential: Credential) {
    this.api = api;
    this.held = credential;
  }

  get account(): string {
    return SHARED_ACCOUNT;
  }

  get id(): string {
    this.#id ??= idOf(this.api, this.held);
    return this.#id;
  }

  /** A user name is never shown, since many APIs put their secret key there. */
  get label(): string {
    if (isEmpty(this.held)) return 'anonymous';
    return this.shownId() ?? `key ${this.id.slice(0, 8)}`;
  }

  protected shownId(): string | undefined {
    return provableClientId(this.api, this.held);
  }

  /** Whoever sets the environment also holds the journal, so there is nothing to prove. */
  async prove(): Promise<void> {}
}

type Guarded = Pick<Safety, 'risk' | 'scopes'>;

/** A tool that declares no scope still needs one, so that no token opens everything by accident. */
export const neededScopes = (api: ApiSettings, { risk, scopes }: Guarded): string[] =>
  scopes.length > 0 ? scopes : [`${api.name}:${risk === 'read' ? 'read' : 'write'}`];

export const missingScopes = (api: ApiSettings, { scopes: granted }: Caller, tool: Guarded): string[] =>
  granted ? neededScopes(api, tool).filter((scope) => !granted.has(scope)) : [];
