// Which credential each operation takes.
import type { ApiSettings, AuthScheme, Login } from '../../runtime/core/declaration/api.js';
import type { Security } from '../../runtime/core/declaration/request.js';
import { isObject } from '../../runtime/core/json.js';
import type { Operation } from '../contract/operations.js';
import { pointerTo } from '../contract/pointer.js';
import { asList, defined, type Node, unlessEmpty } from '../contract/reader.js';
import type { RootExtension } from '../x-mcp/schema.js';
import type { Context } from './context.js';
import { isNoAuth, keyParameter, readLogin, readScheme, type SchemeContext } from './schemes.js';

type Authentication = Pick<ApiSettings, 'authSchemes' | 'security' | 'contractScopes' | 'login'>;

type Schemes = Record<string, AuthScheme>;

const ADVICE = 'Describe the authentication in x-mcp.auth.';

const requirementsOf = (node: Node): Record<string, unknown>[] | undefined =>
  node.value.security === undefined || node.value.security === null
    ? undefined
    : asList(node.value.security).map((given) => (isObject(given) ? given : { [String(given)]: [] }));

const distinct = (security: Security): Security => [
  ...new Map(security.map((names) => [names.join(' '), names])).values(),
];

const needsCredential = (names: string[]): boolean => names.length > 0;

/** Where a name of the contract can be satisfied in several ways, they are `name`, `name:2` and so on. */
const namesFor = (name: string, schemes: Schemes): string[] =>
  Object.keys(schemes).filter((key) => key === name || key.replace(/:\d+$/, '') === name);

/** A scheme that is not sent, such as mutual TLS, leaves the rest of its alternative standing. */
function securityOf(node: Node, schemes: Schemes): Security | undefined {
  const alternatives = requirementsOf(node)?.map(Object.keys);
  if (!alternatives) return undefined;
  const isSent = (name: string): boolean => Object.hasOwn(schemes, name);
  const withEachWay = (starts: Security, name: string): Security =>
    starts.flatMap((start) => namesFor(name, schemes).map((way) => [...start, way]));
  const whole = alternatives.filter((names) => names.every(isSent));
  const usable = (whole.length > 0 ? whole : alternatives).flatMap((names) =>
    names.filter(isSent).reduce(withEachWay, [[]]),
  );
  return usable.length > 0 ? distinct(usable) : [[]];
}

/** `users` has, for each name that a requirement gives, one place where it does. */
function readSchemes(declared: Map<string, Node>, users: Map<string, Node>, context: SchemeContext): Schemes {
  const { reader } = context;
  const ways = new Map<string, AuthScheme[]>();
  for (const [name, node] of declared) {
    if (isNoAuth(node) || node.value.type === 'mutualTLS') continue;
    const schemes = readScheme(name, node, context);
    if (schemes.length > 0) ways.set(name, schemes);
    else if (users.size === 0 || users.has(name))
      reader.warn(
        'security-scheme',
        node.pointer,
        `The security scheme "${name}" is not supported, and is not sent.`,
        ADVICE,
      );
  }
  const supported = new Map(ways);
  for (const [name, user] of users) {
    if (declared.has(name)) continue;
    const guess: AuthScheme = /basic/i.test(name) ? { type: 'basic' } : (keyParameter(context) ?? { type: 'bearer' });
    // A name that nothing declares is most often the old name of a scheme that nothing uses.
    const others = [...supported.keys()];
    const meant = [
      others.filter((other) => other.toLowerCase() === name.toLowerCase()),
      ...(guess.type === 'basic' ? [] : [others.filter((other) => !users.has(other)), others]),
    ].find(({ length }) => length > 0);
    ways.set(name, meant?.flatMap((other) => supported.get(other) ?? []) ?? [guess]);
    for (const other of meant ?? []) if (!users.has(other)) ways.delete(other);
    const message = `The security scheme "${name}" is not declared, and is taken for ${meant?.join(' or ') ?? guess.type}.`;
    reader.warn('security-scheme', pointerTo(user.pointer, 'security'), message, ADVICE);
  }
  const key = ways.size === 0 && keyParameter(context);
  if (key) {
    const message =
      'No security scheme is declared, so the key parameter of most operations is filled in from the environment.';
    reader.warn('security-scheme', '/components/securitySchemes', message, ADVICE);
    return { apiKey: key };
  }
  return Object.fromEntries(
    [...ways].flatMap(([name, schemes]) =>
      schemes.map((scheme, index) => [index ? `${name}:${index + 1}` : name, scheme]),
    ),
  );
}

