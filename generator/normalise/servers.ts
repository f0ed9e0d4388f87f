import type { Environment } from '../../runtime/core/declaration/api.js';
import type { Operation } from '../contract/operations.js';
import { replaceVariables } from '../contract/path-template.js';
import { pointerTo } from '../contract/pointer.js';
import { asList, asText, defined, type Node, type Reader, unlessEmpty } from '../contract/reader.js';
import { isUrl } from '../load/source.js';
import type { RootExtension } from '../x-mcp/schema.js';

const TRIAL = /\b(sandbox|staging|test|testing|homolog\w*|hml)\b/i;
const BARE_HOST = /^(localhost|[\w-]+(\.[\w-]+)*\.[a-z]{2,}|\d+(\.\d+){3})(:\d+)?(\/|$)/i;

const isAbsolute = (url: string): boolean => isUrl(url) && !/\{|\/\/\./.test(url) && URL.canParse(url);

/** Some contracts list bare addresses. */
const serversOf = (owner: Node, reader: Reader): Node[] =>
  asList(owner.value.servers)
    .flatMap(
      (given, index) =>
        reader.resolve(
          typeof given === 'string' ? { url: given } : given,
          pointerTo(owner.pointer, 'servers', index),
        ) ?? [],
    )
    .filter(({ value }) => unlessEmpty(value));

/** A server's address with its variables at their defaults. It stays relative where there is no `base`. */
function addressOf(server: Node, base: string | undefined, reader: Reader): string {
  const filled = replaceVariables(asText(server.value.url) ?? '/', (name) => {
    const { value } = reader.child(reader.child(server, 'variables'), name) ?? {};
    return value?.default === '' ? '' : (asText(value?.default ?? asList(value?.enum)[0]) ?? `{${name}}`);
  });
  const url = BARE_HOST.test(filled) ? `https://${filled}` : filled.replace(/^\/\//, base ? '//' : 'https://');
  const resolved = base && !isUrl(url) && !url.includes('{') ? (URL.parse(url, base)?.href ?? url) : url;
  return resolved.replace(/^([^?]*?)\/+(?=\?|$)/, '$1');
}

/** The first server is the default. Whatever its name, it counts as production until an overlay says otherwise. */
export function readEnvironments(reader: Reader, root: RootExtension, contract: string): Record<string, Environment> {
  const base = isUrl(contract) ? contract : undefined;
  const listed = serversOf(reader.root, reader);
  const servers = (listed.length > 0 ? listed : [{ value: {}, pointer: '/servers' }]).map((node: Node) => {
    const url = addressOf(node, base, reader);
    return {
      url,
      pointer: node.pointer,
      isTrial: TRIAL.test(`${url.replace(/\.test\b(?![.-])/, '')} ${node.value.description}`),
    };
  });
  const [first, ...others] = servers.filter(({ url }) => isAbsolute(url));
  const staging = [first, ...others].find((server) => server?.isTrial && others.length > 0);
  const { production, ...declared } = root.environments ?? {};

  if (!production?.baseUrl && !first) {
    const { url = '', pointer = '' } = servers[0] ?? {};
    const message = url ? `The server "${url}" is not a whole address.` : 'The contract names no server.';
    const advice = `Serve with --base-url${url.startsWith('/') ? ` https://HOST${url}` : ''}, or set x-mcp.environments.`;
    reader.warn('no-server', pointer, message, advice);
  } else if (!production?.baseUrl && first?.isTrial && others.some(({ isTrial }) => !isTrial)) {
    const message = `Requests go to the first server, ${first.url}, which looks like a test server.`;
    reader.warn('test-server', first.pointer, message, 'Name each server in x-mcp.environments.');
  }
  if (!production?.baseUrl && first && first !== servers[0]) {
    const message = `The first server is not a whole address, so requests go to ${first.url}.`;
    reader.warn('later-server', first.pointer, message, 'Name each server in x-mcp.environments.');
  }
  for (const [name, { baseUrl }] of Object.entries(root.environments ?? {})) {
    if (baseUrl === undefined || isAbsolute(baseUrl)) continue;
    const advice = 'Write a whole http or https address.';
    reader.error('bad-extension', `/x-mcp/environments/${name}/baseUrl`, `"${baseUrl}" is no address.`, advice);
  }
  return {
    production: defined({ baseUrl: first?.url, production: true, ...production }),
    ...(staging && !root.environments && { staging: { baseUrl: staging.url, production: true } }),
    ...declared,
  };
}

/** The server of an operation or its path, where it is none of the API's own. */
export function ownServer({ node, item }: Operation, reader: Reader, baseUrl: string | undefined): string | undefined {
  const [server] = [node, item].flatMap((owner) => serversOf(owner, reader));
  if (!server) return undefined;
  const [usual] = serversOf(reader.root, reader);
  const url = addressOf(server, baseUrl, reader);
  if (url === baseUrl || (usual && url === addressOf(usual, baseUrl, reader))) return undefined;
  if (!url.includes('{')) return url || '/';
  const message = `The server ${url} has a variable with no default, so the API's own server is used.`;
  reader.warn('no-server', server.pointer, message, 'Give the variable a default in an overlay.');
  return undefined;
}
