// What keeps other sites, other local ports included, from reading, framing or posting to the page.
import { hash } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { STYLE } from './view/style.js';

const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`,
  'img-src data:',
  "form-action 'self'",
  "frame-ancestors 'none'",
  "base-uri 'none'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
  // Under `no-referrer`, browsers would post our own forms with `Origin: null`.
  'referrer-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-robots-tag': 'noindex',
};

export const protectiveHeaders: MiddlewareHandler = async (c, next) => {
  await next();
  for (const [name, value] of Object.entries(HEADERS)) c.res.headers.set(name, value);
};

/** Another port of this host is the same site, so only the same origin will do. */
export function isFromAnotherOrigin({ req }: Context, ownOrigin: string): boolean {
  const { origin = ownOrigin, 'sec-fetch-site': site = 'same-origin', host } = req.header();
  return site !== 'same-origin' || (origin !== ownOrigin && origin !== `${new URL(ownOrigin).protocol}//${host}`);
}
