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

const spaced = (prefix = ''): string => (/[a-z]$/i.test(prefix) ? `${prefix} ` : prefix);

/** The user may have pasted the key with its prefix. */
const bareKey = (key: string, prefix: string): string =>
  key.toLowerCase().startsWith(prefix.toLowerCase()) ? key.slice(prefix.length) : key;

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
      continue;
    }
    const prefix = spaced(scheme.type === 'apiKey' ? scheme.prefix : 'Bearer');
    const key = bareKey(accessTokens?.get(grant) ?? secret, prefix);
    // A reply may repeat the key without a prefix that only the user knew of, as in `Token abc`.
    proof.secrets.push(key, key.slice(key.lastIndexOf(' ') + 1));
    const value = prefix + key;
    if (scheme.type !== 'apiKey') proof.headers.authorization = value;
    else if (scheme.in === 'header') proof.headers[scheme.name.toLowerCase()] = value;
    else if (scheme.in === 'query') proof.query.push(`${percentEncode(scheme.name)}=${percentEncode(value)}`);
    else proof.cookies.push(`${scheme.name}=${value.replaceAll(';', '%3B')}`);
  }
  return proof;
}

export function authorise(request: PreparedRequest, proof: Proof): PreparedRequest {
  const headers: Record<string, string> = { ...COMMON_HEADERS, ...request.headers, ...proof.headers };
  if (proof.cookies.length > 0) headers.cookie = [proof.cookies, headers.cookie ?? []].flat().join('; ');
  const url = proof.query.reduce((start, pair) => `${start}${start.includes('?') ? '&' : '?'}${pair}`, request.url);
  return { method: request.method, url, headers, body: request.body };
}
