// Callers who bring their own API key. It lives as long as their request, and is never stored.
import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { ApiClient } from '../api/client.js';
import { credentialVariables, readCredential } from '../api/credential.js';
import { type Caller, type Credential, CredentialHolder, digest, isEmpty, provableClientId } from '../core/caller.js';
import type { ApiSettings } from '../core/declaration/api.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import type { Authenticated } from './access.js';

/** The id of a password is slow to work out on purpose, and every call is logged with it. */
const passwordIds = new LRUCache<string, string>({ max: 10_000, ttl: 10 * 60_000 });

class KeyHolder extends CredentialHolder {
  #vouchedId: string | undefined;

  constructor(
    api: ApiSettings,
    credential: Credential,
    private readonly client: ApiClient,
    readonly credentialAdvice: string,
  ) {
    super(api, credential);
  }

  override get id(): string {
    if (!this.held.password) return super.id;
    const key = digest(this.api.name, this.held);
    const id = passwordIds.get(key) ?? super.id;
    passwordIds.set(key, id);
    return id;
  }

  override get account(): string {
    return this.id;
  }

  /** A client id is no secret, so the API must vouch for it. Any other key is its own proof: the id is its digest. */
  override async prove(): Promise<void> {
    const { api, held } = this;
    const clientId = provableClientId(api, held);
    if (clientId && (await this.client.identify(this)).clientId === clientId) this.#vouchedId = clientId;
    const isProved = clientId ? (this.#vouchedId ?? held.token ?? held.password ?? held.tokens) : !isEmpty(held);
    if (!isProved) throw new Refusal('auth', MESSAGES[api.language].tools.missingKey, this.credentialAdvice);
  }

  /** Until the API vouches for it, a client id may be someone else's, or a secret put in the wrong header. */
  protected override shownId(): string | undefined {
    return this.#vouchedId;
  }
}

export class Keys {
  /** `header` is `X-Shop-Client-Id` for the variable `SHOP_CLIENT_ID`, and `key` is that in lower case. */
  readonly parts: { header: string; key: string; variable: string; secret: boolean }[];
  /** Whoever brought no key. Discovery works for them, and the journal does not. */
  readonly nobody: Caller;
  readonly #advice: string;

  constructor(
    private readonly api: ApiSettings,
    private readonly client: ApiClient,
  ) {
    this.parts = credentialVariables(api).map(({ name, secret }) => {
      const header = ['X', ...name.split('_')].map((word) => word.slice(0, 1) + word.slice(1).toLowerCase()).join('-');
      return { header, key: header.toLowerCase(), variable: name, secret };
    });
    this.#advice = MESSAGES[api.language].tools.sendKey(this.parts.map(({ header }) => header).join(', '));
    this.nobody = new KeyHolder(api, {}, client, this.#advice);
  }

  /** Gives `undefined` when no key header is there. One that is there but empty is a missing key. */
  admit(headers: IncomingHttpHeaders): Authenticated | undefined {
    const sent = this.parts.filter(({ key }) => headers[key] !== undefined);
    if (sent.length === 0) return undefined;
    const variables = Object.fromEntries(sent.map(({ key, variable }) => [variable, String(headers[key])]));
    const credential = readCredential(this.api, variables);
    return { caller: new KeyHolder(this.api, credential, this.client, this.#advice), rateKey: digest(credential) };
  }
}
