// People's tokens, encrypted in the journal. A refresh token is spent once, whichever process or replica needs it.
import { setTimeout as sleep } from 'node:timers/promises';
import { readVariable } from '../api/credential.js';
import { canonicalUrl } from '../api/target.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import { command, query } from '../journal/compiled-query.js';
import type { Journal } from '../journal/journal.js';
import type { Transaction } from '../journal/store.js';
import type { Tables } from '../journal/tables.js';
import { OPERATOR, type ProviderOptions } from './index.js';
import { type OAuthClient, PROVIDER_TIMEOUT_SECONDS, Provider, ProviderError, type Tokens } from './provider.js';

type Row = Tables['opuntia_grants'];

/** The operator's keeps its client's secret too, so that a server needs no variable after `opuntia login`. */
interface Grant extends Tokens {
  client: OAuthClient;
}

/** Outlasts a discovery and a refresh, so only a process that has died loses it. */
const LEASE_MS = (2 * PROVIDER_TIMEOUT_SECONDS + 10) * 1000;
const POLL_MS = 50;
/** RFC 6749 has the first. GitHub and Gitea say the others. */
const ENDED = ['invalid_grant', 'bad_refresh_token', 'unauthorized_client'];

const rowOf = query<{ id: string }, Row>((db, { id }) =>
  db.selectFrom('opuntia_grants').selectAll().where('id', '=', id),
);
const allRows = query<object, Row>((db) => db.selectFrom('opuntia_grants').selectAll());
const remove = command<{ id: string }>((db, { id }) => db.deleteFrom('opuntia_grants').where('id', '=', id));
const put = command<Row>((db, { id, sealed, revision, refreshing_until, updated_at }) => {
  const columns = { sealed, revision, refreshing_until, updated_at };
  return db
    .insertInto('opuntia_grants')
    .values({ id, ...columns })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(columns));
});

const isUsable = ({ accessToken }: Tokens, until: number | undefined, refused: string[]): boolean =>
  Date.now() < (until ?? Infinity) && !refused.includes(accessToken);

export class Grants {
  /** A token is for the address at which it was given, and never goes to another. */
  readonly #prefix: string;
  readonly #providers = new Map<string, Provider>();
  readonly #refreshes = new Map<string, Promise<unknown>>();

  constructor(
    private readonly options: ProviderOptions,
    private readonly journal: Journal,
  ) {
    this.#prefix = `${journal.cipher.digest('grant', canonicalUrl(options.target.baseUrl))}.`;
  }

