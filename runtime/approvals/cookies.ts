import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { CookieOptions } from 'hono/utils/cookie';
import { ROOT } from './paths.js';
import type { Sealer } from './seal.js';

/** Browsers drop a larger cookie in silence. */
const MAX_COOKIE_BYTES = 4000;

export interface SealedCookie<T extends object> {
  read(c: Context): Promise<T | undefined>;
  /** Gives `false`, and sets nothing, for a value that does not fit. */
  write(c: Context, value: T, seconds: number): Promise<boolean>;
  clear(c: Context): void;
}

export function sealedCookie<T extends object>(kind: 'session' | 'flow', sealer: Sealer): SealedCookie<T> {
  const { protocol, port } = new URL(sealer.origin);
  const secure = protocol === 'https:';
  // Cookies ignore ports. The name keeps two servers on one host apart, and the seal holds for one origin only.
  const name = `${secure ? '__Host-' : ''}opuntia-${kind}${port && `-${port}`}`;
  // Lax, because people arrive by a link in their chat or from their provider. No GET decides anything.
  const options: CookieOptions = { path: secure ? '/' : ROOT, secure, httpOnly: true, sameSite: 'Lax' };
  return {
    read: (c) => sealer.open<T>(kind, getCookie(c, name)),
    async write(c, value, seconds) {
      const sealed = await sealer.seal(kind, value, seconds);
      if (sealed.length > MAX_COOKIE_BYTES) return false;
      setCookie(c, name, sealed, { ...options, maxAge: seconds });
      return true;
    },
    clear(c) {
      deleteCookie(c, name, options);
    },
  };
}
