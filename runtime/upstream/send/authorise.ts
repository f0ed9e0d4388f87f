import type { Grant } from '../grants.js';
import type { PreparedRequest } from '../port.js';
import { percentEncode } from '../request/styles.js';

/** What a credential adds to a request, and the texts that no result may hold because of it. */
export interface Proof {
  headers: Record<string, string>;
  query: string[];
  cookies: string[];
  secrets: string[];
}

/** Some firewalls refuse a request with no agent, or with a library's default one. */
export const COMMON_HEADERS = { 'user-agent': 'opuntia', 'accept-encoding': 'gzip, br' };

export const basicToken = (id: string, secret: string): string => Buffer.from(`${id}:${secret}`).toString('base64');

/** The user may have pasted the key with its prefix. */
function prefixed(prefix: string | undefined, key: string): string {
  if (!prefix) return key;
  const start = /[a-z]$/i.test(prefix) ? `${prefix} ` : prefix;
  return key.toLowerCase().startsWith(start.toLowerCase()) ? key : start + key;
}

/** `accessTokens` has the token of each client-credentials grant. */
export function proofOf(grants: Grant[], accessTokens?: Map<Grant, string>): Proof {
  const proof: Proof = { headers: {}, query: [], cookies: [], secrets: [] };
  for (const grant of grants) {
    const { scheme, id = '', secret } = grant;
    // With no password, the user name is the key.
    proof.secrets.push(secret || id);
    if (scheme.type === 'basic') {
      proof.secrets.push(basicToken(id, secret));
      proof.headers.authorization = `Basic ${basicToken(id, secret)}`;
    } else if (scheme.type !== 'apiKey') {
      const token = accessTokens?.get(grant) ?? secret;
      proof.secrets.push(token.replace(/^bearer /i, ''));
      proof.headers.authorization = prefixed('Bearer', token);
    } else if (scheme.in === 'header') {
      proof.headers[scheme.name.toLowerCase()] = prefixed(scheme.prefix, secret);
    } else if (scheme.in === 'query') {
      proof.query.push(`${percentEncode(scheme.name)}=${percentEncode(prefixed(scheme.prefix, secret))}`);
    } else {
      proof.cookies.push(`${scheme.name}=${prefixed(scheme.prefix, secret).replaceAll(';', '%3B')}`);
    }
  }
  return proof;
}

export function authorise(request: PreparedRequest, proof: Proof): PreparedRequest {
  const headers: Record<string, string> = { ...COMMON_HEADERS, ...request.headers, ...proof.headers };
  if (proof.cookies.length > 0) headers.cookie = [proof.cookies, headers.cookie ?? []].flat().join('; ');
  const url = proof.query.reduce((start, pair) => `${start}${start.includes('?') ? '&' : '?'}${pair}`, request.url);
  return { method: request.method, url, headers, body: request.body };
}
