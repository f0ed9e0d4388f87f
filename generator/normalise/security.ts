import type { ApiSettings, AuthScheme } from '../../runtime/core/declaration/api.js';
import type { Security } from '../../runtime/core/declaration/request.js';
import { isObject } from '../../runtime/core/json.js';
import { isHttpToken, type Operation } from '../contract/operations.js';
import { pointerTo } from '../contract/pointer.js';
import { asList, asText, type Node, type Reader, unlessEmpty } from '../contract/reader.js';
import { isUrl } from '../load/source.js';
import type { RootExtension } from '../x-mcp/schema.js';
import type { Context } from './context.js';

type Authentication = Pick<ApiSettings, 'authSchemes' | 'security'>;

const CHALLENGE_SCHEMES = /^(digest|negotiate|ntlm|hoba|mutual|oauth|scram-.*|aws4-.*)$/i;

function httpScheme(scheme: string): AuthScheme | undefined {
  const type = scheme.toLowerCase();
  if (type === 'bearer' || type === 'basic') return { type };
  if (CHALLENGE_SCHEMES.test(scheme) || !isHttpToken(scheme)) return undefined;
  return { type: 'apiKey', in: 'header', name: 'Authorization', prefix: `${scheme} ` };
}

/** Other flows need a person at a browser, so the operator brings the token that they give. */
function oauthScheme(node: Node, reader: Reader, baseUrl: string | undefined): AuthScheme {
  const given = asText(reader.child(reader.child(node, 'flows'), 'clientCredentials')?.value.tokenUrl);
  if (!given) return { type: 'bearer' };
  const resolved = URL.parse(given, `${baseUrl ?? 'https://host'}/`);
  const tokenUrl =
    isUrl(given) || !resolved ? given : given.startsWith('//') ? resolved.href : resolved.pathname + resolved.search;
  return { type: 'clientCredentials', tokenUrl, clientAuth: 'basic', sendGrantType: true };
}

function readScheme(node: Node, reader: Reader, baseUrl: string | undefined): AuthScheme | undefined {
  const type = asText(node.value.type)?.toLowerCase();
  if (type === 'http') return httpScheme(asText(node.value.scheme) ?? 'bearer');
  if (type === 'bearer' || type === 'basic') return { type };
  if (type === 'oauth2' || type === 'openidconnect') return oauthScheme(node, reader, baseUrl);
  const location = asText(node.value.in)?.toLowerCase();
  const name = asText(node.value.name);
  if (type !== 'apikey' || !name) return undefined;
  const isPlaced = location === 'query' || location === 'cookie' || (location === 'header' && isHttpToken(name));
  return isPlaced ? { type: 'apiKey', in: location, name } : undefined;
}

const requirementsOf = (node: Node): Record<string, unknown>[] | undefined =>
  node.value.security === undefined || node.value.security === null
    ? undefined
    : asList(node.value.security).map((given) => (isObject(given) ? given : { [String(given)]: [] }));

const distinct = (security: Security): Security => [
  ...new Map(security.map((names) => [names.join(' '), names])).values(),
];

/** A scheme that Opuntia cannot do, such as mutual TLS, is left to a proxy: the rest of its alternative stands. */
function securityOf(node: Node, schemes: Record<string, AuthScheme>): Security | undefined {
  const alternatives = requirementsOf(node)?.map(Object.keys);
  if (!alternatives) return undefined;
  const whole = alternatives.filter((names) => names.every((name) => Object.hasOwn(schemes, name)));
  const usable =
    whole.length > 0 ? whole : alternatives.map((names) => names.filter((name) => Object.hasOwn(schemes, name)));
  return usable.length > 0 ? distinct(usable) : [[]];
}

function readSchemes(reader: Reader, nodes: Node[], baseUrl: string | undefined): Record<string, AuthScheme> {
  const container = reader.child(reader.child(reader.root, 'components'), 'securitySchemes');
  const users = new Map(
    nodes.flatMap((node) => (requirementsOf(node) ?? []).flatMap(Object.keys).map((name) => [name, node])),
  );
  const schemes = new Map<string, AuthScheme>();
  for (const name of users.size > 0 ? [...users.keys()].sort() : Object.keys(container?.value ?? {})) {
    const node = reader.child(container, name);
    const guess = /basic/i.test(name) ? 'basic' : 'bearer';
    const scheme: AuthScheme | undefined = node ? readScheme(node, reader, baseUrl) : { type: guess };
    if (scheme) schemes.set(name, scheme);
    if (node && scheme) continue;
    const message = `The security scheme "${name}" is ${node ? 'not supported, and is not sent' : `not declared, and is taken for ${guess}`}.`;
    const pointer = node?.pointer ?? pointerTo(users.get(name)?.pointer ?? '', 'security');
    reader.warn('security-scheme', pointer, message, 'Describe the authentication in x-mcp.auth.');
  }
  return Object.fromEntries(schemes);
}

export function readContractScopes(
  reader: Reader,
  operations: Operation[],
  schemes: Record<string, AuthScheme>,
): ApiSettings['contractScopes'] {
  const named = [reader.root, ...operations.map(({ node }) => node)]
    .flatMap((node) => requirementsOf(node) ?? [])
    .flatMap(Object.entries);
  const entries = Object.entries(schemes).flatMap(([name, { type }]) => {
    const scopes = named.flatMap(([scheme, list]) => (scheme === name ? asList(list).map(String) : []));
    return type === 'clientCredentials' && scopes.length > 0 ? [[name, [...new Set(scopes)].sort()]] : [];
  });
  return unlessEmpty(Object.fromEntries(entries));
}

export function readAuthentication(
  reader: Reader,
  root: RootExtension,
  operations: Operation[],
  baseUrl: string | undefined,
): Authentication {
  if (root.auth) return { authSchemes: { auth: root.auth }, security: [['auth']] };
  const nodes = [reader.root, ...operations.map(({ node }) => node)];
  const authSchemes = readSchemes(reader, nodes, baseUrl);
  if (Object.keys(authSchemes).length === 0) return { authSchemes, security: [] };
  const stated = (node: Node): Security => securityOf(node, authSchemes)?.filter((names) => names.length > 0) ?? [];
  if (stated(reader.root).length > 0) return { authSchemes, security: securityOf(reader.root, authSchemes) ?? [] };
  const used = distinct(nodes.flatMap(stated)).sort();
  // Schemes that nothing asks for are a common slip. A credential is then sent where one is given.
  return { authSchemes, security: used.length > 0 ? used : [...Object.keys(authSchemes).map((name) => [name]), []] };
}

/** An operation's alternatives, and the scopes of the first that names any. */
export function operationSecurity(
  { node, item }: Operation,
  { reader, api, root }: Context,
): { security: Security; scopes: string[] } {
  const owner = requirementsOf(node) ? node : reader.root;
  const scopeLists = (requirementsOf(owner) ?? []).map((requirement) => Object.values(requirement).flatMap(asList));
  const scopes = [...new Set(scopeLists.find((list) => list.length > 0)?.map(String))];
  if (root.auth || api.security.length === 0) return { security: api.security, scopes };
  const isOptional = api.security.some((names) => names.length === 0);
  // Some contracts ask for the credential with an `Authorization` parameter, in place of `security`.
  const asksByHeader = [item, node]
    .flatMap((holder) => reader.list(holder, 'parameters'))
    .some(({ value }) => value.in === 'header' && /^authorization$/i.test(String(value.name)));
  return { security: securityOf(owner, api.authSchemes) ?? (isOptional || asksByHeader ? api.security : [[]]), scopes };
}
