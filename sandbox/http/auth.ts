import { randomUUID } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { sign } from 'hono/jwt';
import type { Clock } from '../clock.js';
import { httpError, refusal } from './errors.js';

export const ALL_SCOPES =
  'read write products offers orders subscriptions webhooks payments withdrawals_read withdrawals_write nfse'.split(
    ' ',
  );
const TOKEN_SECONDS = 36_000;

export interface ApiKey {
  clientId: string;
  clientSecret: string;
}

declare module 'hono' {
  interface ContextVariableMap {
    caktoScopes: string[];
  }
}

/** API keys, and the tokens issued for them. */
export class Keys {
  readonly #clock: Clock;
  readonly #signingKey = randomUUID();
  readonly #keys: (ApiKey & { scopes: string[] })[] = [];
  readonly #tokens = new Map<string, { scopes: string[]; expiresAt: number }>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add(scopes: string[]): ApiKey {
    const number = this.#keys.length + 1;
    const key = { clientId: `sandbox-client-${number}`, clientSecret: `sandbox-secret-${number}` };
    this.#keys.push({ ...key, scopes });
    return key;
  }

  expireTokens(): void {
    this.#tokens.clear();
  }

  async issueToken(c: Context): Promise<Response> {
    const form = await c.req.parseBody();
    if ('grant_type' in form) throw httpError(400, { error: 'unsupported_grant_type' });
    const key = this.#keys.find((k) => k.clientId === form.client_id && k.clientSecret === form.client_secret);
    if (!key) throw httpError(401, { error: 'invalid_client' });

    const scope = key.scopes.join(' ');
    const exp = Math.floor(this.#clock.now() / 1000) + TOKEN_SECONDS;
    const token = await sign({ client_id: key.clientId, scope, exp, jti: randomUUID() }, this.#signingKey);
    this.#tokens.set(token, { scopes: key.scopes, expiresAt: exp * 1000 });
    return c.json({ access_token: token, expires_in: TOKEN_SECONDS, token_type: 'Bearer', scope });
  }

  authenticate(): MiddlewareHandler {
    return (c, next) => {
      const token = c.req.header('authorization')?.match(/^Bearer (.+)/)?.[1];
      if (!token) throw refusal('As credenciais de autenticação não foram fornecidas.', 401);
      const grant = this.#tokens.get(token);
      if (!grant || grant.expiresAt <= this.#clock.now()) throw refusal('Token inválido ou expirado.', 401);
      c.set('caktoScopes', grant.scopes);
      return next();
    };
  }
}

/** Demands the level that the method implies, and these resource scopes. */
export const needs =
  (...resources: string[]): MiddlewareHandler =>
  (c, next) => {
    const scopes = [c.req.method === 'GET' ? 'read' : 'write', ...resources];
    if (scopes.every((scope) => c.get('caktoScopes').includes(scope))) return next();
    throw refusal('Você não tem permissão para executar essa ação.', 403);
  };
