import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

export const whoamiTool = ({ api, operations, client }: Services): Tool =>
  builtinTool(api, {
    name: `${api.name}_whoami`,
    description: descriptionsOf(api).tools.whoami,
    input: {},
    async run(_, { caller }) {
      const { environment, production } = client.target;
      const { clientId = null, scopes = null, expiresAt, claims = null } = await client.identify(caller);
      const expiry = expiresAt?.toISOString() ?? null;
      const credential =
        api.language === 'pt-BR'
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
        read_only: operations.readOnly,
        api_version: api.version,
        contract_hash: operations.catalog.contractHash,
      };
    },
  });
