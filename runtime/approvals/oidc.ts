// The approver signs in at the callers' own provider: the code flow, with PKCE, state and nonce.
import { html } from 'hono/html';
import * as oidc from 'openid-client';
import type { Caller } from '../core/caller.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Messages } from '../i18n/index.js';
import { pathOf, SIGN_IN } from './address.js';
import { type Claims, SealedCookie, type SignIn } from './sessions.js';

const START = `${SIGN_IN}/provider`;
const CALLBACK = `${SIGN_IN}/callback`;
const FLOW_SECONDS = 600;

export interface OidcProvider {
  provider: { configuration(): Promise<oidc.Configuration> };
  accountOf(claims: Record<string, unknown>): Caller;
}

interface Flow {
  checks: { pkceCodeVerifier: string; expectedState: string; expectedNonce: string };
}

export function oidcSignIn(
  { provider, accountOf }: OidcProvider,
  log: Log,
  { signIn: words }: Messages['page'],
): SignIn {
  async function authorizationUrl({ checks }: Flow, origin: string, afresh: boolean): Promise<string> {
    const config = await provider.configuration();
    const offered = config.serverMetadata().scopes_supported ?? [];
    return oidc.buildAuthorizationUrl(config, {
      redirect_uri: origin + CALLBACK,
      scope: ['openid', ...['email', 'profile'].filter((scope) => offered.includes(scope))].join(' '),
      state: checks.expectedState,
      nonce: checks.expectedNonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
      ...(afresh && { prompt: 'login' }),
    }).href;
  }

  /** The provider's tokens are dropped: the session needs only to know who signed in. */
  async function identify({ checks }: Flow, callback: URL): Promise<Claims> {
    const claims = (await oidc.authorizationCodeGrant(await provider.configuration(), callback, checks)).claims();
    if (!claims) throw new Error('The provider gave no ID token.');
    return { iss: claims.iss, sub: claims.sub, preferred_username: accountOf(claims).label };
  }

  const logged = (error: unknown): undefined => {
    const code = error instanceof Error && 'error' in error ? String(error.error).slice(0, 64) : undefined;
    log.warn({ reason: messageOf(error), code }, 'an OIDC sign-in failed');
  };

  return {
    name: 'oidc',
    async approverOf(claims) {
      const caller = accountOf(claims);
      return { name: caller.label, caller };
    },
    prompt: (next) => html`<div>
      <a class="button primary" href="${START}?${new URLSearchParams({ next })}">${words.submit}</a>
      <p class="aside"><a href="${START}?${new URLSearchParams({ next, afresh: '1' })}">${words.anotherAccount}</a></p>
    </div>`,
    route(app, sessions) {
      const cookie = new SealedCookie<Flow>('flow', sessions.sealer);
      app.get(START, async (c) => {
        const { next = '', afresh } = c.req.query();
        const checks = {
          pkceCodeVerifier: oidc.randomPKCECodeVerifier(),
          // The provider hands the place back, so a callback that is opened again still leads there.
          expectedState: `${oidc.randomState()}.${next}`,
          expectedNonce: oidc.randomNonce(),
        };
        const url = await authorizationUrl({ checks }, sessions.sealer.origin, Boolean(afresh)).catch(logged);
        if (!url) return sessions.askToSignIn(c, next, words.providerDown, 503);
        await cookie.write(c, { checks }, FLOW_SECONDS);
        return c.redirect(url, 303);
      });
      app.get(CALLBACK, async (c) => {
        const flow = await cookie.read(c);
        const next = c.req.query('state')?.replace(/^[^.]*\.?/, '');
        if (!flow && (await sessions.visitorOf(c))) return c.redirect(pathOf(next), 303);
        cookie.clear(c);
        const callback = new URL(CALLBACK + new URL(c.req.url).search, sessions.sealer.origin);
        const claims = flow && (await identify(flow, callback).catch(logged));
        if (!claims) return sessions.askToSignIn(c, next, words.providerRefused);
        return sessions.start(c, 'oidc', claims, next);
      });
    },
  };
}
