// A hosted caller connects their account on the approval page, signed in as the caller who asked.
import { type Caller, digest } from '../core/caller.js';
import { MESSAGES } from '../i18n/index.js';
import type { Grants } from './grants.js';
import { type LoginOptions, requireClient } from './index.js';
import { ProviderError, randomSecret } from './provider.js';

/** What the page tells of the person. What `seal` gives opens only in this browser session. */
export interface Visitor {
  caller: Caller;
  seal(value: object, seconds: number): Promise<string>;
  open<T>(sealed: string | undefined): Promise<T | undefined>;
}

export interface Notice {
  title: string;
  text: string;
  ok?: boolean;
  action?: { label: string; href: string };
}

const FLOW_SECONDS = 600;

export async function answer(
  step: 'start' | 'callback' | 'revoke',
  request: Request,
  { caller, seal, open }: Visitor,
  grants: Grants,
  { api, env, urlFor }: LoginOptions,
): Promise<Response | Notice> {
  const say = MESSAGES[api.language].login;
  const { searchParams: query, search } = new URL(request.url);
  const [start, callback, revoke] = await Promise.all(
    ['start', 'callback', 'revoke'].map((name) => urlFor?.(`login/${name}`)),
  );
  const provider = grants.providerFor(requireClient(api, env));
  const again = { label: say.connect, href: `${start}` };

  async function connected(): Promise<Notice> {
    const href = `${revoke}?token=${await seal({ revoke: true }, FLOW_SECONDS)}`;
    return { ...say.connected(api.title), ok: true, action: { label: say.disconnect, href } };
  }

  try {
    if (step === 'start') {
      // A link that was passed on must not connect the wrong person's account without their knowing.
      if (query.has('for') && query.get('for') !== digest('login', caller.id)) return say.anotherAccount;
      if (await grants.current(caller.id).catch(() => true)) return await connected();
      const verifier = randomSecret();
      const state = await seal({ verifier }, FLOW_SECONDS);
      return Response.redirect(await provider.authorizationUrl(`${callback}`, state, verifier), 303);
    }
    if (step === 'revoke') {
      if (!(await open<{ revoke?: true }>(query.get('token') ?? undefined))?.revoke)
        return { ...say.stale, action: again };
      const { forgotten, revoked } = await grants.revoke(caller.id);
      return { ...say.disconnected(api.title, revoked === forgotten), ok: true, action: again };
    }
    const state = query.get('state') ?? '';
    const verifier = (await open<{ verifier?: string }>(state))?.verifier;
    if (!verifier) return { ...say.stale, action: again };
    await grants.save(caller.id, await provider.redeem(new URL(callback + search), state, verifier), provider.client);
    // The code is spent, and a provider revokes what it gave if a reload sends it again.
    return Response.redirect(`${start}`, 303);
  } catch (error) {
    if (error instanceof ProviderError) return { ...say.failed(error.message), action: again };
    throw error;
  }
}
