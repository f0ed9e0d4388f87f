// A person's own account at the API: one for the machine, or one for each caller. Importing this loads no library.
import { existsSync } from 'node:fs';
import { findSchemes } from '../api/auth.js';
import type { Connection } from '../api/connection.js';
import { type CurrentCredential, type Env, readVariable, variableName } from '../api/credential.js';
import type { Target } from '../api/target.js';
import { anySecurity } from '../api/variables.js';
import { lazy } from '../core/async.js';
import { type Caller, digest } from '../core/caller.js';
import type { ApiSettings, Login } from '../core/declaration/api.js';
import { UsageError } from '../core/errors.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import type { Journal } from '../journal/journal.js';
import { defaultStore, isPostgres, JournalFault } from '../journal/store.js';
import type { Grants } from './grants.js';
import type { OAuthClient } from './provider.js';
import type { Notice, Visitor } from './routes.js';

export interface ProviderOptions {
  api: ApiSettings;
  target: Target;
  env: Env;
  connection?: Connection;
}

export interface LoginOptions extends ProviderOptions {
  store?: string;
  perCaller?: boolean;
  journal(): Promise<Journal>;
  /** The address of a place on the approval page. Only `perCaller` needs it. */
  urlFor?(place: string): Promise<string>;
}

/** Owns the grant of `opuntia login`. A caller's id is a digest, and never equals it. */
export const OPERATOR = 'operator';

/** How long a server whose own credential works goes on believing that nobody has signed in. */
const NO_GRANT_MS = 2000;

/** `N_ISSUER` names a provider where the contract has none, or another one for this environment. */
export function loginOf(api: ApiSettings, env: Env): Login | undefined {
  const issuer = readVariable(api, env, 'ISSUER');
  if (issuer && !/^https?:$/.test(URL.parse(issuer)?.protocol ?? ''))
    throw new UsageError(`${variableName(api, 'ISSUER')} must be a URL that starts with https://.`);
  const { clientId, clientAuth, scopes, parameters } = api.login ?? {};
  return issuer ? { issuer, clientId, clientAuth, scopes, parameters } : api.login;
}

/** Throws a `UsageError` that says what a sign-in lacks. */
export function requireClient(api: ApiSettings, env: Env): OAuthClient {
  const login = loginOf(api, env);
  const id = readVariable(api, env, 'CLIENT_ID') ?? login?.clientId;
  if (!login)
    throw new UsageError(
      `${api.title} declares no way to sign in. Set ${variableName(api, 'ISSUER')} to its OAuth provider, or add x-mcp.login to the overlay.`,
    );
  if (!id)
    throw new UsageError(
      `Register an OAuth application at ${api.title}, and set ${variableName(api, 'CLIENT_ID')} and, if it has one, ${variableName(api, 'CLIENT_SECRET')}.`,
    );
  return { id, secret: readVariable(api, env, 'CLIENT_SECRET') };
}

export class Logins {
  #opened: Grants | undefined;
  #noGrantUntil = 0;
  #hadGrant = false;

  readonly grants = lazy(async () => {
    this.#opened = new (await import('./grants.js')).Grants(this.options, await this.options.journal());
    return this.#opened;
  });

  /** For the approval page, which has signed the visitor in as a caller. */
  readonly routes: { path: string; answer(request: Request, visitor: Visitor): Promise<Response | Notice> }[] = [];

  constructor(private readonly options: LoginOptions) {
    const { api, env, store, perCaller } = options;
    if (!perCaller) return;
    this.routes = (['start', 'callback', 'revoke'] as const).map((step) => ({
      path: `login/${step}`,
      answer: async (request, visitor) =>
        (await import('./routes.js')).answer(step, request, visitor, await this.grants(), options),
    }));
    requireClient(api, env);
    if (store && isPostgres(store) && !env.OPUNTIA_JOURNAL_KEY?.trim())
      throw new UsageError(
        "--credentials per-caller on PostgreSQL needs OPUNTIA_JOURNAL_KEY, to encrypt callers' tokens.",
      );
  }

  /** `own` is the environment's credential. `refused` holds the secrets to which the API has just answered 401. */
  async credentialOf(caller: Caller, own: CurrentCredential, refused?: string[]): Promise<CurrentCredential> {
    const { api, perCaller, urlFor } = this.options;
    const say = MESSAGES[api.language].login;
    const tokens = await (perCaller ? this.#tokensOf(caller.id, refused) : this.#operatorTokens(own, refused)).catch(
      (error) => {
        throw error instanceof JournalFault ? new Refusal('server', ...say.noJournal) : error;
      },
    );
    if (tokens) {
      const { accessToken, scopes, expiresAt } = tokens;
      const granted = { scopes, expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt) };
      return { token: own.token, tokens: own.tokens, accessToken, granted, source: say.source };
    }
    if (perCaller) {
      const loginUrl = `${await urlFor?.('login/start')}?for=${digest('login', caller.id)}`;
      throw new Refusal('auth', ...say.notConnected(api.title), { loginUrl, fatal: false });
    }
    // A server that has acted as a person never goes on as the application.
    if (this.#hadGrant) throw new Refusal('auth', ...say.ended(api.title), { fatal: false });
    return own;
  }

  /** A rotated token that is not stored is lost, so a refresh is waited for. */
  async close(): Promise<void> {
    await this.#opened?.settled();
  }

  async #tokensOf(owner: string, refused?: string[]): ReturnType<Grants['current']> {
    return (await this.grants()).current(owner, refused);
  }

  /** A token or a password in the environment wins. A client's id and secret do not, since the sign-in uses them too. */
  async #operatorTokens(own: CurrentCredential, refused?: string[]): ReturnType<Grants['current']> {
    const { api, store = defaultStore(api.name) } = this.options;
    if (own.token || own.username || performance.now() < this.#noGrantUntil) return undefined;
    if (!isPostgres(store) && !existsSync(store)) return undefined;
    const hasOwn = !this.#hadGrant && Boolean(findSchemes({ api }, anySecurity(api), own)?.length);
    const tokens = await this.#tokensOf(OPERATOR, refused).catch((error) => {
      // Reads under the application's own credential do not depend on the journal.
      if (!(hasOwn && error instanceof JournalFault)) throw error;
      return undefined;
    });
    if (tokens) this.#hadGrant = true;
    else if (hasOwn) this.#noGrantUntil = performance.now() + NO_GRANT_MS;
    return tokens;
  }
}

/** Gives nothing for an API that has no sign-in. Throws a `UsageError` where `perCaller` cannot work. */
export const loginsFor = (options: LoginOptions): Logins | undefined =>
  options.perCaller || loginOf(options.api, options.env) ? new Logins(options) : undefined;
