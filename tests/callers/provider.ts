// A real OpenID Connect provider on loopback. Its one page is our own, so that nothing loads from outside.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';

const API_SCOPES = ['orders:read', 'orders:refund', 'shop:read', 'shop:write'];

/** What each account may be granted. */
const GRANTED = { ana: API_SCOPES, bia: ['orders:read', 'shop:read'] };

export const PAGE_CLIENT = { id: 'approval-page', secret: 'secret-of-the-page' };

export async function startProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const state = { isDown: false, format: 'jwt', requests: [] as string[] };

  /** Called once the servers under test know their addresses. */
  async function serve(origins: string[]) {
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: PAGE_CLIENT.id,
          client_secret: PAGE_CLIENT.secret,
          redirect_uris: origins.map((origin) => `${origin}/approvals/sign-in/callback`),
        },
      ],
      jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'k1' }] },
      cookies: { keys: ['for tests only'] },
      scopes: ['openid', 'offline_access', ...API_SCOPES],
      pkce: { required: () => true },
      ttl: { AccessToken: 600, IdToken: 600, Grant: 600, Interaction: 600, Session: 600, RefreshToken: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
      renderError(context, problem) {
        context.body = problem;
      },
      clientBasedCORS: () => false,
      features: {
        devInteractions: { enabled: false },
        rpInitiatedLogout: { enabled: false },
        registration: { enabled: true },
        introspection: { enabled: true, allowedPolicy: () => true },
        resourceIndicators: {
          useGrantedResource: () => true,
          getResourceServerInfo: (_, audience) => ({
            audience,
            scope: API_SCOPES.join(' '),
            accessTokenFormat: state.format,
          }),
        },
      },
    });

    async function interact(request: IncomingMessage, response: ServerResponse) {
      const { params } = await provider.interactionDetails(request, response);
      if (request.method === 'GET') {
        response.setHeader('content-type', 'text/html');
        return response.end(
          '<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>',
        );
      }
      const accountId = new URLSearchParams(await text(request)).get('account') ?? '';
      if (!GRANTED[accountId]) return provider.interactionFinished(request, response, { error: 'access_denied' });
      const grant = new provider.Grant({ accountId, clientId: params.client_id });
      grant.addOIDCScope(params.scope);
      if (params.resource) {
        const refused = API_SCOPES.filter((scope) => !GRANTED[accountId].includes(scope));
        grant.addResourceScope(params.resource, GRANTED[accountId].join(' '));
        if (refused.length > 0) grant.rejectResourceScope(params.resource, refused.join(' '));
      }
      return provider.interactionFinished(request, response, {
        login: { accountId },
        consent: { grantId: await grant.save() },
      });
    }

    const callback = provider.callback();
    server.on('request', (request, response) => {
      state.requests.push(request.url ?? '');
      if (state.isDown) response.writeHead(503).end();
      else if (request.url?.startsWith('/interaction/')) interact(request, response);
      else callback(request, response);
    });
  }

  return {
    issuer,
    state,
    serve,
    /** A token that the provider would never issue, signed with its key unless another is given. */
    mint: (claims: object, key: CryptoKey | Uint8Array = privateKey, alg = 'RS256') =>
      new SignJWT({ iss: issuer, sub: 'ana', exp: Math.floor(Date.now() / 1000) + 600, ...claims })
        .setProtectedHeader({ alg, kid: 'k1' })
        .sign(key),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
