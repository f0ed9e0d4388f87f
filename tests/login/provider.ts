// The API's own OAuth provider, a real one, which revokes a whole grant when a refresh token is used twice.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { mockApi } from '../support/mock-api.js';

export const CLIENT = { SHOP_CLIENT_ID: 'shop-app', SHOP_CLIENT_SECRET: 'secret-of-the-app' };

/** Starts the provider, and an API that answers with the owner of the token. */
export async function startShop() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // Cookies ignore ports, so this provider needs another host name than the one that signs callers in.
  const issuer = `http://localhost:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const state = { isDown: false, refreshes: 0, refreshTokens: [] as string[], refused: new Set<string>() };
  const redirects = ['http://127.0.0.1/callback', 'http://127.0.0.1/approvals/login/callback'];
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.SHOP_CLIENT_ID,
        client_secret: CLIENT.SHOP_CLIENT_SECRET,
        application_type: 'native',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: redirects,
      },
    ],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['for tests only'] },
    scopes: ['openid', 'offline_access', 'notes'],
    pkce: { required: () => true },
    rotateRefreshToken: true,
    ttl: { AccessToken: 600, IdToken: 600, Grant: 600, Interaction: 600, Session: 600, RefreshToken: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    renderError: (context, problem) => void Object.assign(context, { body: problem }),
    clientBasedCORS: () => false,
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: { enabled: false },
      revocation: { enabled: true, allowedPolicy: () => true },
    },
  });
  provider.on('grant.success', ({ oidc, body }) => {
    state.refreshTokens.push(body.refresh_token);
    if (oidc.params.grant_type === 'refresh_token') state.refreshes++;
  });

  async function interact(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    if (request.method === 'GET')
      return response
        .writeHead(200, { 'content-type': 'text/html' })
        .end('<form method="post"><label>Shop user <input name="user"></label><button>Allow</button></form>');
    const accountId = new URLSearchParams(await text(request)).get('user');
    if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const callback = provider.callback();
  server.on('request', (request, response) => {
    if (state.isDown) response.writeHead(503).end();
    else (request.url?.startsWith('/interaction/') ? interact : callback)(request, response);
  });

  const api = await mockApi(async ({ headers }) => {
    const given = headers.authorization?.slice('Bearer '.length) ?? '';
    const token = state.refused.has(given) ? undefined : await provider.AccessToken.find(given);
    return token ? { body: { user: token.accountId, echo: given } } : { status: 401 };
  });

  return {
    issuer,
    api,
    state,
    /** The API stops taking the access tokens that it has seen, as if they had expired. */
    expire() {
      for (const { headers } of api.requests) state.refused.add(headers.authorization?.slice('Bearer '.length) ?? '');
    },
    isLive: async (refreshToken: string) => Boolean(await provider.RefreshToken.find(refreshToken)),
    endGrant: async () => (await provider.RefreshToken.find(state.refreshTokens.at(-1))).destroy(),
    close: () => Promise.all([api.close(), server.close().closeAllConnections()]),
  };
}