  /** The environment's secret wins, since it may have been rotated. */
  providerFor({ id, secret }: OAuthClient): Provider {
    const { api, env } = this.options;
    const current = readVariable(api, env, 'CLIENT_ID') ?? api.login?.clientId;
    const client = { id, secret: (current === id ? readVariable(api, env, 'CLIENT_SECRET') : undefined) ?? secret };
    const key = JSON.stringify(client);
    if (!this.#providers.has(key)) this.#providers.set(key, new Provider(this.options, client));
    return this.#providers.get(key) as Provider;
  }

  async save(owner: string, tokens: Tokens, client: OAuthClient): Promise<void> {
    const grant = { ...tokens, client: owner === OPERATOR ? client : { id: client.id } };
    await this.journal.transact((tx) => this.#write(tx, this.#idOf(owner), grant));
  }

  /** The owner's tokens, refreshed if need be. The journal is asked each time, so a sign-out takes effect at once. */
  async current(owner: string, refused: string[] = []): Promise<Tokens | undefined> {
    const id = this.#idOf(owner);
    for (;;) {
      const [row] = await this.journal.transact((tx) => rowOf(tx, { id }));
      const grant = row && this.#open(row);
      if (!row || !grant || isUsable(grant, grant.renewAt, refused)) return grant;
      const { refreshToken } = grant;
      const stillGood = isUsable(grant, grant.expiresAt, refused) ? grant : undefined;
      if (!refreshToken) return isUsable(grant, grant.expiresAt, []) ? grant : undefined;

      if (await this.#lease(row)) {
        const refresh = this.#refresh(row, { ...grant, refreshToken });
        this.#refreshes.set(id, refresh);
        return refresh.finally(() => this.#refreshes.delete(id)).catch((error) => stillGood ?? Promise.reject(error));
      }
      if (stillGood) return stillGood;
      await (this.#refreshes.get(id) ?? sleep(POLL_MS));
    }
  }

  /** Forgets one owner's grant, or all for this API, and then asks the provider to revoke each. */
  async revoke(owner?: string): Promise<{ forgotten: number; revoked: number }> {
    const rows = await this.journal.transact(async (tx) => {
      const found = await (owner === undefined ? allRows(tx, {}) : rowOf(tx, { id: this.#idOf(owner) }));
      const ours = found.filter(({ id }) => id.startsWith(this.#prefix));
      for (const row of ours) await remove(tx, row);
      return ours;
    });
    let revoked = 0;
    for (const row of rows) revoked += Number(await this.#revokeAtProvider(this.#open(row)));
    return { forgotten: rows.length, revoked };
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#refreshes.values());
  }

  #idOf(owner: string): string {
    return this.#prefix + this.journal.cipher.digest('grant owner', owner);
  }

  #open({ id, sealed }: Row): Grant {
    return this.journal.cipher.unseal<Grant>(sealed, `grant ${id}`);
  }

  #write(tx: Transaction, id: string, grant: Grant, revision = 0): Promise<number> {
    const sealed = this.journal.cipher.seal(grant, `grant ${id}`);
    return put(tx, { id, sealed, revision, refreshing_until: null, updated_at: tx.now });
  }

  /** Runs `change` only if the row still holds these tokens. Every sealing differs, so the text tells. */
  #ifUnchanged<T>({ id, sealed }: Row, change: (tx: Transaction, row: Row) => Promise<T>): Promise<T | undefined> {
    return this.journal.transact(async (tx) => {
      const [row] = await rowOf(tx, { id });
      return row?.sealed === sealed ? change(tx, row) : undefined;
    });
  }

  #lease(seen: Row): Promise<unknown> {
    return this.#ifUnchanged(seen, async (tx, row) => {
      const left = (row.refreshing_until ?? 0) - tx.now;
      // A lease that is longer than any was taken under a wrong clock.
      return (left <= 0 || left > LEASE_MS) && put(tx, { ...row, refreshing_until: tx.now + LEASE_MS });
    });
  }

  async #refresh(row: Row, grant: Grant & { refreshToken: string }): Promise<Tokens | undefined> {
    const { api } = this.options;
    const { client } = grant;
    const tokens = await this.providerFor(client)
      .refresh(grant)
      .catch((error: ProviderError) => error);
    if (!(tokens instanceof ProviderError)) {
      const stored = await this.#ifUnchanged(row, (tx) =>
        this.#write(tx, row.id, { ...tokens, client }, row.revision + 1),
      );
      if (stored) return tokens;
      // The owner signed out, or in again, meanwhile.
      const [now] = await this.journal.transact((tx) => rowOf(tx, row));
      if (!now) await this.#revokeAtProvider({ ...tokens, client });
      return now && this.#open(now);
    }
    const hasEnded = ENDED.includes(tokens.code ?? '');
    await this.#ifUnchanged(row, (tx) => (hasEnded ? remove(tx, row) : put(tx, { ...row, refreshing_until: null })));
    if (hasEnded) return undefined;
    throw new Refusal(tokens.code ? 'auth' : 'network', ...MESSAGES[api.language].login.notRenewed(tokens.message), {
      fatal: false,
    });
  }

  #revokeAtProvider(grant: Grant): Promise<boolean> {
    return this.providerFor(grant.client)
      .revoke(grant)
      .catch(() => false);
  }
}
