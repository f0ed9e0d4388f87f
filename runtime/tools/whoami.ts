import type { Upstream } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import type { Success } from '../core/result.js';
import type { Operations } from './operations.js';

export async function whoami({ catalog, readOnly }: Operations, upstream: Upstream, caller: Caller): Promise<Success> {
  const { environment, production } = upstream.target;
  const { clientId = null, scopes = null, expiresAt, claims = null } = await upstream.identify(caller.credential);
  const expiry = expiresAt?.toISOString() ?? null;
  const credential =
    catalog.api.language === 'pt-BR'
      ? {
          ambiente: production ? 'producao' : 'staging',
          client_id: clientId,
          escopos_concedidos: scopes,
          expira_em: expiry,
          claims_do_token: claims,
        }
      : { production, client_id: clientId, granted_scopes: scopes, expires_at: expiry, token_claims: claims };
  return {
    ok: true,
    ...credential,
    environment,
    caller: caller.scopes && { name: caller.label, scopes: [...caller.scopes] },
    read_only: readOnly,
    api_version: catalog.api.version,
    contract_hash: catalog.contractHash,
  };
}
