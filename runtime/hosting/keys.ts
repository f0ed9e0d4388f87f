// Callers who bring their own API key. It lives as long as their request, and is never stored.
import type { IncomingHttpHeaders } from 'node:http';
import type { ApiClient } from '../api/client.js';
import { credentialVariables, readCredential } from '../api/credential.js';
import { type Caller, type Credential, CredentialHolder, digest, isEmpty, provableClientId } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from '../tools/messages.js';
import type { Authenticated } from './access.js';

export interface KeyPart {
  /** `X-Shop-Client-Id` for the variable `SHOP_CLIENT_ID`. */
  header: string;
  /** The header's name in lower case. */
  key: string;
  variable: string;
  secret: boolean;
}

export interface Keys {
  parts: KeyPart[];
  /** Whoever brought no key. Discovery works for them, and the journal does not. */
  nobody: Caller;
  /** Gives `undefined` when no key header is there. One that is there but empty is a missing key. */
  admit(headers: IncomingHttpHeaders): Authenticated | undefined;
}

class KeyHolder extends CredentialHolder {
  readonly credentialAdvice: string;
  readonly #client: ApiClient;
  readonly #missing: [message: string, nextStep: string];
  #vouchedId: string | undefined;

  constructor(api: ApiSettings, credential: Credential, client: ApiClient, missing: [string, string]) {
    super(api, credential);
    this.#client = client;
    this.#missing = missing;
    this.credentialAdvice = missing[1];
  }

  override get account(): string {
    return this.id;
  }

  override async prove(): Promise<void> {
    if (!(await this.#isProved())) throw new Refusal('auth', ...this.#missing);
  }

  /** Until the API vouches for it, a client id may be someone else's, or a secret put in the wrong header. */
  protected override shownId(): string | undefined {
    return this.#vouchedId;
  }

  /** A client id is no secret, so the API must vouch for it. Any other key is its own proof: the id is its digest. */
  async #isProved(): Promise<boolean> {
    const { api, held: credential } = this;
    const clientId = provableClientId(api, credential);
    if (!clientId) return !isEmpty(credential);
    const vouchedFor = (await this.#client.identify(this)).clientId === clientId;
    if (vouchedFor) this.#vouchedId = clientId;
    return vouchedFor || Boolean(credential.token ?? credential.password ?? credential.tokens);
  }
}

const headerFor = (variable: string): string =>
  ['X', ...variable.split('_')].map((word) => word.slice(0, 1) + word.slice(1).toLowerCase()).join('-');

export function createKeys(api: ApiSettings, client: ApiClient): Keys {
  const parts = credentialVariables(api).map(({ name, secret }) => {
    const header = headerFor(name);
    return { header, key: header.toLowerCase(), variable: name, secret };
  });
  const missing = MESSAGES[api.language].missingKey(parts.map(({ header }) => header).join(', '));
  const holder = (credential: Credential): Caller => new KeyHolder(api, credential, client, missing);
  return {
    parts,
    nobody: holder({}),
    admit(headers) {
      const sent = parts.filter(({ key }) => headers[key] !== undefined);
      if (sent.length === 0) return undefined;
      const variables = Object.fromEntries(sent.map(({ key, variable }) => [variable, String(headers[key])]));
      const credential = readCredential(api, variables);
      return { caller: holder(credential), rateKey: digest(credential) };
    },
  };
}
