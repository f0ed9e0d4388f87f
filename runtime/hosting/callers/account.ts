// Which account a credential belongs to, told without revealing it.
import { scryptSync } from 'node:crypto';
import {
  type Caller,
  type Credential,
  type CredentialSource,
  fixedCredential,
  SHARED_ACCOUNT,
} from '../../core/caller.js';
import type { ApiSettings } from '../../core/declaration/api.js';
import { digest } from './digest.js';

/** A password may be weak, so each guess at one must cost more than a plain hash: a few milliseconds. */
const PASSWORD_COST = { N: 2048 };

export const isEmpty = ({ tokens = {}, ...parts }: Credential): boolean =>
  ![...Object.values(parts), ...Object.values(tokens)].some(Boolean);

/** The client id, where the API's token endpoint can say whether the secret belongs to it. */
export const provableClientId = (api: ApiSettings, { clientId }: Credential): string | undefined =>
  Object.values(api.authSchemes).some(({ type }) => type === 'clientCredentials') ? clientId : undefined;

/** Every part goes into the id, so it cannot be claimed without them, but for a secret that the API will check. */
function accountId(api: ApiSettings, credential: Credential): string {
  const { clientId, clientSecret, token, username, password, tokens = {} } = credential;
  const unchecked = provableClientId(api, credential) ? undefined : clientSecret;
  const stretched = password && scryptSync(password, digest(api.name, username), 32, PASSWORD_COST).toString('hex');
  return digest('credential', clientId, unchecked, token, username, stretched, Object.entries(tokens).sort());
}

/** A caller who is known by a credential. Its id is worked out only when something asks for it. */
export class Account implements Caller {
  readonly credential: CredentialSource;
  protected readonly api: ApiSettings;
  #id: string | undefined;

  constructor(api: ApiSettings, credential: Credential) {
    this.api = api;
    this.credential = fixedCredential(credential);
  }

  get account(): string {
    return SHARED_ACCOUNT;
  }

  get id(): string {
    this.#id ??= accountId(this.api, this.credential);
    return this.#id;
  }

  /** A user name is never shown, since many APIs put their secret key there. */
  get label(): string {
    if (isEmpty(this.credential)) return 'anonymous';
    return this.shownId() ?? `key ${this.id.slice(0, 8)}`;
  }

  protected shownId(): string | undefined {
    return provableClientId(this.api, this.credential);
  }

  /** Whoever sets the environment also holds the journal, so there is nothing to prove. */
  async prove(): Promise<void> {}
}