/** The API's usual alternatives. Where most operations ask for nothing, any declared credential is sent if given. */
function usualSecurity(root: Node, operations: Node[], schemes: Schemes): Security {
  const stated = (node: Node): Security => securityOf(node, schemes)?.filter(needsCredential) ?? [];
  if (stated(root).length > 0) return securityOf(root, schemes) ?? [];
  const asking = operations.map(stated).filter(({ length }) => length > 0);
  const used = distinct(asking.flat()).sort();
  if (asking.length > 0 && 2 * asking.length >= operations.length) return used;
  const unused = Object.keys(schemes).filter((name) => !used.flat().includes(name));
  return [...unused.map((name) => [name]), ...used, []];
}

function withOverlay(
  declared: Login | undefined,
  { login }: RootExtension,
  { reader }: SchemeContext,
): Login | undefined {
  const merged = login
    ? { ...(login.issuer || login.authorizationUrl ? { scopes: declared?.scopes } : declared), ...login }
    : declared;
  if (merged && !merged.issuer && !(merged.authorizationUrl && merged.tokenUrl))
    reader.error(
      'bad-extension',
      '/x-mcp/login',
      'A sign-in needs an address.',
      'Give issuer, or authorizationUrl and tokenUrl.',
    );
  return merged && defined(merged);
}

export function readAuthentication(root: RootExtension, given: SchemeContext): Authentication {
  const context = root.auth ? { ...given, reader: given.reader.silent() } : given;
  const { reader, operations } = context;
  const nodes = [reader.root, ...operations.map(({ node }) => node)];
  const named = nodes.flatMap((node) =>
    (requirementsOf(node) ?? []).flatMap((each) =>
      Object.entries(each).map(([name, scopes]) => ({ name, scopes, node })),
    ),
  );
  const scopesOf = (scheme: string): string[] =>
    [...new Set(named.flatMap(({ name, scopes }) => (name === scheme ? asList(scopes).map(String) : [])))].sort();
  const container = reader.child(reader.child(reader.root, 'components'), 'securitySchemes');
  const declared = new Map<string, Node>();
  // A scheme's name may start with `x-`, as a header's does.
  for (const name of Object.keys(container?.value ?? {}).sort()) {
    const node = reader.lenient().child(container, name);
    if (node) declared.set(name, node);
  }
  const logins = [...declared].map(([name, node]) => readLogin(node, scopesOf(name), context));
  const login = withOverlay(logins.find(Boolean), root, given);
  if (root.auth) return defined({ authSchemes: { auth: root.auth }, security: [['auth']], login });

  const schemes = readSchemes(declared, new Map(named.map(({ name, node }) => [name, node])), context);
  if (Object.keys(schemes).length === 0) return defined({ authSchemes: schemes, security: [], login });
  const security = usualSecurity(reader.root, nodes.slice(1), schemes);
  const names = [...new Set(named.map(({ name }) => name))];
  const inUse = new Set([...security.flat(), ...names.flatMap((name) => namesFor(name, schemes))]);
  const scopes = names.flatMap((name) =>
    namesFor(name, schemes).flatMap((way) =>
      'tokenUrl' in (schemes[way] ?? {}) && scopesOf(name).length > 0 ? [[way, scopesOf(name)]] : [],
    ),
  );
  const authSchemes = Object.fromEntries(Object.entries(schemes).filter(([name]) => inUse.has(name)));
  return defined({ authSchemes, security, contractScopes: unlessEmpty(Object.fromEntries(scopes.sort())), login });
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
  const stated = securityOf(owner, api.authSchemes);
  // Where it is on most operations, `security: []` is some tool's default, and no statement.
  const isMeant =
    owner === node &&
    (api.security.every(needsCredential) || securityOf(reader.root, api.authSchemes)?.some(needsCredential));
  if (stated && (isMeant || stated.some(needsCredential))) return { security: stated, scopes };
  // An operation that says nothing may have been overlooked, so it gets a credential that there is, unless it is elsewhere.
  const isElsewhere = node.value.servers ?? item.value.servers;
  return { security: isElsewhere ? [[]] : distinct([...api.security, []]), scopes };
}
