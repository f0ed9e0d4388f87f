// Reads one security scheme for what it means, since many are declared as something else.

import { isHttpToken } from '../../runtime/api/request/styles.js';
import type { AuthScheme, Login } from '../../runtime/core/declaration/api.js';
import { isObject } from '../../runtime/core/json.js';
import type { Operation } from '../contract/operations.js';
import { asText, defined, type Node, type Reader } from '../contract/reader.js';
import { isUrl } from '../load/source.js';

export interface SchemeContext {
  reader: Reader;
  operations: Operation[];
  baseUrl: string | undefined;
}

/** Each needs a challenge or a signature. */
const UNSUPPORTED = /^(digest|negotiate|ntlm|hoba|mutual|oauth1?|scram-.*|aws4-.*|awsv4|hawk|edgegrid)$/i;
const KEY_PARAMETER =
  /^(x[-_])?([a-z]+[-_]){0,2}(api[-_]?(key|token)|(access|auth|private)[-_]?token|subscription[-_]key)$/i;

/** The parameter with which most operations ask for a key, where a contract has one in place of a scheme. */
export function keyParameter({ reader, operations }: SchemeContext): AuthScheme | undefined {
  const silent = reader.silent();
  const counts = new Map<string, number>();
  for (const { item, node } of operations) {
    const parameters = [item, node].flatMap((owner) => silent.list(owner, 'parameters'));
    for (const { value } of parameters) {
      const name = asText(value.name) ?? '';
      if (!/^(header|query)$/.test(String(value.in)) || !KEY_PARAMETER.test(name)) continue;
      const key = `${value.in} ${name}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      if (2 * (counts.get(key) as number) > operations.length)
        return { type: 'apiKey', in: value.in as 'header', name };
    }
  }
  return undefined;
}

const withPrefix = (word: string): AuthScheme =>
  /^bearer$/i.test(word)
    ? { type: 'bearer' }
    : { type: 'apiKey', in: 'header', name: 'Authorization', prefix: `${word} ` };

/** Converters of Postman collections write Postman's own kinds of authentication as HTTP schemes. */
function httpScheme({ value, pointer }: Node, context: SchemeContext): AuthScheme | undefined {
  const scheme = asText(value.scheme) ?? 'bearer';
  if (/^basic$/i.test(scheme)) return { type: 'basic' };
  if (/^oauth2$/i.test(scheme)) return { type: 'bearer' };
  if (!/^api[-_]?key$/.test(scheme))
    return UNSUPPORTED.test(scheme) || !isHttpToken(scheme) ? undefined : withPrefix(scheme);
  const found = keyScheme('', { value, pointer }) ?? keyParameter(context);
  const message = `"scheme: ${scheme}" does not say where the key goes, so it is sent in the header X-API-Key.`;
  if (!found) context.reader.warn('security-scheme', pointer, message, 'Describe the authentication in x-mcp.auth.');
  return found ?? { type: 'apiKey', in: 'header', name: 'X-API-Key' };
}

const NO_PREFIX = /\b(without|no|not|omit|don't|sem)\b[^.]{0,30}\b(bearer|prefix)/i;
const STATED_PREFIXES = [
  /\b(?:prefix|prefixed with|prepended with|preceded by|prefixo|the word|the string):? ["'`]([a-z-]+) ?["'`]/i,
  /(?:Authorization: |["'`])(Bearer|Token|JWT|Api-?Key|Key|OAuth|SSWS) [<{[$A-Za-z\d]/i,
  /\b(bearer)\b/i,
];

/** Swagger 2.0 had no bearer scheme, so contracts declare a key named Authorization and explain its prefix in words. */
function prefixOf(schemeName: string, description: string): string | undefined {
  if (NO_PREFIX.test(description)) return undefined;
  const stated = STATED_PREFIXES.map((pattern) => pattern.exec(description)?.[1]).find(Boolean);
  return stated ?? (/bearer/i.test(schemeName) ? 'Bearer' : undefined);
}

function keyScheme(schemeName: string, { value }: Node): AuthScheme | undefined {
  const location = asText(value.in)?.toLowerCase() ?? 'header';
  const name = asText(value.name);
  if (!name) return undefined;
  if (location === 'query' || location === 'cookie') return { type: 'apiKey', in: location, name };
  if (location !== 'header') return undefined;
  if (/^(authorization\W+)?bearer( token)?$/i.test(name)) return { type: 'bearer' };
  const prefix = /^authorization$/i.test(name) && prefixOf(schemeName, asText(value.description) ?? '');
  // It stays a key, so that a token which the user gives with another prefix goes as it is.
  if (prefix) return { type: 'apiKey', in: location, name, prefix: `${prefix.replace(/^bearer$/i, 'Bearer')} ` };
  return isHttpToken(name) ? { type: 'apiKey', in: location, name } : undefined;
}

/** An address of a flow: absolute, or a path from the root of the API's host. */
function addressOf(given: unknown, { baseUrl }: SchemeContext): string | undefined {
  const text = asText(given);
  const resolved = text && URL.parse(text, `${baseUrl ?? 'https://host'}/`);
  if (!resolved || isUrl(text)) return text;
  return text.startsWith('//') ? resolved.href : resolved.pathname + resolved.search;
}

const flowOf = (node: Node, name: string, { reader }: SchemeContext): Node['value'] =>
  reader.child(reader.child(node, 'flows'), name)?.value ?? {};

/** The flows that need no person. For any other, the token comes from the operator or from a sign-in. */
function oauthSchemes(node: Node, context: SchemeContext): AuthScheme[] {
  const [client, user] = ['clientCredentials', 'password'].map((name) =>
    addressOf(flowOf(node, name, context).tokenUrl, context),
  );
  const schemes: AuthScheme[] = [];
  if (client) schemes.push({ type: 'clientCredentials', tokenUrl: client, clientAuth: 'basic', sendGrantType: true });
  if (user) schemes.push({ type: 'password', tokenUrl: user, clientAuth: 'basic' });
  return schemes.length > 0 ? schemes : [{ type: 'bearer' }];
}

/** Postman's mark for a request with no credential. */
export const isNoAuth = ({ value }: Node): boolean => /^(noauth|none)$/i.test(String(value.scheme));

/** The ways to satisfy a declared scheme. There is none for one that is not supported. */
export function readScheme(name: string, node: Node, context: SchemeContext): AuthScheme[] {
  const type = asText(node.value.type)?.toLowerCase();
  if (type === 'bearer' || type === 'basic') return [{ type }];
  if (type === 'oauth2' || type === 'openidconnect') return oauthSchemes(node, context);
  const scheme = type === 'http' ? httpScheme(node, context) : type === 'apikey' && keyScheme(name, node);
  return scheme ? [scheme] : [];
}

/** How a person signs in, if this scheme says. `needed` are the scopes that the operations name for it. */
export function readLogin(node: Node, needed: string[], context: SchemeContext): Login | undefined {
  const flow = flowOf(node, 'authorizationCode', context);
  const [authorizationUrl, tokenUrl, refreshUrl, issuer] = [
    flow.authorizationUrl,
    flow.tokenUrl,
    flow.refreshUrl,
    node.value.openIdConnectUrl,
  ].map((address) => addressOf(address, context));
  if (issuer) return { issuer, scopes: [...new Set(['openid', ...needed])] };
  if (!authorizationUrl || !tokenUrl) return undefined;
  // Without one of these, most providers give no refresh token.
  const lasting = Object.keys(isObject(flow.scopes) ? flow.scopes : {}).filter((scope) =>
    /^(offline([_.]access)?|refresh_token)$/.test(scope),
  );
  const scopes = [...new Set([...needed, ...lasting])];
  return defined({ authorizationUrl, tokenUrl, refreshUrl: refreshUrl === tokenUrl ? undefined : refreshUrl, scopes });
}
